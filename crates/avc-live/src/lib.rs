#![doc = include_str!("../README.md")]

mod error;
mod feed;
mod group;
mod page;
mod pipeline;
mod reading;
mod timing;

pub use avc_core::{Av, LabelScale};
pub use avc_models::{Error as ModelError, Model};
pub use avc_vision::{
    Bounds, Capture, Error as VisionError, Extractor, ExtractorChoice, ExtractorKind, FaceFinder,
    FaceModel, Frame, Image, RtspTransport, Runtime, Source, Stopper,
};
pub use error::Error;
pub use feed::{Feed, Pace};
pub use group::Settings;
pub use page::Page;
pub use pipeline::Pipeline;
pub use reading::{Person, Reading};
pub use timing::StageTimes;
