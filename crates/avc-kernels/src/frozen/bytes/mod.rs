//! A dense layer or a convolution in 8-bit integers.
//!
//! A few large values would take all of a byte's range. So each row, of the weights and of the input alike, is first
//! rotated, in units of 256 terms. Each block of units then has a scale of its own. A result's error is about 0.1% of the
//! product of the two rows' lengths.

mod mapped;
mod products;
mod rotation;
mod rounding;
#[cfg(test)]
mod tests;
mod tiles;

use std::io::{self, Read, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::Window;
use super::finish::Finish;
use super::patches::Patches;
use super::stored::{read_floats, read_number, write_floats, write_number};
use super::tensor::{Spares, Tensor, stride};
use super::threads::{Cut, share};
use crate::buffer::Buffer;
use crate::gemm::Output;
use crate::simd::{Isa, Kernel, LANES, Line, Vector, prefetch};
pub use mapped::MappedFile;
use mapped::Units;
use products::Multiplier;
use rounding::{Block, InputUnit, Scale};
use tiles::Product;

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

/// A layer's rounded weights, packed in the order in which they are read.
#[derive(Clone, Debug)]
pub struct ByteWeights {
    terms: usize,
    outputs: usize,
    /// By panel, block, strip, and unit of the block.
    units: Units,
    /// What a 1 stands for, by panel, block and strip.
    steps: Vec<Line>,
    bias: Vec<Line>,
}

/// An input's rounded rows, by tile and then by unit or block.
#[derive(Default)]
pub(super) struct ByteRows {
    units: Vec<[InputUnit; ROWS]>,
    scales: Vec<[Scale; ROWS]>,
}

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

impl ByteWeights {
    /// Whether this instruction set multiplies bytes faster than floats.
    pub fn are_faster_on(isa: Isa) -> bool {
        !Multiplier::best(isa).is_plain()
    }

    /// `weights` are `[output, term]`. `None` unless the terms are whole vectors, and at least 256.
    pub fn new(weights: &[f32], bias: &[f32]) -> Option<Self> {
        let terms = weights.len().checked_div(bias.len())?;
        let mut packed = Self::without_units(terms, bias.len())
            .filter(|_| terms * bias.len() == weights.len())?;
        packed.bias.as_flattened_mut()[..bias.len()].copy_from_slice(bias);
        let mut units = vec![WeightUnit::default(); packed.unit_count()];
        Isa::best().run(Packing { weights, packed: &mut packed, units: &mut units });
        Some(Self { units: Units::Own(units), ..packed })
    }

    fn without_units(terms: usize, outputs: usize) -> Option<Self> {
        if terms < UNIT
            || !terms.is_multiple_of(LANES)
            || !(1..1 << 28).contains(&terms.checked_mul(outputs)?)
        {
            return None;
        }
        let blocks = Blocks::of(terms);
        let strips = outputs.div_ceil(PANEL) * PANEL_STRIPS;
        Some(Self {
            terms,
            outputs,
            units: Units::Own(Vec::new()),
            steps: vec![[0.0; LANES]; strips * blocks.count],
            bias: vec![[0.0; LANES]; strips],
        })
    }

    pub(super) fn terms(&self) -> usize {
        self.terms
    }

    pub(super) fn outputs(&self) -> usize {
        self.outputs
    }

    fn unit_count(&self) -> usize {
        self.steps.len() * Blocks::of(self.terms).units
    }

    /// The size of the rounded weights, which is whole cache lines.
    pub(super) fn unit_bytes(&self) -> usize {
        self.unit_count() * size_of::<WeightUnit>()
    }

    /// The place of a strip's block among the steps.
    fn place_of(&self, strip: usize, block: usize) -> usize {
        (strip / PANEL_STRIPS * Blocks::of(self.terms).count + block) * PANEL_STRIPS
            + strip % PANEL_STRIPS
    }

    pub(super) fn write_units(&self, file: &mut impl Write) -> io::Result<()> {
        let lines = self.units.as_slice().as_flattened().as_flattened();
        lines.iter().try_for_each(|WeightLine(line)| file.write_all(line.as_flattened()))
    }

    /// All but the units.
    pub(super) fn write_to(&self, file: &mut impl Write) -> io::Result<()> {
        write_number(file, self.terms)?;
        write_number(file, self.outputs)?;
        write_floats(file, self.steps.as_flattened())?;
        write_floats(file, self.bias.as_flattened())
    }

    /// Its units are the first of the `unused` bytes of the mapped file.
    pub(super) fn read_from(
        file: &mut impl Read,
        mapped: &MappedFile,
        unused: &mut Range<usize>,
    ) -> io::Result<Self> {
        let mut packed = Self::without_units(read_number(file)?, read_number(file)?)
            .filter(|packed| packed.unit_bytes() <= unused.len())
            .ok_or(io::ErrorKind::InvalidData)?;
        for lines in [&mut packed.steps, &mut packed.bias] {
            let values = read_floats(file)?;
            if values.len() != lines.len() * LANES {
                return Err(io::ErrorKind::InvalidData.into());
            }
            lines.as_flattened_mut().copy_from_slice(&values);
        }
        let own = unused.start..unused.start + packed.unit_bytes();
        unused.start = own.end;
        Ok(Self { units: Units::Mapped(mapped.clone(), own), ..packed })
    }
}

struct Packing<'a> {
    weights: &'a [f32],
    packed: &'a mut ByteWeights,
    units: &'a mut [WeightUnit],
}

