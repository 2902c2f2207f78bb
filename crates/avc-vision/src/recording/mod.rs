//! One person's features over a whole video or set of images.

mod group;

use std::path::Path;

use avc_core::Av;
use avc_core::ndarray::{Array2, Axis, concatenate, s};
use avc_features::{Track, limits, write_npy};

use crate::{Bounds, Error, Extractor, FaceFinder, FaceStream, Follow, Media, TrackedFace};
pub use group::{GroupRecording, GroupSettings};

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
const OTHER_FACES: usize = 10;
/// Who the face is taken for, among the people of the recording.
const PERSON: usize = 11;
const LEADING: usize = 12;

/// A file's first row holds this mark, which no time equals, and then the version. Version 1 has no
/// such row, and lacks the columns from the detection score on.
const MARK: f32 = f32::NEG_INFINITY;
const VERSION: f32 = 2.0;
const MARK_CELL: [usize; 2] = [0, 0];
const VERSION_CELL: [usize; 2] = [0, 1];

/// How well a face was seen in one frame. All is NaN where there was none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FaceQuality {
    /// See [`Face::detection_score`](crate::Face::detection_score).
    pub detection_score: f32,
    /// See [`Face::size`](crate::Face::size).
    pub face_size: f32,
    /// See [`Face::bounds`](crate::Face::bounds).
    pub bounds: Bounds,
}

/// The features of one face in each frame, with NaN where it is not seen. It is the face of
/// [`Follow::OnePerson`], or of one person of a [`GroupRecording`].
///
/// ```no_run
/// use avc_vision::{FaceFinder, FaceModel, Media, Recording, Runtime};
///
/// let finder = FaceFinder::load(Runtime::default())?;
/// let media = Media::Video("talk.mp4".into());
/// let warn = |damage: &avc_vision::Error| eprintln!("{damage}");
/// let recording = Recording::extract(&media, &finder, &FaceModel::built_in(), warn)?;
/// let track = recording.track("talk.mp4".as_ref())?;
/// assert_eq!(track.features().dim(), (recording.frames(), 50));
/// # Ok::<(), avc_vision::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recording {
    rows: Array2<f32>,
    first_stamp: Option<f64>,
}

impl Recording {
    /// Decodes the media one frame at a time. `on_bad_image` hears of damage that leaves the rest readable,
    /// such as one of several images, which then counts as a frame without a face.
    ///
    /// # Errors
    /// Those of [`of_stream`](Self::of_stream).
    pub fn extract(
        media: &Media,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        on_bad_image: impl Fn(&Error),
    ) -> Result<Self, Error> {
        Self::of_stream(media, FaceStream::new(finder, extractor, Follow::OnePerson), on_bad_image)
    }

    /// Like [`extract`](Self::extract), through a stream that the caller has set up.
    ///
    /// # Errors
    /// If the media cannot be read, or a network fails.
    pub fn of_stream(
        media: &Media,
        mut stream: FaceStream,
        on_bad_image: impl Fn(&Error),
    ) -> Result<Self, Error> {
        let source = media.name();
        let width = LEADING + stream.extractor().width();
        let mut values = Vec::new();
        let mut tracklets = Vec::new();
        stream.keep_history();
        let first_stamp = media.for_each_picture(on_bad_image, |time, image| {
            let frames = values.len() / width + 1;
            limits::check_spread(source, frames, frames, width)?;
            let faces = match image {
                Some(image) => stream.push(time, image)?,
                None => Vec::new(),
            };
            let followed = faces.iter().find(|face| Some(face.id) == stream.followed());
            let mut row = row(time.unwrap_or(f64::NAN), followed, width);
            row[OTHER_FACES] = (faces.len() - usize::from(followed.is_some())) as f32;
            values.extend(row);
            tracklets.push(followed.map(|face| face.tracklet));
            Ok(())
        })?;
        let rows = Array2::from_shape_vec((values.len() / width, width), values);
        let mut rows = rows.map_err(|cause| Error::Network(cause.to_string()))?;
        let person_of = stream.into_grouping(None).person_of_tracklets();
        for (person, tracklet) in rows.column_mut(PERSON).iter_mut().zip(tracklets) {
            let found = tracklet.and_then(|tracklet| person_of.get(&tracklet));
            *person = found.map_or(f32::NAN, |&found| found as f32);
        }
        Ok(Self { rows, first_stamp })
    }

    fn of_rows(rows: Array2<f32>) -> Self {
        Self { rows, first_stamp: None }
    }

    /// The [stamp](crate::Frame::stamp) at the time 0, if it was just extracted from a ROS bag.
    pub fn first_stamp(&self) -> Option<f64> {
        self.first_stamp
    }

    /// What a user should know if other people were in view: how often, and when the followed person changed.
    pub fn company(&self) -> Option<String> {
        let mut signs = Vec::new();
        let crowded = self.rows.column(OTHER_FACES).iter().filter(|&&others| others > 0.0).count();
        if crowded > 0 {
            let frames = self.frames();
            signs.push(format!("other faces were seen in {crowded} of its {frames} frames"));
        }
        let changes = self.times_of_changes();
        if let Some(first) = changes.first() {
            let later = if changes.len() > 1 { " and again later" } else { "" };
            signs.push(format!("the followed person changes at {first:.2} s{later}"));
        }
        (!signs.is_empty()).then(|| signs.join(", and "))
    }

    /// When the followed face is another person's than it last was.
    fn times_of_changes(&self) -> Vec<f64> {
        let times = self.times().unwrap_or_default();
        let mut changes = Vec::new();
        let mut previous = None;
        for (&person, time) in self.rows.column(PERSON).into_iter().zip(times) {
            if person.is_nan() {
                continue;
            }
            if previous.is_some_and(|previous| previous != person) {
                changes.push(time);
            }
            previous = Some(person);
        }
        changes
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

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// If the file cannot be read, holds no extracted features, or is of a later version.
    pub fn load(path: &Path) -> Result<Self, Error> {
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
        Ok(Self::of_rows(rows))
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

    /// Those of these frames that it has.
    #[must_use]
    pub fn part(&self, frames: std::ops::Range<usize>) -> Self {
        let end = frames.end.min(self.frames());
        Self::of_rows(self.rows.slice(s![frames.start.min(end)..end, ..]).to_owned())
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
        Ok(Self::of_rows(rows))
    }

    /// How well the face was seen in each frame.
    pub fn qualities(&self) -> Vec<FaceQuality> {
        let rows = self.rows.rows().into_iter();
        rows.map(|row| {
            let bounds = Bounds { x: row[X], y: row[Y], width: row[WIDTH], height: row[HEIGHT] };
            FaceQuality { detection_score: row[DETECTION_SCORE], face_size: bounds.size(), bounds }
        })
        .collect()
    }

    /// The extractor's own estimate for each frame; NaN if it has none.
    pub fn estimates(&self) -> Vec<Av> {
        self.rows
            .rows()
            .into_iter()
            .map(|row| Av { arousal: row[OWN_AROUSAL], valence: row[OWN_VALENCE] })
            .collect()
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
    if let Some(features) = &face.features {
        let estimate = features.estimate.unwrap_or(Av::NAN);
        row[OWN_AROUSAL] = estimate.arousal;
        row[OWN_VALENCE] = estimate.valence;
        row[LEADING..].copy_from_slice(&features.values);
    }
    row
}
