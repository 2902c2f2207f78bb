//! The test for a covered mouth: a linear formula of the embedding.

use avc_core::ndarray::{Array1, Array2, Axis, array, concatenate, s};

use crate::rated::{Rated, rows_of};
use crate::ridge::ridge;
use crate::views::Viewer;
use crate::{Result, captions};

const PENALTY: f64 = 0.1;
/// The drawn shapes are no real masks or hands. The captions' direction knows those.
const WEIGHT_OF_CAPTIONS: f32 = 6.0;
/// Plain faces score 0 on average, and drawn covers about 1.1.
const THRESHOLD: f32 = 0.55;

/// One row: the weights, and a bias with which a covered face is above 0.
pub fn fit(rated: &[Rated], viewer: &Viewer) -> Result<Array2<f32>> {
    let embedding = viewer.numbered("siglip");
    let plain = rows_of(rated.iter().flat_map(|image| image.plain.iter().chain(&image.poor)))?;
    let covered = rows_of(rated.iter().flat_map(|image| &image.covered))?;
    let rows = concatenate![Axis(0), plain, covered];
    let targets =
        concatenate![Axis(0), Array1::zeros(plain.nrows()), Array1::ones(covered.nrows())];
    let (weights, _) = ridge(rows.slice(s![.., embedding.clone()]), targets.view(), PENALTY);
    let weights = weights + WEIGHT_OF_CAPTIONS * captions::direction("covered")?;
    let usual = plain.slice(s![.., embedding]).dot(&weights).mean().unwrap_or_default();
    Ok(concatenate![Axis(0), weights, array![-usual - THRESHOLD]].insert_axis(Axis(0)))
}
