//! Frozen image networks and transformers, for `avc-vision`. This module is not kept stable.
//!
//! A [`Plan`] lists the layers. [`Network::new`] packs their weights once, and fuses additions and
//! rectifiers into the layer before them where it can. A tensor has a row for each pixel or token,
//! with the channels padded to whole vectors by zeros.

mod attention;
mod bytes;
mod convolution;
mod depthwise;
mod finish;
mod network;
mod panels;
mod patches;
mod plan;
mod rows;
mod steps;
mod stored;
mod tensor;
#[cfg(test)]
mod tests;
mod threads;
#[cfg(test)]
mod twin;
mod winograd;

pub use bytes::{Balance, ByteWeights, MappedFile};
pub use network::Network;
pub use plan::{Layer, Misfit, Operation, Plan, Shape, Value, Window};
