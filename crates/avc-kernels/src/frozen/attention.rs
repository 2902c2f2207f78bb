//! Self-attention: `softmax(Q Kᵀ) V` for each head.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use super::tensor::{Spares, Tensor};
use super::threads::{Cut, pieces, share};
use crate::buffer::Buffer;
use crate::gemm::{Matrix, Output, Start, Steps, Strips, multiply};
use crate::grid::padded;
use crate::simd::math::exp2;
use crate::simd::{Isa, Kernel, LANES, Line, Vector, transpose};

pub(super) fn attend(
    isa: Isa,
    heads: usize,
    input: Tensor,
    output: Output,
    scratch: &Spares<Buffer>,
) {
    let width = input.channels / 3;
    let head_width = width / heads;
    let tokens = input.rows;
    let columns = padded(tokens);
    // The softmax and the transposing cost about as much as the two products.
    let work = 4 * tokens * columns * width;
    share(output, Cut::Columns(head_width), work, &|mut part| {
        scratch.lend(|scratch| {
            let memory = scratch.at_least((head_width + tokens) * columns);
            let (queries, scores) = memory.split_at_mut(head_width * columns);
            for head in pieces(part.columns(), head_width) {
                isa.run(PackQueries {
                    input,
                    head: head.clone(),
                    lines: queries.as_chunks_mut().0,
                });
                let keys = input.matrix(0..tokens).terms(width + head.start..width + head.end);
                let queries =
                    Strips::new(queries, Steps { term: LANES, strip: head_width * LANES });
                // With a column for each query, the softmax works on 16 of them at once.
                multiply(isa, keys, queries, Start::Zero, Output::new(scores, columns));
                isa.run(Softmax { scores: scores.as_chunks_mut().0, strips: columns / LANES });

                let weights = Matrix::with_stride(scores, tokens, tokens, columns).transposed();
                let values = Strips::of_rows(&input.values[2 * width + head.start..], input.stride);
                let own = head.start - part.first_column..head.end - part.first_column;
                multiply(isa, weights, values, Start::Zero, part.output.block(0..tokens, own));
            }
        });
    });
}

/// Gives each 16 tokens a line for each of a head's channels. The last token stands in for missing ones.
struct PackQueries<'a> {
    input: Tensor<'a>,
    head: Range<usize>,
    lines: &'a mut [Line],
}

impl Kernel for PackQueries<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { input, head, lines } = self;
        for (strip, lines) in lines.chunks_mut(head.len()).enumerate() {
            for (place, lines) in (head.start / LANES..).zip(lines.as_chunks_mut::<LANES>().0) {
                let mut square = [V::splat(0.0); LANES];
                for (lane, row) in square.iter_mut().enumerate() {
                    let token = (strip * LANES + lane).min(input.rows - 1);
                    *row = V::load(&input.lines(token)[place]);
                }
                for (column, line) in transpose(square).iter().zip(lines) {
                    column.store(line);
                }
            }
        }
    }
}

/// In place, down each column of rows that have `strips` lines.
struct Softmax<'a> {
    scores: &'a mut [Line],
    strips: usize,
}

impl Kernel for Softmax<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { scores, strips } = self;
        for strip in 0..strips {
            let mut highest = V::splat(f32::MIN);
            for row in scores.chunks_exact(strips) {
                highest = V::load(&row[strip]).at_least(highest);
            }
            let mut total = V::splat(0.0);
            for row in scores.chunks_exact_mut(strips) {
                let weights = exp2((V::load(&row[strip]) - highest) * V::splat(LOG2_E));
                weights.store(&mut row[strip]);
                total = total + weights;
            }
            let factor = V::splat(1.0) / total;
            for row in scores.chunks_exact_mut(strips) {
                (V::load(&row[strip]) * factor).store(&mut row[strip]);
            }
        }
    }
}
