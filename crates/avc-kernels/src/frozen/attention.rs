//! Self-attention: `softmax(Q Kᵀ) V` for each head.

use std::f32::consts::LOG2_E;

use super::tensor::{Spares, Tensor};
use super::threads::{Cut, pieces, share};
use crate::buffer::Buffer;
use crate::gemm::{Matrix, Output, Start, Strips, multiply};
use crate::grid::padded;
use crate::simd::math::exp2;
use crate::simd::{Isa, Kernel, LANES, Vector, sum_lanes};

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
            let (keys, scores) = memory.split_at_mut(head_width * columns);
            keys.fill(0.0);
            for head in pieces(part.columns(), head_width) {
                for token in 0..tokens {
                    let key = &input.row(token)[width..][head.clone()];
                    for (row, &value) in keys.chunks_exact_mut(columns).zip(key) {
                        row[token] = value;
                    }
                }
                let queries = input.matrix(0..tokens).terms(head.clone());
                let keys = Strips::of_rows(keys, columns);
                multiply(isa, queries, keys, Start::Zero, Output::new(scores, columns));
                isa.run(Softmax { scores, tokens });

                let weights = Matrix::with_stride(scores, tokens, tokens, columns);
                let values = Strips::of_rows(&input.values[2 * width + head.start..], input.stride);
                let own = head.start - part.first_column..head.end - part.first_column;
                multiply(isa, weights, values, Start::Zero, part.output.block(0..tokens, own));
            }
        });
    });
}

/// In place, on rows that are padded to whole vectors.
struct Softmax<'a> {
    scores: &'a mut [f32],
    tokens: usize,
}

impl Kernel for Softmax<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for row in self.scores.chunks_exact_mut(padded(self.tokens)) {
            row[self.tokens..].fill(f32::MIN);
            let lines = row.as_chunks_mut().0;
            let mut highest = [f32::MIN; LANES];
            for line in lines.iter() {
                V::load(line).at_least(V::load(&highest)).store(&mut highest);
            }
            let highest = V::splat(highest.into_iter().fold(f32::MIN, f32::max));
            let mut total = V::splat(0.0);
            for line in lines.iter_mut() {
                let weights = exp2((V::load(line) - highest) * V::splat(LOG2_E));
                weights.store(line);
                total = total + weights;
            }
            let factor = V::splat(sum_lanes(total).recip());
            for line in lines {
                (V::load(line) * factor).store(line);
            }
        }
    }
}
