use std::ffi::OsString;
use std::path::PathBuf;

use avc_experiments::{Estimates, Event, Observation, PredictionTable};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::interruptibly;
use crate::model::Model;

enum Found {
    OneFace(PredictionTable),
    Everyone(Estimates),
}

/// The columns of `avc predict`.
#[pyfunction]
pub fn predict_video<'py>(
    py: Python<'py>,
    model: &Model,
    input: PathBuf,
    flags: Vec<OsString>,
) -> PyResult<Bound<'py, PyDict>> {
    let found = interruptibly(py, |session| {
        let (predictor, everyone, (finder, extractor)) = session.predictor(&model.0, flags)?;
        let observer = |event: Event| {
            if let Event::Warning(warning) = event {
                session.warn(warning);
            }
        };
        if let Some(everyone) = everyone {
            let estimates =
                predictor.everyone(&input, &finder, &*extractor, everyone, &observer)?;
            Ok(Found::Everyone(estimates))
        } else {
            let table = predictor.table_of_media(&input, &finder, &*extractor, &observer)?;
            Ok(Found::OneFace(table))
        }
    })?;
    let columns = Columns(PyDict::new(py));
    match found {
        Found::OneFace(table) => columns.add_one_face(table)?,
        Found::Everyone(estimates) => columns.add_everyone(&estimates)?,
    }
    Ok(columns.0)
}

struct Columns<'py>(Bound<'py, PyDict>);

impl Columns<'_> {
    fn add<T: numpy::Element>(
        &self,
        name: &str,
        values: impl IntoIterator<Item = T>,
    ) -> PyResult<()> {
        self.0.set_item(name, Vec::from_iter(values).into_pyarray(self.0.py()))
    }

    /// `frames` has each row's frame.
    fn add_places(
        &self,
        frames: &[usize],
        times: Option<&[f64]>,
        images: Option<&[String]>,
    ) -> PyResult<()> {
        self.add("frame", frames.iter().map(|&frame| frame as i64))?;
        if let Some(times) = times {
            self.add("time", frames.iter().map(|&frame| times[frame]))?;
        }
        if let Some(images) = images {
            self.0.set_item("image", Vec::from_iter(frames.iter().map(|&frame| &images[frame])))?;
        }
        Ok(())
    }

    fn add_stamps(
        &self,
        frames: &[usize],
        times: Option<&[f64]>,
        first_stamp: Option<f64>,
    ) -> PyResult<()> {
        let (Some(times), Some(first)) = (times, first_stamp) else { return Ok(()) };
        self.add("stamp", frames.iter().map(|&frame| first + times[frame]))
    }

    fn add_one_face(&self, table: PredictionTable) -> PyResult<()> {
        let estimates = &table.prediction.frames;
        let frames = Vec::from_iter(0..estimates.len());
        self.add_places(&frames, table.times.as_deref(), table.images.as_deref())?;
        self.add("arousal", estimates.iter().map(|estimate| estimate.arousal))?;
        self.add("valence", estimates.iter().map(|estimate| estimate.valence))?;
        if !table.prediction.attention.is_empty() {
            self.add("attention", table.prediction.attention)?;
        }
        self.add("detection_score", table.detection_scores.unwrap_or_default())?;
        self.add("face_size", table.face_sizes.unwrap_or_default())?;
        self.add_stamps(&frames, table.times.as_deref(), table.first_stamp)
    }

    fn add_everyone(&self, estimates: &Estimates) -> PyResult<()> {
        let people = estimates.people().len();
        let frames = Vec::from_iter((0..estimates.frames() * people).map(|row| row / people));
        self.add_places(&frames, estimates.times(), estimates.images())?;
        self.add("person", (0..frames.len()).map(|row| (row % people) as i64))?;
        let add = |name: &str, value: fn(&Observation) -> f32| {
            let mut column = vec![f32::NAN; frames.len()];
            for (person, observations) in estimates.people().iter().enumerate() {
                for seen in observations {
                    column[seen.frame * people + person] = value(seen);
                }
            }
            self.add(name, column)
        };
        add("arousal", |seen| seen.estimate.arousal)?;
        add("valence", |seen| seen.estimate.valence)?;
        if estimates.people().iter().flatten().any(|seen| seen.attention.is_finite()) {
            add("attention", |seen| seen.attention)?;
        }
        add("detection_score", |seen| seen.detection_score)?;
        add("face_size", |seen| (seen.bounds.width + seen.bounds.height) / 2.0)?;
        add("x", |seen| seen.bounds.x)?;
        add("y", |seen| seen.bounds.y)?;
        add("width", |seen| seen.bounds.width)?;
        add("height", |seen| seen.bounds.height)?;
        self.add_stamps(&frames, estimates.times(), estimates.first_stamp())
    }
}
