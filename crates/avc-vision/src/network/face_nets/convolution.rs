//! Windows over square images whose channels come last.

use std::ops::Range;

use multiversion::multiversion;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::Window;
use crate::Error;

thread_local!(static GEMM: GemmExecutor = GemmExecutor::new());

#[derive(Clone, Copy)]
pub(super) struct Square<'a> {
    pub(super) values: &'a [f32],
    pub(super) side: usize,
    pub(super) channels: usize,
}

impl<'a> Square<'a> {
    /// The values from this pixel on.
    #[inline(always)]
    pub(super) fn from(self, row: usize, column: usize) -> &'a [f32] {
        &self.values[(row * self.side + column) * self.channels..]
    }
}

impl Window {
    /// The taps that fall inside the input for an output's row or column, and where the first falls.
    #[inline(always)]
    fn taps(self, output: usize, input_side: usize) -> (Range<usize>, usize) {
        let start = output * self.stride;
        (
            self.before.saturating_sub(start)..self.side.min(input_side + self.before - start),
            start.saturating_sub(self.before),
        )
    }
}

pub(super) fn pack(weights: &[f32], outputs: usize) -> PackedBMatrix<f32> {
    GEMM.with(|gemm| {
        gemm.prepack_b(
            NdTensorView::from_data([outputs, weights.len() / outputs], weights).transposed(),
        )
    })
}

/// Each output pixel is its row of `patches` times the weights.
pub(super) fn product(
    patches: &[f32],
    weights: &PackedBMatrix<f32>,
    bias: &[f32],
    output: &mut [f32],
) -> Result<(), Error> {
    let pixels = output.len() / bias.len();
    let patches =
        GemmInputA::Unpacked(NdTensorView::from_data([pixels, patches.len() / pixels], patches));
    let options = GemmOptions { bias: Some(BiasVector::Row(bias)), ..Default::default() };
    GEMM.with(|gemm| gemm.gemm(output, patches, GemmInputB::Packed(weights), options))
        .map_err(|cause| Error::Network(cause.to_string()))
}

/// Writes each output pixel's window as a row.
pub(super) fn patches(input: Square, window: Window, side: usize, patches: &mut [f32]) {
    patches.fill(0.0);
    for (pixel, patch) in
        patches.chunks_exact_mut(window.side * window.side * input.channels).enumerate()
    {
        let ((rows, top), (columns, left)) =
            (window.taps(pixel / side, input.side), window.taps(pixel % side, input.side));
        let length = columns.len() * input.channels;
        for (y, row) in (top..).zip(rows) {
            patch[(row * window.side + columns.start) * input.channels..][..length]
                .copy_from_slice(&input.from(y, left)[..length]);
        }
    }
}

pub(super) fn max_pool(input: Square, window: Window, side: usize, output: &mut [f32]) {
    output.fill(f32::NEG_INFINITY);
    for (pixel, largest) in output.chunks_exact_mut(input.channels).enumerate() {
        let ((rows, top), (columns, left)) =
            (window.taps(pixel / side, input.side), window.taps(pixel % side, input.side));
        for y in top..top + rows.len() {
            for values in input.from(y, left).chunks_exact(input.channels).take(columns.len()) {
                largest.iter_mut().zip(values).for_each(|(largest, &value)| {
                    *largest = if value > *largest { value } else { *largest }
                });
            }
        }
    }
}

/// Each tap's weights, repeated for a row of `side` pixels.
pub(super) fn spread(weights: &[f32], bias: &[f32], side: usize) -> Vec<f32> {
    [bias].into_iter().chain(weights.chunks(bias.len())).flat_map(|tap| tap.repeat(side)).collect()
}

/// With the weights [`spread`] along a row, a tap is one long run over that row, whatever the number of channels.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
pub(super) fn depthwise(
    input: Square,
    window: Window,
    side: usize,
    spread: &[f32],
    output: &mut [f32],
) {
    let channels = input.channels;
    let (bias, taps) = spread.split_at(side * channels);
    // For each column of the window: the outputs for which it falls inside, and where it falls for the first.
    let inside = |column: usize| {
        let first = window.before.saturating_sub(column).div_ceil(window.stride);
        (
            first * channels
                ..side.min(
                    (input.side + window.before).saturating_sub(column).div_ceil(window.stride),
                ) * channels,
            first * window.stride + column - window.before,
        )
    };
    let columns: Vec<_> = (0..window.side).map(inside).collect();
    for (output_row, sums) in output.chunks_exact_mut(bias.len()).enumerate() {
        sums.copy_from_slice(bias);
        let (rows, top) = window.taps(output_row, input.side);
        for (y, row) in (top..).zip(rows) {
            for (column, (span, left)) in
                columns.iter().enumerate().filter(|(_, (span, _))| !span.is_empty())
            {
                let (sums, values, weights) = (
                    &mut sums[span.clone()],
                    input.from(y, *left),
                    &taps[(row * window.side + column) * bias.len()..],
                );
                if window.stride == 1 {
                    add_products(sums, values, weights);
                } else {
                    for (sums, values) in
                        sums.chunks_exact_mut(channels).zip(values.chunks(window.stride * channels))
                    {
                        add_products(sums, values, weights);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_products(sums: &mut [f32], values: &[f32], weights: &[f32]) {
    for ((sum, value), weight) in sums.iter_mut().zip(values).zip(weights) {
        *sum += value * weight;
    }
}
