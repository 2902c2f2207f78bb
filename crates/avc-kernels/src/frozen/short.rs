//! A dense layer in 16-bit integers, which AVX2 multiplies twice as fast as floats, from half the memory.
//!
//! Each block of a row, of the weights and of the input alike, is scaled to a length of at most [`LENGTH`] and rounded.
//! No sum of products can then pass `LENGTH²`, which fits in 32 bits. A result is within 1e-3 of the product of the two
//! rows' lengths, and mostly within 1e-5.

use super::finish::Finish;
use super::tensor::{Spares, Tensor, lines_of};
use super::threads::{Cut, Part, pieces, share};
use crate::gemm::Output;
use crate::simd::{Isa, Kernel, LANES, Line, Vector, prefetch};

const LENGTH: f32 = 46_000.0;
/// The most terms in a block. A strip of weights is then 24 kB, and stays in the first cache.
const BLOCK_TERMS: usize = 768;
/// The rows of a tile, whose sums fill ten of AVX2's registers.
const ROWS: usize = 5;

/// Two neighbouring terms, which one instruction multiplies and adds.
type Pair = [i16; 2];

/// A pair of terms for each output of a strip.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct PairLine([Pair; LANES]);

/// The rounded weights of a dense layer, packed in the order in which they are read.
#[derive(Clone, Debug)]
pub struct ShortWeights {
    terms: usize,
    outputs: usize,
    block_terms: usize,
    /// By block, then by strip of outputs, then by pair of terms.
    pairs: Vec<PairLine>,
    /// What a 1 stands for, by block and strip.
    steps: Vec<Line>,
    bias: Vec<Line>,
}

/// An input's rounded rows. Rows of zeros fill its last tile.
#[derive(Default)]
pub(super) struct ShortRows {
    /// By block, then by tile, then by pair of terms.
    pairs: Vec<[Pair; ROWS]>,
    /// What a 1 stands for, by block and row.
    steps: Vec<f32>,
    rows: usize,
}

impl ShortWeights {
    /// Whether they gain anything on this instruction set. Wider ones multiply floats as fast.
    pub fn are_faster_on(isa: Isa) -> bool {
        isa.is_avx2()
    }

    /// `weights` are `[output, input]`. `None` unless the inputs divide into equal blocks of whole vectors.
    pub fn new(weights: &[f32], bias: &[f32]) -> Option<Self> {
        let outputs = bias.len();
        let terms = weights.len().checked_div(outputs)?;
        let blocks = terms.div_ceil(BLOCK_TERMS);
        if terms == 0 || terms * outputs != weights.len() || terms % (blocks * LANES) != 0 {
            return None;
        }
        let block_terms = terms / blocks;
        let mut pairs = Vec::with_capacity(outputs.div_ceil(LANES) * terms / 2);
        let mut steps = Vec::new();
        let mut rounded = vec![[0; BLOCK_TERMS]; LANES];
        for block in pieces(0..terms, block_terms) {
            for strip in weights.chunks(LANES * terms) {
                let mut own_steps = [0.0; LANES];
                for (lane, row) in strip.chunks(terms).enumerate() {
                    own_steps[lane] = round(&row[block.clone()], &mut rounded[lane]);
                }
                steps.push(own_steps);
                pairs.extend((0..block_terms / 2).map(|pair| {
                    PairLine(std::array::from_fn(|lane| rounded[lane].as_chunks().0[pair]))
                }));
            }
        }
        Some(Self { terms, outputs, block_terms, pairs, steps, bias: lines_of(bias) })
    }

    pub(super) fn terms(&self) -> usize {
        self.terms
    }

    pub(super) fn outputs(&self) -> usize {
        self.outputs
    }

    pub(super) fn run(
        &self,
        isa: Isa,
        input: Tensor,
        finish: Finish,
        output: Output,
        spares: &Spares<ShortRows>,
    ) {
        spares.lend(|rows| {
            isa.run(Rounding { input, block_terms: self.block_terms, rounded: rows });
            let work = rows.rows * self.terms * self.outputs / 2;
            share(output, Cut::Columns(LANES), work, &|part| {
                isa.run(Product { isa, weights: self, rows, finish, part });
            });
        });
    }
}

