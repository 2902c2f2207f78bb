//! The matrix product.
//!
//! Each result sums its terms in order, whatever tile it falls in, so a sequence gives the same
//! bits alone and in a batch.

mod output;
mod terms;
mod tiles;

use crate::simd::{Isa, LANES, Line, Vector};
pub(crate) use output::Output;
pub(crate) use terms::Ahead;
use tiles::Product;
pub(crate) use tiles::TILE_ROWS;

/// The left side of a product, with any strides.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    depth: usize,
    row_step: usize,
    depth_step: usize,
}

impl<'a> Matrix<'a> {
    pub(crate) fn new(values: &'a [f32], columns: usize) -> Self {
        Self::with_stride(values, values.len() / columns, columns, columns)
    }

    pub(crate) fn with_stride(values: &'a [f32], rows: usize, depth: usize, stride: usize) -> Self {
        Self { values, rows, depth, row_step: stride, depth_step: 1 }
    }

    /// These of its columns.
    pub(crate) fn terms(self, terms: std::ops::Range<usize>) -> Self {
        let values = &self.values[terms.start * self.depth_step..];
        Self { values, depth: terms.len(), ..self }
    }

    pub(crate) fn transposed(self) -> Self {
        let Self { values, rows, depth, row_step, depth_step } = self;
        Self { values, rows: depth, depth: rows, row_step: depth_step, depth_step: row_step }
    }
}

/// The right side of a product, as strips of 16 columns.
#[derive(Clone, Copy)]
pub(crate) struct Strips<'a> {
    values: &'a [f32],
    steps: Steps,
    backwards: bool,
}

/// The floats from one term of [`Strips`] to the next, and from one strip to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Steps {
    pub(crate) term: usize,
    pub(crate) strip: usize,
}

impl<'a> Strips<'a> {
    pub(crate) fn new(values: &'a [f32], steps: Steps) -> Self {
        Self { values, steps, backwards: false }
    }

    /// From a plain matrix, which has a row for each term.
    pub(crate) fn of_rows(values: &'a [f32], stride: usize) -> Self {
        Self::new(values, Steps { term: stride, strip: LANES })
    }

    pub(crate) fn skip_rows(self, rows: usize) -> Self {
        Self { values: &self.values[rows * self.steps.term..], ..self }
    }

    /// Whether the last strips are read first. The result is the same.
    pub(crate) fn backwards(self, backwards: bool) -> Self {
        Self { backwards, ..self }
    }
}

/// What a product is added to.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    Zero,
    Bias(&'a [Line]),
    /// The output's own values. Its width must be whole vectors.
    Output,
}

/// Work that goes along with a product's tiles, while their sums are in registers.
pub(crate) trait Extras {
    /// The right side's usual steps, as constants where possible. They get a faster loop.
    #[inline(always)]
    fn usual_steps<V: Vector>(actual: Steps) -> Steps {
        Steps { term: LANES, strip: actual.strip }
    }

    #[inline(always)]
    fn before_tile<const ROWS: usize, const STRIPS: usize>(
        &self,
        _output: &Output,
        _row: usize,
        _strip: usize,
    ) {
    }

    /// What to fetch during the next tile, which has this many terms.
    #[inline(always)]
    fn ahead(&mut self, _terms: usize) -> Ahead {
        Ahead::Nothing
    }

    #[inline(always)]
    fn after_tile<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &self,
        _sums: &mut [[V; STRIPS]; ROWS],
        _row: usize,
        _strip: usize,
    ) {
    }
}

impl Extras for () {}

/// `output = start + left * right`.
pub(crate) fn multiply(isa: Isa, left: Matrix, right: Strips, start: Start, output: Output) {
    multiply_with(isa, left, right, start, output, ());
}

#[inline(always)]
pub(crate) fn multiply_with(
    isa: Isa,
    left: Matrix,
    right: Strips,
    start: Start,
    output: Output,
    extras: impl Extras,
) {
    if let Some(product) = Product::new(left, right, start, output, extras) {
        isa.run(product);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;

    #[test]
    #[should_panic(expected = "last_on_left < left.values.len()")]
    fn a_stride_that_would_wrap_is_caught_before_any_read() {
        let mut right = Grid::default();
        right.resize(1, 1);
        let left = Matrix::with_stride(&[0.0], 3, 1, usize::MAX / 2 + 1);
        multiply(Isa::best(), left, right.strips(), Start::Zero, Output::new(&mut [0.0; 3], 1));
    }

    /// Small integers make every order of summing exact.
    #[test]
    fn every_tile_shape_equals_the_plain_product() {
        let value = |a: usize, b: usize| ((a * 7 + b * 3) % 11) as f32 - 5.0;
        for isa in Isa::available() {
            for (rows, columns) in
                (1..=14).flat_map(|r| [1, 16, 20, 48, 50, 64, 147].map(|c| (r, c)))
            {
                let depth = 9;
                let left: Vec<_> = (0..rows * depth).map(|i| value(i / depth, i % depth)).collect();
                let mut right = Grid::default();
                right.resize(depth, columns);
                for (k, c) in (0..depth).flat_map(|k| (0..columns).map(move |c| (k, c))) {
                    right.row_mut(k)[c] = value(c + 1, k);
                }
                let mut found = vec![f32::NAN; rows * columns];
                let output = Output::new(&mut found, columns);
                multiply(isa, Matrix::new(&left, depth), right.strips(), Start::Zero, output);
                let plain =
                    |i| (0..depth).map(|k| value(i / columns, k) * value(i % columns + 1, k)).sum();
                assert_eq!(found, (0..rows * columns).map(plain).collect::<Vec<f32>>(), "{isa:?}");
            }
        }
    }
}
