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
mod stream;
mod weights;

pub use drawing::{Annotation, Avatar, Mark};
pub use error::Error;
pub use extractors::{
    Blendshapes, Crop, Dinov2, EmoNet, Emoca, Extractor, ExtractorChoice, ExtractorKind,
    Extractors, FaceModel, Features, Follower, Joined, Moment, OnnxExtractor, OnnxSettings, Siglip,
};
pub use faces::{
    BlazeFace, Bounds, Detection, DetectorRange, Face, FaceFinder, Tracker, Unreadable,
};
pub use input::{
    Capture, Excerpt, Frame, Frames, Image, MarkedStretch, Media, RosHeader, RosImage, RosMark,
    RosMessage, RtspTransport, Source, Stopper, Video, container_of, marked_stretches,
};
pub use network::Runtime;
pub use recording::{
    FaceQuality, GroupRecording, GroupSettings, Posture, Presence, Recording, main_person,
    nobody_in, pictures_among,
};
pub use stream::{Extra, Extras, FaceStream, StreamTimes, TrackedFace};
pub use weights::setup;
#[cfg(feature = "download")]
pub use weights::{SetupSettings, fetch_missing, setup_all};
