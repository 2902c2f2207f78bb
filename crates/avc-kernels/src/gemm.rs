//! The matrix product, on tiles held in registers.
//!
//! Each result sums its terms in order, whatever tile it falls in, so a sequence gives the same
//! bits alone and in a batch.

use crate::layout::{product, total};
use crate::simd::{Isa, Kernel, LANES, Line, Vector};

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

    pub(crate) fn transposed(self) -> Self {
        let Self { values, rows, depth, row_step, depth_step } = self;
        Self { values, rows: depth, depth: rows, row_step: depth_step, depth_step: row_step }
    }
}

/// The right side of a product, as strips of 16 columns.
#[derive(Clone, Copy)]
pub(crate) struct Strips<'a> {
    pub(crate) values: &'a [f32],
    pub(crate) row_step: usize,
    pub(crate) strip_step: usize,
}

impl Strips<'_> {
    pub(crate) fn skip_rows(self, rows: usize) -> Self {
        Self { values: &self.values[rows * self.row_step..], ..self }
    }
}

pub(crate) struct Output<'a> {
    pub(crate) values: &'a mut [f32],
    pub(crate) columns: usize,
    pub(crate) stride: usize,
    /// Fills the last columns first. The result is the same.
    pub(crate) backwards: bool,
}

impl<'a> Output<'a> {
    pub(crate) fn new(values: &'a mut [f32], columns: usize) -> Self {
        Self { values, columns, stride: columns, backwards: false }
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

/// `output = start + left * right`.
pub(crate) fn multiply(isa: Isa, left: Matrix, right: Strips, start: Start, output: Output) {
    if left.rows == 0 || output.columns == 0 {
        return;
    }
    if let Some(last) = left.depth.checked_sub(1) {
        let last_strip = (output.columns - 1) / LANES;
        let last_on_left =
            total([product([left.rows - 1, left.row_step]), product([last, left.depth_step])]);
        let end_on_right = total([
            product([last_strip, right.strip_step]),
            product([last, right.row_step]),
            LANES,
        ]);
        assert!(last_on_left < left.values.len() && end_on_right <= right.values.len());
    }
    isa.run(Product { left, right, start, output });
}

/// Only `multiply` makes one, after checking that both sides hold every index that tiles read.
struct Product<'a> {
    left: Matrix<'a>,
    right: Strips<'a>,
    start: Start<'a>,
    output: Output<'a>,
}

impl Kernel for Product<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let mut row = 0;
        while row < self.left.rows {
            // Fewer rows take wider tiles, to keep enough independent sums in flight.
            row += match (self.left.rows - row, V::WIDE) {
                (1, true) => self.band::<V, 1, 4>(row),
                (2, true) => self.band::<V, 2, 8>(row),
                (3, true) => self.band::<V, 3, 4>(row),
                (4 | 7 | 8, true) => self.band::<V, 4, 4>(row),
                (5, true) => self.band::<V, 5, 4>(row),
                (_, true) => self.band::<V, 6, 4>(row),
                (1, false) => self.band::<V, 1, 4>(row),
                (2, false) => self.band::<V, 2, 2>(row),
                (3, false) => self.band::<V, 3, 1>(row),
                (4 | 7 | 8, false) => self.band::<V, 4, 1>(row),
                (5, false) => self.band::<V, 5, 1>(row),
                (_, false) => self.band::<V, 6, 1>(row),
            };
        }
    }
}

impl Product<'_> {
    /// Computes `ROWS` whole rows, and returns that count.
    #[inline(always)]
    fn band<V: Vector, const ROWS: usize, const STRIPS: usize>(&mut self, row: usize) -> usize {
        let strips = self.output.columns.div_ceil(LANES);
        let tiles = strips / STRIPS;
        for tile in 0..tiles {
            let tile = if self.output.backwards { tiles - 1 - tile } else { tile };
            self.tile::<V, ROWS, STRIPS>(row, tile * STRIPS);
        }
        for strip in tiles * STRIPS..strips {
            self.tile::<V, ROWS, 1>(row, strip);
        }
        ROWS
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the sums in registers")]
    fn tile<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &mut self,
        row: usize,
        strip: usize,
    ) {
        let Product { left, right, start, output } = self;
        let first = row * output.stride + strip * LANES;
        let mut sums = [[V::splat(0.0); STRIPS]; ROWS];
        match start {
            Start::Zero => {}
            Start::Bias(bias) => {
                let bias = &bias[strip..][..STRIPS];
                for r in 0..ROWS {
                    for s in 0..STRIPS {
                        sums[r][s] = V::load(&bias[s]);
                    }
                }
            }
            Start::Output => {
                for r in 0..ROWS {
                    let values = &output.values[first + r * output.stride..][..STRIPS * LANES];
                    for s in 0..STRIPS {
                        sums[r][s] = V::load(&values.as_chunks().0[s]);
                    }
                }
            }
        }

        let mut scalars = left.values.as_ptr().wrapping_add(row * left.row_step);
        let mut lines = right.values.as_ptr().wrapping_add(strip * right.strip_step);
        for _ in 0..left.depth {
            let mut vectors = [V::splat(0.0); STRIPS];
            for s in 0..STRIPS {
                // SAFETY: `multiply` checked the last line of the last strip.
                vectors[s] = V::load(unsafe { &*lines.add(s * right.strip_step).cast::<Line>() });
            }
            for r in 0..ROWS {
                // SAFETY: `multiply` checked the last value of the last row.
                let scalar = V::splat(unsafe { *scalars.add(r * left.row_step) });
                for s in 0..STRIPS {
                    sums[r][s] = scalar.mul_add(vectors[s], sums[r][s]);
                }
            }
            scalars = scalars.wrapping_add(left.depth_step);
            lines = lines.wrapping_add(right.row_step);
        }

        let columns = output.columns - strip * LANES;
        if columns >= STRIPS * LANES {
            for r in 0..ROWS {
                let values = &mut output.values[first + r * output.stride..][..STRIPS * LANES];
                for s in 0..STRIPS {
                    sums[r][s].store(&mut values.as_chunks_mut().0[s]);
                }
            }
        } else {
            let mut edge = [[[0.0; LANES]; STRIPS]; ROWS];
            for r in 0..ROWS {
                for s in 0..STRIPS {
                    sums[r][s].store(&mut edge[r][s]);
                }
            }
            for (r, edge) in edge.iter().enumerate() {
                let values = &mut output.values[first + r * output.stride..][..columns];
                values.copy_from_slice(&edge.as_flattened()[..columns]);
            }
        }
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
            for (rows, columns) in (1..=14).flat_map(|r| [1, 16, 50, 64, 147].map(|c| (r, c))) {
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
