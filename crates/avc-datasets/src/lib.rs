#![doc = include_str!("../README.md")]

mod align;
mod change_log;
mod dataset;
mod delay;
mod error;
mod inspect;
mod inspect_file;
mod labels;
mod layouts;
mod load;
mod options;
pub mod raters;
mod record;
mod split;
mod study;
pub mod synthetic;
mod wording;
mod write;

pub use avc_core::{Av, Bag, Clip, Dimension, LabelScale, Origin, Part, Samples, Split, ndarray};
pub use avc_features::{
    Column, Error as Problem, ErrorKind, Preparation, Role, Roles, Schema, Track,
};
pub use dataset::Dataset;
pub use delay::LabelDelay;
pub use error::Error;
pub use inspect::Inspection;
pub use inspect_file::FileInspection;
pub use labels::Labels;
pub use labels::dimension_of_path;
pub use layouts::{ArrayLabels, ArraySample, Entry, Layout, Listing};
pub use layouts::{
    SewaName, recorded_extractor, set_recorded_preparation, subjects_of_label_files,
};
pub use load::clip_at_rate;
pub use options::{Delay, Options, Rating, TURNED_AWAY, roles_or_text};
pub use split::{SplitBy, check_leaks, draw_split, folds, hold_out};
pub use study::{Events, Pick, StudyEvent, bids_subject};
pub use write::{ManifestRow, ManifestWriter};
