//! Finding faces, their landmarks and their pose, and following them.

mod blazeface;
mod bounds;
mod finder;
pub(crate) mod pose;
mod tracker;

pub use blazeface::{BlazeFace, Detection, DetectorRange};
pub use bounds::Bounds;
pub use finder::{Face, FaceFinder};
pub use tracker::Tracker;
