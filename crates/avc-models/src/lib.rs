//! The bi-GRU, the causal GRU and the attention aggregator, with their trainer, model files and prediction.
//!
//! ```
//! use avc_models::{Av, Clip, Model, Network, Origin, Schema, Trainer, Training, ndarray::Array2};
//!
//! let wave: Vec<f32> = (0..400).map(|frame| (frame as f32 / 20.0).sin() / 2.0).collect();
//! let features = Array2::from_shape_fn((400, 3), |(frame, _)| wave[frame]);
//! let clip = Clip::new(Origin::new("a", "p1"), features, Av { arousal: wave.clone(), valence: wave })?;
//!
//! let model = Model::new(Network::bigru(), Schema::new(3), 0)?;
//! let trained = Trainer::new(model, Training::bigru(), vec![clip.clone()].into())?.run(|_| ())?;
//! assert_eq!(trained.model.predict(clip.features())?.frames.len(), 400);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
