//! A layer's weights, packed once in the order in which its product reads them.
//!
//! A panel is 64 outputs, and a block is some of a panel's terms. A block stays in the cache for all
//! the rows, and meanwhile the next one is fetched, since the weights are far larger than the cache.

use std::ops::Range;

use super::finish::Finish;
use super::threads::pieces;
use crate::buffer::Buffer;
use crate::gemm::{Extras, Matrix, Output, Start, Strips, TILE_ROWS, multiply_with};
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
                let (term_step, strip_step) = panels.steps(width, block.len());
                let start = panels.start(panel * PANEL, width, block.start);
                let packed = panels.values.range_mut(start, width * block.len());
                for (output, row) in rows.chunks(terms).enumerate() {
                    let first = output / LANES * strip_step + output % LANES;
                    for (term, &weight) in row[block.clone()].iter().enumerate() {
                        packed[first + term * term_step] = weight;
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
        let (term_step, strip_step) = self.steps(width, block.len());
        let right = Strips::new(self.values.range(first, size), term_step, strip_step);

        // The fetching is spread evenly over this block's tiles.
        let next = self.values.range(first + size, size.min(self.len() - first - size));
        let tiles_across = if self.isa.is_wide() { 1 } else { width / LANES };
        let turns = output.rows().div_ceil(TILE_ROWS) * tiles_across * block.len();
        let step = size_of_val(next).div_ceil(2 * turns);
        let extras = Streaming { finish, next: next.as_ptr().cast(), step };
        multiply_with(self.isa, left, right, start, output, extras);
    }

    fn start(&self, first_column: usize, width: usize, first_term: usize) -> usize {
        first_column * self.terms + first_term * width
    }

    /// From term to term and from strip to strip, so that a tile reads one unbroken run.
    fn steps(&self, width: usize, terms: usize) -> (usize, usize) {
        if self.isa.is_wide() { (width, LANES) } else { (LANES, terms * LANES) }
    }
}

struct Streaming<'a> {
    finish: Finish<'a>,
    /// What to fetch next, and half of the bytes by which that moves on for each term.
    next: *const u8,
    step: usize,
}

impl Extras for Streaming<'_> {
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
    fn at_each_term<V: Vector>(&mut self) {
        prefetch(self.next);
        // A wide tile reads four lines for each term, and few rows leave few tiles to fetch as many.
        if V::WIDE {
            prefetch(self.next.wrapping_add(self.step));
        }
        self.next = self.next.wrapping_add(2 * self.step);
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
