//! Earlier names, which programs written against a release still use.

#[doc(hidden)]
pub use crate::PairedDifference as Comparison;
