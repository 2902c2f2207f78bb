use std::f64::consts::FRAC_PI_2;

/// The t for which Student's distribution lies within ±t with probability `level`.
///
/// ```
/// // From `scipy.stats.t.ppf(0.975, freedom)`.
/// for (freedom, expected) in [(1, 12.7062), (2, 4.3027), (5, 2.5706), (30, 2.0423)] {
///     assert!((avc_metrics::students_t(0.95, freedom) - expected).abs() < 1e-4);
/// }
/// ```
pub fn students_t(level: f64, freedom: usize) -> f64 {
    let angle =
        crate::concordance::bisect(FRAC_PI_2, level, |angle| probability_within(angle, freedom));
    angle.tan() * (freedom as f64).sqrt()
}

/// With `angle = atan(t / sqrt(freedom))`, by the finite sums of Abramowitz and Stegun, 26.7.3 and 26.7.4.
fn probability_within(angle: f64, freedom: usize) -> f64 {
    let is_odd = freedom % 2 == 1;
    let mut term = if is_odd { angle.cos() } else { 1.0 };
    let mut sum = 0.0;
    for power in (freedom % 2..freedom).step_by(2) {
        sum += term;
        term *= angle.cos().powi(2) * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + angle.sin() * sum) / FRAC_PI_2 } else { angle.sin() * sum }
}
