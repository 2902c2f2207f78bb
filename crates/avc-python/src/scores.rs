//! It is called on short series in tight loops, so it skips the Python layer.

use avc_metrics::{Accumulator, Sample};
use numpy::{Element, PyArray1, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calls::exception;

/// Fewer pairs take less time than releasing the GIL does.
const RELEASE_FROM: usize = 20_000;

/// How well predictions agree with the truth. An undefined score is None.
#[pyclass(module = "avc", frozen, get_all)]
pub struct Scores {
    ccc: Option<f64>,
    pcc: Option<f64>,
    rmse: Option<f64>,
    sagr: Option<f64>,
    n: u64,
    skipped: u64,
}

#[pymethods]
impl Scores {
    fn __repr__(&self) -> String {
        let [ccc, pcc, rmse] = [self.ccc, self.pcc, self.rmse]
            .map(|score| score.map_or("None".into(), |score| format!("{score:.4}")));
        format!("Scores(ccc={ccc}, pcc={pcc}, rmse={rmse}, n={})", self.n)
    }
}

/// CCC, PCC, RMSE and sign agreement of two series of one length. NaN is an error, unless skip_nan leaves its
/// pairs out. Two arrays of float32, or of float64, are not copied.
#[pyfunction]
#[pyo3(signature = (truth, predicted, *, skip_nan = false))]
pub fn scores(
    truth: &Bound<'_, PyAny>,
    predicted: &Bound<'_, PyAny>,
    skip_nan: bool,
) -> PyResult<Scores> {
    let in_place = of_arrays::<f64>(truth, predicted, skip_nan)
        .or_else(|| of_arrays::<f32>(truth, predicted, skip_nan));
    if let Some(scores) = in_place {
        return scores;
    }
    let as_doubles = truth.py().import("avc._arrays")?.getattr("doubles")?;
    let converted = |values| as_doubles.call1((values,));
    let truth = converted(truth.clone().unbind())?;
    let predicted = converted(predicted.clone().unbind())?;
    match of_arrays::<f64>(&truth, &predicted, skip_nan) {
        Some(scores) => scores,
        None => Err(PyValueError::new_err(
            "truth and predicted must each have one axis; score arousal and valence apart",
        )),
    }
}

/// `None` unless both are series of this type.
fn of_arrays<T: Sample + Element>(
    truth: &Bound<'_, PyAny>,
    predicted: &Bound<'_, PyAny>,
    skip_nan: bool,
) -> Option<PyResult<Scores>> {
    let py = truth.py();
    let truth = truth.cast_exact::<PyArray1<T>>().ok()?;
    let predicted = predicted.cast_exact::<PyArray1<T>>().ok()?;
    if !truth.is_aligned() || !predicted.is_aligned() {
        return None;
    }
    let truth = truth.try_readonly().ok()?;
    let predicted = predicted.try_readonly().ok()?;
    let truth = truth.as_array();
    let predicted = predicted.as_array();
    let mut sums = if skip_nan { Accumulator::new().skip_nan() } else { Accumulator::new() };
    let mut add = || sums.add(truth, predicted);
    let added = if truth.len() < RELEASE_FROM { add() } else { py.detach(add) };
    if let Err(error) = added {
        return Some(Err(exception(error)));
    }
    let scores = sums.scores();
    Some(Ok(Scores {
        ccc: scores.ccc(),
        pcc: scores.pcc(),
        rmse: scores.rmse(),
        sagr: scores.sagr(),
        n: scores.n(),
        skipped: scores.skipped(),
    }))
}
