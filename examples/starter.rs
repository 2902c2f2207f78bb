//! Fits the built-in face model and trains the starter model, after cross-validating both.
//!
//! cargo run --release --features vision --example starter -- RATED_IMAGES OUT
//!
//! `RATED_IMAGES/ratings.csv` has the columns `image,arousal,valence`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use avc_core::ndarray::{Axis, arr1};
use avc_core::{Av, Bag, Origin, Samples};
use avc_datasets::Schema;
use avc_features::Table;
use avc_metrics::Scores;
use avc_models::{Aggregation, Model, Network, Trainer, Training};
use avc_vision::{Face, FaceFinder, FaceModel, Image, Runtime};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The faces of an image and of its mirror image, and their label.
type Rated = ([Face; 2], Av);

const FOLDS: usize = 5;

fn main() -> Result<()> {
    let [images, out] = [1, 2].map(|place| std::env::args_os().nth(place).map(PathBuf::from));
    let (images, out) =
        images.zip(out).ok_or("name the folder of rated images, and one for the models")?;
    let rated = read(&images)?;

    let mut pairs = Vec::new();
    for fold in 0..FOLDS {
        let part = |left_out: bool| {
            rated
                .iter()
                .enumerate()
                .filter(move |(index, _)| (index % FOLDS == fold) == left_out)
                .map(|(_, rated)| rated)
        };
        let (face_model, model) = fit(&part(false).collect::<Vec<_>>())?;
        for ([face, _], label) in part(true) {
            pairs.push(
                label.zip(model.predict_bag(bag(&face_model, face, *label).features())?.overall()),
            );
        }
    }
    let ccc = |pick: fn(&Av<(f32, f32)>) -> (f32, f32)| {
        Scores::of_pairs(pairs.iter().map(pick)).map(|scores| scores.ccc().unwrap_or(f64::NAN))
    };
    println!(
        "{FOLDS}-fold CCC: arousal {:.3}, valence {:.3}",
        ccc(|pair| pair.arousal)?,
        ccc(|pair| pair.valence)?
    );

    let (face_model, model) = fit(&rated.iter().collect::<Vec<_>>())?;
    face_model.save(&out.join("face-model.npy"))?;
    Ok(model.save(&out.join("starter.safetensors"))?)
}

fn read(folder: &Path) -> Result<Vec<Rated>> {
    avc_vision::setup(None)?;
    let (finder, mut rated) = (FaceFinder::load(Runtime::default())?, Vec::new());
    let table = Table::read(&folder.join("ratings.csv"), &["image", "arousal", "valence"])?;
    let columns =
        Av { arousal: "arousal", valence: "valence" }.try_map(|name| table.require(&[name]))?;
    for row in 0..table.rows() {
        let image = Image::open(&folder.join(table.text(row, table.require(&["image"])?)?))?;
        let label = columns.try_map(|column| table.number(row, column))?.map(|value| value as f32);
        let faces = finder.find(&image)?.into_iter().zip(finder.find(&image.mirrored())?).next();
        rated.extend(faces.map(|faces| (faces.into(), label)));
    }
    println!(
        "A face was found in {} of {} images and their mirror images",
        rated.len(),
        table.rows()
    );
    Ok(rated)
}

fn bag(face_model: &FaceModel, face: &Face, label: Av) -> Bag {
    Bag::new(
        Origin::new("image", "image"),
        arr1(&face_model.coefficients(face)).insert_axis(Axis(0)),
        label,
    )
}

fn fit(rated: &[&Rated]) -> Result<(FaceModel, Model)> {
    let faces: Vec<Face> = rated.iter().flat_map(|(faces, _)| faces.clone()).collect();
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
    (training.epochs, training.batch, training.rate) = (60, 32, 3e-3);
    training.restart_epochs = NonZeroUsize::new(training.epochs);
    let trainer =
        Trainer::new(Model::new(network, schema, 0)?, training, Samples::Bags(bags.collect()))?;
    Ok((face_model, trainer.run(|_| ())?.model))
}
