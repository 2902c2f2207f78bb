//! A 3 x 3 convolution of each channel alone.

use std::ops::Range;

use super::Window;
use super::finish::Finish;
use super::tensor::{Tensor, lines_of};
use crate::gemm::Output;
use crate::simd::{Isa, Kernel, LANES, Line, Vector};

const SIDE: usize = 3;

pub(super) struct Depthwise {
    window: Window,
    /// The side of its result.
    side: usize,
    /// For each strip of channels, by row and column.
    weights: Vec<[[Line; SIDE]; SIDE]>,
    bias: Vec<Line>,
}

impl Depthwise {
    pub(super) fn new(window: Window, side: usize, weights: &[f32], bias: &[f32]) -> Self {
        let taps: Vec<Vec<Line>> = weights.chunks(bias.len()).map(lines_of).collect();
        let bias = lines_of(bias);
        let of_strip = |strip: usize| {
            [0, 1, 2].map(|row| [0, 1, 2].map(|column| taps[row * SIDE + column][strip]))
        };
        Self { window, side, weights: (0..bias.len()).map(of_strip).collect(), bias }
    }

    /// Computes `pixels`, which are whole rows of the result.
    pub(super) fn run(
        &self,
        isa: Isa,
        input: Tensor,
        pixels: Range<usize>,
        finish: Finish,
        output: Output,
    ) {
        let rows = pixels.start / self.side..pixels.end / self.side;
        isa.run(Slide { layer: self, input, rows, finish, output });
    }
}

struct Slide<'a> {
    layer: &'a Depthwise,
    input: Tensor<'a>,
    rows: Range<usize>,
    finish: Finish<'a>,
    output: Output<'a>,
}

impl Kernel for Slide<'_> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the weights in registers")]
    fn run<V: Vector>(mut self) {
        let Depthwise { window, side, .. } = *self.layer;
        let step = self.input.stride / LANES;
        let length = self.input.side * step;
        for (index, y) in self.rows.enumerate() {
            // A row of padding is some row of the image, with weights of zero.
            let (taps, top) = window.taps(y, self.input.side);
            let mut lines = [&self.input.pixels(top)[..length]; SIDE];
            for row in 0..SIDE {
                if taps.contains(&row) {
                    lines[row] = &self.input.pixels(top + row - taps.start)[..length];
                }
            }
            for (strip, bias) in self.layer.bias.iter().enumerate() {
                let mut weights = [[V::splat(0.0); SIDE]; SIDE];
                for row in 0..SIDE {
                    if taps.contains(&row) {
                        for column in 0..SIDE {
                            weights[row][column] = V::load(&self.layer.weights[strip][row][column]);
                        }
                    }
                }
                // In the padding at the left, this wraps around and so lies past the row's end.
                let mut first = strip.wrapping_sub(window.before * step);
                for pixel in index * side..(index + 1) * side {
                    let mut sum = V::load(bias);
                    for column in 0..SIDE {
                        let at = first.wrapping_add(column * step);
                        if at < length {
                            for row in 0..SIDE {
                                sum = V::load(&lines[row][at]).mul_add(weights[row][column], sum);
                            }
                        }
                    }
                    let result = self.finish.one(sum, pixel, strip);
                    result.store(&mut self.output.row(pixel).as_chunks_mut().0[strip]);
                    first = first.wrapping_add(window.stride * step);
                }
            }
        }
    }
}
