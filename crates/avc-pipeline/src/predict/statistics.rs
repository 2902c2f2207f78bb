//! The statistics of one dimension in one event.

/// The statistics of one dimension's usable frames. Each is `None` where they are too few.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Statistics {
    pub(super) mean: Option<f64>,
    /// Over n - 1.
    pub(super) deviation: Option<f64>,
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
    /// The slope of the least-squares line, per second.
    pub(super) slope: Option<f64>,
}

impl Statistics {
    /// The statistics of pairs of a time `t`, which may be NaN, and a value `v`:
    ///
    /// ```text
    /// deviation = sqrt(sum((v - mean(v))^2) / (n - 1))
    /// slope     = sum((t - mean(t)) * (v - mean(v))) / sum((t - mean(t))^2)
    /// ```
    pub(super) fn of(points: &[(f64, f64)]) -> Self {
        let count = points.len() as f64;
        let values = || points.iter().map(|&(_, value)| value);
        let mean = values().sum::<f64>() / count;
        let mean_time = points.iter().map(|(time, _)| time).sum::<f64>() / count;
        let squares: f64 = values().map(|value| (value - mean).powi(2)).sum();
        let time_squares: f64 = points.iter().map(|(time, _)| (time - mean_time).powi(2)).sum();
        let products: f64 =
            points.iter().map(|(time, value)| (time - mean_time) * (value - mean)).sum();
        let defined = |value: f64| (value.is_finite() && !points.is_empty()).then_some(value);
        Self {
            mean: defined(mean),
            deviation: defined((squares / (count - 1.0)).sqrt()),
            min: values().reduce(f64::min),
            max: values().reduce(f64::max),
            slope: defined(products / time_squares),
        }
    }

    /// Without a baseline there is no level to give.
    pub(super) fn relative_to(self, baseline: Option<f64>) -> Self {
        let shifted = |level: Option<f64>| Some(level? - baseline?);
        Self { mean: shifted(self.mean), min: shifted(self.min), max: shifted(self.max), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are from NumPy's `mean`, `std(ddof=1)` and `polyfit`.
    #[test]
    fn statistics_match_numpy_and_are_missing_where_undefined() {
        let found = Statistics::of(&[(0.0, 0.5), (0.5, -0.25), (2.0, 1.0), (2.25, 0.125)]);
        let figures = [found.mean, found.deviation, found.min, found.max, found.slope];
        let expected = [0.34375, 0.53400023, -0.25, 1.0, 0.14255319];
        approx::assert_abs_diff_eq!(
            &figures.map(Option::unwrap)[..],
            &expected[..],
            epsilon = 1e-8
        );
        assert_eq!(Statistics::of(&[]), Statistics::default());
        let single = Statistics::of(&[(1.0, 0.5)]);
        assert_eq!((single.mean, single.deviation, single.slope), (Some(0.5), None, None));
    }
}
