//! A layer's weights, packed once in the order in which its product reads them.
//!
//! A panel is 64 outputs, and a block is some of a panel's terms. A block stays in the cache for all
//! the rows, and meanwhile the next one is fetched, since the weights are far larger than the cache.

use std::ops::Range;

use super::finish::Finish;
use super::threads::pieces;
use crate::buffer::Buffer;
use crate::gemm::{Ahead, Extras, Matrix, Output, Start, Steps, Strips, TILE_ROWS, multiply_with};
use crate::grid::padded;
use crate::simd::{Isa, LANES, Vector, prefetch};

pub(super) const PANEL: usize = 4 * LANES;

pub(super) struct Panels {
    isa: Isa,
    values: Buffer,
    terms: usize,
    block_terms: usize,
}

impl Panels {
    /// `weights` has a row of `terms` for each output.
    pub(super) fn new(isa: Isa, weights: &[f32], terms: usize, block_terms: usize) -> Self {
        let values = Buffer::zeros(padded(weights.len() / terms) * terms);
        let mut panels = Self { isa, values, terms, block_terms };
        for (panel, rows) in weights.chunks(PANEL * terms).enumerate() {
            let width = padded(rows.len() / terms);
            for block in panels.blocks() {
                let steps = panels.steps(width, block.len());
                let start = panels.start(panel * PANEL, width, block.start);
                let packed = panels.values.range_mut(start, width * block.len());
                for (output, row) in rows.chunks(terms).enumerate() {
                    let first = output / LANES * steps.strip + output % LANES;
                    for (term, &weight) in row[block.clone()].iter().enumerate() {
                        packed[first + term * steps.term] = weight;
                    }
                }
            }
        }
        panels
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn terms(&self) -> usize {
        self.terms
    }

    /// The terms of each block.
    pub(super) fn blocks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        pieces(0..self.terms, self.block_terms)
    }

    /// Multiplies by one block. `output` has the columns of the panel that starts at `first_column`.
    pub(super) fn multiply(
        &self,
        left: Matrix,
        (first_column, block): (usize, Range<usize>),
        start: Start,
        finish: Finish,
        output: Output,
    ) {
        let width = output.columns();
        let size = width * block.len();
        let first = self.start(first_column, width, block.start);
        let right = Strips::new(self.values.range(first, size), self.steps(width, block.len()));

        // The fetching is spread evenly over this block's tiles.
        let next = self.values.range(first + size, size.min(self.len() - first - size));
        let tiles_across = if self.isa.is_wide() { 1 } else { width / LANES };
        let turns = output.rows().div_ceil(TILE_ROWS) * tiles_across * block.len();
        let bytes_per_term = size_of_val(next).div_ceil(turns);
        let extras = Streaming { finish, next: next.as_ptr().cast(), bytes_per_term };
        multiply_with(self.isa, left, right, start, output, extras);
    }

    fn start(&self, first_column: usize, width: usize, first_term: usize) -> usize {
        first_column * self.terms + first_term * width
    }

    /// With these, a tile reads one unbroken run.
    fn steps(&self, width: usize, terms: usize) -> Steps {
        if self.isa.is_wide() {
            Steps { term: width, strip: LANES }
        } else {
            Steps { term: LANES, strip: terms * LANES }
        }
    }
}

struct Streaming<'a> {
    finish: Finish<'a>,
    /// What to fetch next.
    next: *const u8,
    bytes_per_term: usize,
}

impl Extras for Streaming<'_> {
    #[inline(always)]
    fn usual_steps<V: Vector>(actual: Steps) -> Steps {
        if V::WIDE {
            Steps { term: PANEL, strip: LANES }
        } else {
            Steps { term: LANES, strip: actual.strip }
        }
    }

    #[inline(always)]
    fn before_tile<const ROWS: usize, const STRIPS: usize>(
        &self,
        output: &Output,
        row: usize,
        strip: usize,
    ) {
        for r in 0..ROWS {
            for s in 0..STRIPS {
                prefetch(output.at(row + r, (strip + s) * LANES).cast());
            }
        }
        self.finish.prefetch::<ROWS, STRIPS>(row, strip);
    }

    #[inline(always)]
    fn ahead(&mut self, terms: usize) -> Ahead {
        let Self { next, bytes_per_term, .. } = *self;
        self.next = next.wrapping_add(terms * bytes_per_term);
        Ahead::From { next, bytes_per_term }
    }

    #[inline(always)]
    fn after_tile<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &self,
        sums: &mut [[V; STRIPS]; ROWS],
        row: usize,
        strip: usize,
    ) {
        self.finish.tile(sums, row, strip);
    }
}
