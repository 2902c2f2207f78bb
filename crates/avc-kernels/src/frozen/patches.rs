//! Each output pixel's window as a row, which makes a convolution a matrix product.

use std::ops::Range;

use super::Window;
use super::tensor::Tensor;
use crate::gemm::Output;
use crate::grid::padded;
use crate::simd::{Kernel, LANES, Vector};

pub(super) struct Patches<'a> {
    pub(super) input: Tensor<'a>,
    pub(super) window: Window,
    /// The side of the result, and the pixels of it that are wanted.
    pub(super) side: usize,
    pub(super) pixels: Range<usize>,
    /// A row has a spare line after its patch.
    pub(super) output: Output<'a>,
}

impl Kernel for Patches<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let Self { input, window, side, .. } = self;
        let channels = input.channels;
        let mut y = self.pixels.start / side;
        let mut x = self.pixels.start % side;
        for index in 0..self.pixels.len() {
            let patch = self.output.row(index);
            let (rows, top) = window.taps(y, input.side);
            let (columns, left) = window.taps(x, input.side);
            let is_inside = rows.len() == window.side && columns.len() == window.side;
            if !is_inside {
                patch.fill(0.0);
            }
            // With no padding between them, neighbouring pixels are one run.
            let (runs, length) = if input.stride == channels {
                (1, columns.len() * channels)
            } else {
                (columns.len(), channels)
            };
            for (input_row, row) in (top..).zip(rows) {
                for run in 0..runs {
                    let from =
                        &input.values[(input_row * input.side + left + run) * input.stride..];
                    let to = &mut patch[(row * window.side + columns.start + run) * channels..];
                    match from.get(..padded(length)) {
                        // Whole lines copy faster, and the next run overwrites the surplus.
                        Some(from) if is_inside => {
                            let to = to.as_chunks_mut::<LANES>().0;
                            // For so few, a call to copy them would take longer.
                            match from.as_chunks().0 {
                                [line] => V::load(line).store(&mut to[0]),
                                [first, second] => {
                                    V::load(first).store(&mut to[0]);
                                    V::load(second).store(&mut to[1]);
                                }
                                _ => to.as_flattened_mut()[..from.len()].copy_from_slice(from),
                            }
                        }
                        _ => to[..length].copy_from_slice(&from[..length]),
                    }
                }
            }
            x += 1;
            if x == side {
                x = 0;
                y += 1;
            }
        }
    }
}
