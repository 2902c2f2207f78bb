//! Each person's estimates over one recording.

use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_core::Av;
use avc_jobs::Message;
use avc_models::Prediction;
use avc_vision::{Bounds, Excerpt, FaceQuality, Frames, Unreadable};

use crate::Error;
use crate::recordings::frames_within;

/// One person in one frame that shows them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Observation {
    /// From 0. In an excerpt, it is the place among the frames that were read.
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
        self.estimate.has_value() || self.detection_score.is_finite()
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
    /// Those of the people who are only pictures.
    pub(crate) pictures: Vec<usize>,
    pub(crate) extra_names: Vec<&'static str>,
    /// For each person, a value of each of those names for each observation.
    pub(crate) extras: Vec<Vec<f32>>,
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
            pictures: Vec::new(),
            extra_names: Vec::new(),
            extras: Vec::new(),
            pooled: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.frames.count
    }

    /// The number in the whole recording of an observation's frame. They differ only in an excerpt.
    pub fn frame_number(&self, frame: usize) -> usize {
        self.frames.number(frame)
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
        Av::mean_of_each(observations.map(|seen| seen.estimate))
    }

    /// What a user should know of the recording, such as that it shows other faces.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Why a person has no estimate in a frame.
    pub(crate) fn reason(&self, seen: &Observation) -> Option<Unreadable> {
        if seen.estimate.has_value() {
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
        self.place_of(person, frame).map(|place| self.people[person][place])
    }

    /// The value of one of the `extra_names`; NaN where the person is not seen.
    pub(crate) fn extra(&self, person: usize, frame: usize, extra: usize) -> f32 {
        let value_at = |place: usize| self.extras[person][place * self.extra_names.len() + extra];
        self.place_of(person, frame).map_or(f32::NAN, value_at)
    }

    /// Each extra's mean over those of these frames that have it.
    pub(crate) fn mean_extras(&self, person: usize, frames: Range<usize>) -> Vec<Option<f32>> {
        let width = self.extra_names.len();
        let place_from = |frame| self.people[person].partition_point(|seen| seen.frame < frame);
        let places = place_from(frames.start)..place_from(frames.end);
        let mean = |extra: usize| {
            let values =
                places.clone().map(|place| f64::from(self.extras[person][place * width + extra]));
            let known: Vec<f64> = values.filter(|value| value.is_finite()).collect();
            avc_report::mean(&known).map(|mean| mean as f32)
        };
        (0..width).map(mean).collect()
    }

    fn place_of(&self, person: usize, frame: usize) -> Option<usize> {
        self.people[person].binary_search_by_key(&frame, |seen| seen.frame).ok()
    }

    /// Only the frames of an excerpt, of a feature file that was predicted whole.
    pub(crate) fn within(mut self, excerpt: Excerpt) -> Result<Self, Error> {
        self.frames = self.frames.within(excerpt, &self.source)?;
        let Some(numbers) = &self.frames.numbers else { return Ok(self) };
        for observations in &mut self.people {
            let kept = |seen: &Observation| {
                Some(Observation { frame: numbers.binary_search(&seen.frame).ok()?, ..*seen })
            };
            *observations = observations.iter().filter_map(kept).collect();
        }
        for (first, _) in self.pooled.iter_mut().flatten().flatten() {
            *first = numbers.partition_point(|number| number < first);
        }
        Ok(self)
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
        within.filter(|seen| seen.estimate.has_value()).filter_map(estimate_of).collect()
    }
}