impl Kernel for Packing<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { weights, packed, units } = self;
        let blocks = Blocks::of(packed.terms);
        let mut rotated = Block::of_units(blocks.units);
        for (output, row) in weights.chunks(packed.terms).enumerate() {
            for (block, values) in row.chunks(blocks.units * UNIT).enumerate() {
                let place = packed.place_of(output / LANES, block);
                let lines = units[place * blocks.units..].as_flattened_mut().as_flattened_mut();
                let own = lines.iter_mut().map(|WeightLine(line)| &mut line[output % LANES]);
                packed.steps[place][output % LANES] = rotated.round_weights::<V>(values, own);
            }
        }
    }
}

/// A layer that is ready to run. `side` is that of its result, or 1 if that is no image.
pub(super) struct ByteLayer {
    pub(super) window: Window,
    pub(super) side: usize,
    pub(super) weights: ByteWeights,
}

impl ByteLayer {
    pub(super) fn run(
        &self,
        isa: Isa,
        input: Tensor,
        finish: Finish,
        output: Output,
        spares: &Spares<(ByteRows, Buffer)>,
    ) {
        let Self { window, side, ref weights } = *self;
        spares.lend(|(rounded, patches)| {
            let mut left = input;
            if window != Window::PIXEL {
                let rows = output.rows();
                let stride = stride(weights.terms + LANES);
                let output = Output::new(patches.at_least(rows * stride), stride);
                isa.run(Patches { input, window, side, pixels: 0..rows, output });
                left = Tensor {
                    values: patches.range(0, rows * stride),
                    rows,
                    side,
                    channels: weights.terms,
                    stride,
                };
            }
            rounded.fill(isa, left);
            let work = left.rows.max(ROWS) * weights.terms * weights.outputs / 4;
            let multiplier = Multiplier::best(isa);
            share(output, Cut::Columns(PANEL), work, &|part| {
                isa.run(Product { multiplier, weights, rounded, finish, part });
            });
        });
    }
}

impl ByteRows {
    fn fill(&mut self, isa: Isa, input: Tensor) {
        let blocks = Blocks::of(input.channels);
        let tiles = input.rows.div_ceil(ROWS);
        let tile_units = blocks.count * blocks.units;
        // They only grow, so that no layer pays for clearing them.
        self.units.resize(self.units.len().max(tiles * tile_units), Default::default());
        self.scales.resize(self.scales.len().max(tiles * blocks.count), Default::default());
        let each = tiles.div_ceil(rayon::current_num_threads());
        let units = self.units[..tiles * tile_units].par_chunks_mut(each * tile_units);
        units.zip(self.scales.par_chunks_mut(each * blocks.count)).enumerate().for_each(
            |(share, (units, scales))| {
                isa.run(Rounding { input, first_row: share * each * ROWS, units, scales });
            },
        );
    }
}

struct Rounding<'a> {
    input: Tensor<'a>,
    first_row: usize,
    units: &'a mut [[InputUnit; ROWS]],
    scales: &'a mut [[Scale; ROWS]],
}

impl Kernel for Rounding<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { input, first_row, units, scales } = self;
        let blocks = Blocks::of(input.channels);
        let mut rotated = Block::of_units(blocks.units);
        for (place, (units, scales)) in units.chunks_mut(blocks.units).zip(scales).enumerate() {
            let top = first_row + place / blocks.count * ROWS;
            let first_term = place % blocks.count * blocks.units * UNIT;
            // What the last tile's spare rows sum to is never stored.
            for row in 0..ROWS.min(input.rows - top) {
                // A large input is not in the cache, and its rows are too short for the processor to guess the next.
                let later = input
                    .values
                    .as_ptr()
                    .wrapping_add((top + row + ROWS) * input.stride + first_term);
                for line in 0..blocks.units * UNIT_LINES {
                    prefetch(later.wrapping_add(line * LANES).cast());
                }
                let own = units.iter_mut().map(|unit| &mut unit[row]);
                scales[row] = rotated.round_input::<V>(&input.row(top + row)[first_term..], own);
            }
        }
    }
}