/// Rounds whole vectors of values, and gives what a 1 then stands for: NaN if any of them is.
#[inline(always)]
fn round(values: &[f32], rounded: &mut [i16]) -> f32 {
    // Around this number, neighbouring floats are 1 apart, and the lowest bits are the integer.
    const ROUNDER: f32 = (3 << 22) as f32;
    let mut squares = [0.0f32; LANES];
    let mut largest = [0.0f32; LANES];
    for line in values.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            squares[lane] += line[lane] * line[lane];
            let size = line[lane].abs();
            largest[lane] = if size > largest[lane] { size } else { largest[lane] };
        }
    }
    let length = squares.iter().sum::<f32>().sqrt();
    let largest = largest.into_iter().fold(1e-20, f32::max);
    let step = (length / LENGTH).max(largest / f32::from(i16::MAX - 1));
    let factor = step.recip();
    for (rounded, value) in rounded.iter_mut().zip(values) {
        *rounded = (value * factor + ROUNDER).to_bits() as i16;
    }
    if length.is_finite() { step } else { f32::NAN }
}

struct Rounding<'a> {
    input: Tensor<'a>,
    block_terms: usize,
    rounded: &'a mut ShortRows,
}

impl Kernel for Rounding<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { input, block_terms, rounded } = self;
        rounded.rows = input.rows.next_multiple_of(ROWS);
        rounded.pairs.resize(rounded.rows / ROWS * input.channels / 2, [[0; 2]; ROWS]);
        rounded.steps.resize(rounded.rows * input.channels / block_terms, 0.0);
        for (block, terms) in pieces(0..input.channels, block_terms).enumerate() {
            for row in 0..rounded.rows {
                let place = block * rounded.rows + row;
                let mut values = [0; BLOCK_TERMS];
                if row < input.rows {
                    rounded.steps[place] = round(&input.row(row)[terms.clone()], &mut values);
                }
                let tile = &mut rounded.pairs[place / ROWS * block_terms / 2..][..block_terms / 2];
                for (of_rows, pair) in tile.iter_mut().zip(values.as_chunks().0) {
                    of_rows[row % ROWS] = *pair;
                }
            }
        }
    }
}

struct Product<'a> {
    isa: Isa,
    weights: &'a ShortWeights,
    rows: &'a ShortRows,
    finish: Finish<'a>,
    part: Part<'a>,
}

impl Kernel for Product<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { isa, weights, rows, finish, mut part } = self;
        let blocks = weights.terms / weights.block_terms;
        let pairs = weights.block_terms / 2;
        let strips = part.columns().start / LANES..part.columns().end / LANES;
        let tiles = rows.rows / ROWS;
        for block in 0..blocks {
            for strip in strips.clone() {
                let place = block * weights.bias.len() + strip;
                let right = &weights.pairs[place * pairs..][..pairs];
                for tile in 0..tiles {
                    // The weights are far larger than the caches, so each tile fetches its share of the next strip.
                    for line in pairs * tile / tiles..pairs * (tile + 1) / tiles {
                        prefetch(right.as_ptr().wrapping_add(pairs + line).cast());
                    }
                    let first = block * rows.rows + tile * ROWS;
                    let left = &rows.pairs[first / ROWS * pairs..][..pairs];
                    let sums = multiply(isa, left, right);
                    for (offset, sums) in sums.iter().enumerate() {
                        let row = tile * ROWS + offset;
                        if row >= part.output.rows() {
                            break;
                        }
                        let line =
                            &mut part.output.row(row).as_chunks_mut().0[strip - strips.start];
                        let start = if block == 0 { &weights.bias[strip] } else { &*line };
                        let step =
                            V::load(&weights.steps[place]) * V::splat(rows.steps[first + offset]);
                        let mut value = V::load(sums).mul_add(step, V::load(start));
                        if block + 1 == blocks {
                            value = finish.one(value, row, strip);
                        }
                        value.store(line);
                    }
                }
            }
        }
    }
}

