//! A reusable matrix whose rows start on cache lines.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::gemm::{Matrix, Output, Steps, Strips};
use crate::layout::product;
use crate::simd::{LANES, Line, prefetch};

pub(crate) fn padded(count: usize) -> usize {
    count.next_multiple_of(LANES)
}

/// Rows are padded to whole vectors, and the padding starts as zeros.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    storage: Buffer,
    rows: usize,
    columns: usize,
    stride: usize,
}

impl Grid {
    /// Leaves old values in place, and allocates only to grow or to change the width.
    pub(crate) fn resize(&mut self, rows: usize, columns: usize) {
        // An odd number of lines spreads a column over all the sets of the cache.
        let stride = product([columns.div_ceil(LANES) | 1, LANES]);
        let needed = product([rows, stride]);
        if columns != self.columns || needed > self.storage.len() {
            self.storage = Buffer::zeros(needed);
        }
        self.rows = rows;
        self.columns = columns;
        self.stride = stride;
    }

    pub(crate) fn resize_zeroed(&mut self, rows: usize, columns: usize) {
        self.resize(rows, columns);
        self.zero();
    }

    pub(crate) fn zero(&mut self) {
        self.values_mut().fill(0.0);
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    fn values(&self) -> &[f32] {
        self.storage.range(0, self.rows * self.stride)
    }

    #[inline(always)]
    fn values_mut(&mut self) -> &mut [f32] {
        self.storage.range_mut(0, self.rows * self.stride)
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[f32] {
        self.storage.range(row * self.stride, self.columns)
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        self.storage.range_mut(row * self.stride, self.columns)
    }

    #[inline(always)]
    pub(crate) fn lines(&self, row: usize) -> &[Line] {
        self.storage.range(row * self.stride, padded(self.columns)).as_chunks().0
    }

    #[inline(always)]
    pub(crate) fn lines_mut(&mut self, row: usize) -> &mut [Line] {
        self.storage.range_mut(row * self.stride, padded(self.columns)).as_chunks_mut().0
    }

    pub(crate) fn prefetch(&self, row: usize) {
        for line in self.lines(row) {
            prefetch(line.as_ptr().cast());
        }
    }

    pub(crate) fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Matrix<'_> {
        let values = self.values().get(rows.start * self.stride + columns.start..).unwrap_or(&[]);
        Matrix::with_stride(values, rows.len(), columns.len(), self.stride)
    }

    pub(crate) fn matrix(&self) -> Matrix<'_> {
        self.block(0..self.rows, 0..self.columns)
    }

    /// The grid as the right side of a product.
    pub(crate) fn strips(&self) -> Strips<'_> {
        Strips::of_rows(self.values(), self.stride)
    }

    /// The right side of a product, from a grid that holds one strip in each row.
    pub(crate) fn rows_as_strips(&self) -> Strips<'_> {
        Strips::new(self.values(), Steps { term: LANES, strip: self.stride })
    }

    /// The rows from `first` on as a product's result. It fills the padding too.
    pub(crate) fn output(&mut self, first: usize) -> Output<'_> {
        let rows = self.rows - first;
        let values = self.storage.range_mut(first * self.stride, rows * self.stride);
        Output::with_stride(values, rows, padded(self.columns), self.stride)
    }
}
