//! Finding faces, their landmarks and their pose, and following them.

mod blazeface;
mod bounds;
mod face;
mod finder;
pub(crate) mod pose;
mod tracker;
mod unreadable;

pub use blazeface::{BlazeFace, Detection, DetectorRange};
pub use bounds::Bounds;
pub(crate) use face::EYE_CORNERS;
pub use face::Face;
pub use finder::FaceFinder;
pub use tracker::Tracker;
pub(crate) use tracker::{MEMORY, REACH};
pub use unreadable::Unreadable;
