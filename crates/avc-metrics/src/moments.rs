//! Centred sums of two series, which merge without losing precision.

use multiversion::multiversion;

mod sealed {
    pub trait Float: Copy + Default + PartialEq + Into<f64> {
        fn rounded(value: f64) -> Self;
        fn same_sign_bit(self, other: Self) -> bool;
    }

    impl Float for f32 {
        fn rounded(value: f64) -> Self {
            value as f32
        }

        #[inline(always)]
        fn same_sign_bit(self, other: Self) -> bool {
            (self.to_bits() ^ other.to_bits()) as i32 >= 0
        }
    }

    impl Float for f64 {
        fn rounded(value: f64) -> Self {
            value
        }

        #[inline(always)]
        fn same_sign_bit(self, other: Self) -> bool {
            (self.to_bits() ^ other.to_bits()) as i64 >= 0
        }
    }
}

/// `f32` or `f64`. Sums are always kept in `f64`.
pub trait Sample: sealed::Float {}
impl Sample for f32 {}
impl Sample for f64 {}

/// Pairs that are summed around one shift. It bounds the cancellation when the shift is an outlier.
pub(crate) const BLOCK: usize = 4096;
const LANES: usize = 8;

// The places of a block's sums. All but the errors are of shifted values.
const TRUTH: usize = 0;
const PREDICTED: usize = 1;
const TRUTH_SQUARES: usize = 2;
const PREDICTED_SQUARES: usize = 3;
const PRODUCTS: usize = 4;
const SQUARED_ERRORS: usize = 5;
const SUMS: usize = 6;

/// What is taken from each value of a block before it is summed.
#[derive(Clone, Copy)]
struct Shift {
    truth: f64,
    predicted: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Moments {
    pub(crate) count: u64,
    pub(crate) same_sign: u64,
    pub(crate) truth_mean: f64,
    pub(crate) predicted_mean: f64,
    pub(crate) truth_squares: f64,
    pub(crate) predicted_squares: f64,
    pub(crate) products: f64,
    pub(crate) squared_errors: f64,
}

impl Moments {
    pub(crate) fn of_pair(truth: f64, predicted: f64) -> Self {
        Self {
            count: 1,
            same_sign: u64::from(same_sign(truth, predicted)),
            truth_mean: truth,
            predicted_mean: predicted,
            squared_errors: (truth - predicted).powi(2),
            ..Self::default()
        }
    }

    /// Sums around the first pair, so that a constant series has a variance of exactly 0.
    pub(crate) fn of_block<T: Sample>(truth: &[T], predicted: &[T]) -> Self {
        if truth.is_empty() || predicted.is_empty() {
            return Self::default();
        }
        let shift = Shift { truth: truth[0].into(), predicted: predicted[0].into() };
        let (sums, same_sign) = shifted_sums(truth, predicted, shift);
        let count = truth.len() as f64;
        Self {
            count: truth.len() as u64,
            same_sign: u64::from(same_sign),
            truth_mean: shift.truth + sums[TRUTH] / count,
            predicted_mean: shift.predicted + sums[PREDICTED] / count,
            truth_squares: sums[TRUTH_SQUARES] - sums[TRUTH] * sums[TRUTH] / count,
            predicted_squares: sums[PREDICTED_SQUARES] - sums[PREDICTED] * sums[PREDICTED] / count,
            products: sums[PRODUCTS] - sums[TRUTH] * sums[PREDICTED] / count,
            squared_errors: sums[SQUARED_ERRORS],
        }
    }

    /// Chan, Golub and LeVeque's update.
    pub(crate) fn merge(&mut self, other: &Self) {
        if self.count == 0 {
            *self = *other;
            return;
        }
        if other.count == 0 {
            return;
        }
        let share = other.count as f64 / (self.count as f64 + other.count as f64);
        let weight = self.count as f64 * share;
        let truth_gap = other.truth_mean - self.truth_mean;
        let predicted_gap = other.predicted_mean - self.predicted_mean;
        self.count = self.count.saturating_add(other.count);
        self.same_sign = self.same_sign.saturating_add(other.same_sign);
        self.truth_mean += share * truth_gap;
        self.predicted_mean += share * predicted_gap;
        self.truth_squares += other.truth_squares + weight * (truth_gap * truth_gap);
        self.predicted_squares +=
            other.predicted_squares + weight * (predicted_gap * predicted_gap);
        self.products += other.products + weight * (truth_gap * predicted_gap);
        self.squared_errors += other.squared_errors;
    }
}

#[inline(always)]
fn same_sign<T: Sample>(truth: T, predicted: T) -> bool {
    let zero = T::default();
    (truth.same_sign_bit(predicted) & (truth != zero) & (predicted != zero)) | (truth == predicted)
}

/// The sums, and the number of pairs with the same sign.
/// Every instruction set sums the same lanes in the same order, and gives the same bits.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2+fma"))]
fn shifted_sums<T: Sample>(truth: &[T], predicted: &[T], shift: Shift) -> ([f64; SUMS], u32) {
    let mut sums = [[0.0; LANES]; SUMS];
    let mut agreeing = [0u32; LANES];
    let (truths, truth_rest) = truth.as_chunks::<LANES>();
    let (predictions, predicted_rest) = predicted.as_chunks::<LANES>();
    for (truths, predictions) in truths.iter().zip(predictions) {
        for lane in 0..LANES {
            agreeing[lane] += u32::from(same_sign(truths[lane], predictions[lane]));
        }
        for lane in 0..LANES {
            add_pair(&mut sums, lane, truths[lane].into(), predictions[lane].into(), shift);
        }
    }
    // Keeps the optimiser from mixing the final sums into the loop's lanes.
    let mut sums = std::hint::black_box(sums);
    let mut agreeing = std::hint::black_box(agreeing);
    for (&truth, &predicted) in truth_rest.iter().zip(predicted_rest) {
        add_pair(&mut sums, 0, truth.into(), predicted.into(), shift);
        agreeing[0] += u32::from(same_sign(truth, predicted));
    }
    let totals = sums.map(|[a, b, c, d, e, f, g, h]| ((a + b) + (c + d)) + ((e + f) + (g + h)));
    (totals, agreeing.iter().sum())
}

#[inline(always)]
fn add_pair(
    sums: &mut [[f64; LANES]; SUMS],
    lane: usize,
    truth: f64,
    predicted: f64,
    shift: Shift,
) {
    let t = truth - shift.truth;
    let p = predicted - shift.predicted;
    let error = truth - predicted;
    sums[TRUTH][lane] += t;
    sums[PREDICTED][lane] += p;
    sums[TRUTH_SQUARES][lane] = t.mul_add(t, sums[TRUTH_SQUARES][lane]);
    sums[PREDICTED_SQUARES][lane] = p.mul_add(p, sums[PREDICTED_SQUARES][lane]);
    sums[PRODUCTS][lane] = t.mul_add(p, sums[PRODUCTS][lane]);
    sums[SQUARED_ERRORS][lane] = error.mul_add(error, sums[SQUARED_ERRORS][lane]);
}
