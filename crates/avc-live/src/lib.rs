#![doc = include_str!("../README.md")]

mod error;
mod feed;
mod page;
mod ros;
mod session;

pub use avc_models::Model;
pub use avc_pipeline::{Engine, Person, Pipeline, Reading, Settings};
pub use avc_vision::{FaceFinder, FaceModel, Frame, Image, Runtime, Source};
pub use error::Error;
pub use feed::{Feed, Pace};
pub use page::{Ending, Page};
pub use session::{LiveSettings, MarkedEstimates, Session, Update};
