//! Several raters' values for the same moments: how they agree, how each differs, and one series from all.

mod agreement;
mod fusion;
mod profiles;

use std::ops::Range;

use crate::moments::Moments;
use crate::{Accumulator, Error, Sample};
pub use agreement::Agreement;
pub use fusion::Fusion;
pub use profiles::RaterProfile;

/// A series of `f32` or `f64` for each rater, all of one length. NaN is a missing value.
///
/// ```
/// use avc_metrics::{Fusion, Ratings};
///
/// let traces = [[0.1, 0.5, 0.9, 0.4], [0.3, 0.5, 0.7, f64::NAN], [0.2, 0.8, 0.8, 0.2]];
/// let ratings = Ratings::new(&traces)?;
/// assert!(ratings.agreement().krippendorff_alpha.is_some_and(|alpha| alpha > 0.7));
/// assert_eq!(ratings.fuse(Fusion::Median)[..3], [0.2, 0.5, 0.8]);
/// # Ok::<(), avc_metrics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ratings<'a, T> {
    series: Vec<&'a [T]>,
    /// The sums of each rater with each up to themselves, over the moments that both rated.
    pairs: Vec<Vec<Accumulator>>,
}

impl<'a, T: Sample> Ratings<'a, T> {
    /// Compares every two raters.
    ///
    /// # Errors
    /// If there are fewer than two, if their lengths differ, or if a value is infinite.
    pub fn new(raters: &'a [impl AsRef<[T]>]) -> Result<Self, Error> {
        let series: Vec<&[T]> = raters.iter().map(AsRef::as_ref).collect();
        if series.len() < 2 {
            return Err(Error::TooFewRaters(series.len()));
        }
        let is_infinite = |&value: &T| f64::is_infinite(value.into());
        let is_unfit = |own: &&[T]| own.len() != series[0].len() || own.iter().any(is_infinite);
        if let Some(rater) = series.iter().position(is_unfit) {
            return Err(Error::Rater(rater));
        }
        let spans: Vec<Range<usize>> = series.iter().map(|own| rated_span(own)).collect();
        let pair = |one: usize, other: usize| {
            let start = spans[one].start.max(spans[other].start);
            let end = spans[one].end.min(spans[other].end);
            let shared = start..end.max(start);
            Accumulator::of_known(&series[one][shared.clone()], &series[other][shared])
        };
        let with_earlier = |one: usize| (0..=one).map(|other| pair(one, other)).collect();
        let pairs = (0..series.len()).map(with_earlier).collect::<Result<_, _>>()?;
        Ok(Self { series, pairs })
    }

    fn raters(&self) -> usize {
        self.series.len()
    }

    fn length(&self) -> usize {
        self.series[0].len()
    }

    fn pair(&self, one: usize, other: usize) -> &Accumulator {
        &self.pairs[one.max(other)][one.min(other)]
    }

    /// One rater's sums with themselves.
    fn own(&self, rater: usize) -> &Moments {
        &self.pair(rater, rater).moments
    }

    /// The values that the raters gave one moment.
    fn at(&self, moment: usize) -> impl Iterator<Item = f64> + Clone {
        self.series.iter().map(move |own| own[moment].into()).filter(|value: &f64| !value.is_nan())
    }

    /// A rater's values from `shift` samples later. Where there are none, they are those of the moment itself.
    fn advanced(&self, rater: usize, shift: isize) -> Vec<f64> {
        let own = self.series[rater];
        let value = |moment: usize| {
            let later = moment.checked_add_signed(shift).and_then(|later| own.get(later));
            let later = later.map(|&value| value.into()).filter(|value: &f64| !value.is_nan());
            later.unwrap_or(own[moment].into())
        };
        (0..own.len()).map(value).collect()
    }
}

fn rated_span<T: Sample>(series: &[T]) -> Range<usize> {
    let is_rated = |&value: &T| !f64::is_nan(value.into());
    let first = series.iter().position(is_rated).unwrap_or(0);
    let end = series.iter().rposition(is_rated).map_or(0, |last| last + 1);
    first..end
}

/// NaN if there are none.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for value in values {
        sum += value;
        count += 1.0;
    }
    sum / count
}

/// The weighted mean of several series at each moment, over those that have a value there.
struct Consensus {
    sums: Vec<f64>,
    weights: Vec<f64>,
}

impl Consensus {
    fn new(length: usize) -> Self {
        Self { sums: vec![0.0; length], weights: vec![0.0; length] }
    }

    /// A weight of -1 takes a series out that was added with 1.
    fn add<T: Sample>(&mut self, series: &[T], weight: f64) {
        for ((sum, total), &value) in self.sums.iter_mut().zip(&mut self.weights).zip(series) {
            let value: f64 = value.into();
            if !value.is_nan() {
                *sum += weight * value;
                *total += weight;
            }
        }
    }

    fn means(&self) -> Vec<f64> {
        let mean =
            |(sum, &weight): (&f64, &f64)| if weight > 0.0 { sum / weight } else { f64::NAN };
        self.sums.iter().zip(&self.weights).map(mean).collect()
    }
}
