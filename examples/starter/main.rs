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

fn main() -> Result<()> {
    let [images, out] = [1, 2].map(|place| std::env::args_os().nth(place).map(PathBuf::from));
    let (images, out) = images.zip(out).ok_or("name the rated images, and an output folder")?;
    let rated = rated::read(&images)?;

    // For each left-out image: its label, its estimate, and those of its copies.
    let mut rows: Vec<Vec<Av>> = Vec::new();
    for fold in 0..FOLDS {
        let part = |left_out: bool| {
            (0..rated.len())
                .filter(move |index| (index % FOLDS == fold) == left_out)
                .map(|index| &rated[index])
        };
        let (face_model, model) = fit(&part(false).collect::<Vec<_>>())?;
        for (faces, label) in part(true) {
            let estimates = faces.iter().map(|face| {
                Ok(model.predict_bag(bag(&face_model, face, *label).features())?.overall())
            });
            rows.push([Ok(*label)].into_iter().chain(estimates).collect::<Result<_>>()?);
        }
    }
    let scores = |pick: fn(Av) -> f32| {
        Scores::of_pairs(rows.iter().map(|row| (pick(row[0]), pick(row[1]))))
            .map(|scores| scores.ccc().unwrap_or(f64::NAN))
    };
    let ccc = Av { arousal: scores(|pair| pair.arousal)?, valence: scores(|pair| pair.valence)? };
    println!("{FOLDS}-fold CCC: {ccc:.3?}");
    if !(ccc.arousal >= 0.85 && ccc.valence >= 0.8) {
        return Err("the starter model must reach 0.85 and 0.80".into());
    }
    for (name, copy) in rated::COPIES.iter().zip(2..) {
        let moves = rows.iter().map(|row| row[1].zip(row[copy]).map(|(a, b)| (a - b).abs()));
        let moved = Av::mean(moves).filter(|moved| moved.arousal.max(moved.valence) < 0.1);
        println!(
            "Mean change from {name}: {:.3?}",
            moved.ok_or(format!("{name} matters too much"))?
        );
    }

    let (face_model, model) = fit(&rated.iter().collect::<Vec<_>>())?;
    face_model.save(&out.join("face-model.npy"))?;
    Ok(model.save(&out.join("starter.safetensors"))?)
}

fn bag(face_model: &FaceModel, face: &Face, label: Av) -> Bag {
    Bag::new(
        Origin::new("image", "image"),
        arr1(&face_model.coefficients(face)).insert_axis(Axis(0)),
        label,
    )
}

fn fit(rated: &[&Rated]) -> Result<(FaceModel, Model)> {
    let faces: Vec<Face> = rated.iter().flat_map(|(faces, _)| faces[..2].to_vec()).collect();
    let face_model = FaceModel::fit(&faces).ok_or("there are too few faces")?;
    let bags =
        faces.iter().enumerate().map(|(index, face)| bag(&face_model, face, rated[index / 2].1));

    // Later coefficients mostly hold what frontal training faces leave unexplained, such as turns.
    let mut network = Network::aggregator();
    (network.aggregation, network.hidden) = (Aggregation::PerFrame, 64);
    (network.leading_features, network.window) = (NonZeroUsize::new(20), NonZeroUsize::new(8));
    let mut schema = Schema::new(50);
    (schema.extractor, schema.fps, schema.preparation.max_angle) =
        (Some("mesh".into()), Some(30.0), Some(50.0));
    let mut training = Training::aggregator();
    (training.epochs, training.batch, training.rate) = (20, 64, 5e-3);
    // Real faces lie outside the synthetic ones, where only small weights stay calm.
    (training.optimizer, training.decay) = (Optimizer::Adam, 3e-3);
    training.restart_epochs = NonZeroUsize::new(training.epochs);
    let trainer =
        Trainer::new(Model::new(network, schema, 0)?, training, Samples::Bags(bags.collect()))?;
    Ok((face_model, trainer.run(|_| ())?.model))
}
