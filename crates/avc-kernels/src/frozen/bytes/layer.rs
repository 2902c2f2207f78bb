//! Running a layer: its input is rounded once, and then multiplied by all the weights.

use rayon::prelude::*;

use super::products::Multiplier;
use super::rotation::Rotation;
use super::rounding::{Block, InputUnit, Scale};
use super::tiles::Product;
use super::{Blocks, ByteWeights, PANEL, ROWS, UNIT, UNIT_LINES};
use crate::buffer::Buffer;
use crate::frozen::Window;
use crate::frozen::finish::Finish;
use crate::frozen::patches::Patches;
use crate::frozen::tensor::{Spares, Tensor, stride};
use crate::frozen::threads::{Cut, share};
use crate::gemm::Output;
use crate::simd::{Isa, Kernel, LANES, Vector, prefetch};

/// An input's rounded rows, by tile and then by unit or block.
#[derive(Default)]
pub(in crate::frozen) struct ByteRows {
    pub(super) units: Vec<[InputUnit; ROWS]>,
    pub(super) scales: Vec<[Scale; ROWS]>,
}

/// A layer that is ready to run. `side` is that of its result, or 1 if that is no image.
pub(in crate::frozen) struct ByteLayer {
    window: Window,
    side: usize,
    weights: ByteWeights,
    rotations: Vec<Rotation>,
}

impl ByteLayer {
    pub(in crate::frozen) fn new(window: Window, side: usize, weights: ByteWeights) -> Self {
        let rotations = Rotation::of_row(&weights.balance.means, &weights.balance.gains);
        Self { window, side, weights, rotations }
    }

    pub(in crate::frozen) fn run(
        &self,
        isa: Isa,
        input: Tensor,
        finish: Finish,
        output: Output,
        spares: &Spares<(ByteRows, Buffer)>,
    ) {
        let Self { window, side, ref weights, ref rotations } = *self;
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
            rounded.fill(isa, left, rotations);
            let work = left.rows.max(ROWS) * weights.terms * weights.outputs / 4;
            let multiplier = Multiplier::best(isa);
            share(output, Cut::Columns(PANEL), work, &|part| {
                isa.run(Product { multiplier, weights, rounded, finish, part });
            });
        });
    }
}

impl ByteRows {
    pub(super) fn fill(&mut self, isa: Isa, input: Tensor, rotations: &[Rotation]) {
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
                isa.run(Rounding {
                    input,
                    rotations,
                    first_row: share * each * ROWS,
                    units,
                    scales,
                });
            },
        );
    }
}

struct Rounding<'a> {
    input: Tensor<'a>,
    rotations: &'a [Rotation],
    first_row: usize,
    units: &'a mut [[InputUnit; ROWS]],
    scales: &'a mut [[Scale; ROWS]],
}

impl Kernel for Rounding<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { input, rotations, first_row, units, scales } = self;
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
                scales[row] = rotated.round_input::<V>(
                    &input.row(top + row)[first_term..],
                    &rotations[first_term / UNIT..],
                    own,
                );
            }
        }
    }
}
