//! Changed copies of a dataset.

use avc_core::ndarray::{Array1, Axis, s};
use avc_core::{Clip, Samples};
use avc_datasets::Dataset;

use crate::Result;

/// A lagged label is the mean of those from 60 to 30 frames earlier: 2 s to 1 s at 30 frames a second.
const LAG: std::ops::Range<usize> = 30..60;
/// The running mean forgets over about this many frames.
const SLOW_FRAMES: f32 = 1800.0;

fn changed(data: &Dataset, change: impl Fn(&Clip) -> Result<Clip>) -> Result<Dataset> {
    let clips: Result<Vec<Clip>> = data.samples().clips().iter().map(change).collect();
    Ok(Dataset::new(Samples::Clips(clips?), data.schema().clone()))
}

pub fn with_lagged_labels(data: &Dataset) -> Result<Dataset> {
    changed(data, |clip| {
        let labels = clip.labels().map(|labels| {
            let lagged = |frame: usize| {
                let first = frame.checked_sub(LAG.end)?;
                labels.slice(s![first..first + LAG.len()]).mean()
            };
            (0..labels.len()).map(|frame| lagged(frame).unwrap_or(f32::NAN)).collect::<Vec<_>>()
        });
        Ok(Clip::new(clip.origin().clone(), clip.features().to_owned(), labels)?)
    })
}

/// Each frame less the mean of the recording's past.
pub fn relative_to_running_mean(data: &Dataset) -> Result<Dataset> {
    changed(data, |clip| {
        let mut features = clip.features().to_owned();
        let mut mean = Array1::zeros(features.ncols());
        let with_face =
            features.axis_iter_mut(Axis(0)).filter(|row| row.iter().all(|value| value.is_finite()));
        for (frame, mut row) in with_face.enumerate() {
            let share = 1.0 / (frame as f32 + 1.0).min(SLOW_FRAMES);
            mean.zip_mut_with(&row, |mean: &mut f32, value| *mean += share * (value - *mean));
            row -= &mean;
        }
        let labels = clip.labels().map(|labels| labels.to_vec());
        Ok(Clip::new(clip.origin().clone(), features, labels)?)
    })
}
