//! One estimate for each person over a stretch of an interaction.

use std::collections::BTreeMap;
use std::path::Path;

use avc_core::Av;
use avc_core::ndarray::{Array2, Axis, aview1};
use avc_features::Track;
use avc_models::{Inference, Model, NeutralFace};
use serde::Serialize;

use super::Person;
use crate::Error;

/// Past so many people, the one who was seen longest ago is forgotten.
const MOST_PEOPLE: usize = 64;
/// Past so many values of one person's features, every other frame is dropped.
const MOST_VALUES: usize = 1 << 22;

/// One person over one stretch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StretchEstimate {
    /// Their [`Person::id`].
    pub id: u64,
    /// The mean of their estimates, or what a model that pools frames makes of this stretch alone.
    #[serde(flatten)]
    pub estimate: Av,
    /// The frames in which their face was usable.
    pub usable_frames: usize,
}

#[derive(Debug)]
struct Gathered {
    sum: Av<f64>,
    frames: usize,
    latest: f64,
    neutral: Option<NeutralFace>,
    /// Only for a model that pools: the features and time of every `stride`-th frame.
    features: Array2<f32>,
    times: Vec<f64>,
    stride: usize,
}

impl Gathered {
    fn new(width: usize) -> Self {
        let features = Array2::zeros((0, width));
        Self {
            sum: Av::default(),
            frames: 0,
            latest: 0.0,
            neutral: None,
            features,
            times: Vec::new(),
            stride: 1,
        }
    }

    fn keep(&mut self, time: f64, features: &[f32]) {
        if self.frames.is_multiple_of(self.stride)
            && self.features.push_row(aview1(features)).is_ok()
        {
            self.times.push(time);
        }
        if self.features.len() > MOST_VALUES {
            let kept = Vec::from_iter((0..self.times.len()).step_by(2));
            self.features = self.features.select(Axis(0), &kept);
            self.times = kept.iter().map(|&row| self.times[row]).collect();
            self.stride *= 2;
        }
    }

    fn estimate(self, model: &Model) -> Result<Av, Error> {
        if self.times.is_empty() {
            return Ok(self.sum.map(|sum| (sum / self.frames as f64) as f32));
        }
        let mut track = Track::named(Path::new("a stretch"), self.features)?;
        track.set_times(self.times)?;
        track.set_head_angles(vec![0.0; track.frames()])?;
        let pooled = Av::mean_of_each(model.predict_track(track, Inference::Offline)?.frames);
        Ok(self.neutral.map_or(pooled, |neutral| neutral.relative(pooled)))
    }
}

/// Everyone since the last stretch ended.
#[derive(Debug, Default)]
pub(super) struct Stretch(BTreeMap<u64, Gathered>);

impl Stretch {
    pub(super) fn add(
        &mut self,
        model: &Model,
        time: f64,
        person: &Person,
        neutral: Option<&NeutralFace>,
    ) {
        let own = self.0.entry(person.id).or_insert_with(|| Gathered::new(person.features.len()));
        if !model.network().labels_frames() {
            own.keep(time, &person.features);
        }
        own.sum = own.sum.zip(person.estimate).map(|(sum, value)| sum + f64::from(value));
        own.frames += 1;
        own.latest = time;
        own.neutral = neutral.cloned();
        if self.0.len() > MOST_PEOPLE {
            let oldest = self.0.values().map(|own| own.latest).fold(time, f64::min);
            self.0.retain(|_, own| own.latest > oldest || own.latest == time);
        }
    }

    pub(super) fn estimates(self, model: &Model) -> Result<Vec<StretchEstimate>, Error> {
        let of_person = |(id, own): (u64, Gathered)| {
            Ok(StretchEstimate { id, usable_frames: own.frames, estimate: own.estimate(model)? })
        };
        self.0.into_iter().map(of_person).collect()
    }
}
