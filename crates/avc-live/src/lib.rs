//! Arousal and valence for each person in a camera's view, a video or a stream.
//!
//! ```no_run
//! use avc_live::{FaceFinder, FaceModel, Feed, Model, Pace, Pipeline, Runtime, Settings, Source};
//!
//! let (finder, extractor) = (FaceFinder::load(Runtime::default())?, FaceModel::built_in());
//! let model = Model::starter();
//! let mut pipeline = Pipeline::new(&finder, &extractor, &model, Settings::default())?;
//! for frame in Feed::open(&Source::named("0"), Pace::Live)? {
//!     for person in pipeline.push(&frame?)?.people {
//!         println!("{}: valence {:.2}", person.id, person.estimate.valence);
//!     }
//! }
//! # Ok::<(), avc_live::Error>(())
//! ```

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
