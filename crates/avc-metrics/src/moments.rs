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
        let (Some(&first_truth), Some(&first_predicted)) = (truth.first(), predicted.first())
        else {
            return Self::default();
        };
        let shift = (first_truth.into(), first_predicted.into());
        let [t, p, tt, pp, tp, squared_errors, same_sign] = shifted_sums(truth, predicted, shift);
        let count = truth.len() as f64;
        Self {
            count: truth.len() as u64,
            same_sign: same_sign as u64,
            truth_mean: shift.0 + t / count,
            predicted_mean: shift.1 + p / count,
            truth_squares: tt - t * t / count,
            predicted_squares: pp - p * p / count,
            products: tp - t * p / count,
            squared_errors,
        }
    }

    /// Chan, Golub and LeVeque's update.
    pub(crate) fn merge(&mut self, other: &Self) {
        if self.count == 0 || other.count == 0 {
            *self = if self.count == 0 { *other } else { *self };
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

/// Every instruction set sums the same lanes in the same order, and gives the same bits.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2+fma"))]
fn shifted_sums<T: Sample>(truth: &[T], predicted: &[T], shift: (f64, f64)) -> [f64; 7] {
    let (mut sums, mut agreeing) = ([[0.0; LANES]; 6], [0u32; LANES]);
    let ((truths, truth_rest), (predictions, predicted_rest)) =
        (truth.as_chunks::<LANES>(), predicted.as_chunks::<LANES>());
    for (truths, predictions) in truths.iter().zip(predictions) {
        for lane in 0..LANES {
            agreeing[lane] += u32::from(same_sign(truths[lane], predictions[lane]));
        }
        for lane in 0..LANES {
            add_pair(&mut sums, lane, truths[lane].into(), predictions[lane].into(), shift);
        }
    }
    // Keeps the optimiser from mixing the final sums into the loop's lanes.
    let (mut sums, mut agreeing) = (std::hint::black_box(sums), std::hint::black_box(agreeing));
    for (&truth, &predicted) in truth_rest.iter().zip(predicted_rest) {
        add_pair(&mut sums, 0, truth.into(), predicted.into(), shift);
        agreeing[0] += u32::from(same_sign(truth, predicted));
    }
    let [t, p, tt, pp, tp, errors] =
        sums.map(|[a, b, c, d, e, f, g, h]| ((a + b) + (c + d)) + ((e + f) + (g + h)));
    [t, p, tt, pp, tp, errors, f64::from(agreeing.iter().sum::<u32>())]
}

#[inline(always)]
fn add_pair(
    sums: &mut [[f64; LANES]; 6],
    lane: usize,
    truth: f64,
    predicted: f64,
    shift: (f64, f64),
) {
    let (t, p, error) = (truth - shift.0, predicted - shift.1, truth - predicted);
    sums[0][lane] += t;
    sums[1][lane] += p;
    sums[2][lane] = t.mul_add(t, sums[2][lane]);
    sums[3][lane] = p.mul_add(p, sums[3][lane]);
    sums[4][lane] = t.mul_add(p, sums[4][lane]);
    sums[5][lane] = error.mul_add(error, sums[5][lane]);
}
