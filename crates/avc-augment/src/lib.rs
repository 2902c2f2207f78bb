#![doc = include_str!("../README.md")]

mod augmenter;
mod balance;
mod balanced;
mod bins;
mod error;
mod kmeans;
mod nearest;
mod plan;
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
pub use render::Blended;
pub use settings::{AugmenterBuilder, Blend, Clustering, Granularity, Lengths, Selection, Target};
