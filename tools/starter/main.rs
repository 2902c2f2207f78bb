//! Fits the built-in face model and trains the starter model, after cross-validating both.
//!
//! cargo run --release -p avc --features vision --example starter -- RATED_IMAGES OUT
//!
//! `RATED_IMAGES/ratings.csv` has the columns `image,arousal,valence`. The two files that it writes
//! belong together, as the crates' assets: the model suits no other face model.

mod rated;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use avc_core::ndarray::{Axis, arr1};
use avc_core::{Av, Bag, Origin, Samples};
use avc_datasets::Schema;
use avc_metrics::Scores;
use avc_models::{Aggregation, Model, Network, Optimizer, Trainer, Training};
use avc_vision::{Face, FaceModel};
use rated::Rated;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FOLDS: usize = 5;

/// The estimates for an image that was left out of the training.
struct LeftOut {
    label: Av,
    estimate: Av,
    of_copies: Vec<Av>,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let (Some(images), Some(out)) = (arguments.next(), arguments.next()) else {
        return Err("name the rated images, and an output folder".into());
    };
    let rated = rated::read(&images)?;
    let left_out = cross_validate(&rated)?;

    let pairs: Av<Vec<(f32, f32)>> =
        left_out.iter().map(|image| image.label.zip(image.estimate)).collect();
    let ccc = pairs.try_map(Scores::of_pairs)?.map(|scores| scores.ccc().unwrap_or(f64::NAN));
    println!("{FOLDS}-fold CCC: {ccc:.3?}");
    if !(ccc.arousal >= 0.85 && ccc.valence >= 0.8) {
        return Err("the starter model must reach 0.85 and 0.80".into());
    }
    for (copy, name) in rated::COPIES.iter().enumerate() {
        let change =
            |image: &LeftOut| image.estimate.zip(image.of_copies[copy]).map(|(a, b)| (a - b).abs());
        match Av::mean(left_out.iter().map(change)) {
            Some(mean) if mean.arousal.max(mean.valence) < 0.1 => {
                println!("Mean change from {name}: {mean:.3?}")
            }
            _ => return Err(format!("{name} matters too much").into()),
        }
    }

    let (face_model, model) = fit(&rated.iter().collect::<Vec<_>>())?;
    face_model.save(&out.join("face-model.npy"))?;
    Ok(model.save(&out.join("starter.safetensors"))?)
}

fn cross_validate(rated: &[Rated]) -> Result<Vec<LeftOut>> {
    let mut left_out = Vec::new();
    for fold in 0..FOLDS {
        let others = rated.iter().enumerate().filter(|(index, _)| index % FOLDS != fold);
        let train: Vec<&Rated> = others.map(|(_, image)| image).collect();
        let (face_model, model) = fit(&train)?;
        for image in rated.iter().skip(fold).step_by(FOLDS) {
            let estimate = |face: &Face| -> Result<Av> {
                let bag = bag(&face_model, face, image.label);
                Ok(model.predict(bag.features())?.overall())
            };
            left_out.push(LeftOut {
                label: image.label,
                estimate: estimate(&image.face)?,
                of_copies: image.copies.iter().map(estimate).collect::<Result<_>>()?,
            });
        }
    }
    Ok(left_out)
}

fn bag(face_model: &FaceModel, face: &Face, label: Av) -> Bag {
    let features = arr1(&face_model.coefficients(face)).insert_axis(Axis(0));
    Bag::new(Origin::new("image", "image"), features, label)
}

fn fit(rated: &[&Rated]) -> Result<(FaceModel, Model)> {
    let mut faces = Vec::new();
    let mut labels = Vec::new();
    for image in rated {
        for face in [&image.face, &image.copies[rated::MIRRORED]] {
            faces.push(face.clone());
            labels.push(image.label);
        }
    }
    let face_model = FaceModel::fit(&faces).ok_or("there are too few faces")?;
    let bags = faces.iter().zip(labels).map(|(face, label)| bag(&face_model, face, label));

    let mut network = Network::aggregator();
    network.aggregation = Aggregation::PerFrame;
    network.hidden = 64;
    // Later coefficients mostly hold what frontal training faces leave unexplained, such as turns.
    network.leading_features = NonZeroUsize::new(20);
    network.window = NonZeroUsize::new(8);

    let mut schema = Schema::new(50);
    schema.extractor = Some("mesh".into());
    schema.fps = Some(30.0);
    schema.preparation.max_angle = Some(50.0);

    let mut training = Training::aggregator();
    training.epochs = 20;
    training.restart_epochs = NonZeroUsize::new(training.epochs);
    training.batch = 64;
    training.rate = 5e-3;
    // Real faces lie outside the synthetic ones, where only small weights stay calm.
    training.optimizer = Optimizer::Adam;
    training.decay = 3e-3;

    let untrained = Model::new(network, schema, 0)?;
    let trainer = Trainer::new(untrained, training, Samples::Bags(bags.collect()))?;
    Ok((face_model, trainer.run(|_| ())?.model))
}
