#![doc = include_str!("../README.md")]

mod align;
mod dataset;
mod delay;
mod error;
mod inspect;
mod inspect_file;
mod labels;
mod layouts;
mod load;
mod options;
#[doc(hidden)]
pub mod raters;
mod record;
mod split;
pub mod synthetic;
mod write;

pub use avc_core::{
    Av, Bag, Clip, Dimension, FileError, LabelScale, Origin, Part, Samples, Split, ndarray,
};
pub use avc_features::{
    Column, Error as Problem, ErrorKind, Preparation, Role, Roles, Schema, Track,
};
pub use dataset::Dataset;
pub use delay::LabelDelay;
pub use error::Error;
pub use inspect::Inspection;
pub use inspect_file::FileInspection;
pub use labels::Labels;
#[doc(hidden)]
pub use labels::dimension_of_path;
pub use layouts::{Entry, Layout, Listing};
#[doc(hidden)]
pub use layouts::{
    Events, Pick, SewaName, StudyEvent, note_recorded_preparation, recorded_extractor,
};
#[doc(hidden)]
pub use load::clip_at_rate;
pub use options::{Options, Rating};
pub use split::{SplitBy, check_leaks, draw_split, folds, hold_out};
pub use write::{ManifestRow, ManifestWriter};
