//! The layers without a matrix product, which compute their result a row at a time.

use super::Window;
use super::finish::Finish;
use super::tensor::Tensor;
use super::threads::{Cut, Part, share};
use crate::gemm::Output;
use crate::simd::math::{gelu, tanh_gelu};
use crate::simd::{Isa, Kernel, LANES, Line, Vector, sum_lanes};

/// A value here waits for memory, and takes about as long as this many multiplications of a product.
const COST: usize = 32;

/// The [`Operation`](super::Operation)s that work row by row, with their constants padded.
pub(super) enum RowLayer {
    /// For an addition or an activation that has no layer to be fused into.
    Copy,
    Affine {
        gains: Vec<Line>,
        shifts: Vec<Line>,
    },
    LayerNorm {
        gains: Vec<Line>,
        shifts: Vec<Line>,
        epsilon: f32,
    },
    Gelu,
    TanhGelu,
    AddConstant(Vec<Vec<Line>>),
    ScaleBySum,
    MaxPool(Window),
    MeanPool,
    Join,
    Prepend(Vec<Line>),
    Transpose,
    EnlargeNearest,
    EnlargeBilinear,
    DepthToSpace(usize),
}

impl RowLayer {
    pub(super) fn run(&self, isa: Isa, inputs: &[Tensor], finish: Finish, output: Output) {
        let side = output.rows().isqrt();
        let work = COST * output.rows() * output.columns();
        share(output, Cut::Rows(1), work, &|part| {
            isa.run(EachRow { layer: self, inputs, side, finish, part });
        });
    }
}

struct EachRow<'a> {
    layer: &'a RowLayer,
    inputs: &'a [Tensor<'a>],
    /// The result's side, if it is an image.
    side: usize,
    finish: Finish<'a>,
    part: Part<'a>,
}

impl Kernel for EachRow<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        for (index, row) in self.part.rows().enumerate() {
            let lines = self.part.output.row(index).as_chunks_mut().0;
            compute::<V>(self.layer, self.inputs, row, self.side, lines);
            if !self.finish.is_empty() {
                for (strip, line) in lines.iter_mut().enumerate() {
                    self.finish.one(V::load(line), row, strip).store(line);
                }
            }
        }
    }
}

#[inline(always)]
fn compute<V: Vector>(
    layer: &RowLayer,
    inputs: &[Tensor],
    row: usize,
    side: usize,
    output: &mut [Line],
) {
    let input = inputs[0];
    match layer {
        RowLayer::Copy => output.copy_from_slice(input.lines(row)),
        RowLayer::Affine { gains, shifts } => {
            for (strip, (to, from)) in output.iter_mut().zip(input.lines(row)).enumerate() {
                V::load(from).mul_add(V::load(&gains[strip]), V::load(&shifts[strip])).store(to);
            }
        }
        RowLayer::LayerNorm { gains, shifts, epsilon } => {
            standardise::<V>(input.lines(row), *epsilon, output);
            for (strip, line) in output.iter_mut().enumerate() {
                V::load(line).mul_add(V::load(&gains[strip]), V::load(&shifts[strip])).store(line);
            }
        }
        RowLayer::Gelu => {
            for (to, from) in output.iter_mut().zip(input.lines(row)) {
                let (value, _) = gelu(V::load(from));
                value.store(to);
            }
        }
        RowLayer::TanhGelu => {
            for (to, from) in output.iter_mut().zip(input.lines(row)) {
                tanh_gelu(V::load(from)).store(to);
            }
        }
        RowLayer::AddConstant(rows) => {
            for ((to, from), constant) in output.iter_mut().zip(input.lines(row)).zip(&rows[row]) {
                (V::load(from) + V::load(constant)).store(to);
            }
        }
        RowLayer::ScaleBySum => {
            let factor = V::splat(sum::<V>(inputs[1].lines(row)));
            for (to, from) in output.iter_mut().zip(input.lines(row)) {
                (V::load(from) * factor).store(to);
            }
        }
        RowLayer::MaxPool(window) => max_pool::<V>(input, *window, row / side, row % side, output),
        RowLayer::MeanPool => {
            for (strip, to) in output.iter_mut().enumerate() {
                let mut total = V::splat(0.0);
                for pixel in 0..input.rows {
                    total = total + V::load(&input.lines(pixel)[strip]);
                }
                (total / V::splat(input.rows as f32)).store(to);
            }
        }
        RowLayer::Join => {
            let mut rest = with_zero_padding(output);
            for input in inputs {
                let (own, later) = rest.split_at_mut(input.channels);
                own.copy_from_slice(input.row(row));
                rest = later;
            }
        }
        RowLayer::Prepend(first) if row == 0 => output.copy_from_slice(first),
        RowLayer::Prepend(_) => output.copy_from_slice(input.lines(row - 1)),
        RowLayer::Transpose => {
            let column = input.values[row..].iter().step_by(input.stride).take(input.rows);
            for (to, &value) in with_zero_padding(output).iter_mut().zip(column) {
                *to = value;
            }
        }
        RowLayer::EnlargeNearest => {
            output.copy_from_slice(input.pixel(row / side / 2, row % side / 2));
        }
        RowLayer::EnlargeBilinear => enlarge::<V>(input, row / side, row % side, output),
        &RowLayer::DepthToSpace(block) => {
            let y = row / side;
            let x = row % side;
            let channels = input.channels / (block * block);
            let pixel = input.row(y / block * input.side + x / block);
            let own = &pixel[(y % block * block + x % block) * channels..][..channels];
            with_zero_padding(output)[..channels].copy_from_slice(own);
        }
    }
}

