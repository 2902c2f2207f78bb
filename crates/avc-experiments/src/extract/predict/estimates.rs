//! Each person's estimates over one recording.

use std::path::Path;

use avc_core::Av;
use avc_features::{Cell, Table, write_table};
use avc_vision::{Bounds, FaceQuality, Mark};

use super::media::media_at;
use crate::predictions::stamp_cell;
use crate::{Error, PredictionTable};

const NOWHERE: Bounds = Bounds { x: f32::NAN, y: f32::NAN, width: f32::NAN, height: f32::NAN };
const BOX: [&str; 4] = ["x", "y", "width", "height"];

/// One person in one frame that shows them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Observation {
    /// From 0.
    pub frame: usize,
    /// NaN if the face was not usable, as when it is turned too far.
    pub estimate: Av,
    /// The frame's weight in its window, or NaN if the model pools nothing.
    pub attention: f32,
    /// The face's box.
    pub bounds: Bounds,
    /// How surely it was detected, in 0..1.
    pub detection_score: f32,
}

impl Observation {
    pub(super) fn of_face(frame: usize, face: FaceQuality) -> Self {
        Self { bounds: face.bounds, detection_score: face.detection_score, ..Self::absent(frame) }
    }

    fn absent(frame: usize) -> Self {
        Self {
            frame,
            estimate: Av::NAN,
            attention: f32::NAN,
            bounds: NOWHERE,
            detection_score: f32::NAN,
        }
    }

    pub(super) fn shows_someone(&self) -> bool {
        self.estimate.is_valid() || self.detection_score.is_finite()
    }
}

/// What [`Predictor::everyone`](crate::Predictor::everyone) finds in one recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimates {
    pub(super) frames: usize,
    pub(super) times: Option<Vec<f64>>,
    pub(super) images: Option<Vec<String>>,
    pub(super) first_stamp: Option<f64>,
    pub(super) topic: Option<String>,
    pub(super) people: Vec<Vec<Observation>>,
}

impl Estimates {
    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// Each frame's time in seconds; `None` for separate images.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.as_deref()
    }

    /// Each frame's file name, if the input is images.
    pub fn images(&self) -> Option<&[String]> {
        self.images.as_deref()
    }

    /// The messages' own time at the time 0, if the input is a ROS bag.
    pub fn first_stamp(&self) -> Option<f64> {
        self.first_stamp
    }

    /// For each person, the frames that show them. People are in order of first appearance, and then from the left.
    pub fn people(&self) -> &[Vec<Observation>] {
        &self.people
    }

    /// Writes a row for each frame and person, with NaN where they are not seen.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&self, out: &Path) -> Result<(), Error> {
        let has_attention = self.people.iter().flatten().any(|seen| seen.attention.is_finite());
        let mut header = vec!["frame"];
        if self.times.is_some() {
            header.push("time");
        }
        if self.images.is_some() {
            header.push("image");
        }
        header.extend(["person", "arousal", "valence"]);
        if has_attention {
            header.push("attention");
        }
        header.extend(["detection_score", "face_size"]);
        header.extend(BOX);
        if self.first_stamp.is_some() {
            header.push("stamp");
        }
        let rows = (0..self.frames).flat_map(|frame| {
            (0..self.people.len()).map(move |person| self.row(frame, person, has_attention))
        });
        _ = avc_core::remove_abandoned_files(out);
        Ok(write_table(out, &header, rows)?)
    }

    fn row(&self, frame: usize, person: usize, has_attention: bool) -> Vec<Cell> {
        let seen = self.observation(person, frame).unwrap_or(Observation::absent(frame));
        let mut row = vec![Cell::from(frame)];
        if let Some(times) = &self.times {
            row.push(times[frame].into());
        }
        if let Some(images) = &self.images {
            row.push(images[frame].as_str().into());
        }
        row.extend([person.into(), seen.estimate.arousal.into(), seen.estimate.valence.into()]);
        if has_attention {
            row.push(seen.attention.into());
        }
        let Bounds { x, y, width, height } = seen.bounds;
        let face_size = (width + height) / 2.0;
        row.extend([seen.detection_score, face_size, x, y, width, height].map(Cell::from));
        if let Some(stamp) = stamp_cell(self.first_stamp, self.times(), frame) {
            row.push(stamp);
        }
        row
    }

    /// The times, the estimates and any boxes of a table that was written for a video, of one face or of everyone.
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let table = Table::read(path, &["frame", "time", "arousal", "valence"])?;
        let column = |name: &str| table.find(&[name]);
        let time = column("time")?;
        let person = column("person")?;
        let score = column("detection_score")?;
        let pair = Av { arousal: "arousal", valence: "valence" }.try_map(column)?;
        let sides = BOX.into_iter().map(column).collect::<Result<Vec<_>, _>>()?;
        let mut times = Vec::new();
        let mut people: Vec<Vec<Observation>> = Vec::new();
        for row in 0..table.rows() {
            let number = |column: Option<usize>| match column {
                Some(column) => table.number(row, column),
                None => Ok(f64::NAN),
            };
            let value = |column| number(column).map(|number| number as f32);
            let person = number(person)? as usize;
            if person == 0 {
                times.push(number(time)?);
            }
            people.resize_with(people.len().max(person + 1), Vec::new);
            let mut seen = Observation::absent(times.len().saturating_sub(1));
            seen.estimate = pair.try_map(value)?;
            seen.detection_score = value(score)?;
            if let [x, y, width, height] = sides[..] {
                seen.bounds = Bounds {
                    x: value(x)?,
                    y: value(y)?,
                    width: value(width)?,
                    height: value(height)?,
                };
            }
            if seen.shows_someone() {
                people[person].push(seen);
            }
        }
        Ok(Self {
            frames: times.len(),
            times: Some(times),
            images: None,
            first_stamp: None,
            topic: None,
            people,
        })
    }

    /// With one person. A feature file has no `faces`.
    pub(super) fn of_table(
        table: PredictionTable,
        faces: &[FaceQuality],
        topic: Option<String>,
    ) -> Self {
        let frames = &table.prediction.frames;
        let mut observations = Vec::new();
        for (frame, &estimate) in frames.iter().enumerate() {
            let mut seen = match faces.get(frame) {
                Some(&face) => Observation::of_face(frame, face),
                None => Observation::absent(frame),
            };
            seen.estimate = estimate;
            if seen.shows_someone() {
                observations.push(seen);
            }
        }
        Self {
            frames: frames.len(),
            times: table.times,
            images: table.images,
            first_stamp: table.first_stamp,
            topic,
            people: vec![observations],
        }
    }

    pub(super) fn observation(&self, person: usize, frame: usize) -> Option<Observation> {
        let own = &self.people[person];
        own.binary_search_by_key(&frame, |seen| seen.frame).ok().map(|place| own[place])
    }

    /// Writes a copy of their video with each person's box, number and values. It keeps the timing and the sound.
    ///
    /// # Errors
    /// If the video cannot be read, if `out` is no .mp4, .mov or .mkv file or may not be replaced, or if ffmpeg fails.
    pub fn annotate(&self, video: &Path, out: &Path) -> Result<(), Error> {
        let video = &media_at(video)?.with_topic(self.topic.as_deref());
        crate::jobs::Outputs::beside(video.files()).check_file(out)?;
        let marks_of = |frame: usize| {
            let mark = |person: usize| {
                let Observation { bounds, estimate, .. } = self.observation(person, frame)?;
                Some(Mark { person, bounds, estimate })
            };
            (0..self.people.len()).filter_map(mark).collect()
        };
        Ok(avc_vision::annotate(video, out, marks_of)?)
    }
}
