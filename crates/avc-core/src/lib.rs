#![doc = include_str!("../README.md")]

mod atomic;
mod av;
mod bag;
mod cancel;
mod clip;
mod dimension;
mod error;
mod held;
mod origin;
mod samples;
mod scale;
mod split;
mod stream;
mod view;
mod windows;

#[doc(hidden)]
pub use atomic::remove_abandoned_files;
pub use atomic::{remove_partial_files, write_atomically};
pub use av::Av;
pub use bag::Bag;
pub use cancel::Cancel;
pub use clip::Clip;
pub use dimension::Dimension;
pub use error::{Error, FileError};
#[doc(hidden)]
pub use held::Held;
pub use ndarray;
pub use origin::Origin;
pub use samples::Samples;
pub use scale::LabelScale;
pub use split::{Part, Split};
pub use stream::Stream;
pub use view::{AsClip, ClipView, usable_rows};
pub use windows::windows;