/// A tile's sums.
#[inline(always)]
fn multiply(isa: Isa, left: &[[Pair; ROWS]], right: &[PairLine]) -> [Line; ROWS] {
    #[cfg(target_arch = "x86_64")]
    if isa.is_avx2() {
        // SAFETY: an `Isa` names only what the processor has.
        return unsafe { multiply_with_avx2(left, right) };
    }
    let _ = isa;
    let mut sums = [[0i32; LANES]; ROWS];
    for (terms, PairLine(weights)) in left.iter().zip(right) {
        for (sums, &[first, second]) in sums.iter_mut().zip(terms) {
            for (sum, &[of_first, of_second]) in sums.iter_mut().zip(weights) {
                *sum += i32::from(first) * i32::from(of_first);
                *sum += i32::from(second) * i32::from(of_second);
            }
        }
    }
    sums.map(|line| line.map(|sum| sum as f32))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[allow(clippy::needless_range_loop, reason = "constant indices keep the sums in registers")]
fn multiply_with_avx2(left: &[[Pair; ROWS]], right: &[PairLine]) -> [Line; ROWS] {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
    for (of_rows, &weights) in left.iter().zip(right) {
        // SAFETY: both types are 64 bytes, and every bit pattern is valid in each.
        let weights = unsafe { transmute::<PairLine, [__m256i; 2]>(weights) };
        for row in 0..ROWS {
            // SAFETY: both types are 4 bytes, and every bit pattern is valid in each.
            let terms = _mm256_set1_epi32(unsafe { transmute::<Pair, i32>(of_rows[row]) });
            for half in 0..2 {
                let products = _mm256_madd_epi16(terms, weights[half]);
                sums[row][half] = _mm256_add_epi32(sums[row][half], products);
            }
        }
    }
    let mut floats = [[_mm256_setzero_ps(); 2]; ROWS];
    for row in 0..ROWS {
        floats[row] = [_mm256_cvtepi32_ps(sums[row][0]), _mm256_cvtepi32_ps(sums[row][1])];
    }
    // SAFETY: two registers are one line of floats.
    unsafe { transmute::<[[__m256; 2]; ROWS], [Line; ROWS]>(floats) }
}

#[cfg(test)]
mod tests {
    use super::ShortWeights;
    use crate::frozen::{Network, Operation, Plan, Shape, Value};
    use crate::simd::Isa;

    fn assert_near_floats(input: &[f32], weights: &[f32], terms: usize, tolerance: f64) {
        let bias: Vec<f32> = (0..weights.len() / terms).map(|output| output as f32).collect();
        let mut plan = Plan::new(Shape::Rows { rows: input.len() / terms, channels: terms });
        let short = Operation::ShortDense(ShortWeights::new(weights, &bias).unwrap());
        let result = plan.add(short, &[Value::INPUT]).unwrap();
        let dot = |a: &[f32], b: &[f32]| -> f64 {
            a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
        };
        for isa in Isa::available() {
            let network = Network::new(isa, plan.clone(), &[result]);
            assert!(network.run(&vec![f32::NAN; input.len()]).unwrap()[0][0].is_nan());
            let found = network.run(input).unwrap().remove(0);
            for (row, found) in input.chunks(terms).zip(found.chunks(bias.len())) {
                for ((own, &bias), &found) in weights.chunks(terms).zip(&bias).zip(found) {
                    let exact = dot(row, own) + f64::from(bias);
                    let bound = tolerance * (dot(row, row) * dot(own, own)).sqrt() + 1e-5;
                    assert!(
                        (f64::from(found) - exact).abs() <= bound,
                        "{isa:?}: {found} for {exact}"
                    );
                }
            }
        }
    }

    #[test]
    fn products_are_near_those_of_floats_in_every_shape() {
        let irregular = |count: usize, rate: f32| {
            Vec::from_iter((0..count).map(|index| (rate * index as f32).sin()))
        };
        for (rows, terms, outputs) in [(1, 16, 1), (7, 768, 35), (26, 3072, 112)] {
            assert_near_floats(
                &irregular(rows * terms, 0.73),
                &irregular(outputs * terms, 1.91),
                terms,
                5e-5,
            );
        }
        assert!(ShortWeights::new(&[1.0; 17], &[0.0]).is_none());
    }

    #[test]
    fn parallel_rows_spikes_and_zeros_do_not_overflow() {
        let mut spike = [0.0; 768];
        spike[5] = -1e6;
        let rows = [[1.0; 768], [-3.0; 768], spike, [0.0; 768]].concat();
        assert_near_floats(&rows, &rows, 768, 1e-3);
    }
}
