use crate::error::check_level;
use crate::moments::Moments;
use crate::scores::{ccc, pcc};
use crate::{Divisor, Error};

/// An estimate with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Interval {
    /// The value on the data as they are.
    pub estimate: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Lin's analysis of a CCC, always with moments over n.
///
/// With c the CCC, r the PCC and u the location shift, its squared standard error is
///
/// ```text
/// SE² = [(1 - r²) c² (1 - c²) / r² + 2 c³ (1 - c) u² / r - c⁴ u⁴ / (2 r²)] / (n - 2)
/// ```
///
/// and the interval is `tanh(atanh c ± z SE / (1 - c²))`, with z the normal quantile of the level.
///
/// The interval assumes independent pairs. Video frames are far from that, and it is then much too
/// narrow: use [`Bootstrap`](crate::Bootstrap).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Concordance {
    /// The CCC with its z-transformed interval.
    pub ccc: Interval,
    /// `sd p / sd t`.
    pub scale_shift: f64,
    /// `(mean p - mean t) / sqrt(sd t * sd p)`.
    pub location_shift: f64,
    /// `CCC / PCC`: 1 when the predictions have the truth's mean and spread.
    pub bias_factor: f64,
}

impl Concordance {
    pub(crate) fn of(moments: &Moments, level: f64) -> Result<Option<Self>, Error> {
        check_level(level)?;
        if moments.count < 3 {
            return Ok(None);
        }
        let Some(c) = ccc(moments, Divisor::N) else { return Ok(None) };
        let Some(r) = pcc(moments) else { return Ok(None) };
        let n = moments.count as f64;
        let truth_deviation = (moments.truth_squares / n).sqrt();
        let predicted_deviation = (moments.predicted_squares / n).sqrt();
        let scale_shift = predicted_deviation / truth_deviation;
        let bias = moments.predicted_mean - moments.truth_mean;
        let u = bias / (truth_deviation * predicted_deviation).sqrt();
        let b = 2.0 / (scale_shift + scale_shift.recip() + u * u);
        // Lin's variance, with b for c / r, which keeps it defined at r = 0.
        let variance = (1.0 - r * r) * b * b * (1.0 - c * c) + 2.0 * c * c * b * (1.0 - c) * u * u
            - (c * b * u * u).powi(2) / 2.0;
        let standard_error = (variance.max(0.0) / (n - 2.0)).sqrt();
        let z = bisect(9.0, level, probability_within);
        let reach = z * standard_error / (1.0 - c * c);
        let end = |reach: f64| if c.abs() < 1.0 { (c.atanh() + reach).tanh() } else { c };
        let ccc = Interval { estimate: c, low: end(-reach), high: end(reach) };
        Ok(Some(Self { ccc, scale_shift, location_shift: u, bias_factor: b }))
    }
}

/// Where between 0 and `high` a rising probability reaches `level`.
pub(crate) fn bisect(mut high: f64, level: f64, probability: impl Fn(f64) -> f64) -> f64 {
    let mut low = 0.0;
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        if probability(middle) < level {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// That a standard normal lies within ±z: `sqrt(2 / π) exp(-z² / 2) (z + z³ / 3 + z⁵ / (3 * 5) + ...)`.
fn probability_within(z: f64) -> f64 {
    let mut sum = 0.0;
    let mut term = z;
    for k in 1..200 {
        sum += term;
        term = term * z * z / f64::from(2 * k + 1);
    }
    sum * (-z * z / 2.0).exp() * (2.0 / std::f64::consts::PI).sqrt()
}
