use std::fmt;

use avc_core::ndarray::AsArray;

use crate::moments::Moments;
use crate::{Accumulator, Error, Pooling, Sample};

/// What CCC divides its variances and covariance by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Divisor {
    /// Lin's definition, as in audmetric, EmoNet and DescTools.
    #[default]
    N,
    /// As in torchmetrics.
    NMinusOne,
}

/// One of the scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// See [`Scores::ccc`].
    Ccc,
    /// See [`Scores::pcc`].
    Pcc,
    /// See [`Scores::rmse`].
    Rmse,
    /// See [`Scores::sagr`].
    Sagr,
}

/// How well predictions agree with the truth. An undefined score is `None`.
///
/// In the formulas, t is the truth and p the prediction.
///
/// ```
/// use avc_metrics::Scores;
///
/// // An offset lowers the CCC, and leaves the PCC at 1.
/// let scores = Scores::of(&[1.0, 2.0, 3.0, 4.0], &[2.0, 3.0, 4.0, 5.0])?;
/// assert_eq!(scores.to_string(), "CCC 0.714, PCC 1.000, RMSE 1.000, SAGR 1.000");
///
/// let constant = Scores::of(&[1.0, 2.0, 3.0, 4.0], &[2.0; 4])?;
/// assert_eq!(constant.pcc(), None);
/// # Ok::<(), avc_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Scores {
    ccc: Option<f64>,
    pcc: Option<f64>,
    rmse: Option<f64>,
    sagr: Option<f64>,
    n: u64,
    skipped: u64,
    pooling: Pooling,
    undefined_groups: usize,
}

impl Scores {
    /// Scores two series of `f32` or `f64`: slices, vectors, or ndarray views with any stride.
    ///
    /// [`Accumulator`] has the options.
    ///
    /// # Errors
    /// If the series differ in length, or a value is NaN or infinite.
    pub fn of<'a, T: Sample + 'a>(
        truth: impl AsArray<'a, T>,
        predicted: impl AsArray<'a, T>,
    ) -> Result<Self, Error> {
        let mut accumulator = Accumulator::new();
        accumulator.add(truth, predicted)?;
        Ok(accumulator.scores())
    }

    /// Scores each `(truth, predicted)` of an iterator.
    ///
    /// # Errors
    /// If a value is NaN or infinite.
    pub fn of_pairs<T: Sample>(pairs: impl IntoIterator<Item = (T, T)>) -> Result<Self, Error> {
        let mut accumulator = Accumulator::new();
        accumulator.add_pairs(pairs)?;
        Ok(accumulator.scores())
    }

    /// Lin's concordance, `2 cov / (var t + var p + (mean t - mean p)²)`.
    /// Undefined for fewer than 2 pairs, or when both series are the same constant.
    ///
    /// It is equation 7 of the HRI-AVC paper and the formula in section VII of the augmentation
    /// paper, which both write `cov` as `sd t * sd p * PCC`.
    pub fn ccc(&self) -> Option<f64> {
        self.ccc
    }

    /// Pearson's correlation, `cov / sqrt(var t * var p)`. Undefined when a series is constant.
    ///
    /// It is equation 6 of the HRI-AVC paper.
    pub fn pcc(&self) -> Option<f64> {
        self.pcc
    }

    /// `sqrt(mean (t - p)²)`. Undefined without pairs.
    ///
    /// It is equation 5 of the HRI-AVC paper.
    pub fn rmse(&self) -> Option<f64> {
        self.rmse
    }

    /// The share of pairs with the same sign, where 0 is a sign of its own. Undefined without pairs.
    pub fn sagr(&self) -> Option<f64> {
        self.sagr
    }

    /// With no sign agreement, which says nothing of labels that are never negative.
    #[must_use]
    pub fn without_sagr(self) -> Self {
        Self { sagr: None, ..self }
    }

    /// The score that `metric` names.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Ccc => self.ccc,
            Metric::Pcc => self.pcc,
            Metric::Rmse => self.rmse,
            Metric::Sagr => self.sagr,
        }
    }

    /// The number of pairs scored.
    pub fn n(&self) -> u64 {
        self.n
    }

    /// The number of pairs left out for a NaN or by a mask.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// How the pairs were pooled.
    pub fn pooling(&self) -> Pooling {
        self.pooling
    }

    /// The clips or subjects that a mean leaves out because their CCC or PCC is undefined.
    pub fn undefined_groups(&self) -> usize {
        self.undefined_groups
    }

    pub(crate) fn joined(accumulator: &Accumulator) -> Self {
        let moments = &accumulator.moments;
        let count = moments.count as f64;
        Self {
            ccc: ccc(moments, accumulator.divisor),
            pcc: pcc(moments),
            rmse: finite((moments.squared_errors / count).sqrt()),
            sagr: finite(moments.same_sign as f64 / count),
            n: moments.count,
            skipped: accumulator.skipped,
            pooling: Pooling::Joined,
            undefined_groups: 0,
        }
    }

    pub(crate) fn mean(groups: &[Scores], pooling: Pooling) -> Self {
        let mean = |metric| {
            let defined = || groups.iter().filter_map(move |scores| scores.get(metric));
            finite(defined().sum::<f64>() / defined().count() as f64)
        };
        let is_undefined = |scores: &&Scores| scores.ccc.is_none() || scores.pcc.is_none();
        Self {
            ccc: mean(Metric::Ccc),
            pcc: mean(Metric::Pcc),
            rmse: mean(Metric::Rmse),
            sagr: mean(Metric::Sagr),
            n: groups.iter().map(Self::n).sum(),
            skipped: groups.iter().map(Self::skipped).sum(),
            pooling,
            undefined_groups: groups.iter().filter(is_undefined).count(),
        }
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(3);
        let text = |score: Option<f64>| match score {
            Some(score) => format!("{score:.digits$}"),
            None => "undefined".to_owned(),
        };
        let [ccc, pcc, rmse, sagr] = [self.ccc, self.pcc, self.rmse, self.sagr].map(text);
        write!(f, "CCC {ccc}, PCC {pcc}, RMSE {rmse}, SAGR {sagr}")
    }
}

pub(crate) fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

pub(crate) fn ccc(moments: &Moments, divisor: Divisor) -> Option<f64> {
    if moments.count < 2 {
        return None;
    }
    let count = match divisor {
        Divisor::N => moments.count,
        Divisor::NMinusOne => moments.count - 1,
    };
    let bias = count as f64 * (moments.truth_mean - moments.predicted_mean).powi(2);
    correlation(2.0 * moments.products, moments.truth_squares + moments.predicted_squares + bias)
}

pub(crate) fn pcc(moments: &Moments) -> Option<f64> {
    correlation(moments.products, moments.truth_squares.sqrt() * moments.predicted_squares.sqrt())
}

fn correlation(numerator: f64, denominator: f64) -> Option<f64> {
    finite(numerator / finite(denominator)?).map(|value| value.clamp(-1.0, 1.0))
}
