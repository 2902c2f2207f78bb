use std::fmt;
use std::time::Duration;

use avc_vision::StreamTimes;
use serde::Serialize;

/// Mean milliseconds for a frame, for all its faces together. Decoding runs beside these stages.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StageTimes {
    /// Frames that were read.
    pub frames: usize,
    /// Frames that were skipped to keep up.
    pub dropped: usize,
    /// The mean number of faces in a frame.
    pub faces: f64,
    /// Detection, landmarks and tracking.
    pub detect: f64,
    /// The extractor's input.
    pub crop: f64,
    /// The extractor.
    pub features: f64,
    /// The arousal and valence model.
    pub model: f64,
    /// All of a frame.
    pub total: f64,
}

impl fmt::Display for StageTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frames, dropped, faces, detect, crop, features, model, total } = self;
        writeln!(
            f,
            "{frames} frames read and {dropped} dropped, with {faces:.1} faces each. \
             Milliseconds for a frame:"
        )?;
        writeln!(f, "  Detect    Crop  Features  AV model   Total")?;
        write!(f, "{detect:8.2}{crop:8.2}{features:10.2}{model:10.2}{total:8.2}")
    }
}

#[derive(Debug, Default)]
pub(super) struct Totals {
    pub(super) model: Duration,
    total: Duration,
    frames: usize,
    faces: usize,
    latest_index: usize,
}

impl Totals {
    pub(super) fn count(&mut self, index: usize, faces: usize, took: Duration) {
        self.frames += 1;
        self.faces += faces;
        self.total += took;
        self.latest_index = index;
    }

    pub(super) fn means(&self, stream: StreamTimes) -> StageTimes {
        let count = self.frames.max(1) as f64;
        let milliseconds = |sum: Duration| 1e3 * sum.as_secs_f64() / count;
        StageTimes {
            frames: self.frames,
            dropped: self.latest_index.saturating_sub(self.frames.saturating_sub(1)),
            faces: self.faces as f64 / count,
            detect: milliseconds(stream.detect),
            crop: milliseconds(stream.crop),
            features: milliseconds(stream.features),
            model: milliseconds(self.model),
            total: milliseconds(self.total),
        }
    }
}
