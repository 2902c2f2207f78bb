//! The GRU, one-way or bidirectional, the attention aggregator and Adam, vectorised, on plain slices.
//!
//! Each call runs on an [`Isa`] chosen at run time: AVX-512, AVX2, NEON or portable code. Weights
//! are one flat slice in PyTorch's order, which each shape's `tensors` lists, and gradients have
//! the same order. Results do not depend on the number of threads.
//!
//! The activations are within 4e-7 of the exact functions. Tests in `avc-models` hold outputs
//! within 1e-5 and gradients within 1e-4 of PyTorch and of a twin made of plain candle ops.
#![allow(unsafe_code)]

mod adam;
mod aggregator;
mod gemm;
mod grid;
mod gru;
mod layout;
mod linear;
mod simd;

pub use adam::AdamStep;
pub use aggregator::{Aggregator, AggregatorShape, AggregatorTape};
pub use gru::{BiGru, Gru, GruShape, GruState, GruTape};
pub use layout::{OUTPUTS, ShapeError, TensorSpec};
pub use simd::Isa;
