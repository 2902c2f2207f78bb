//! The recipe of the `general` model.

use std::num::NonZeroUsize;

use avc_core::ndarray::{Array1, Array2, Axis, aview1, s, stack};
use avc_core::{Av, Bag, Origin, Samples, SeededRng};
use avc_models::{Aggregation, Model, Network, Optimizer, Scaling, Schema, Trainer, Training};

use crate::Result;
use crate::rated::Rated;

const BLENDSHAPES: usize = 52;
/// DINOv2's last features are its class token, which says most about who the person is. It is not used.
const CLASS_TOKEN: usize = 384;
/// Added to each blendshape's deviation, so that those which hardly move are not magnified.
const DEVIATION_FLOOR: f32 = 0.03;
/// DINOv2's features are scaled to this, since there are so many that they would drown the blendshapes.
const DINOV2_DEVIATION: f32 = 0.25;

/// A rating this close to 0 in both dimensions is that of a calm face.
const CALM: f32 = 0.101;
/// How much of the difference between two calm faces is added to the blendshapes, and to DINOv2's features.
const LOOKS_IN_BLENDSHAPES: f32 = 1.0;
const LOOKS_IN_DINOV2: f32 = 0.5;
/// How many such variations each face gets.
const VARIATIONS: usize = 8;

pub fn fit(rated: &[&Rated], schema: Schema) -> Result<Model> {
    let mut rows = Vec::new();
    let mut labels = Vec::new();
    for image in rated {
        for view in image.views.iter().flatten() {
            rows.push(aview1(&view.features));
            labels.push(image.label);
        }
    }
    let mut features = stack(Axis(0), &rows)?;
    let scaling = scaling(&features).ok_or("the features cannot be scaled")?;
    scaling.apply(features.view_mut());
    let bags = with_other_looks(&features, &labels)?;

    let mut network = Network::aggregator();
    network.aggregation = Aggregation::PerFrame;
    network.hidden = 64;
    network.leading_features = NonZeroUsize::new(schema.width - CLASS_TOKEN);
    network.window = NonZeroUsize::new(8);
    let mut training = Training::aggregator();
    training.epochs = 10;
    training.steps_per_epoch = NonZeroUsize::new(150);
    training.restart_epochs = NonZeroUsize::new(training.epochs);
    training.batch = 64;
    training.rate = 3e-3;
    // Real faces lie outside the synthetic ones, where only small weights stay calm.
    training.optimizer = Optimizer::Adam;
    training.decay = 8e-3;
    let trainer = Trainer::new(Model::new(network, schema, 0)?, training, Samples::Bags(bags))?;
    let mut model = trainer.run(|_| ())?.model;
    model.set_scaling(scaling)?;
    Ok(model)
}

fn scaling(features: &Array2<f32>) -> Option<Scaling> {
    let mut rooted = features.clone();
    rooted.slice_mut(s![.., ..BLENDSHAPES]).mapv_inplace(f32::sqrt);
    let mut deviations = rooted.std_axis(Axis(0), 0.0);
    deviations.slice_mut(s![..BLENDSHAPES]).mapv_inplace(|deviation| deviation + DEVIATION_FLOOR);
    deviations.slice_mut(s![BLENDSHAPES..]).mapv_inplace(|deviation| deviation / DINOV2_DEVIATION);
    let means = rooted.mean_axis(Axis(0))?;
    Some(Scaling::new(means.to_vec(), deviations.to_vec())?.after_roots(BLENDSHAPES))
}

/// Two calm faces differ in their looks and not in their expression. So their difference is added to
/// other faces, which keep their ratings, and the model learns to ignore it.
fn with_other_looks(features: &Array2<f32>, labels: &[Av]) -> Result<Vec<Bag>> {
    let is_calm = |label: Av| label.arousal.abs() < CALM && label.valence.abs() < CALM;
    let calm: Vec<usize> = (0..labels.len()).filter(|&row| is_calm(labels[row])).collect();
    if calm.is_empty() {
        return Err("no image is rated as calm".into());
    }
    let mut shares = Array1::from_elem(features.ncols(), LOOKS_IN_DINOV2);
    shares.slice_mut(s![..BLENDSHAPES]).fill(LOOKS_IN_BLENDSHAPES);
    let mut rng = SeededRng::new(0, "looks", 0);
    let mut bags = Vec::new();
    for (face, &label) in features.rows().into_iter().zip(labels) {
        for _ in 0..VARIATIONS {
            let one = features.row(calm[rng.below(calm.len())]);
            let other = features.row(calm[rng.below(calm.len())]);
            let varied = (&one - &other) * &shares + face;
            let origin = Origin::new("image", "image");
            bags.push(Bag::new(origin, varied.insert_axis(Axis(0)), centred(label)));
        }
    }
    Ok(bags)
}

/// Calm faces are rated a little negative about as often as 0, which would make every neutral face sad.
fn centred(label: Av) -> Av {
    if label.valence.abs() < CALM { Av { valence: 0.0, ..label } } else { label }
}
