use std::sync::{Mutex, PoisonError};

use crate::settings::settings;
use anyhow::Context;

use avc_pipeline::{Engine, Frame, Image};
use avc_vision::Bounds;
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;

use crate::calls::{exception, interruptibly};
use crate::model::Model;

/// One person in one frame, with the fields of `avc live --json`.
#[pyclass(module = "avc", frozen, get_all)]
#[derive(Clone)]
pub struct Person {
    id: u64,
    arousal: f32,
    valence: f32,
    held: bool,
    reason: Option<&'static str>,
    /// x, y, width and height.
    bounds: (f32, f32, f32, f32),
    head_angle: f32,
    detection_score: f32,
    face_size: f32,
    calibrating: bool,
}

#[pymethods]
impl Person {
    fn __repr__(&self) -> String {
        format!("Person(id={}, arousal={:.3}, valence={:.3})", self.id, self.arousal, self.valence)
    }
}

/// The people in one frame. arousal and valence are their means, or None if there is nobody.
#[pyclass(module = "avc", frozen, get_all)]
pub struct Reading {
    frame: usize,
    time: f64,
    people: Vec<Person>,
    /// The id of each other face in view, and why it has no value.
    unread: Vec<(u64, &'static str)>,
    arousal: Option<f32>,
    valence: Option<f32>,
}

#[pymethods]
impl Reading {
    fn __repr__(&self) -> String {
        let people: Vec<String> = self.people.iter().map(Person::__repr__).collect();
        format!("Reading(frame={}, time={}, people=[{}])", self.frame, self.time, people.join(", "))
    }
}

impl From<avc_pipeline::Reading> for Reading {
    fn from(reading: avc_pipeline::Reading) -> Self {
        let person = |own: avc_pipeline::Person| {
            let Bounds { x, y, width, height } = own.bounds;
            Person {
                id: own.id,
                arousal: own.estimate.arousal,
                valence: own.estimate.valence,
                held: own.held,
                reason: own.reason.map(Into::into),
                bounds: (x, y, width, height),
                head_angle: own.head_angle,
                detection_score: own.detection_score,
                face_size: own.face_size,
                calibrating: own.calibrating,
            }
        };
        Self {
            frame: reading.frame,
            time: reading.time,
            unread: reading.unread.iter().map(|face| (face.id, face.reason.into())).collect(),
            people: reading.people.into_iter().map(person).collect(),
            arousal: reading.group.map(|group| group.arousal),
            valence: reading.group.map(|group| group.valence),
        }
    }
}

struct State {
    pipeline: avc_pipeline::Pipeline,
    frames: usize,
}

#[pyclass(module = "avc._native", frozen)]
pub struct Pipeline(Mutex<State>);

#[pymethods]
impl Pipeline {
    #[new]
    fn new(py: Python<'_>, model: &Model, keywords: &str) -> PyResult<Self> {
        let builder = Engine::builder_for(model.0.clone()).settings(settings(py, keywords)?);
        let pipeline = interruptibly(py, |_, observer| {
            let engine = builder.build_observed(observer)?;
            Ok(engine.stream().checked()?)
        })?;
        Ok(Self(Mutex::new(State { pipeline, frames: 0 })))
    }

    fn push(&self, py: Python<'_>, rgb: PyReadonlyArray3<'_, u8>, time: f64) -> PyResult<Reading> {
        let rgb = rgb.as_array();
        let push = || {
            let (height, width, _) = rgb.dim();
            let pixels = match rgb.as_slice() {
                Some(contiguous) => contiguous.to_vec(),
                None => rgb.iter().copied().collect(),
            };
            let image = Image::from_rgb(width.try_into()?, height.try_into()?, pixels);
            let image =
                image.context("a frame must have the shape (height, width, 3), and some pixels")?;
            let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let frame = Frame::new(state.frames, time, image);
            let reading = state.pipeline.push(&frame)?;
            state.frames += 1;
            anyhow::Ok(reading)
        };
        Ok(py.detach(push).map_err(exception)?.into())
    }
}
