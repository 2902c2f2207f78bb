//! The product's inner loop, over the terms of one tile.
//!
//! Its speed depends on the sums staying in registers. After a change, run the benchmarks.

use super::Steps;
use crate::simd::{LANES, Line, Vector, prefetch};

/// Memory for a later product, which is fetched a little with each term.
pub(crate) enum Ahead {
    Nothing,
    From { next: *const u8, bytes_per_term: usize },
}

impl Ahead {
    #[inline(always)]
    fn fetch(&mut self, terms: usize) {
        if let Self::From { next, bytes_per_term } = self {
            for line in 0..terms {
                prefetch(next.wrapping_add(line * size_of::<Line>()));
            }
            *next = next.wrapping_add(terms * *bytes_per_term);
        }
    }
}

/// The terms that are still to be added. Each has a scalar for each row and a line for each strip.
pub(super) struct Terms {
    pub(super) scalars: *const f32,
    pub(super) row_step: usize,
    pub(super) depth_step: usize,
    pub(super) lines: *const f32,
    pub(super) right_steps: Steps,
    pub(super) remaining: usize,
    pub(super) ahead: Ahead,
}

impl Terms {
    /// # Safety
    /// Both sides must have the remaining terms, in `ROWS` rows and `STRIPS` whole strips.
    #[inline(always)]
    pub(super) unsafe fn add_to<V: Vector, const ROWS: usize, const STRIPS: usize>(
        mut self,
        sums: &mut [[V; STRIPS]; ROWS],
        usual: Steps,
    ) {
        // With 16 registers, longer runs would push the sums out of them.
        let run_length = if V::WIDE { 4 } else { 2 };
        let is_packed = self.depth_step == 1 && self.right_steps == usual;
        let is_transposed = self.row_step == 1 && self.right_steps.strip == LANES;
        // SAFETY: the caller's promise.
        unsafe {
            // In a branch of its own, a layout's steps are constants, which saves a sixth of the loop.
            #[allow(clippy::if_same_then_else, reason = "each is compiled for its own steps")]
            if ROWS >= 4 && is_packed {
                self.add_runs(sums, run_length);
            } else if ROWS >= 4 && V::WIDE && is_transposed {
                self.add_runs(sums, run_length);
            }
            self.add_runs(sums, 1);
        }
    }

    /// Adds `length` terms at a time, while that many remain. It is as unsafe as `add_to`.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the sums in registers")]
    unsafe fn add_runs<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &mut self,
        sums: &mut [[V; STRIPS]; ROWS],
        length: usize,
    ) {
        while self.remaining >= length {
            // Between the terms, this would push the sums out of the registers.
            self.ahead.fetch(length);
            for _ in 0..length {
                let mut vectors = [V::splat(0.0); STRIPS];
                for s in 0..STRIPS {
                    // SAFETY: the caller's promise.
                    let line =
                        unsafe { &*self.lines.add(s * self.right_steps.strip).cast::<Line>() };
                    vectors[s] = V::load(line);
                }
                for r in 0..ROWS {
                    // SAFETY: the caller's promise.
                    let scalar = V::splat(unsafe { *self.scalars.add(r * self.row_step) });
                    for s in 0..STRIPS {
                        sums[r][s] = scalar.mul_add(vectors[s], sums[r][s]);
                    }
                }
                self.scalars = self.scalars.wrapping_add(self.depth_step);
                self.lines = self.lines.wrapping_add(self.right_steps.term);
            }
            self.remaining -= length;
        }
    }
}
