//! A linear layer's weights, packed for products, and its gradients.
//!
//! Outputs come in groups (a GRU has three gates), and each group is padded to whole vectors.

use std::ops::Range;

use crate::gemm::{Matrix, Output, Start, multiply};
use crate::grid::{Grid, padded};
use crate::simd::{Isa, Kernel, LANES, Line, Vector, transpose};

const BLOCK_ROWS: usize = 200;

/// Computes `inputs * weightᵀ + bias`.
#[derive(Debug, Default)]
pub(crate) struct Linear {
    strips: Grid,
    bias: Grid,
}

impl Linear {
    /// `weight` is outputs x inputs, with `group` outputs in each group.
    pub(crate) fn load(&mut self, isa: Isa, weight: &[f32], bias: &[f32], group: usize) {
        let inputs = weight.len() / bias.len();
        let strips = bias.len() / group * group.div_ceil(LANES);
        self.strips.resize(strips, inputs * LANES);
        self.bias.resize(1, strips * LANES);
        let rows = weight.chunks(group * inputs).flat_map(|rows| rows.chunks(LANES * inputs));
        let biases = bias.chunks(group).flat_map(|biases| biases.chunks(LANES));
        for (strip, (rows, biases)) in rows.zip(biases).enumerate() {
            isa.run(PackStrip { rows, lines: self.strips.lines_mut(strip) });
            let line = &mut self.bias.lines_mut(0)[strip];
            line.fill(0.0);
            line[..biases.len()].copy_from_slice(biases);
        }
    }

    pub(crate) fn apply(&self, isa: Isa, inputs: Matrix, output: Output) {
        self.apply_in_order(isa, inputs, false, output);
    }

    /// With `backwards`, it reads the last weights first. The result is the same.
    pub(crate) fn apply_in_order(&self, isa: Isa, inputs: Matrix, backwards: bool, output: Output) {
        let strips = self.strips.rows_as_strips().backwards(backwards);
        multiply(isa, inputs, strips, Start::Bias(self.bias.lines(0)), output);
    }
}

/// Turns up to 16 rows of weights into a line for each input. Missing rows give zeros.
struct PackStrip<'a> {
    rows: &'a [f32],
    lines: &'a mut [Line],
}

impl Kernel for PackStrip<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { rows, lines } = self;
        let inputs = lines.len();
        let squares = if rows.len() == LANES * inputs { inputs / LANES } else { 0 };
        for first in (0..squares * LANES).step_by(LANES) {
            let mut square = [V::splat(0.0); LANES];
            for (lane, row) in square.iter_mut().enumerate() {
                *row = V::load(&rows[lane * inputs + first..].as_chunks().0[0]);
            }
            for (column, line) in transpose(square).iter().zip(&mut lines[first..][..LANES]) {
                column.store(line);
            }
        }
        for (input, line) in lines.iter_mut().enumerate().skip(squares * LANES) {
            for (lane, weight) in line.iter_mut().enumerate() {
                *weight = rows.get(lane * inputs + input).copied().unwrap_or(0.0);
            }
        }
    }
}

/// Computes `gradients * weight`, the gradient of a linear layer's inputs.
#[derive(Debug, Default)]
pub(crate) struct Adjoint {
    strips: Grid,
}

impl Adjoint {
    /// Each of `groups` is outputs x `inputs`, in the order of the gradients' columns.
    pub(crate) fn load(&mut self, groups: &[&[f32]], inputs: usize) {
        let outputs = groups[0].len() / inputs;
        self.strips.resize(inputs.div_ceil(LANES), groups.len() * padded(outputs) * LANES);
        for (group, weight) in groups.iter().enumerate() {
            for (output, row) in weight.chunks(inputs).enumerate() {
                let line = group * padded(outputs) + output;
                let (whole, rest) = row.as_chunks();
                for (strip, values) in whole.iter().enumerate() {
                    self.strips.lines_mut(strip)[line] = *values;
                }
                if !rest.is_empty() {
                    self.strips.lines_mut(whole.len())[line][..rest.len()].copy_from_slice(rest);
                }
            }
        }
    }

    pub(crate) fn apply(&self, isa: Isa, gradients: Matrix, start: Start, output: Output) {
        multiply(isa, gradients, self.strips.rows_as_strips(), start, output);
    }
}

/// Writes the gradient of the weight whose outputs are `columns` of `gradients`.
pub(crate) fn weight_gradient(
    isa: Isa,
    gradients: &Grid,
    columns: Range<usize>,
    inputs: &Grid,
    weight: &mut [f32],
) {
    let width = weight.len() / columns.len();
    let rows = gradients.rows();
    // Blocks of rows stay in cache, and keep the order of summing. Only whole vectors can be added to.
    let block = if width.is_multiple_of(LANES) { BLOCK_ROWS } else { rows.max(1) };
    for first in (0..rows.max(1)).step_by(block) {
        let left = gradients.block(first..rows.min(first + block), columns.clone()).transposed();
        let start = if first == 0 { Start::Zero } else { Start::Output };
        multiply(isa, left, inputs.strips().skip_rows(first), start, Output::new(weight, width));
    }
}

/// Sums the rows of `gradients` into the one row of `sums`: the gradient of a bias.
pub(crate) fn sum_rows(isa: Isa, gradients: &Grid, columns: usize, sums: &mut Grid) {
    struct SumRows<'a> {
        gradients: &'a Grid,
        sums: &'a mut Grid,
    }

    impl Kernel for SumRows<'_> {
        #[inline(always)]
        fn run<V: Vector>(self) {
            let sums = self.sums.lines_mut(0);
            for row in 0..self.gradients.rows() {
                for (sum, line) in sums.iter_mut().zip(self.gradients.lines(row)) {
                    (V::load(sum) + V::load(line)).store(sum);
                }
            }
        }
    }

    sums.resize_zeroed(1, columns);
    isa.run(SumRows { gradients, sums });
}
