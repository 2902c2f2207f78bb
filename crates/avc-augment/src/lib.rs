#![doc = include_str!("../README.md")]

mod augmenter;
mod balance;
mod balanced;
mod bins;
mod error;
mod kmeans;
mod nearest;
mod plan;
mod released;
mod render;
mod selection;
mod settings;
mod similar;
mod survey;

pub use augmenter::Augmenter;
pub use avc_core::{AsClip, Av, Clip, ClipView, Origin, ndarray};
pub use balance::{Balance, Histogram};
pub use error::Error;
pub use plan::{BlendRecipe, Plan};
#[doc(hidden)]
pub use released::*;
pub use render::Blended;
pub use settings::{AugmenterBuilder, Blend, Clustering, Granularity, Lengths, Selection, Target};
