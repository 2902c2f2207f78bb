use std::path::PathBuf;

use avc_core::{Av, Origin};
use avc_datasets::{ArrayLabels, ArraySample};
use avc_experiments::{Data, TrainSettings};
use numpy::{PyReadonlyArray2, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::calls::{exception, on_threads};
use crate::model::Model;
use crate::settings::job_settings;

/// One array of features, with its labels, subject and part.
#[derive(FromPyObject)]
pub struct Array<'py> {
    features: PyReadonlyArray2<'py, f32>,
    /// (frames, 2) for a clip and (2,) for a bag, with arousal first.
    labels: PyReadonlyArrayDyn<'py, f32>,
    subject: String,
    part: Option<String>,
}

impl Array<'_> {
    fn sample(&self, index: usize) -> PyResult<ArraySample> {
        let values = Vec::from_iter(self.labels.as_array().iter().copied());
        let mut pairs =
            values.as_chunks().0.iter().map(|&[arousal, valence]| Av { arousal, valence });
        let labels = match self.labels.ndim() {
            1 => ArrayLabels::Bag(pairs.next().unwrap_or(Av::NAN)),
            _ => ArrayLabels::Clip(pairs.collect()),
        };
        Ok(ArraySample {
            origin: Origin::new(index.to_string(), &self.subject),
            part: self.part.as_deref().map(str::parse).transpose().map_err(exception)?,
            features: self.features.as_array().as_standard_layout().into_owned(),
            labels,
        })
    }
}

/// Trains on the `folders`, or without any on the `arrays`. Gives the model, and its summary as JSON.
#[pyfunction]
pub fn train(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    arrays: Vec<Array<'_>>,
    init: Option<&Model>,
    out: Option<PathBuf>,

    keywords: &str,
) -> PyResult<(Model, String)> {
    let (settings, threads) = job_settings::<TrainSettings>(py, keywords)?;
    let samples: Vec<ArraySample> = arrays
        .iter()
        .enumerate()
        .map(|(index, array)| array.sample(index))
        .collect::<PyResult<_>>()?;
    let data = if samples.is_empty() { Data::Folders(folders) } else { Data::Arrays(samples) };
    let init = init.map(|model| model.0.clone());
    on_threads(py, threads, |cancel, observer| {
        let (mut run, data) = settings.prepare(data, init, observer)?;
        run.cancel = cancel.clone();
        let (model, summary) = match out {
            None => run.run_in_memory(&data, observer)?,
            Some(folder) => {
                let summary = run.run(&data, &folder, observer)?;
                let file = std::path::absolute(summary.model.clone().unwrap_or_default())?;
                (avc_models::Model::load(&file)?, summary)
            }
        };
        Ok((Model(model.into()), serde_json::to_string(&summary)?))
    })
}
