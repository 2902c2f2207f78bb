#![doc = include_str!("../README.md")]
#![allow(unsafe_code)]

mod adam;
mod aggregator;
mod buffer;
#[doc(hidden)]
pub mod frozen;
mod gemm;
mod grid;
mod gru;
mod layout;
mod linear;
mod simd;

pub use adam::AdamStep;
pub use aggregator::{Aggregator, AggregatorShape, AggregatorTape};
pub use gru::{Gru, GruShape, GruState, GruTape};
pub use layout::{OUTPUTS, ShapeError, TensorSpec};
pub use simd::Isa;
