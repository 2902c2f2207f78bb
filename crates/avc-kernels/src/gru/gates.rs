//! The element-wise part of one GRU time step, and its gradient.
//!
//! These are the equations of `torch.nn.GRU`, for an input `x` and the state `h`:
//!
//! ```text
//! r  = sigmoid(W_ir x + b_ir + W_hr h + b_hr)
//! z  = sigmoid(W_iz x + b_iz + W_hz h + b_hz)
//! n  = tanh(W_in x + b_in + r * m),  with m = W_hn h + b_hn
//! h' = (1 - z) * n + z * h
//! ```
//!
//! A row of gates has four groups: reset `r`, update `z`, candidate `n`, and, in training, the
//! recurrent term of the candidate `m`. The backward pass overwrites them with their gradients.

use std::ops::Range;

use crate::grid::Grid;
use crate::simd::math::{sigmoid, tanh};
use crate::simd::{Kernel, Line, Vector};

#[inline(always)]
fn groups<const N: usize>(mut lines: &mut [Line], size: usize) -> [&mut [Line]; N] {
    std::array::from_fn(|_| lines.split_off_mut(..size).expect("a row holds all its groups"))
}

pub(super) struct GatesForward<'a> {
    pub(super) rows: Range<usize>,
    /// The inputs' terms, from the row `gates_start` on.
    pub(super) gates: &'a mut Grid,
    pub(super) gates_start: usize,
    /// The state's terms, a row a sequence.
    pub(super) recurrent: &'a mut Grid,
    pub(super) state: &'a mut Grid,
    pub(super) output: &'a mut Grid,
    /// In training, receives the state before the step.
    pub(super) previous: Option<&'a mut Grid>,
}

impl Kernel for GatesForward<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        for (sequence, row) in self.rows.enumerate() {
            let state = self.state.lines_mut(sequence);
            let size = state.len();
            let [r, z, n, m] = groups(self.gates.lines_mut(row - self.gates_start), size);
            let [hr, hz, hn] = groups(self.recurrent.lines_mut(sequence), size);
            let output = &mut self.output.lines_mut(row)[..size];
            if let Some(previous) = &mut self.previous {
                let previous = &mut previous.lines_mut(row)[..size];
                for i in 0..size {
                    V::load(&state[i]).store(&mut previous[i]);
                    V::load(&hn[i]).store(&mut m[i]);
                }
            }
            // Two short loops overlap better than one long chain of dependent operations.
            for i in 0..size {
                sigmoid(V::load(&r[i]) + V::load(&hr[i])).store(&mut r[i]);
                sigmoid(V::load(&z[i]) + V::load(&hz[i])).store(&mut z[i]);
            }
            for i in 0..size {
                let candidate = tanh(V::load(&r[i]).mul_add(V::load(&hn[i]), V::load(&n[i])));
                let next = V::load(&z[i]).mul_add(V::load(&state[i]) - candidate, candidate);
                candidate.store(&mut n[i]);
                next.store(&mut state[i]);
                next.store(&mut output[i]);
            }
        }
    }
}

/// Leaves the groups as `m, r, z, n`, so that the first three are the gradients of the state's
/// terms and the last three those of the inputs' terms.
pub(super) struct GatesBackward<'a> {
    pub(super) rows: Range<usize>,
    pub(super) gates: &'a mut Grid,
    pub(super) previous: &'a Grid,
    pub(super) output_gradient: &'a Grid,
    /// The state's gradient, a row a sequence.
    pub(super) carried: &'a mut Grid,
}

impl Kernel for GatesBackward<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let one = V::splat(1.0);
        for (sequence, row) in self.rows.enumerate() {
            let carried = self.carried.lines_mut(sequence);
            let size = carried.len();
            let [first, second, third, fourth] = groups(self.gates.lines_mut(row), size);
            let previous = &self.previous.lines(row)[..size];
            let output_gradient = &self.output_gradient.lines(row)[..size];
            for i in 0..size {
                let r = V::load(&first[i]);
                let z = V::load(&second[i]);
                let n = V::load(&third[i]);
                let m = V::load(&fourth[i]);
                let state = V::load(&carried[i]) + V::load(&output_gradient[i]);
                let renewed = state * (one - z);
                let candidate = renewed * (one - n * n);
                (state * z).store(&mut carried[i]);
                (candidate * r).store(&mut first[i]);
                (candidate * r * m * (one - r)).store(&mut second[i]);
                (renewed * z * (V::load(&previous[i]) - n)).store(&mut third[i]);
                candidate.store(&mut fourth[i]);
            }
        }
    }
}