#[inline(always)]
fn with_zero_padding(lines: &mut [Line]) -> &mut [f32] {
    if let Some(last) = lines.last_mut() {
        *last = [0.0; LANES];
    }
    lines.as_flattened_mut()
}

#[inline(always)]
fn sum<V: Vector>(lines: &[Line]) -> f32 {
    let mut total = V::splat(0.0);
    for line in lines {
        total = total + V::load(line);
    }
    sum_lanes(total)
}

#[inline(always)]
fn standardise<V: Vector>(input: &[Line], epsilon: f32, output: &mut [Line]) {
    let count = (input.len() * LANES) as f32;
    let mean = V::splat(sum::<V>(input) / count);
    let mut squares = V::splat(0.0);
    for line in input {
        let centred = V::load(line) - mean;
        squares = centred.mul_add(centred, squares);
    }
    let factor = V::splat((sum_lanes(squares) / count + epsilon).sqrt().recip());
    for (to, from) in output.iter_mut().zip(input) {
        ((V::load(from) - mean) * factor).store(to);
    }
}

#[inline(always)]
fn max_pool<V: Vector>(input: Tensor, window: Window, y: usize, x: usize, output: &mut [Line]) {
    let (rows, top) = window.taps(y, input.side);
    let (columns, left) = window.taps(x, input.side);
    let step = input.stride / LANES;
    for (strip, to) in output.iter_mut().enumerate() {
        let mut largest = V::splat(f32::NEG_INFINITY);
        // A maximum may drop NaN, which this sum of zeros keeps.
        let mut zero_or_nan = V::splat(0.0);
        for y in top..top + rows.len() {
            let pixels = input.pixels(y);
            for x in left..left + columns.len() {
                let pixel = V::load(&pixels[x * step + strip]);
                largest = pixel.at_least(largest);
                zero_or_nan = pixel.mul_add(V::splat(0.0), zero_or_nan);
            }
        }
        (largest + zero_or_nan).store(to);
    }
}

/// At twice the size, a pixel's centre is a quarter of the way from one input to its neighbour.
#[inline(always)]
fn enlarge<V: Vector>(input: Tensor, y: usize, x: usize, output: &mut [Line]) {
    let neighbour = |at: usize| (at.saturating_sub(1) / 2 + at % 2).min(input.side - 1);
    let taps = [
        (input.pixel(y / 2, x / 2), 9.0 / 16.0),
        (input.pixel(y / 2, neighbour(x)), 3.0 / 16.0),
        (input.pixel(neighbour(y), x / 2), 3.0 / 16.0),
        (input.pixel(neighbour(y), neighbour(x)), 1.0 / 16.0),
    ];
    for (strip, to) in output.iter_mut().enumerate() {
        let mut value = V::splat(0.0);
        for (lines, weight) in taps {
            value = V::load(&lines[strip]).mul_add(V::splat(weight), value);
        }
        value.store(to);
    }
}
