//! One person's features over a whole video or set of images.

mod group;
mod main_person;
mod presence;

use std::path::Path;

use avc_core::Av;
use avc_core::ndarray::{Array2, Axis, concatenate, s};
use avc_features::{Track, limits, write_npy};

use crate::{Bounds, Error, Media, TrackedFace};
pub use group::{GroupRecording, GroupSettings};
pub use main_person::{main_person, nobody_in};
pub use presence::{Posture, Presence, pictures_among};

// The columns before the features. One `f32` of time would lose milliseconds after a few hours.
const WHOLE_SECONDS: usize = 0;
const FRACTION: usize = 1;
const HEAD_ANGLE: usize = 2;
const OWN_AROUSAL: usize = 3;
const OWN_VALENCE: usize = 4;
const DETECTION_SCORE: usize = 5;
const X: usize = 6;
const Y: usize = 7;
const WIDTH: usize = 8;
const HEIGHT: usize = 9;
/// Who the face is taken for, in a track that may hold several people in turn. In one person's, it is NaN.
const PERSON: usize = 11;
const LEADING: usize = 12;

/// A file's first row holds this mark, which no time equals, and then the version. Version 1 has no
/// such row, and lacks the columns from the detection score on.
const MARK: f32 = f32::NEG_INFINITY;
const VERSION: f32 = 2.0;
const MARK_CELL: [usize; 2] = [0, 0];
const VERSION_CELL: [usize; 2] = [0, 1];

/// Where and how well a face was seen in one frame. All is NaN where there was none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FaceQuality {
    /// See [`Face::detection_score`](crate::Face::detection_score).
    pub detection_score: f32,

    /// See [`Face::bounds`](crate::Face::bounds).
    pub bounds: Bounds,
}

/// One person's features in each frame, with NaN where they are not seen. A [`GroupRecording`] makes it.
#[derive(Clone, Debug)]
pub struct Recording {
    rows: Array2<f32>,
}

impl Recording {
    /// Whether a stored track went on with someone else's face.
    pub fn changes_person(&self) -> bool {
        let mut people = self.rows.column(PERSON).into_iter().filter(|person| !person.is_nan());
        let first = people.next();
        people.any(|person| Some(person) != first)
    }

