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
    of_arrays::<f64>(
        &converted(truth.clone().unbind())?,
        &converted(predicted.clone().unbind())?,
        skip_nan,
    )
    .unwrap_or_else(|| {
        Err(PyValueError::new_err(
            "truth and predicted must each have one axis; score arousal and valence apart",
        ))
    })
}

/// `None` unless both are series of this type.
fn of_arrays<T: Sample + Element>(
    truth: &Bound<'_, PyAny>,
    predicted: &Bound<'_, PyAny>,
    skip_nan: bool,
) -> Option<PyResult<Scores>> {
    let py = truth.py();
    let (truth, predicted) =
        (truth.cast_exact::<PyArray1<T>>().ok()?, predicted.cast_exact::<PyArray1<T>>().ok()?);
    if !truth.is_aligned() || !predicted.is_aligned() {
        return None;
    }
    let (truth, predicted) = (truth.try_readonly().ok()?, predicted.try_readonly().ok()?);
    let (truth, predicted) = (truth.as_array(), predicted.as_array());
    let mut sums = if skip_nan { Accumulator::new().skip_nan() } else { Accumulator::new() };
    let mut add = || sums.add(truth, predicted);
    let added = if truth.len() < RELEASE_FROM { add() } else { py.detach(add) };
    let scores = sums.scores();
    Some(added.map_err(exception).map(|()| Scores {
        ccc: scores.ccc(),
        pcc: scores.pcc(),
        rmse: scores.rmse(),
        sagr: scores.sagr(),
        n: scores.n(),
        skipped: scores.skipped(),
    }))
}
