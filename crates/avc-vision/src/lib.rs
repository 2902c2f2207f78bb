//! From images and video to face features.
//!
//! [`setup`] gets Google's open face models once, and `setup_all`, of the `download` feature, also those of
//! [`Blendshapes`] and [`Dinov2`]. Video needs the `ffmpeg` program.
//!
//! ```no_run
//! use avc_vision::{Extractor, FaceFinder, FaceModel, Image, Runtime};
//!
//! let (finder, extractor) = (FaceFinder::load(Runtime::default())?, FaceModel::built_in());
//! let image = Image::open("photo.jpg".as_ref())?;
//! for face in finder.find(&image)? {
//!     let coefficients = extractor.extract(&image, &face)?.values;
//!     println!("turned by {:.0}°: {coefficients:?}", face.head_angle());
//! }
//! # Ok::<(), avc_vision::Error>(())
//! ```

mod checkpoint;
mod drawing;
mod error;
mod extractors;
mod faces;
mod input;
mod network;
mod people;
mod recording;
mod released;
mod stream;
mod weights;

pub use avc_core::{Av, Cancel, FileError, ndarray};
pub use avc_features::{Error as TrackError, Schema, Track};
#[doc(hidden)]
pub use drawing::{Mark, annotate, check_annotated_name};
pub use error::Error;
pub use extractors::{
    Blendshapes, Crop, Dinov2, EmoNet, Emoca, Extractor, ExtractorChoice, ExtractorKind, FaceModel,
    Features, Joined, OnnxExtractor, OnnxSettings,
};
pub use faces::{BlazeFace, Bounds, Detection, DetectorRange, Face, FaceFinder, Tracker};
pub use input::{Capture, Frame, Image, Media, RtspTransport, Source, Stopper, Video};
pub use network::Runtime;
pub use recording::{FaceQuality, GroupRecording, GroupSettings, Recording};
#[doc(hidden)]
pub use released::*;
pub use stream::{FaceStream, Follow, StreamTimes, TrackedFace};
pub use weights::setup;
#[cfg(feature = "download")]
pub use weights::{DownloadProgress, setup_all};
