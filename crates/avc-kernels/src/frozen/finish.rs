//! The addition and the activation that follow a layer, applied before its result is stored.

use super::tensor::Tensor;
use crate::simd::{LANES, Line, Vector, prefetch};

pub(super) enum Activation {
    Relu,
    Prelu(Vec<Line>),
}

/// Rows and strips count from `first_row` and `first_strip` of the layer's whole result.
#[derive(Clone, Copy, Default)]
pub(super) struct Finish<'a> {
    skip: Option<Tensor<'a>>,
    activation: Option<&'a Activation>,
    first_row: usize,
    first_strip: usize,
}

#[allow(clippy::needless_range_loop, reason = "constant indices keep the sums in registers")]
impl<'a> Finish<'a> {
    pub(super) fn new(skip: Option<Tensor<'a>>, activation: Option<&'a Activation>) -> Self {
        Self { skip, activation, first_row: 0, first_strip: 0 }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.skip.is_none() && self.activation.is_none()
    }

    /// For the block that starts at this row and strip.
    pub(super) fn from(self, row: usize, strip: usize) -> Self {
        Self { first_row: self.first_row + row, first_strip: self.first_strip + strip, ..self }
    }

    /// Asks for what [`tile`](Self::tile) will add.
    #[inline(always)]
    pub(super) fn prefetch<const ROWS: usize, const STRIPS: usize>(
        &self,
        row: usize,
        strip: usize,
    ) {
        let Some(skip) = self.skip else { return };
        let first = (self.first_row + row) * skip.stride + (self.first_strip + strip) * LANES;
        for r in 0..ROWS {
            for s in 0..STRIPS {
                let place = first + r * skip.stride + s * LANES;
                prefetch(skip.values.as_ptr().wrapping_add(place).cast());
            }
        }
    }

    #[inline(always)]
    pub(super) fn tile<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &self,
        sums: &mut [[V; STRIPS]; ROWS],
        row: usize,
        strip: usize,
    ) {
        let row = self.first_row + row;
        let strip = self.first_strip + strip;
        if let Some(skip) = self.skip {
            let step = skip.stride / LANES;
            let lines = &skip.values.as_chunks().0[row * step..][..ROWS * step];
            for s in 0..STRIPS {
                if (strip + s) * LANES < skip.channels {
                    for r in 0..ROWS {
                        sums[r][s] = sums[r][s] + V::load(&lines[r * step + strip + s]);
                    }
                }
            }
        }
        let zero = V::splat(0.0);
        match self.activation {
            None => {}
            Some(Activation::Relu) => {
                for r in 0..ROWS {
                    for s in 0..STRIPS {
                        sums[r][s] = sums[r][s].at_least(zero);
                    }
                }
            }
            Some(Activation::Prelu(slopes)) => {
                let slopes = &slopes[strip..][..STRIPS];
                for r in 0..ROWS {
                    for s in 0..STRIPS {
                        let negative = sums[r][s].at_most(zero);
                        let positive = sums[r][s].at_least(zero);
                        sums[r][s] = negative.mul_add(V::load(&slopes[s]), positive);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn one<V: Vector>(&self, value: V, row: usize, strip: usize) -> V {
        let mut sums = [[value]];
        self.tile(&mut sums, row, strip);
        sums[0][0]
    }
}
