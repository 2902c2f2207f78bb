//! Whether two conditions' means differ: t-tests, and Holm's correction.

use crate::Interval;
use crate::student::{probability_beyond, students_t};

const LEVEL: f64 = 0.95;

/// A sample's size, mean, and variance over n - 1.
#[derive(Clone, Copy)]
struct Summary {
    count: f64,
    mean: f64,
    variance: f64,
}

impl Summary {
    /// Of the finite values, if there are two.
    fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        (values.len() > 1).then(|| Self { count, mean, variance: squares / (count - 1.0) })
    }

    fn squared_error(self) -> f64 {
        self.variance / self.count
    }
}

impl Interval {
    /// The mean of the finite values, with its 95% interval by Student's t. `None` of fewer than two.
    pub fn of_mean(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let sample = Summary::of(values)?;
        Some(Self::by_students_t(sample.mean, sample.squared_error().sqrt(), sample.count - 1.0))
    }

    fn by_students_t(estimate: f64, error: f64, freedom: f64) -> Self {
        let reach = students_t(LEVEL, freedom) * error;
        Self { estimate, low: estimate - reach, high: estimate + reach }
    }
}

/// A two-sided t-test of the second mean less the first. Values that are not finite are left out.
///
/// ```
/// use avc_metrics::TTest;
///
/// let test = TTest::paired(&[[0.1, 0.3], [0.0, 0.4], [0.2, 0.5]]).expect("there are two pairs");
/// assert!((test.difference.estimate - 0.3).abs() < 1e-12);
/// assert!(test.p < 0.05);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TTest {
    /// The first and the second mean.
    pub means: [f64; 2],
    /// The values behind each.
    pub counts: [usize; 2],
    /// With its 95% interval.
    pub difference: Interval,
    /// The difference over its standard error.
    pub t: f64,
    /// The degrees of freedom.
    pub freedom: f64,
    /// The probability of so large a t without a true difference.
    pub p: f64,
    /// Cohen's d: the difference over the root of the two variances' mean, weighted by n - 1.
    pub effect_size: f64,
}

impl TTest {
    /// For two values of each subject. `None` of fewer than two pairs.
    ///
    /// ```text
    /// t = mean(differences) / sqrt(variance(differences) / n), with n - 1 degrees of freedom
    /// ```
    pub fn paired(pairs: &[[f64; 2]]) -> Option<Self> {
        let whole = || pairs.iter().filter(|pair| pair.iter().all(|value| value.is_finite()));
        let differences = Summary::of(whole().map(|[first, second]| second - first))?;
        let first = Summary::of(whole().map(|[first, _]| *first))?;
        let second = Summary::of(whole().map(|[_, second]| *second))?;
        Some(Self::of(first, second, differences.squared_error(), differences.count - 1.0))
    }

    /// Welch's test, for two groups of different subjects. `None` if either has fewer than two.
    ///
    /// ```text
    /// t = (mean b - mean a) / sqrt(ea + eb), where e = variance / n
    /// degrees of freedom = (ea + eb)² / (ea² / (na - 1) + eb² / (nb - 1))
    /// ```
    pub fn welch(first: &[f64], second: &[f64]) -> Option<Self> {
        let first = Summary::of(first.iter().copied())?;
        let second = Summary::of(second.iter().copied())?;
        let squared_error = first.squared_error() + second.squared_error();
        let share = |own: Summary| own.squared_error().powi(2) / (own.count - 1.0);
        let freedom = if squared_error > 0.0 {
            squared_error.powi(2) / (share(first) + share(second))
        } else {
            first.count + second.count - 2.0
        };
        Some(Self::of(first, second, squared_error, freedom))
    }

    fn of(first: Summary, second: Summary, squared_error: f64, freedom: f64) -> Self {
        let difference = second.mean - first.mean;
        let squares = |own: Summary| (own.count - 1.0) * own.variance;
        let variance = (squares(first) + squares(second)) / (first.count + second.count - 2.0);
        // No difference at all is none, also where nothing varies.
        let over = |spread: f64| if difference == 0.0 { 0.0 } else { difference / spread };
        let t = over(squared_error.sqrt());
        Self {
            means: [first.mean, second.mean],
            counts: [first.count as usize, second.count as usize],
            difference: Interval::by_students_t(difference, squared_error.sqrt(), freedom),
            t,
            freedom,
            p: probability_beyond(t, freedom),
            effect_size: over(variance.sqrt()),
        }
    }
}

/// Holm's correction for several tests: the k-th smallest of m, from 0, times m - k, and at least those before it.
///
/// ```
/// assert_eq!(avc_metrics::holm(&[0.25, 0.0625, 0.375]), [0.5, 0.1875, 0.5]);
/// ```
pub fn holm(probabilities: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..probabilities.len()).collect();
    order.sort_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
    let mut corrected = probabilities.to_vec();
    let mut highest: f64 = 0.0;
    for (rank, place) in order.into_iter().enumerate() {
        highest = highest.max(probabilities[place] * (probabilities.len() - rank) as f64);
        corrected[place] = highest.min(1.0);
    }
    corrected
}
