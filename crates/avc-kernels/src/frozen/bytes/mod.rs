//! A dense layer or a convolution in 8-bit integers.
//!
//! A few large values would take all of a byte's range. So each row, of the weights and of the input alike, is first
//! rotated, in units of 256 terms. Each block of units then has a scale of its own. A result's error is about 0.1% of the
//! product of the two rows' lengths.

mod layer;
mod mapped;
mod products;
mod rotation;
mod rounding;
#[cfg(test)]
mod tests;
mod tiles;
mod weights;

use crate::simd::{LANES, Line};
pub(super) use layer::{ByteLayer, ByteRows};
pub use mapped::MappedFile;
pub use weights::{Balance, ByteWeights};

const UNIT: usize = 256;
const UNIT_LINES: usize = UNIT / LANES;
/// A unit's pairs of lines, and its pairs of lanes. An instruction takes the four terms where two of those meet.
const PAIRS: usize = UNIT_LINES / 2;
const GROUPS: usize = LANES / 2;
const MOST_UNITS: usize = 4;
/// The rows of a tile, whose sums fill ten of AVX2's registers.
const ROWS: usize = 5;
/// The strips of 16 outputs that are stored together.
const PANEL_STRIPS: usize = 4;
const PANEL: usize = PANEL_STRIPS * LANES;

type Unit = [Line; UNIT_LINES];

/// Four terms for each output of a strip.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct WeightLine([[u8; 4]; LANES]);

type WeightUnit = [[WeightLine; PAIRS]; GROUPS];

/// How a row is divided.
#[derive(Clone, Copy)]
struct Blocks {
    count: usize,
    /// The units in each.
    units: usize,
}

impl Blocks {
    fn of(terms: usize) -> Self {
        let all = terms.div_ceil(UNIT);
        // With three, a panel's block stays in the first cache.
        let units =
            [3, MOST_UNITS, 2].into_iter().find(|&units| all.is_multiple_of(units)).unwrap_or(1);
        Self { count: all / units, units }
    }
}
