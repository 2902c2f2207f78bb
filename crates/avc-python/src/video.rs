use std::path::PathBuf;

use avc_jobs::warn;
use avc_pipeline::{Engine, Value};
use avc_vision::SetupSettings;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::interruptibly;
use crate::model::Model;
use crate::settings::settings;

/// Gives the folder of the face models.
#[pyfunction]
pub fn setup(py: Python<'_>, sources: Vec<PathBuf>, keywords: &str) -> PyResult<PathBuf> {
    let settings: SetupSettings = settings(py, keywords)?;
    interruptibly(py, |_, observer| Ok(settings.run(&sources, observer)?))
}

/// The columns of `avc predict`.
#[pyfunction]
pub fn predict_video<'py>(
    py: Python<'py>,
    model: &Model,
    input: PathBuf,
    keywords: &str,
) -> PyResult<Bound<'py, PyDict>> {
    let builder = Engine::builder_for(model.0.clone()).settings(settings(py, keywords)?);
    let estimates = interruptibly(py, |cancel, observer| {
        let engine = builder.cancelled_by(cancel.clone()).build_observed(observer)?;
        let estimates = engine.predict(input)?;
        estimates.warnings().iter().for_each(|warning| warn(observer, warning));
        Ok(estimates)
    })?;

    let columns = PyDict::new(py);
    for (name, values) in estimates.columns() {
        // All of a column's values are of one kind.
        let (mut counts, mut seconds, mut numbers, mut texts) = (vec![], vec![], vec![], vec![]);
        for value in &values {
            match *value {
                Value::Count(count) => counts.push(count as i64),
                Value::Seconds(time) => seconds.push(time),
                Value::Number(number) => numbers.push(number),
                Value::Text(text) => texts.push(text),
            }
        }
        match values.first() {
            Some(Value::Count(_)) => columns.set_item(name, counts.into_pyarray(py))?,
            Some(Value::Seconds(_)) => columns.set_item(name, seconds.into_pyarray(py))?,
            Some(Value::Number(_)) => columns.set_item(name, numbers.into_pyarray(py))?,
            Some(Value::Text(_)) | None => columns.set_item(name, texts)?,
        }
    }
    Ok(columns)
}
