#![doc = include_str!("../README.md")]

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
