#![doc = include_str!("../README.md")]

mod av;
mod bag;
mod clip;
mod dimension;
mod error;
mod origin;
mod rng;
mod rounding;
mod samples;
mod scale;
mod split;
mod view;
mod windows;

pub use av::Av;
pub use bag::Bag;
pub use clip::Clip;
pub use dimension::Dimension;
pub use error::Error;
pub use ndarray;
pub use origin::Origin;
pub use rng::SeededRng;
pub use rounding::rounded;
pub use samples::Samples;
pub use scale::LabelScale;
pub use split::{Part, Split};
pub use view::{AsClip, ClipView, usable_rows};
pub use windows::windows;
