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
        let (Some(c), Some(r), 3..) = (ccc(moments, Divisor::N), pcc(moments), moments.count)
        else {
            return Ok(None);
        };
        let n = moments.count as f64;
        let [truth, predicted] =
            [moments.truth_squares, moments.predicted_squares].map(|sum| (sum / n).sqrt());
        let scale_shift = predicted / truth;
        let u = (moments.predicted_mean - moments.truth_mean) / (truth * predicted).sqrt();
        let b = 2.0 / (scale_shift + scale_shift.recip() + u * u);
        // Lin's variance, with b for c / r, which keeps it defined at r = 0.
        let variance = (1.0 - r * r) * b * b * (1.0 - c * c) + 2.0 * c * c * b * (1.0 - c) * u * u
            - (c * b * u * u).powi(2) / 2.0;
        let reach = normal_quantile(level) * (variance.max(0.0) / (n - 2.0)).sqrt() / (1.0 - c * c);
        let end = |reach: f64| if c.abs() < 1.0 { (c.atanh() + reach).tanh() } else { c };
        let ccc = Interval { estimate: c, low: end(-reach), high: end(reach) };
        Ok(Some(Self { ccc, scale_shift, location_shift: u, bias_factor: b }))
    }
}

/// The z for which a standard normal lies within ±z with probability `level`.
fn normal_quantile(level: f64) -> f64 {
    let within = |z: f64| {
        let terms = (1..200)
            .scan(z, |term, k| Some(std::mem::replace(term, *term * z * z / f64::from(2 * k + 1))));
        terms.sum::<f64>() * (-z * z / 2.0).exp() * (2.0 / std::f64::consts::PI).sqrt()
    };
    let (mut low, mut high) = (0.0, 9.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        if within(middle) < level { low = middle } else { high = middle }
    }
    low
}
