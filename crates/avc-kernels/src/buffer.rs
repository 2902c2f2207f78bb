//! Reusable floats that start on a cache line.

use crate::layout::total;
use crate::simd::{LANES, Line};

#[derive(Debug, Default)]
pub(crate) struct Buffer {
    storage: Vec<f32>,
    start: usize,
}

impl Buffer {
    pub(crate) fn zeros(length: usize) -> Self {
        let storage = vec![0.0; total([length, LANES])];
        let start = storage.as_ptr().align_offset(size_of::<Line>()).min(LANES);
        Self { storage, start }
    }

    pub(crate) fn len(&self) -> usize {
        self.storage.len().saturating_sub(LANES)
    }

    /// The first `length` values, which may be left from an earlier use. It allocates only to grow.
    pub(crate) fn at_least(&mut self, length: usize) -> &mut [f32] {
        if length > self.len() {
            *self = Self::zeros(length);
        }
        self.range_mut(0, length)
    }

    #[inline(always)]
    pub(crate) fn range(&self, first: usize, length: usize) -> &[f32] {
        &self.storage[self.start + first..][..length]
    }

    #[inline(always)]
    pub(crate) fn range_mut(&mut self, first: usize, length: usize) -> &mut [f32] {
        &mut self.storage[self.start + first..][..length]
    }
}
