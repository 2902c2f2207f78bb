//! Student's distribution, also for degrees of freedom that are not whole.

use std::f64::consts::{FRAC_PI_2, TAU};

/// The t for which Student's distribution lies within ±t with probability `level`.
///
/// ```
/// // From `scipy.stats.t.ppf(0.975, freedom)`.
/// for (freedom, expected) in [(1.0, 12.7062), (2.5, 3.5747), (5.0, 2.5706), (30.0, 2.0423)] {
///     assert!((avc_metrics::students_t(0.95, freedom) - expected).abs() < 1e-4);
/// }
/// ```
pub fn students_t(level: f64, freedom: f64) -> f64 {
    // By the angle whose tangent is t, the search has an upper end.
    let within = |angle: f64| 1.0 - probability_beyond(angle.tan(), freedom);
    crate::concordance::bisect(FRAC_PI_2, level, within).tan()
}

/// That it lies outside ±t: the regularised incomplete beta function `I_x(freedom / 2, 1 / 2)` at
/// `x = freedom / (freedom + t²)`.
pub(crate) fn probability_beyond(t: f64, freedom: f64) -> f64 {
    let x = freedom / (freedom + t * t);
    let (a, b) = (freedom / 2.0, 0.5);
    // The fraction converges quickly only on this side, and `I_x(a, b) = 1 - I_(1-x)(b, a)`.
    if x < (a + 1.0) / (a + b + 2.0) {
        incomplete_beta(x, a, b)
    } else {
        1.0 - incomplete_beta(1.0 - x, b, a)
    }
}

/// By the continued fraction of Abramowitz and Stegun, 26.5.8, summed from its tail.
fn incomplete_beta(x: f64, a: f64, b: f64) -> f64 {
    const TERMS: u32 = 200;
    let mut fraction = 1.0;
    for m in (0..TERMS).rev().map(f64::from) {
        let even = (m + 1.0) * (b - m - 1.0) * x / ((a + 2.0 * m + 1.0) * (a + 2.0 * m + 2.0));
        let odd = -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
        fraction = 1.0 + odd / (1.0 + even / fraction);
    }
    let ln_beta = ln_gamma(a) + ln_gamma(b) - ln_gamma(a + b);
    (a * x.ln() + b * (1.0 - x).ln() - ln_beta).exp() / (a * fraction)
}

/// Stirling's series, which is within 1e-11 from 16 on, and `Γ(x) = Γ(x + 1) / x` below that.
fn ln_gamma(x: f64) -> f64 {
    if x < 16.0 {
        return ln_gamma(x + 1.0) - x.ln();
    }
    let series = 1.0 / (12.0 * x) - 1.0 / (360.0 * x.powi(3)) + 1.0 / (1260.0 * x.powi(5));
    (x - 0.5) * x.ln() - x + 0.5 * TAU.ln() + series
}
