//! Which faces of one recording are one person's. It lives in memory, and ends with the recording.
//!
//! The tracker's faces are cut into tracklets wherever it may have slipped to somebody else. The roster names
//! each tracklet from the past alone, and the grouping names them all again at the end.

mod appearance;
mod grouping;
mod roster;
mod tones;
mod tracklet;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use crate::faces::{MEMORY, REACH};
use crate::{Bounds, Face, Image};
use appearance::Appearance;
pub(crate) use grouping::Grouping;
use roster::{Claim, Roster};
use tracklet::{Position, SAME_PERSON, Sighting, Tracklet, View};

/// A face is seen clearly up to these degrees, and from this many pixels.
const CLEAR_ANGLE: f32 = 35.0;
const CLEAR_SIZE: f32 = 30.0;
/// A head whose centre is within this many sizes may hide a part of it.
const HIDING: f32 = 1.1;
/// A look that changes past recognition within about these seconds is somebody else's.
const SUDDEN: f64 = 0.3;
/// With nobody near to slip to, only a cut changes the person. That takes a frame, and a grimace takes several.
const SUDDEN_WHEN_ALONE: f64 = 0.0;

/// Landmarks trail a head that is tossed about. So its look may jump by this many times its usual step from one frame
/// to the next, as long as the tones of its skin and clothes hold.
const JOLT: f32 = 3.5;
/// A cut to a stranger jumps further than this, however lively the face before it.
const WIDEST_JOLT: f32 = 2.3;
/// The share that each new step has in the usual one.
const STEP_SHARE: f32 = 0.2;

/// Who one face is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Identity {
    pub(crate) tracklet: usize,
    pub(crate) person: Option<u64>,
}

/// A face in view.
#[derive(Debug)]
struct Present {
    tracklet: Tracklet,
    claim: Claim,
    /// A sighting from the last `SUDDEN` seconds.
    recent: Sighting,
    /// Its look in the frame before, and the usual distance between two frames' looks.
    latest: Appearance,
    usual_step: f32,
}

impl Present {
    fn goes_on_with(&self, look: &Appearance, is_alone: bool) -> bool {
        let is_jolt = is_alone
            && self.latest.distance(look) <= WIDEST_JOLT.min(JOLT * self.usual_step)
            && self.latest.tones.agree_with(look.tones);
        is_jolt || self.recent.look.distance(look) <= SAME_PERSON || self.tracklet.has_shown(look)
    }

    fn extended(mut self, sighting: Sighting, sudden: f64) -> Self {
        self.tracklet.extend(&sighting);
        self.usual_step += STEP_SHARE * (self.latest.distance(&sighting.look) - self.usual_step);
        self.latest = sighting.look.clone();
        if sighting.position.time - self.recent.position.time >= sudden {
            self.recent = sighting;
        }
        self
    }
}

#[derive(Debug, Default)]
pub(crate) struct People {
    /// The faces in view, by the tracker's id.
    present: BTreeMap<u64, Present>,
    roster: Roster,
    /// The tracklets that have ended, if they are kept for the grouping.
    history: Option<Vec<Tracklet>>,
    tracklets: usize,
    frames: usize,
    /// When each of the tracker's ids was last near another face, if that was lately.
    last_crowded: BTreeMap<u64, f64>,
    first_time: f64,
    time: f64,
}

impl People {
    pub(crate) fn with_history() -> Self {
        Self { history: Some(Vec::new()), ..Self::default() }
    }

    /// Whether this id of the roster's is in view or may still come back.
    pub(crate) fn remembers(&self, person: u64) -> bool {
        self.roster.is_absent(person)
            || self.present.values().any(|present| present.claim.id == Some(person))
    }

