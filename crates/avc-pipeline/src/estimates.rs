//! Each person's estimates over one recording.

use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_core::Av;
use avc_jobs::Message;
use avc_models::Prediction;
use avc_vision::{Bounds, FaceQuality, Frames, Unreadable};

use crate::recordings::frames_within;

/// One person in one frame that shows them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Observation {
    /// From 0.
    pub frame: usize,
    /// NaN if the face was not usable.
    pub estimate: Av,
    /// Why the face could not be read.
    pub unreadable: Option<Unreadable>,
    /// The frame's weight in its window, or NaN if the model pools nothing.
    pub attention: f32,
    /// The face's box in pixels; NaN for a feature file.
    pub bounds: Bounds,
    /// How surely it was detected, in 0..1; NaN for a feature file.
    pub detection_score: f32,
}

impl Observation {
    /// A frame that does not show the person.
    pub(crate) fn absent(frame: usize) -> Self {
        Self {
            frame,
            estimate: Av::NAN,
            unreadable: None,
            attention: f32::NAN,
            bounds: Bounds::NAN,
            detection_score: f32::NAN,
        }
    }

    /// The frames from `start` on that have an estimate or a face. Either list may be empty.
    pub(crate) fn all_in(
        start: usize,
        prediction: &Prediction,
        faces: &[FaceQuality],
    ) -> Vec<Self> {
        let at = |place: usize| {
            let mut seen = Self::absent(start + place);
            seen.estimate = prediction.frames.get(place).copied().unwrap_or(Av::NAN);
            seen.attention = prediction.attention.get(place).copied().unwrap_or(f32::NAN);
            if let Some(face) = faces.get(place) {
                seen.bounds = face.bounds;
                seen.detection_score = face.detection_score;
            }
            seen
        };
        (0..faces.len().max(prediction.frames.len())).map(at).filter(Self::shows_someone).collect()
    }

    pub(crate) fn shows_someone(&self) -> bool {
        self.estimate.is_valid() || self.detection_score.is_finite()
    }
}

/// Pairs that each hold from their frame up to the next one's.
pub(crate) type Steps = Vec<(usize, Av)>;

/// What an [`Engine`](crate::Engine) finds in one recording. One face is a group of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimates {
    pub(crate) source: PathBuf,
    pub(crate) frames: Frames,
    /// Whether it is of pictures, and not of a feature file.
    pub(crate) is_of_pixels: bool,
    /// The built-in model that made them.
    pub(crate) model: Option<&'static str>,
    pub(crate) people: Vec<Vec<Observation>>,
    /// For each person and event, what a model that pools frames says of that event alone. Otherwise it is empty.
    pub(crate) pooled: Vec<Vec<Steps>>,
    pub(crate) warnings: Vec<Message>,
}

impl Estimates {
    pub(crate) fn new(source: &Path, frames: Frames) -> Self {
        Self {
            source: source.into(),
            frames,
            is_of_pixels: true,
            model: None,
            people: Vec::new(),
            pooled: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.frames.count
    }

    /// Each frame's time in seconds; `None` for separate images, and for features without a rate.
    pub fn times(&self) -> Option<&[f64]> {
        self.frames.times.as_deref()
    }

    /// For each person, the frames that show them. People are in order of first appearance, and then from the left.
    pub fn people(&self) -> &[Vec<Observation>] {
        &self.people
    }

    /// The mean of a person's estimates; NaN if they have none.
    pub fn mean(&self, person: usize) -> Av {
        let observations = self.people.get(person).into_iter().flatten();
        Av::mean(observations.map(|seen| seen.estimate)).unwrap_or(Av::NAN)
    }

    /// What a user should know of the recording, such as that it shows other faces.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Why a person has no estimate in a frame.
    pub(crate) fn reason(&self, seen: &Observation) -> Option<Unreadable> {
        if seen.estimate.is_valid() {
            return None;
        }
        let is_unseen = self.is_of_pixels && !seen.shows_someone();
        Some(seen.unreadable.unwrap_or(if is_unseen {
            Unreadable::NoFace
        } else {
            Unreadable::Unusable
        }))
    }

    pub(crate) fn observation(&self, person: usize, frame: usize) -> Option<Observation> {
        let own = &self.people[person];
        own.binary_search_by_key(&frame, |seen| seen.frame).ok().map(|place| own[place])
    }

    /// All frames, if they have no times.
    pub(crate) fn frames_within(&self, seconds: &Range<f64>) -> Range<usize> {
        self.times().map_or(0..self.frames(), |times| frames_within(times, seconds))
    }

    /// A person's frames that have an estimate, in the event that has this place and these seconds.
    pub(crate) fn usable_in(
        &self,
        person: usize,
        event: usize,
        seconds: &Range<f64>,
    ) -> Vec<(usize, Av)> {
        let frames = self.frames_within(seconds);
        let own = &self.people[person];
        let later = &own[own.partition_point(|seen| seen.frame < frames.start)..];
        let within = later.iter().take_while(|seen| seen.frame < frames.end);
        let steps = self.pooled.get(person).map(|of_events| &of_events[event]);
        let estimate_of = |seen: &Observation| {
            let Some(steps) = steps else { return Some((seen.frame, seen.estimate)) };
            let (_, pooled) =
                steps[..steps.partition_point(|(first, _)| *first <= seen.frame)].last()?;
            Some((seen.frame, *pooled))
        };
        within.filter(|seen| seen.estimate.is_valid()).filter_map(estimate_of).collect()
    }
}
