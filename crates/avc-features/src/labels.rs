//! Labels and predictions as tracks, so that they are resampled by the same rules as features.

use std::path::Path;

use avc_core::Av;
use avc_core::ndarray::{Array2, ArrayView2};

use crate::{Error, Track};

const AROUSAL: usize = 0;
const VALENCE: usize = 1;

impl Track {
    /// Arousal and valence as two features.
    pub fn of_labels(source: &Path, labels: &[Av]) -> Result<Self, Error> {
        let mut rows = Array2::zeros((labels.len(), 2));
        for (mut row, label) in rows.rows_mut().into_iter().zip(labels) {
            row[AROUSAL] = label.arousal;
            row[VALENCE] = label.valence;
        }
        Self::named(source, rows)
    }

    /// The pairs of a track from [`of_labels`](Self::of_labels).
    pub fn labels(&self) -> Vec<Av> {
        pairs(self.features())
    }

    /// The labels of a track of labels at other times, as [`sample_at`](Self::sample_at) gives them.
    pub fn labels_at(&self, times: &[f64]) -> Option<Vec<Av>> {
        Some(pairs(self.sample_at(times)?.view()))
    }
}

fn pairs(rows: ArrayView2<'_, f32>) -> Vec<Av> {
    let value = |frame, column| rows.get((frame, column)).copied().unwrap_or(f32::NAN);
    let pair = |frame| Av { arousal: value(frame, AROUSAL), valence: value(frame, VALENCE) };
    (0..rows.nrows()).map(pair).collect()
}
