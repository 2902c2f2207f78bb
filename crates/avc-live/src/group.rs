//! Each person's estimate over time: predicted while their face is usable, and held for a while after.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use avc_core::Held;
use avc_models::{Model, Neutral, RestingFace, Streaming};
use avc_vision::Bounds;

use crate::{Error, Person};

/// When an estimate is held, and what it is relative to. Start from the default and set fields.
///
/// ```
/// use avc_live::{Model, Settings};
///
/// let model = Model::starter();
/// let mut settings = Settings::for_model(&model);
/// settings.max_angle = 30.0;
/// assert_eq!(settings.max_angle_for(&model), 30.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// A face that is turned by more degrees is not used. The default is 50, or the model's own limit
    /// if that is lower.
    pub max_angle: f32,
    /// Seconds for which the last estimate stands in for an unusable face. The default is 2.
    pub hold: f64,
    /// Makes each person's estimates relative to their mean over this many seconds from when they appear.
    pub neutral_seconds: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_angle: 50.0, hold: 2.0, neutral_seconds: None }
    }
}

impl Settings {
    /// The default, with the head angle that the model records, if it has one.
    pub fn for_model(model: &Model) -> Self {
        Self { max_angle: model.live_max_angle(), ..Self::default() }
    }

    /// The limit that holds for this model.
    pub fn max_angle_for(&self, model: &Model) -> f32 {
        if self.max_angle == Self::default().max_angle {
            self.max_angle.min(Self::for_model(model).max_angle)
        } else {
            self.max_angle
        }
    }
}

pub(crate) struct Sighting {
    pub(crate) id: u64,
    pub(crate) bounds: Bounds,
    pub(crate) head_angle: f32,
    pub(crate) detection_score: f32,
    pub(crate) face_size: f32,
    /// `None` if the face is turned away.
    pub(crate) features: Option<Vec<f32>>,
}

struct Member<'a> {
    streaming: Streaming<'a>,
    resting: Option<RestingFace>,
    /// The latest estimate and its time.
    latest: Option<(Person, f64)>,
}

pub(crate) struct Group<'a> {
    model: Held<'a, Model>,
    hold: f64,
    /// What each newcomer starts with.
    resting: Option<RestingFace>,
    members: BTreeMap<u64, Member<'a>>,
}

impl<'a> Group<'a> {
    pub(crate) fn new(model: Held<'a, Model>, settings: Settings) -> Result<Self, Error> {
        Streaming::new(&model)?;
        let resting = match settings.neutral_seconds {
            Some(seconds) => Some(RestingFace::new(&model, Neutral::FirstSeconds(seconds))?),
            None => None,
        };
        Ok(Self { model, hold: settings.hold, resting, members: BTreeMap::new() })
    }

