//! Who a face is, as far as the past can tell.

use std::cmp::Reverse;

use super::tracklet::{SAME_PERSON, Tracklet, View};

/// Seconds for which someone out of view is remembered, and how many such people.
const MEMORY: f64 = 300.0;
const MOST_ABSENT: usize = 64;
const TRACKLETS_OF_A_PERSON: usize = 4;
/// A link that costs at most this is made at once.
const SURELY_THE_SAME: f32 = 0.9;
/// Seconds for which a face may wait for a better look before it counts as somebody new.
const WAIT: f64 = 0.5;
const WAIT_FOR_A_CLEAR_VIEW: f64 = 1.5;
/// For this many seconds, somebody new may still turn out to be somebody known.
const PROBATION: f64 = 10.0;

#[derive(Debug)]
struct Absent {
    id: u64,
    /// The latest comes last.
    tracklets: Vec<Tracklet>,
}

impl Absent {
    fn last_seen(&self) -> f64 {
        self.tracklets.last().map_or(f64::NEG_INFINITY, |tracklet| tracklet.last.time)
    }

    fn cost(&self, tracklet: &Tracklet) -> Option<f32> {
        // Two people who were both seen well are not joined through a poor view between them.
        let is_clear = |own: &Tracklet| own.view == View::Clear;
        let are_both_clear = is_clear(tracklet) && self.tracklets.iter().any(is_clear);
        let is_doubtful = tracklet.seconds() >= WAIT && !are_both_clear;
        let mut lowest = f32::INFINITY;
        for own in &self.tracklets {
            let cost = own.link_cost(tracklet, is_doubtful)?;
            if is_clear(own) || !are_both_clear {
                lowest = lowest.min(cost);
            }
        }
        Some(lowest)
    }
}

/// Who a face in view is taken for.
#[derive(Debug, Default)]
pub(super) struct Claim {
    pub(super) id: Option<u64>,
    earlier: Vec<Tracklet>,
}

/// The people who are out of view.
#[derive(Debug, Default)]
pub(super) struct Roster {
    absent: Vec<Absent>,
    next_id: u64,
}

impl Roster {
    pub(super) fn is_absent(&self, id: u64) -> bool {
        self.absent.iter().any(|person| person.id == id)
    }

    /// Takes note of a tracklet that has ended.
    pub(super) fn leave(&mut self, tracklet: Tracklet, claim: Claim) {
        let Claim { id: Some(id), earlier: mut tracklets } = claim else { return };
        tracklets.sort_by_key(|tracklet| Reverse((tracklet.view, tracklet.frames())));
        tracklets.truncate(TRACKLETS_OF_A_PERSON - 1);
        tracklets.push(tracklet);
        self.absent.push(Absent { id, tracklets });
        if self.absent.len() > MOST_ABSENT {
            self.absent.remove(0);
        }
    }

    /// Gives ids to the faces in view that can have one: the best matches first, and new ids from the left.
    pub(super) fn identify(&mut self, time: f64, faces: &mut [(&Tracklet, &mut Claim)]) {
        self.absent.retain(|person| time - person.last_seen() <= MEMORY);
        while let Some((face, person)) = self.best_match(faces) {
            let Absent { id, tracklets } = self.absent.remove(person);
            let (_, claim) = &mut faces[face];
            **claim = Claim { id: Some(id), earlier: tracklets };
        }
        faces.sort_by(|(a, _), (b, _)| a.last.bounds.x.total_cmp(&b.last.bounds.x));
        for (tracklet, claim) in faces.iter_mut().filter(|(_, claim)| claim.id.is_none()) {
            let wait = if tracklet.view == View::Clear { WAIT } else { WAIT_FOR_A_CLEAR_VIEW };
            let is_alone = || self.absent.iter().all(|person| person.cost(tracklet).is_none());
            if tracklet.seconds() >= wait || is_alone() {
                claim.id = Some(self.next_id);
                self.next_id += 1;
            }
        }
    }

    /// The places of a face and of an absent person.
    fn best_match(&self, faces: &[(&Tracklet, &mut Claim)]) -> Option<(usize, usize)> {
        let mut best = None;
        let mut lowest = f32::INFINITY;
        for (face, (tracklet, claim)) in faces.iter().enumerate() {
            let limit = match claim.id {
                None if tracklet.seconds() >= WAIT => SAME_PERSON,
                None => SURELY_THE_SAME,
                Some(_) if claim.earlier.is_empty() && tracklet.seconds() < PROBATION => {
                    SURELY_THE_SAME
                }
                Some(_) => continue,
            };
            for (person, absent) in self.absent.iter().enumerate() {
                if let Some(cost) = absent.cost(tracklet)
                    && cost <= limit.min(lowest)
                {
                    lowest = cost;
                    best = Some((face, person));
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id_of(roster: &mut Roster, tracklet: Tracklet) -> Option<u64> {
        let mut claim = Claim::default();
        roster.identify(tracklet.last.time, &mut [(&tracklet, &mut claim)]);
        let id = claim.id;
        roster.leave(tracklet, claim);
        id
    }

    #[test]
    fn a_known_look_gets_its_id_anywhere_and_a_stranger_waits_for_a_new_one() {
        let mut roster = Roster::default();
        let mut visit =
            |frames, x, look| id_of(&mut roster, Tracklet::example(0, frames, [x; 2], look));
        assert_eq!(visit(0..1, 0.0, 0.0), Some(0));
        assert_eq!(visit(600..601, 900.0, 0.5), Some(0));
        assert_eq!(visit(602..604, 900.0, 2.0), None);
        assert_eq!(visit(605..615, 900.0, 2.0), Some(1));
        assert_eq!(visit(4000..4001, 0.0, 0.0), Some(2), "nobody is remembered for so long");
    }

    #[test]
    fn a_stream_of_strangers_takes_no_more_memory() {
        let mut roster = Roster::default();
        for number in 0..200 {
            let claim = Claim { id: Some(number), earlier: Vec::new() };
            roster.leave(Tracklet::example(0, 0..1, [0.0; 2], 0.0), claim);
        }
        assert_eq!(roster.absent.len(), MOST_ABSENT);
    }
}