    /// Writes it as a `.npy` file, to be [`load`](Self::load)ed instead of extracted again.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let mut stored = Array2::zeros((1 + self.frames(), self.rows.ncols()));
        stored[MARK_CELL] = MARK;
        stored[VERSION_CELL] = VERSION;
        stored.slice_mut(s![1.., ..]).assign(&self.rows);
        Ok(write_npy(path, stored.view())?)
    }

    /// Reads what [`save`](Self::save) wrote of this media.
    ///
    /// # Errors
    /// If the file cannot be read, holds no extracted features, or is of a later version.
    pub fn load(path: &Path, media: &Media) -> Result<Self, Error> {
        let no_features = || Error::media(path, "it holds no extracted features; delete it");
        let stored: Array2<f32> =
            avc_features::read_npy(path)?.into_dimensionality().map_err(|_| no_features())?;
        if stored.ncols() <= DETECTION_SCORE {
            return Err(no_features());
        }
        let is_version_1 = stored.get(MARK_CELL) != Some(&MARK);
        let rows = if is_version_1 {
            let (before, features) = stored.view().split_at(Axis(1), DETECTION_SCORE);
            let unknown = Array2::from_elem((stored.nrows(), LEADING - DETECTION_SCORE), f32::NAN);
            concatenate![Axis(1), before, unknown, features].as_standard_layout().into_owned()
        } else if stored[VERSION_CELL] == VERSION {
            stored.slice_move(s![1.., ..])
        } else {
            let version = stored[VERSION_CELL];
            let cause = format!("it is of version {version}, which needs a newer avc");
            return Err(Error::media(path, cause));
        };
        if rows.ncols() <= LEADING {
            return Err(no_features());
        }
        let mut recording = Self { rows };
        if is_version_1 {
            recording.put_on_the_clock_of(media);
        }
        Ok(recording)
    }

    /// Version 1 may count from the first frame, where the container's picture starts later.
    fn put_on_the_clock_of(&mut self, media: &Media) {
        let Some(times) = self.times().filter(|times| times.first() == Some(&0.0)) else { return };
        let start = media.first_time().unwrap_or(0.0);
        for (mut row, time) in self.rows.rows_mut().into_iter().zip(times) {
            row[WHOLE_SECONDS] = (start + time).trunc() as f32;
            row[FRACTION] = (start + time).fract() as f32;
        }
    }

    /// The features with their head angles and, from a video, their times. Messages call it `source`.
    ///
    /// # Errors
    /// If it has no frames, or if [`Track::set_times`] refuses its times.
    pub fn track(&self, source: &Path) -> Result<Track, Error> {
        let mut track = Track::named(source, self.rows.slice(s![.., LEADING..]).to_owned())?;
        track.set_head_angles(self.rows.column(HEAD_ANGLE).to_vec())?;
        if let Some(times) = self.times() {
            track.set_times(times)?;
        }
        Ok(track)
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.rows.nrows()
    }

    /// Each frame's time in seconds; `None` for images.
    pub fn times(&self) -> Option<Vec<f64>> {
        let mut times = Vec::with_capacity(self.frames());
        for row in self.rows.rows() {
            let seconds = f64::from(row[WHOLE_SECONDS]) + f64::from(row[FRACTION]);
            let in_whole_microseconds = (seconds * 1e6).round() / 1e6;
            if !in_whole_microseconds.is_finite() {
                return None;
            }
            times.push(in_whole_microseconds);
        }
        Some(times)
    }

    /// A copy of these frames, as far as it has them.
    #[must_use]
    pub fn part(&self, frames: std::ops::Range<usize>) -> Self {
        let end = frames.end.min(self.frames());
        Self { rows: self.rows.slice(s![frames.start.min(end)..end, ..]).to_owned() }
    }

    /// With its rows at these frames, as [`Media::frame_numbers`] gives them, and no face in the others.
    ///
    /// # Errors
    /// If they are spread so far that the gaps would fill the memory. Messages call it `source`.
    pub fn at_frames(&self, source: &Path, frames: &[usize]) -> Result<Self, Error> {
        let count = frames.iter().max().map_or(0, |last| last.saturating_add(1));
        limits::check_spread(source, frames.len(), count, self.rows.ncols())?;
        let mut rows = Array2::from_elem((count, self.rows.ncols()), f32::NAN);
        for (&frame, row) in frames.iter().zip(self.rows.rows()) {
            rows.row_mut(frame).assign(&row);
        }
        Ok(Self { rows })
    }

    /// How well the face was seen in each frame.
    pub fn qualities(&self) -> Vec<FaceQuality> {
        let rows = self.rows.rows().into_iter();
        rows.map(|row| {
            let bounds = Bounds { x: row[X], y: row[Y], width: row[WIDTH], height: row[HEIGHT] };
            FaceQuality { detection_score: row[DETECTION_SCORE], bounds }
        })
        .collect()
    }

    /// The extractor's own estimate for each frame; NaN if it has none.
    pub fn extractor_estimates(&self) -> Vec<Av> {
        let rows = self.rows.rows().into_iter();
        rows.map(|row| Av { arousal: row[OWN_AROUSAL], valence: row[OWN_VALENCE] }).collect()
    }
}

fn row(time: f64, face: Option<&TrackedFace>, width: usize) -> Vec<f32> {
    let mut row = vec![f32::NAN; width];
    row[WHOLE_SECONDS] = time.trunc() as f32;
    row[FRACTION] = time.fract() as f32;
    let Some(face) = face else { return row };
    row[HEAD_ANGLE] = face.head_angle;
    row[DETECTION_SCORE] = face.face.detection_score();
    let bounds = face.face.bounds();
    row[X] = bounds.x;
    row[Y] = bounds.y;
    row[WIDTH] = bounds.width;
    row[HEIGHT] = bounds.height;
    if let Ok(features) = &face.features {
        let estimate = features.estimate.unwrap_or(Av::NAN);
        row[OWN_AROUSAL] = estimate.arousal;
        row[OWN_VALENCE] = estimate.valence;
        row[LEADING..].copy_from_slice(&features.values);
    }
    row
}
