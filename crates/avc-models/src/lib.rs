#![doc = include_str!("../README.md")]

mod engine;
mod error;
mod export;
mod file;
mod kinds;
mod model;
mod network;
mod neutral;
mod predict;
mod train;

pub use avc_core::{
    Av, Bag, Cancel, Clip, FileError, LabelScale, Origin, Part, Samples, Split, ndarray,
};
pub use avc_features::{Error as TrackError, FrontEnd, Preparation, Scaling, Schema, Track};
pub use avc_metrics::Scores;
pub use engine::Device;
pub use error::Error;
pub use kinds::Architecture;
pub use model::Model;
pub use network::{Aggregation, Network, Output};
pub use neutral::{Neutral, RestingFace};
pub use predict::{Inference, Prediction, Streaming};
pub use train::{Epoch, Optimizer, Trained, Trainer, Training, fingerprint};
