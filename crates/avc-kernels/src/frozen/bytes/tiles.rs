//! A layer's product, tile by tile: from the sums of bytes to floats.
#![allow(clippy::needless_range_loop, reason = "constant indices keep the values in registers")]

use super::products::{Multiplier, Sums, Tile};
use super::{Blocks, ByteRows, ByteWeights, PANEL_STRIPS, ROWS};
use crate::frozen::finish::Finish;
use crate::frozen::threads::{Part, pieces};
use crate::simd::{Kernel, LANES, Line, Vector, prefetch};

pub(super) struct Product<'a> {
    pub(super) multiplier: Multiplier,
    pub(super) weights: &'a ByteWeights,
    pub(super) rounded: &'a ByteRows,
    pub(super) finish: Finish<'a>,
    pub(super) part: Part<'a>,
}

impl Kernel for Product<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let blocks = Blocks::of(self.weights.terms);
        let strips = self.part.columns().start / LANES..self.part.columns().end / LANES;
        for panel in pieces(strips, PANEL_STRIPS) {
            for block in 0..blocks.count {
                if V::WIDE && self.multiplier.is_wide() && panel.len() == PANEL_STRIPS {
                    self.all_rows::<V, PANEL_STRIPS>(blocks, block, panel.start);
                } else {
                    for strip in panel.clone() {
                        self.all_rows::<V, 1>(blocks, block, strip);
                    }
                }
            }
        }
    }
}

impl Product<'_> {
    /// Adds one block of these strips to the output.
    #[inline(always)]
    fn all_rows<V: Vector, const STRIPS: usize>(
        &mut self,
        blocks: Blocks,
        block: usize,
        strip: usize,
    ) {
        let Self { multiplier, weights, rounded, finish, ref mut part } = *self;
        let place = weights.place_of(strip, block);
        let own = &weights.units.as_slice()[place * blocks.units..][..STRIPS * blocks.units];
        let lines = own.as_flattened().as_flattened();
        let steps = &weights.steps[place..][..STRIPS];
        let bias = &weights.bias[strip..][..STRIPS];
        let own_strip = strip - part.first_column / LANES;
        let finishes = block + 1 == blocks.count && !finish.is_empty();
        for (tile, rows) in pieces(0..part.output.rows(), ROWS).enumerate() {
            for row in rows.clone() {
                for s in 0..STRIPS {
                    prefetch(part.output.at(row, (own_strip + s) * LANES).cast());
                }
            }
            if finishes {
                finish.prefetch::<ROWS, STRIPS>(rows.start, strip);
            }
            let at = tile * blocks.count + block;
            let scales = &rounded.scales[at];
            let inputs = &rounded.units[at * blocks.units..][..blocks.units];
            // The weights are far larger than the caches, so each tile fetches its share of the next ones.
            let fetched =
                (tile * blocks.units * Multiplier::fetched_lines(STRIPS)).min(lines.len());
            let ahead = lines.as_ptr().wrapping_add(lines.len() + fetched);
            let sums: [Sums; STRIPS] =
                multiplier.multiply(Tile { inputs, scales, weights: own, ahead });

            for (offset, row) in rows.enumerate() {
                let output = &mut part.output.row(row).as_chunks_mut().0[own_strip..][..STRIPS];
                let start = if block == 0 { bias } else { &*output };
                let input_step = V::splat(scales[offset].step);
                let mut values = [[V::splat(0.0); STRIPS]];
                for s in 0..STRIPS {
                    let sum = V::load(&floats_of(&sums[s][offset]));
                    values[0][s] = sum.mul_add(V::load(&steps[s]) * input_step, V::load(&start[s]));
                }
                if finishes {
                    finish.tile(&mut values, row, strip);
                }
                for s in 0..STRIPS {
                    values[0][s].store(&mut output[s]);
                }
            }
        }
    }
}

#[inline(always)]
fn floats_of(sums: &[i32; LANES]) -> Line {
    let mut floats = [0.0; LANES];
    for lane in 0..LANES {
        floats[lane] = sums[lane] as f32;
    }
    floats
}
