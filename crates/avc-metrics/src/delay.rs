//! The shift at which two series agree best.

use std::ops::RangeInclusive;

use crate::{Accumulator, Error, Sample, Scores};

/// Every shift is tried while that takes fewer pairs than this. Longer series are first searched at half their rate.
const EXHAUSTIVE_PAIRS: usize = 4_000_000;

/// How much later one series is than another: the shift with the highest PCC.
///
/// ```
/// use avc_metrics::Delay;
///
/// let signal: Vec<f64> = (0..200).map(|step| (f64::from(step) / 9.0).sin()).collect();
/// let delay = Delay::between(&signal[7..], &signal[..193], 20)?.expect("both vary");
/// assert_eq!(delay.samples, 7);
/// # Ok::<(), avc_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Delay {
    /// `other[t + samples]` goes with `reference[t]`. It is negative if the other comes first.
    pub samples: isize,
    /// The scores at that shift, with the reference as the truth.
    pub scores: Scores,
    /// Whether it is the largest shift that was tried, so that the true one may be larger.
    pub is_at_limit: bool,
}

impl Delay {
    /// Tries shifts of up to `max_shift` samples each way that keep half of the pairs. NaN is a missing value.
    /// Of equally good shifts it takes the smallest. `None` if a series is constant, or they share no values.
    ///
    /// # Errors
    /// If the lengths differ, or a value is infinite.
    pub fn between<T: Sample>(
        reference: &[T],
        other: &[T],
        max_shift: usize,
    ) -> Result<Option<Self>, Error> {
        let pairs = Accumulator::of_known(reference, other)?.scores().n();
        let limit = max_shift.min(reference.len() / 2) as isize;
        let mut shifts = -limit..=limit;
        if limit > 8 && reference.len().saturating_mul(2 * limit as usize) > EXHAUSTIVE_PAIRS {
            let rough = Self::between(&halved(reference), &halved(other), limit as usize / 2)?;
            let centre = 2 * rough.map_or(0, |rough| rough.samples);
            shifts = (centre - 2).max(-limit)..=(centre + 2).min(limit);
        }
        let best = best_shift(reference, other, shifts, pairs / 2)?;
        Ok(best.map(|(samples, scores)| Self {
            samples,
            scores,
            is_at_limit: samples.abs() == limit && limit > 0,
        }))
    }
}

fn best_shift<T: Sample>(
    reference: &[T],
    other: &[T],
    shifts: RangeInclusive<isize>,
    least_pairs: u64,
) -> Result<Option<(isize, Scores)>, Error> {
    let mut shifts: Vec<isize> = shifts.collect();
    shifts.sort_by_key(|shift| shift.abs());
    let mut best = None;
    let mut highest = f64::NEG_INFINITY;
    for shift in shifts {
        let skipped = shift.unsigned_abs();
        let length = reference.len() - skipped;
        let sums = if shift >= 0 {
            Accumulator::of_known(&reference[..length], &other[skipped..])?
        } else {
            Accumulator::of_known(&reference[skipped..], &other[..length])?
        };
        let scores = sums.scores();
        // A gain within the rounding is none.
        if let Some(pcc) = scores.pcc()
            && pcc > highest + 1e-12
            && scores.n() >= least_pairs.max(3)
        {
            highest = pcc;
            best = Some((shift, scores));
        }
    }
    Ok(best)
}

fn halved<T: Sample>(series: &[T]) -> Vec<f64> {
    let joined = |&[first, second]: &[T; 2]| {
        let first: f64 = first.into();
        let second: f64 = second.into();
        // Both of these pass over a NaN.
        first.min(second).midpoint(first.max(second))
    };
    let (pairs, _odd_one) = series.as_chunks();
    pairs.iter().map(joined).collect()
}
