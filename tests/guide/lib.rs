//! Compiles the Rust guide's programs, as this package's doctests.

#[cfg(all(doctest, feature = "live"))]
#[doc = include_str!("../../docs/guide-rust.md")]
struct Guide;
