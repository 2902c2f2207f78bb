//! Each person's estimate over time: predicted while their face is usable, and held for a while after.

use std::collections::BTreeMap;

use avc_models::{Model, Streaming};
use avc_vision::Bounds;

use crate::{Error, Person};

/// When an estimate is held. Start from the default and set fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// A face that is turned by more degrees is not used. The default is 50.
    pub max_angle: f32,
    /// Seconds for which the last estimate stands in for an unusable face. The default is 2.
    pub hold: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_angle: 50.0, hold: 2.0 }
    }
}

pub(crate) struct Sighting {
    pub(crate) id: u64,
    pub(crate) bounds: Bounds,
    pub(crate) head_angle: f32,
    /// `None` if the face is turned away.
    pub(crate) features: Option<Vec<f32>>,
}

struct Member<'a> {
    streaming: Streaming<'a>,
    /// The latest estimate and its time.
    latest: Option<(Person, f64)>,
}

pub(crate) struct Group<'a> {
    model: &'a Model,
    hold: f64,
    members: BTreeMap<u64, Member<'a>>,
}

impl<'a> Group<'a> {
    pub(crate) fn new(model: &'a Model, hold: f64) -> Result<Self, Error> {
        Streaming::new(model)?;
        Ok(Self { model, hold, members: BTreeMap::new() })
    }

    pub(crate) fn update(
        &mut self,
        time: f64,
        sightings: Vec<Sighting>,
        may_return: impl Fn(u64) -> bool,
    ) -> Result<Vec<Person>, Error> {
        for member in self.members.values_mut() {
            member.latest.take_if(|(_, estimated)| time - *estimated > self.hold);
            member.latest.iter_mut().for_each(|(person, _)| person.held = true);
        }
        self.members.retain(|&id, member| member.latest.is_some() || may_return(id));
        for Sighting { id, bounds, head_angle, features } in sightings {
            let member = self
                .members
                .entry(id)
                .or_insert(Member { streaming: Streaming::new(self.model)?, latest: None });
            let estimate = features
                .as_ref()
                .map(|features| member.streaming.push(time, features))
                .transpose()?
                .flatten();
            if let Some((estimate, features)) = estimate.zip(features) {
                member.latest = Some((
                    Person { id, estimate, held: false, bounds, head_angle, features },
                    time,
                ));
            } else if let Some((person, _)) = &mut member.latest {
                (person.bounds, person.head_angle) = (bounds, head_angle);
            }
        }
        Ok(self
            .members
            .values()
            .filter_map(|member| Some(member.latest.as_ref()?.0.clone()))
            .collect())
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
            features: features.map(|value| vec![value; 50]),
        }
    }

    #[test]
    fn an_unusable_face_is_held_and_marked_and_then_left_out() {
        let model = Model::starter();
        let mut group = Group::new(&model, 2.0).unwrap();
        let mut update = |time, sightings| group.update(time, sightings, |_| true).unwrap();
        let seen = update(0.0, vec![sighting(0, Some(0.5)), sighting(1, None)]);
        assert_eq!(
            seen.iter().map(|person| (person.id, person.held)).collect::<Vec<_>>(),
            [(0, false)]
        );
        let (hidden, turned) = (update(1.0, vec![]), update(2.0, vec![sighting(0, None)]));
        assert_eq!(hidden, [Person { held: true, ..seen[0].clone() }]);
        assert_eq!(turned, [Person { held: true, head_angle: 70.0, ..seen[0].clone() }]);
        assert_eq!(update(2.1, vec![sighting(0, None)]), []);
        assert_eq!(update(3.0, vec![sighting(0, Some(0.5))]), seen);
    }

    #[test]
    fn people_who_have_gone_are_forgotten() {
        let model = Model::starter();
        let mut group = Group::new(&model, 2.0).unwrap();
        for frame in 0..100_000 {
            let id = frame / 100;
            group
                .update(frame as f64 / 30.0, vec![sighting(id, Some(0.1))], |other| other == id)
                .unwrap();
            assert!(group.members.len() <= 2);
        }
    }
}