    pub(crate) fn update(
        &mut self,
        time: f64,
        sightings: Vec<Sighting>,
        may_return: impl Fn(u64) -> bool,
    ) -> Result<Vec<Person>, Error> {
        for member in self.members.values_mut() {
            member.latest.take_if(|(_, estimated)| time - *estimated > self.hold);
            if let Some((person, _)) = &mut member.latest {
                person.held = true;
            }
        }
        self.members.retain(|&id, member| member.latest.is_some() || may_return(id));

        // A frame that was seen without their face is a gap. Unmentioned, it would pass for a dropped one.
        let no_face = vec![f32::NAN; self.model.schema().width];
        for (id, member) in &mut self.members {
            if sightings.iter().all(|sighting| sighting.id != *id) {
                member.streaming.push(time, &no_face)?;
            }
        }
        for Sighting { id, bounds, head_angle, detection_score, face_size, features } in sightings {
            let member = match self.members.entry(id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(_) if features.is_none() => continue,
                Entry::Vacant(new) => new.insert(Member {
                    streaming: Streaming::holding(self.model.clone())?,
                    resting: self.resting.clone(),
                    latest: None,
                }),
            };
            let estimate = match &features {
                Some(features) => member.streaming.push(time, features)?,
                None => member.streaming.push_at_angle(time, &no_face, Some(head_angle))?,
            };
            if let (Some(mut estimate), Some(features)) = (estimate, features) {
                let mut calibrating = false;
                if let Some(resting) = &mut member.resting {
                    calibrating = resting.observe(time, estimate);
                    estimate = resting.relative(estimate);
                }
                let person = Person {
                    id,
                    estimate,
                    held: false,
                    bounds,
                    head_angle,
                    detection_score,
                    face_size,
                    calibrating,
                    features,
                };
                member.latest = Some((person, time));
            } else if let Some((person, _)) = &mut member.latest {
                person.bounds = bounds;
                person.head_angle = head_angle;
                person.detection_score = detection_score;
                person.face_size = face_size;
            }
        }
        let present = self.members.values().filter_map(|member| member.latest.as_ref());
        Ok(present.map(|(person, _)| person.clone()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sighting(id: u64, features: Option<f32>) -> Sighting {
        Sighting {
            id,
            bounds: Bounds { x: 0.0, y: 0.0, width: 9.0, height: 9.0 },
            head_angle: if features.is_some() { 0.0 } else { 70.0 },
            detection_score: 0.9,
            face_size: 9.0,
            features: features.map(|value| vec![value; 50]),
        }
    }

    #[test]
    fn an_unusable_face_is_held_and_marked_and_then_left_out() {
        let model = Model::starter();
        let mut group = Group::new(Held::Borrowed(&model), Settings::default()).unwrap();
        let mut update = |time, sightings| group.update(time, sightings, |_| true).unwrap();
        let seen = update(0.0, vec![sighting(0, Some(0.5)), sighting(1, None)]);
        assert_eq!(
            seen.iter().map(|person| (person.id, person.held)).collect::<Vec<_>>(),
            [(0, false)]
        );
        let hidden = update(1.0, vec![]);
        let turned = update(2.0, vec![sighting(0, None)]);
        assert_eq!(hidden, [Person { held: true, ..seen[0].clone() }]);
        assert_eq!(turned, [Person { held: true, head_angle: 70.0, ..seen[0].clone() }]);
        assert_eq!(update(2.1, vec![sighting(0, None)]), []);
        assert_eq!(update(3.0, vec![sighting(0, Some(0.5))]), seen);
    }

    #[test]
    fn frames_without_the_face_are_not_interpolated() {
        let model = Model::starter();
        let value =
            |frame: usize| (!(10..16).contains(&frame)).then_some(frame as f32 / 10.0 - 1.0);
        let rows = avc_core::ndarray::Array2::from_shape_fn((30, 50), |(frame, _)| {
            value(frame).unwrap_or(f32::NAN)
        });
        let offline = model.predict(rows.view()).unwrap().frames;
        let mut group = Group::new(Held::Borrowed(&model), Settings::default()).unwrap();
        for frame in 0..30 {
            let sightings =
                value(frame).map(|value| sighting(0, Some(value))).into_iter().collect();
            let people = group.update(frame as f64 / 30.0, sightings, |_| true).unwrap();
            assert_eq!(people[0].held, value(frame).is_none());
            if !people[0].held {
                let recent = offline[frame.saturating_sub(7)..=frame].iter().copied();
                let expected = avc_core::Av::mean(recent).unwrap();
                assert!((people[0].estimate.valence - expected.valence).abs() < 1e-6, "{frame}");
            }
        }
    }

    #[test]
    fn each_person_is_relative_to_their_own_first_seconds() {
        let model = Model::starter();
        let settings = Settings { neutral_seconds: Some(1.0), ..Settings::default() };
        let mut group = Group::new(Held::Borrowed(&model), settings).unwrap();
        let mut people = Vec::new();
        for frame in 0..75 {
            let mut sightings = vec![sighting(0, Some(if frame < 60 { 0.5 } else { -0.5 }))];
            sightings.extend((frame >= 60).then(|| sighting(1, Some(1.0))));
            people = group.update(frame as f64 / 30.0, sightings, |_| true).unwrap();
            assert_eq!(people[0].calibrating, frame < 30);
        }
        let plain = |value: f32| {
            let row = avc_core::ndarray::Array2::from_elem((1, 50), value);
            model.predict(row.view()).unwrap().overall().valence
        };
        assert!((people[0].estimate.valence - (plain(-0.5) - plain(0.5))).abs() < 1e-5);
        assert!(people[1].calibrating && people[1].estimate.valence.abs() < 1e-5);
    }

    #[test]
    fn people_who_have_gone_are_forgotten() {
        let model = Model::starter();
        let mut group = Group::new(Held::Borrowed(&model), Settings::default()).unwrap();
        for frame in 0..100_000 {
            let id = frame / 100;
            group
                .update(frame as f64 / 30.0, vec![sighting(id, Some(0.1))], |other| other == id)
                .unwrap();
            assert!(group.members.len() <= 2);
        }
    }
}
