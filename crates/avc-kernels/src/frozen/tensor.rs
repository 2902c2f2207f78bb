//! Tensors in memory, and the memory that runs share.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Shape;
use crate::gemm::Matrix;
use crate::grid::padded;
use crate::simd::{LANES, Line};

/// The floats from one row of a tensor to the next.
pub(super) fn stride(channels: usize) -> usize {
    let lines = channels.div_ceil(LANES);
    // Long rows of an even number of lines would fall into the same few sets of the cache.
    LANES * if lines >= 32 { lines | 1 } else { lines }
}

/// A value for each channel, padded with zeros.
pub(super) fn lines_of(values: &[f32]) -> Vec<Line> {
    let mut lines = vec![[0.0; LANES]; values.len().div_ceil(LANES)];
    lines.as_flattened_mut()[..values.len()].copy_from_slice(values);
    lines
}

#[derive(Clone, Copy)]
pub(super) struct Tensor<'a> {
    pub(super) values: &'a [f32],
    pub(super) rows: usize,
    /// 1 if it is no image.
    pub(super) side: usize,
    pub(super) channels: usize,
    pub(super) stride: usize,
}

impl<'a> Tensor<'a> {
    pub(super) fn new(values: &'a [f32], shape: Shape, stride: usize) -> Self {
        let side = shape.side().unwrap_or(1);
        Self { values, rows: shape.rows(), side, channels: shape.channels(), stride }
    }

    #[inline(always)]
    pub(super) fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..self.channels]
    }

    #[inline(always)]
    pub(super) fn lines(self, row: usize) -> &'a [Line] {
        self.values[row * self.stride..][..padded(self.channels)].as_chunks().0
    }

    #[inline(always)]
    pub(super) fn pixel(self, y: usize, x: usize) -> &'a [Line] {
        self.lines(y * self.side + x)
    }

    /// The lines of one row of an image, with `stride / LANES` for each pixel.
    #[inline(always)]
    pub(super) fn pixels(self, y: usize) -> &'a [Line] {
        let length = self.side * self.stride;
        self.values[y * length..][..length].as_chunks().0
    }

    pub(super) fn matrix(self, rows: Range<usize>) -> Matrix<'a> {
        let values = &self.values[rows.start * self.stride..];
        Matrix::with_stride(values, rows.len(), self.channels, self.stride)
    }
}

/// Memory from earlier work: one piece for each thread that needed one at the same time.
#[derive(Default)]
pub(super) struct Spares<T>(Mutex<Vec<T>>);

impl<T: Default> Spares<T> {
    pub(super) fn lend<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut piece = self.lock().pop().unwrap_or_default();
        let result = work(&mut piece);
        self.lock().push(piece);
        result
    }

    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
