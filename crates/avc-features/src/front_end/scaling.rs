use avc_core::ndarray::{ArrayView2, ArrayViewMut2};
use avc_core::usable_rows;
use serde::{Deserialize, Serialize};

/// Standardisation: `(value - mean) / deviation` for each feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    means: Vec<f32>,
    deviations: Vec<f32>,
}

impl Scaling {
    /// Fits to the valid frames of some tracks; `None` if there are none, or if widths differ.
    /// A constant feature gets the deviation 1.
    pub fn fit<'a>(tracks: impl IntoIterator<Item = ArrayView2<'a, f32>>) -> Option<Self> {
        // Welford's update, which leaves a constant with a variance of exactly 0.
        let (mut count, mut moments) = (0.0, Vec::<(f64, f64)>::new());
        for track in tracks {
            if count > 0.0 && track.ncols() != moments.len() {
                return None;
            }
            moments.resize(track.ncols(), (0.0, 0.0));
            for (row, _) in
                track.rows().into_iter().zip(usable_rows(track)).filter(|(_, usable)| *usable)
            {
                count += 1.0;
                for ((mean, squares), &value) in moments.iter_mut().zip(row) {
                    let gap = f64::from(value) - *mean;
                    *mean += gap / count;
                    *squares += gap * (f64::from(value) - *mean);
                }
            }
        }
        let deviation = |squares: f64| {
            Some((squares / count).sqrt() as f32)
                .filter(|deviation| deviation.is_normal())
                .unwrap_or(1.0)
        };
        let (means, deviations) =
            moments.into_iter().map(|(mean, squares)| (mean as f32, deviation(squares))).unzip();
        (count > 0.0).then_some(Self { means, deviations })
    }

    /// Each feature's mean.
    pub fn means(&self) -> &[f32] {
        &self.means
    }

    /// Standardises frames x width in place. NaN stays NaN, and further columns stay as they are.
    pub fn apply(&self, mut features: ArrayViewMut2<'_, f32>) {
        for row in features.rows_mut() {
            for ((value, mean), deviation) in row.into_iter().zip(&self.means).zip(&self.deviations)
            {
                *value = (*value - mean) / deviation;
            }
        }
    }
}
