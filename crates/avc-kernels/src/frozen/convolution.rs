//! A convolution or a dense layer as a matrix product, in blocks of rows that stay in the cache.

use std::ops::Range;

use super::Window;
use super::depthwise::Depthwise;
use super::finish::Finish;
use super::panels::{PANEL, Panels};
use super::patches::Patches;
use super::tensor::{Spares, Tensor, lines_of, stride};
use super::threads::{Cut, Part, pieces, share};
use crate::buffer::Buffer;
use crate::gemm::{Matrix, Output, Start, TILE_ROWS};
use crate::grid::padded;
use crate::simd::{Isa, LANES, Line};

/// The most terms in a block of weights, which is then 128 kB.
const BLOCK_TERMS: usize = 512;
/// Up to this many weights stay in the cache from one block of rows to the next.
const CACHED_WEIGHTS: usize = 1 << 16;
/// The rows of a block with such weights, and with more.
const FEW_ROWS: usize = 8 * TILE_ROWS;
const MANY_ROWS: usize = 33 * TILE_ROWS;

/// What the rows on the left of the product are.
pub(super) enum Rows {
    Input,
    Patches(Window),
    /// The result of this layer, which never leaves the cache.
    Depthwise(Depthwise),
}

pub(super) struct Convolution {
    isa: Isa,
    rows: Rows,
    /// The side of its result, or 1 if that is no image.
    side: usize,
    weights: Panels,
    bias: Vec<Line>,
}

impl Convolution {
    pub(super) fn new(isa: Isa, rows: Rows, side: usize, weights: &[f32], bias: &[f32]) -> Self {
        let terms = weights.len() / bias.len();
        let block_terms = terms.div_ceil(terms.div_ceil(BLOCK_TERMS));
        let weights = Panels::new(isa, weights, terms, block_terms);
        Self { isa, rows, side, weights, bias: lines_of(bias) }
    }

    pub(super) fn run(
        &self,
        input: Tensor,
        finish: Finish,
        output: Output,
        scratch: &Spares<Buffer>,
    ) {
        let row_unit = if matches!(self.rows, Rows::Depthwise(_)) { self.side } else { 1 };
        // Threads divide the larger of the two sides, and all read the other.
        let cut = if output.columns() > output.rows() {
            Cut::Columns(PANEL)
        } else {
            Cut::Rows(row_unit)
        };
        let block_rows = if self.weights.len() <= CACHED_WEIGHTS { FEW_ROWS } else { MANY_ROWS };
        let block_rows = block_rows.next_multiple_of(row_unit);
        // With few rows, reading the weights takes the time.
        let work = output.rows().max(TILE_ROWS) * self.weights.len();
        share(output, cut, work, &|mut part| {
            scratch.lend(|scratch| {
                for rows in pieces(part.rows(), block_rows) {
                    let left = self.left(input, rows.clone(), scratch);
                    self.multiply(left, rows, finish, &mut part);
                }
            });
        });
    }

    fn left<'a>(
        &self,
        input: Tensor<'a>,
        rows: Range<usize>,
        scratch: &'a mut Buffer,
    ) -> Matrix<'a> {
        let terms = self.weights.terms();
        let count = rows.len();
        let stride = match &self.rows {
            Rows::Input => return input.matrix(rows),
            &Rows::Patches(window) => {
                let stride = stride(terms + LANES);
                let output = Output::new(scratch.at_least(count * stride), stride);
                self.isa.run(Patches { input, window, side: self.side, pixels: rows, output });
                stride
            }
            Rows::Depthwise(layer) => {
                let stride = padded(terms);
                let output = Output::new(scratch.at_least(count * stride), stride);
                layer.run(self.isa, input, rows, Finish::default(), output);
                stride
            }
        };
        Matrix::with_stride(scratch.range(0, count * stride), count, terms, stride)
    }

    fn multiply(&self, left: Matrix, rows: Range<usize>, finish: Finish, part: &mut Part) {
        let own_rows = rows.start - part.first_row..rows.end - part.first_row;
        for panel in pieces(part.columns(), PANEL) {
            let strip = panel.start / LANES;
            let own_columns = panel.start - part.first_column..panel.end - part.first_column;
            for block in self.weights.blocks() {
                let is_first = block.start == 0;
                let is_last = block.end == self.weights.terms();
                self.weights.multiply(
                    left.terms(block.clone()),
                    (panel.start, block),
                    if is_first { Start::Bias(&self.bias[strip..]) } else { Start::Output },
                    if is_last { finish.from(rows.start, strip) } else { Finish::default() },
                    part.output.block(own_rows.clone(), own_columns.clone()),
                );
            }
        }
    }
}
