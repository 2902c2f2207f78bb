use std::path::PathBuf;
use std::sync::Arc;

use avc_jobs::collecting_warnings;
use avc_models::{Av, Inference, InferenceSettings, Prediction};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::{exception, warn};
use crate::settings::settings;
use avc_experiments::ExportSettings;

pub type Series<'py> = Bound<'py, PyArray1<f32>>;

#[pyclass(module = "avc._native", frozen)]
pub struct Model(pub Arc<avc_models::Model>);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, name: PathBuf) -> PyResult<Self> {
        let model = py.detach(|| avc_models::Model::named(name)).map_err(exception)?;
        Ok(Self(Arc::new(model)))
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let schema = self.0.schema();
        let facts = PyDict::new(py);
        facts.set_item("kind", self.0.network().architecture.name())?;
        facts.set_item("width", schema.width)?;
        facts.set_item("fps", schema.fps)?;
        facts.set_item("extractor", &schema.extractor)?;
        facts.set_item("feature_names", &schema.names)?;
        facts.set_item("label_range", (schema.scale.low(), schema.scale.high()))?;
        Ok(facts)
    }

    /// Arousal, valence and attention.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        features: PyReadonlyArray2<'py, f32>,
        fps: Option<f64>,
        keywords: &str,
    ) -> PyResult<(Series<'py>, Series<'py>, Series<'py>)> {
        let model = &self.0;
        let settings: InferenceSettings = settings(py, keywords)?;
        let (inference, warnings) =
            collecting_warnings(&|_| (), |observer| settings.for_model(model, observer))
                .map_err(exception)?;
        warnings.iter().try_for_each(|warning| warn(py, warning))?;
        let features = features.as_array();
        let predict = || -> anyhow::Result<Prediction> {
            if inference == Inference::Offline && fps.is_none() {
                return Ok(model.predict(features)?);
            }
            let mut track = model.track_of(features)?;
            if let Some(fps) = fps {
                track.set_fps(fps)?;
            }
            Ok(model.predict_track(track, inference)?)
        };
        let Prediction { frames, attention, .. } = py.detach(predict).map_err(exception)?;
        let Av { arousal, valence }: Av<Vec<f32>> = frames.into_iter().collect();
        Ok((arousal.into_pyarray(py), valence.into_pyarray(py), attention.into_pyarray(py)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(&path)).map_err(exception)
    }

    fn export(&self, py: Python<'_>, path: PathBuf, keywords: &str) -> PyResult<()> {
        let settings: ExportSettings = settings(py, keywords)?;
        py.detach(|| settings.run(&self.0, &path)).map_err(exception)
    }
}
