//! The recipe of the `starter` model: a formula of the `mesh` coefficients, and a small network that learns it.
//!
//! A network that learns the ratings themselves takes real laughs for the synthetic faces' evil grins, and a woman's
//! looks for a smile. So here a smile, as SigLIP judges it, is always pleasant, and the rest must be blind to gender.

use std::num::NonZeroUsize;

use avc_core::ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, concatenate, s};
use avc_core::{Av, Bag, Origin, Samples, SeededRng};
use avc_models::{Aggregation, Model, Network, Optimizer, Schema, Trainer, Training};

use crate::rated::{Rated, rows_of};
use crate::ridge::ridge;
use crate::views::Viewer;
use crate::{Result, captions};

const COEFFICIENTS: usize = 50;
/// Later coefficients mostly hold what frontal faces leave unexplained, such as turns.
const FOR_SMILES: usize = 10;
const FOR_AROUSAL: usize = 20;
const PENALTY: f64 = 30.0;
const SMILE_PENALTY: f32 = 3.3;
const SMILING_WORDS: [&str; 8] = [
    "happy",
    "smiling",
    "laughing",
    "cheerful",
    "slightly_smiling",
    "pleased",
    "excited",
    "content",
];
/// A rating this close to 0 in both dimensions is that of a calm face.
const CALM: f32 = 0.15;
/// How much the gap between calm women and calm men costs in valence, and the variance of calm faces in arousal.
const WEIGHT_OF_GENDER: f32 = 3.0;
const WEIGHT_OF_LOOKS: f32 = 2.0;

/// The network learns from so many noisy copies of each face, since real faces lie outside the synthetic ones.
const COPIES: usize = 40;
const NOISE: f32 = 0.9;

/// `weights . leading coefficients + bias`.
struct Linear(Array1<f32>, f32);

impl Linear {
    fn of(&self, face: ArrayView1<'_, f32>) -> f32 {
        let Self(weights, bias) = self;
        weights.dot(&face.slice(s![..weights.len()])) + bias
    }
}

struct Formula {
    arousal: Linear,
    smile_logit: Linear,
    unsmiling_valence: Linear,
}

impl Formula {
    fn of(&self, face: ArrayView1<'_, f32>) -> Av {
        // At this logit, a face has the first hint of a smile.
        const HINT: f32 = -3.0;
        let logit = self.smile_logit.of(face);
        let pleasure = 0.44 * sigmoid(logit) + 0.006 * (logit - HINT);
        let displeasure =
            1.35 * sigmoid(HINT - logit) * (self.unsmiling_valence.of(face) + 0.075).min(0.0);
        Av { arousal: self.arousal.of(face), valence: pleasure + displeasure }
            .map(|value| value.clamp(-0.95, 0.95))
    }
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn fit(rated: &[&Rated], viewer: &Viewer) -> Result<Model> {
    let mut views = Vec::new();
    let mut originals = Vec::new();
    let mut labels = Vec::new();
    for image in rated {
        let Some(plain) = &image.plain else { continue };
        for view in std::iter::once(plain).chain(&image.poor) {
            views.push(view);
            originals.push(plain);
            labels.push(image.centred_label());
        }
    }
    let faces = rows_of(views)?.slice_move(s![.., ..COEFFICIENTS]);
    let formula = formula(faces.view(), &rows_of(originals)?, &labels, viewer)?;
    learn(&formula, faces.view())
}

/// SigLIP judges each face by its `originals` row, the features of its unchanged image.
fn formula(
    faces: ArrayView2<'_, f32>,
    originals: &Array2<f32>,
    labels: &[Av],
    viewer: &Viewer,
) -> Result<Formula> {
    let names = viewer.schema().names;
    let is_smiling_word =
        |place: &usize| SMILING_WORDS.iter().any(|word| names[*place] == format!("siglip_{word}"));
    let smiling_words: Vec<usize> = viewer.words().filter(is_smiling_word).collect();
    let smiles =
        originals.select(Axis(1), &smiling_words).sum_axis(Axis(1)).mapv(|share| share > 0.5);
    let women = originals
        .slice(s![.., viewer.numbered("siglip")])
        .dot(&captions::direction("woman")?)
        .mapv(|cosine| cosine > 0.0);
    let rows_where =
        |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..labels.len()).filter(|&row| test(row)));
    let mean_of = |rows: &[usize]| {
        faces.select(Axis(0), rows).mean_axis(Axis(0)).ok_or("there are too few faces")
    };
    let is_calm = |row: usize| labels[row].arousal.abs() < CALM && labels[row].valence.abs() < CALM;
    let gender = mean_of(&rows_where(&|row| is_calm(row) && women[row]))?
        - mean_of(&rows_where(&|row| is_calm(row) && !women[row]))?;

    let unsmiling = rows_where(&|row| !smiles[row]);
    let valences = Array1::from_iter(unsmiling.iter().map(|&row| labels[row].valence));
    let gender = gender.insert_axis(Axis(0)) * WEIGHT_OF_GENDER.sqrt();
    let unsmiling_valence =
        blind_ridge(faces.select(Axis(0), &unsmiling).view(), valences, gender.view());

    // Calm faces differ in their looks, and not in their arousal.
    let calm = rows_where(&is_calm);
    let looks = (faces.select(Axis(0), &calm) - mean_of(&calm)?)
        * (WEIGHT_OF_LOOKS / calm.len() as f32).sqrt();
    let arousals = Array1::from_iter(labels.iter().map(|label| label.arousal));
    let arousal = blind_ridge(
        faces.slice(s![.., ..FOR_AROUSAL]),
        arousals,
        looks.slice(s![.., ..FOR_AROUSAL]),
    );
    let smile_logit = logistic_regression(faces.slice(s![.., ..FOR_SMILES]), &smiles);
    Ok(Formula { arousal, smile_logit, unsmiling_valence })
}

