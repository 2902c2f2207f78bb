use avc_core::ndarray::{ArrayView2, ArrayViewMut2};
use avc_core::usable_rows;
use serde::{Deserialize, Serialize};

/// Standardisation: `(value - mean) / deviation` for each feature. Leading features may be replaced by
/// their square roots first.
///
/// ```
/// use avc_features::{Scaling, ndarray::array};
///
/// let mut features = array![[1.0, 7.0], [5.0, 7.0]];
/// let scaling = Scaling::fit([features.view()]).expect("it has valid frames");
/// scaling.apply(features.view_mut());
/// assert_eq!(features, array![[-1.0, 0.0], [1.0, 0.0]]);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    means: Vec<f32>,
    deviations: Vec<f32>,
    #[serde(default, skip_serializing_if = "is_zero")]
    roots: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Scaling {
    /// `None` unless there is a finite mean and a deviation above 0 for each feature.
    pub fn new(means: Vec<f32>, deviations: Vec<f32>) -> Option<Self> {
        let is_sound = means.len() == deviations.len()
            && means.iter().all(|mean| mean.is_finite())
            && deviations.iter().all(|&deviation| deviation.is_normal() && deviation > 0.0);
        is_sound.then_some(Self { means, deviations, roots: 0 })
    }

    /// Takes the square roots of the first `count` features, with their signs, before it standardises.
    /// That spreads out scores which are mostly near 0.
    #[must_use]
    pub fn after_roots(self, count: usize) -> Self {
        Self { roots: count, ..self }
    }

    /// The number of leading features whose square roots it takes.
    pub fn roots(&self) -> usize {
        self.roots
    }

    /// Fits to the valid frames of some tracks; `None` if there are none, or if widths differ.
    /// A constant feature gets the deviation 1.
    pub fn fit<'a>(tracks: impl IntoIterator<Item = ArrayView2<'a, f32>>) -> Option<Self> {
        // Welford's update, which leaves a constant with a variance of exactly 0.
        let mut count = 0.0;
        let mut moments: Vec<(f64, f64)> = Vec::new();
        for track in tracks {
            if count > 0.0 && track.ncols() != moments.len() {
                return None;
            }
            moments.resize(track.ncols(), (0.0, 0.0));
            for (row, usable) in track.rows().into_iter().zip(usable_rows(track)) {
                if !usable {
                    continue;
                }
                count += 1.0;
                for ((mean, squares), &value) in moments.iter_mut().zip(row) {
                    let gap = f64::from(value) - *mean;
                    *mean += gap / count;
                    *squares += gap * (f64::from(value) - *mean);
                }
            }
        }
        let deviation = |squares: f64| {
            let deviation = (squares / count).sqrt() as f32;
            if deviation.is_normal() { deviation } else { 1.0 }
        };
        let (means, deviations) =
            moments.into_iter().map(|(mean, squares)| (mean as f32, deviation(squares))).unzip();
        (count > 0.0).then_some(Self { means, deviations, roots: 0 })
    }

    /// Each feature's mean.
    pub fn means(&self) -> &[f32] {
        &self.means
    }

    /// Each feature's deviation.
    pub fn deviations(&self) -> &[f32] {
        &self.deviations
    }

    /// Standardises frames x width in place. NaN stays NaN, and further columns stay as they are.
    pub fn apply(&self, mut features: ArrayViewMut2<'_, f32>) {
        for mut row in features.rows_mut() {
            for value in row.iter_mut().take(self.roots) {
                *value = value.abs().sqrt().copysign(*value);
            }
            let statistics = self.means.iter().zip(&self.deviations);
            for (value, (mean, deviation)) in row.into_iter().zip(statistics) {
                *value = (*value - mean) / deviation;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use avc_core::ndarray::array;

    use super::*;

    #[test]
    fn roots_come_first_and_keep_signs_and_gaps() {
        let scaling = Scaling::new(vec![1.0, 1.0], vec![2.0, 2.0]).unwrap().after_roots(1);
        let mut features = array![[9.0, 9.0], [-9.0, -9.0], [f32::NAN, 0.0]];
        scaling.apply(features.view_mut());
        assert_eq!(
            features.to_string(),
            array![[1.0, 4.0], [-2.0, -5.0], [f32::NAN, -0.5]].to_string()
        );
        assert_eq!(Scaling::new(vec![0.0], vec![0.0]), None);
    }
}
