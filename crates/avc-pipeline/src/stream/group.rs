//! Each person's estimate over time: predicted while their face is usable, and held for a while after.

use std::collections::BTreeMap;
use std::sync::Arc;

use avc_models::{Model, Neutral, NeutralFace, Streaming};
use avc_vision::{Avatar, Bounds, Posture, TrackedFace, Unreadable};

use super::Person;
use super::stretch::{Stretch, StretchEstimate};
use crate::Error;
use crate::error::neutral_is_one_persons;

/// Seconds for which the last estimate stands in for an unusable face, unless the settings say otherwise.
const HOLD: f64 = 2.0;

/// The face of someone who has an id, in one frame.
pub(super) struct Sighting {
    pub(super) id: u64,
    pub(super) bounds: Bounds,
    pub(super) detection_score: f32,
    pub(super) posture: Posture,
    pub(super) extras: Vec<f32>,
    pub(super) avatar: Option<Avatar>,
    head_angle: f32,
    features: Result<Vec<f32>, Unreadable>,
}

impl Sighting {
    pub(super) fn of(tracked: TrackedFace) -> Option<Self> {
        Some(Self {
            id: tracked.person?,
            bounds: tracked.face.bounds(),
            detection_score: tracked.face.detection_score(),
            posture: Posture::of(&tracked.face),
            extras: tracked.extras,
            avatar: Some(Avatar::of(&tracked.face)),
            head_angle: tracked.head_angle,
            features: tracked.features.map(|features| features.values),
        })
    }

    /// Why it has no estimate, if it has none.
    pub(super) fn reason(&self) -> Unreadable {
        self.features.as_ref().err().copied().unwrap_or(Unreadable::Unusable)
    }
}

#[derive(Debug)]
pub(super) struct Member {
    streaming: Streaming,
    neutral: Option<NeutralFace>,
    /// The latest estimate and its time.
    latest: Option<(Person, f64)>,
}

