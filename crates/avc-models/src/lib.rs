#![doc = include_str!("../README.md")]

mod backend;
mod error;
mod export;
mod file;
mod kinds;
mod model;
mod network;
mod neutral;
mod people;
mod predict;
mod recipes;
#[cfg(test)]
mod reference_tests;
mod train;

pub use avc_core::{Av, Bag, Clip, LabelScale, Origin, Part, Samples, Split, ndarray};
pub use avc_features::{Scaling, Schema, Track};
pub use avc_metrics::Scores;
pub use backend::Device;
pub use error::Error;
pub use kinds::Architecture;
pub use model::Model;
pub use network::{Aggregation, Network, Output};
pub use neutral::{Neutral, NeutralFace};
pub use people::KnownPeople;
pub use predict::{Inference, InferenceSettings, Prediction, Streaming};
pub use train::{Epoch, Optimizer, Trained, Trainer, Training, fingerprint};
