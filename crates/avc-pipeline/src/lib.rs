#![doc = include_str!("../README.md")]

mod engine;
mod error;
mod estimates;
mod extract;
mod faces;
mod marks;
mod predict;
mod recordings;
mod settings;
mod sides;
mod stream;
mod subjects;
mod table;

pub use avc_vision::{Excerpt, Extra, Frame, Image};
pub use engine::{Engine, EngineBuilder};
pub use error::Error;
pub use estimates::{Estimates, Observation};
pub use extract::{Extraction, ExtractionSummary};
pub use predict::{Comparison, PredictedFile, PredictedFiles, PredictedPerson, PredictionJob};
pub use settings::{FaceSettings, Settings};
pub use stream::{Person, Pipeline, Reading, StageTimes, StretchEstimate, UnreadFace};
pub use table::Value;