/// A ridge regression in which the squared effect of each of the `differences` costs as much as the mean squared error.
fn blind_ridge(
    rows: ArrayView2<'_, f32>,
    targets: Array1<f32>,
    differences: ArrayView2<'_, f32>,
) -> Linear {
    // Each becomes two more faces, which are far apart in that alone and have the same target.
    let count = rows.nrows() as f32;
    let mean_face = rows.sum_axis(Axis(0)) / count;
    let steps = &differences * (count / 2.0).sqrt();
    let rows = concatenate![Axis(0), rows, &mean_face + &steps, &mean_face - &steps];
    let usual = Array1::from_elem(2 * steps.nrows(), targets.sum() / count);
    let (weights, bias) = ridge(rows.view(), concatenate![Axis(0), targets, usual].view(), PENALTY);
    Linear(weights, bias)
}

/// By gradient descent, which is quick on features of unit variance.
fn logistic_regression(rows: ArrayView2<'_, f32>, classes: &Array1<bool>) -> Linear {
    const STEPS: usize = 3000;
    let step = 2.0 / rows.nrows() as f32;
    let mut weights = Array1::zeros(rows.ncols());
    let mut bias = 0.0;
    for _ in 0..STEPS {
        let errors = (rows.dot(&weights) + bias).mapv(sigmoid) - classes.mapv(f32::from);
        let gradient = rows.t().dot(&errors) + SMILE_PENALTY * &weights;
        weights.scaled_add(-step, &gradient);
        bias -= step * errors.sum();
    }
    Linear(weights, bias)
}

fn learn(formula: &Formula, faces: ArrayView2<'_, f32>) -> Result<Model> {
    let mut rng = SeededRng::new(0, "noise", 0);
    let mut bags = Vec::new();
    for face in faces.rows() {
        for _ in 0..COPIES {
            let noise = NOISE * rng.uniform(0.0, 2.0) as f32;
            let copy = face.mapv(|value| value + noise * rng.normal() as f32);
            let label = formula.of(copy.view());
            bags.push(Bag::new(Origin::new("image", "image"), copy.insert_axis(Axis(0)), label));
        }
    }
    let mut network = Network::aggregator();
    network.aggregation = Aggregation::PerFrame;
    network.hidden = 64;
    network.window = NonZeroUsize::new(8);

    let mut schema = Schema::new(COEFFICIENTS);
    schema.extractor = Some("mesh".into());
    schema.fps = Some(30.0);
    schema.preparation.max_angle = Some(50.0);

    let mut training = Training::aggregator();
    training.epochs = 20;
    training.restart_epochs = NonZeroUsize::new(training.epochs);
    training.batch = 128;
    training.rate = 5e-3;
    training.optimizer = Optimizer::Adam;
    training.decay = 1e-5;
    let trainer = Trainer::new(Model::new(network, schema, 0)?, training, Samples::Bags(bags))?;
    Ok(trainer.run(|_| ())?.model)
}