impl Member {
    fn see(&mut self, time: f64, sighting: &Sighting, no_face: &[f32]) -> Result<(), Error> {
        let &Sighting { id, bounds, detection_score, head_angle, ref features, .. } = sighting;
        let estimate = match features {
            Ok(features) => self.streaming.push(time, features, None)?,
            Err(_) => self.streaming.push(time, no_face, Some(head_angle))?,
        };
        let face_size = bounds.size();
        if let (Some(mut estimate), Ok(features)) = (estimate, features.clone()) {
            let mut calibrating = false;
            if let Some(neutral) = &mut self.neutral {
                calibrating = neutral.observe(time, estimate);
                estimate = neutral.relative(estimate);
            }
            let person = Person {
                id,
                estimate,
                held: false,
                reason: None,
                bounds,
                head_angle,
                detection_score,
                face_size,
                calibrating,
                features,
                avatar: sighting.avatar.clone(),
            };
            self.latest = Some((person, time));
        } else if let Some((person, _)) = &mut self.latest {
            person.reason = Some(sighting.reason());
            person.bounds = bounds;
            person.avatar.clone_from(&sighting.avatar);
            person.head_angle = head_angle;
            person.detection_score = detection_score;
            person.face_size = face_size;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub(super) struct Group {
    model: Arc<Model>,
    hold: f64,
    neutral: Option<Neutral>,
    members: BTreeMap<u64, Member>,
    /// Once a stretch has been begun.
    stretch: Option<Stretch>,
}

impl Group {
    pub(super) fn new(model: Arc<Model>, hold: Option<f64>, neutral: Option<Neutral>) -> Self {
        Self { model, hold: hold.unwrap_or(HOLD), neutral, members: BTreeMap::new(), stretch: None }
    }

    pub(super) fn next_stretch(&mut self) -> Result<Vec<StretchEstimate>, Error> {
        self.stretch.replace(Stretch::default()).unwrap_or_default().estimates(&self.model)
    }

    pub(super) fn new_member(&self) -> Result<Member, Error> {
        let streaming = Streaming::new(self.model.clone())?;
        let neutral = match self.neutral {
            Some(Neutral::Estimate(_)) => return Err(Error::Unsuitable(neutral_is_one_persons())),
            Some(first_seconds) => Some(NeutralFace::new(&self.model, first_seconds)?),
            None => None,
        };
        Ok(Member { streaming, neutral, latest: None })
    }

    /// Everyone with a present or a held estimate.
    pub(super) fn update(
        &mut self,
        time: f64,
        sightings: &[Sighting],
        may_return: impl Fn(u64) -> bool,
    ) -> Result<Vec<Person>, Error> {
        for member in self.members.values_mut() {
            member.latest.take_if(|(_, estimated)| time - *estimated > self.hold);
            if let Some((person, _)) = &mut member.latest {
                person.held = true;
                person.reason = Some(Unreadable::NoFace);
            }
        }
        self.members.retain(|&id, member| member.latest.is_some() || may_return(id));
        for sighting in sightings {
            if !self.members.contains_key(&sighting.id) {
                self.members.insert(sighting.id, self.new_member()?);
            }
        }

        let no_face = vec![f32::NAN; self.model.schema().width];
        for (id, member) in &mut self.members {
            match sightings.iter().find(|sighting| sighting.id == *id) {
                Some(sighting) => member.see(time, sighting, &no_face)?,
                // A frame that was seen without their face is a gap. Unmentioned, it would pass for a dropped one.
                None => _ = member.streaming.push(time, &no_face, None)?,
            }
            if let Some(stretch) = &mut self.stretch
                && let Some((person, _)) = member.latest.as_ref().filter(|(person, _)| !person.held)
            {
                stretch.add(&self.model, time, person, member.neutral.as_ref());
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
            posture: Posture::default(),
            extras: Vec::new(),
            avatar: None,
            features: features.map(|value| vec![value; 50]).ok_or(Unreadable::TurnedAway),
        }
    }

    #[test]
    fn an_unusable_face_is_held_and_marked_and_then_left_out() {
        let mut group = Group::new(Model::starter().into(), None, None);
        let mut update =
            |time, sightings: Vec<_>| group.update(time, &sightings, |_| true).unwrap();
        let seen = update(0.0, vec![sighting(0, Some(0.5)), sighting(1, None)]);
        assert_eq!(
            seen.iter().map(|person| (person.id, person.held)).collect::<Vec<_>>(),
            [(0, false)]
        );
        let hidden = update(1.0, vec![]);
        let turned = update(2.0, vec![sighting(0, None)]);
        assert_eq!(
            hidden,
            [Person { held: true, reason: Some(Unreadable::NoFace), ..seen[0].clone() }]
        );
        assert_eq!(
            turned,
            [Person {
                held: true,
                reason: Some(Unreadable::TurnedAway),
                head_angle: 70.0,
                ..seen[0].clone()
            }]
        );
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
        let mut group = Group::new(Model::starter().into(), None, None);
        for frame in 0..30 {
            let sightings: Vec<_> =
                value(frame).map(|value| sighting(0, Some(value))).into_iter().collect();
            let people = group.update(frame as f64 / 30.0, &sightings, |_| true).unwrap();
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
        let mut group = Group::new(Model::starter().into(), None, Some(Neutral::FirstSeconds(1.0)));
        let mut people = Vec::new();
        for frame in 0..75 {
            let mut sightings = vec![sighting(0, Some(if frame < 60 { 0.5 } else { -0.5 }))];
            sightings.extend((frame >= 60).then(|| sighting(1, Some(1.0))));
            people = group.update(frame as f64 / 30.0, &sightings, |_| true).unwrap();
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
        let mut group = Group::new(Model::starter().into(), None, None);
        for frame in 0..100_000 {
            let id = frame / 100;
            group
                .update(frame as f64 / 30.0, &[sighting(id, Some(0.1))], |other| other == id)
                .unwrap();
            assert!(group.members.len() <= 2);
        }
    }
}
