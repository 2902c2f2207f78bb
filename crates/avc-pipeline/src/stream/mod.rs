//! Estimates as frames arrive.

mod group;
mod reading;
mod stretch;
mod timing;

use std::sync::Arc;
use std::time::Instant;

use avc_core::Av;
use avc_jobs::message;
use avc_models::{Model, Neutral};
use avc_vision::{FaceStream, Frame, Image, Posture};

use crate::error::no_extractor;
use crate::{Error, Observation};
use group::{Group, Sighting};
pub use reading::{Person, Reading, UnreadFace};
pub use stretch::StretchEstimate;
pub use timing::StageTimes;
use timing::Totals;

/// What a recording keeps of one face in one frame of a stream.
pub(crate) struct Observed {
    pub(crate) observation: Observation,
    pub(crate) posture: Posture,
    pub(crate) extras: Vec<f32>,
}

/// Detection, tracking, features and prediction for everyone in view, one frame at a time. It keeps no pixels.
/// [`Engine::stream`](crate::Engine::stream) gives one.
#[derive(Debug)]
pub struct Pipeline {
    faces: Option<FaceStream>,
    built_in: Option<&'static str>,
    group: Group,
    totals: Totals,
    latest_time: f64,
}

impl Pipeline {
    pub(crate) fn of_parts(
        faces: Option<FaceStream>,
        model: Arc<Model>,
        hold: Option<f64>,
        neutral: Option<Neutral>,
    ) -> Self {
        Self {
            faces,
            built_in: model.built_in(),
            group: Group::new(model, hold, neutral),
            totals: Totals::default(),
            latest_time: f64::NEG_INFINITY,
        }
    }

    /// Fails now where [`push`](Self::push) would fail at the first face.
    ///
    /// # Errors
    /// If the engine has no extractor, its model cannot stream, or its neutral face does not suit a group.
    pub fn checked(self) -> Result<Self, Error> {
        self.faces.as_ref().ok_or_else(no_extractor)?;
        self.group.new_member()?;
        Ok(self)
    }

    /// Reads the next frame.
    ///
    /// # Errors
    /// If its time is not finite or runs backwards, if a network fails, or if the model cannot stream.
    pub fn push(&mut self, frame: &Frame) -> Result<Reading, Error> {
        let (people, sightings) = self.read(frame.index, frame.time, &frame.image)?;
        let has_estimate = |id: u64| people.iter().any(|person| person.id == id);
        let unread = sightings
            .iter()
            .filter(|seen| !has_estimate(seen.id))
            .map(|seen| UnreadFace {
                id: seen.id,
                reason: seen.reason(),
                bounds: seen.bounds,
                detection_score: seen.detection_score,
            })
            .collect();
        let group = (!people.is_empty())
            .then(|| Av::mean_of_each(people.iter().map(|person| person.estimate)));
        Ok(Reading {
            frame: frame.index,
            time: frame.time,
            stamp: frame.stamp,
            group,
            people,
            unread,
            model: self.built_in,
        })
    }

    /// Ends a stretch of an interaction, gives each person's estimate for it, and begins the next. The first call only begins one.
    ///
    /// # Errors
    /// If a model that pools frames fails on them.
    pub fn next_stretch(&mut self) -> Result<Vec<StretchEstimate>, Error> {
        self.group.next_stretch()
    }

    /// The mean time of each stage so far.
    pub fn stage_times(&self) -> StageTimes {
        self.totals.means(self.faces.as_ref().map(FaceStream::times).unwrap_or_default())
    }

    /// Reads the next frame, and gives each face in view by its person's id. A held estimate is NaN.
    pub(crate) fn observe(
        &mut self,
        frame: usize,
        time: f64,
        image: &Image,
    ) -> Result<Vec<(u64, Observed)>, Error> {
        let (people, sightings) = self.read(frame, time, image)?;
        let observation = |seen: Sighting| {
            let Sighting { id, bounds, detection_score, .. } = seen;
            let fresh = people.iter().find(|person| person.id == id && !person.held);
            let estimate = fresh.map_or(Av::NAN, |person| person.estimate);
            let unreadable = fresh.is_none().then(|| seen.reason());
            let observation = Observation {
                estimate,
                unreadable,
                bounds,
                detection_score,
                frame,
                attention: f32::NAN,
            };
            (id, Observed { observation, posture: seen.posture, extras: seen.extras })
        };
        Ok(sightings.into_iter().map(observation).collect())
    }

    fn read(
        &mut self,
        frame: usize,
        time: f64,
        image: &Image,
    ) -> Result<(Vec<Person>, Vec<Sighting>), Error> {
        if !time.is_finite() || time < self.latest_time {
            let latest = self.latest_time;
            return Err(Error::Unsuitable(message!(
                "the time {time} s is not finite, or runs backwards from {latest} s"
            )));
        }
        self.latest_time = time;
        let start = Instant::now();
        let faces = self.faces.as_mut().ok_or_else(no_extractor)?;
        let tracked = faces.push(time, image)?;
        let count = tracked.len();
        let sightings: Vec<Sighting> = tracked.into_iter().filter_map(Sighting::of).collect();

        let predicting = Instant::now();
        let people = self.group.update(time, &sightings, |id| faces.remembers(id))?;
        self.totals.model += predicting.elapsed();
        self.totals.count(frame, count, start.elapsed());
        Ok((people, sightings))
    }
}