    /// Names the tracker's faces in the next frame.
    pub(crate) fn push(
        &mut self,
        time: f64,
        image: &Image,
        faces: &[(u64, Face)],
    ) -> Vec<Identity> {
        let boxes: BTreeMap<u64, Bounds> =
            faces.iter().map(|(id, face)| (*id, face.bounds())).collect();
        let upheavals = self.arrivals_and_departures(&boxes);
        self.last_crowded.retain(|_, crowded| time - *crowded <= MEMORY);
        self.last_crowded
            .extend(boxes.keys().filter(|&&id| is_crowded(id, &boxes)).map(|&id| (id, time)));
        let mut earlier = std::mem::take(&mut self.present);
        for (id, face) in faces {
            let position = Position { frame: self.frames, time, bounds: boxes[id] };
            let look = Appearance::of(image, face);
            let sighting = Sighting { position, look, view: view(image, *id, face, &boxes) };
            let is_alone = !self.last_crowded.contains_key(id);
            let sudden = if is_alone { SUDDEN_WHEN_ALONE } else { SUDDEN };
            let is_disturbed = upheavals.iter().any(|&other| is_near(other, position.bounds));
            let goes_on = earlier.get(id).is_some_and(|present| {
                let stays = || is_alone && present.latest.distance_in_place(image) <= SAME_PERSON;
                !is_disturbed && (present.goes_on_with(&sighting.look, is_alone) || stays())
            });
            let continued = if goes_on { earlier.remove(id) } else { None };
            let present = match continued {
                Some(present) => present.extended(sighting, sudden),
                None => self.begin(sighting),
            };
            self.present.insert(*id, present);
        }
        for Present { tracklet, claim, .. } in earlier.into_values() {
            if let Some(history) = &mut self.history {
                history.push(tracklet.thinned());
            }
            self.roster.leave(tracklet, claim);
        }
        let present = self.present.values_mut();
        let mut claims: Vec<_> = present.map(|own| (&own.tracklet, &mut own.claim)).collect();
        self.roster.identify(time, &mut claims);

        if self.frames == 0 {
            self.first_time = time;
        }
        self.frames += 1;
        self.time = time;
        let identity = |(id, _): &(u64, Face)| Identity {
            tracklet: self.present[id].tracklet.number,
            person: self.present[id].claim.id,
        };
        faces.iter().map(identity).collect()
    }

    /// The people of the whole recording. It needs the history.
    pub(crate) fn into_grouping(self, expected: Option<NonZeroUsize>) -> Grouping {
        let mut tracklets = self.history.unwrap_or_default();
        tracklets.extend(self.present.into_values().map(|present| present.tracklet));
        tracklets.sort_by_key(|tracklet| tracklet.number);
        grouping::group(&tracklets, self.frames, self.time - self.first_time, expected)
    }

    /// Where faces have just appeared or vanished. Beside such a place, the tracker may have swapped two heads.
    fn arrivals_and_departures(&self, boxes: &BTreeMap<u64, Bounds>) -> Vec<Bounds> {
        let arrived = boxes.iter().filter(|(id, _)| !self.present.contains_key(id));
        let departed = self.present.iter().filter(|(id, _)| !boxes.contains_key(id));
        let last_places = departed.map(|(_, present)| present.tracklet.last.bounds);
        arrived.map(|(_, bounds)| *bounds).chain(last_places).collect()
    }

    fn begin(&mut self, sighting: Sighting) -> Present {
        let tracklet = Tracklet::new(self.tracklets, &sighting);
        self.tracklets += 1;
        let latest = sighting.look.clone();
        Present { tracklet, claim: Claim::default(), recent: sighting, latest, usual_step: 0.0 }
    }
}

fn is_near(one: Bounds, other: Bounds) -> bool {
    one.distance(other) <= REACH
}

fn is_crowded(id: u64, boxes: &BTreeMap<u64, Bounds>) -> bool {
    boxes.iter().any(|(other, &bounds)| *other != id && is_near(bounds, boxes[&id]))
}

fn view(image: &Image, id: u64, face: &Face, boxes: &BTreeMap<u64, Bounds>) -> View {
    let own = boxes[&id];
    let is_hidden =
        boxes.iter().any(|(other, bounds)| *other != id && bounds.distance(own) < HIDING);
    let beyond_right = own.x + own.width - image.width() as f32;
    let beyond_bottom = own.y + own.height - image.height() as f32;
    let outside = [-own.x, -own.y, beyond_right, beyond_bottom].into_iter().fold(0.0, f32::max);
    if is_hidden || outside > own.size() / 5.0 {
        View::Covered
    } else if face.head_angle() > CLEAR_ANGLE || own.size() < CLEAR_SIZE {
        View::Poor
    } else {
        View::Clear
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_looks(looks: [f32; 8]) -> Present {
        let sighting = |frame: usize| {
            let position = Position { frame, time: frame as f64 / 25.0, bounds: Bounds::NAN };
            Sighting { position, look: Appearance::at(looks[frame]), view: View::Clear }
        };
        (1..8).fold(People::default().begin(sighting(0)), |present, frame| {
            present.extended(sighting(frame), 0.0)
        })
    }

    #[test]
    fn a_jump_is_a_jolt_in_a_lively_face_and_a_cut_in_a_still_one() {
        let jump = Appearance::at(1.7);
        let lively = after_looks([0.0, 0.5, 0.0, 0.5, 0.0, 0.5, 0.0, 0.5]);
        assert!(lively.goes_on_with(&jump, true));
        assert!(!lively.goes_on_with(&jump, false), "beside others, the tracker may have slipped");
        assert!(!after_looks([0.0; 8]).goes_on_with(&jump, true));
    }
}
