#![doc = include_str!("../README.md")]

mod accumulator;
mod bootstrap;
mod concordance;
mod delay;
mod error;
mod loss;
mod means;
mod moments;
mod pooling;
mod ratings;
mod scores;
mod student;
#[cfg(feature = "candle")]
mod tensor_loss;

pub use accumulator::Accumulator;
pub use avc_core::{Av, ndarray};
pub use bootstrap::{Bootstrap, PairedDifference, Unit, Verdict};
#[cfg(feature = "candle")]
pub use candle_core;
pub use concordance::{Concordance, Interval};
pub use delay::Delay;
pub use error::Error;
pub use loss::CombinedLoss;
pub use means::{TTest, holm};
pub use moments::Sample;
pub use pooling::{Grouped, Pooling};
pub use ratings::{Agreement, Fusion, RaterProfile, Ratings};
pub use scores::{Divisor, Metric, Scores};
pub use student::students_t;
