//! An unbroken stretch of one face, and whether two such are one person's.

use super::appearance::Appearance;
use crate::Bounds;
use crate::faces::{MEMORY, REACH};

/// Two tracklets whose link costs at most this are one person's.
pub(super) const SAME_PERSON: f32 = 1.0;

/// The looks that are kept, and the seconds between them until there are too many.
const MOST_LOOKS: usize = 16;
const FIRST_INTERVAL: f64 = 0.1;
/// Seconds over which a face's speed is averaged, and for which it is expected to last.
const SPEED_MEMORY: f64 = 0.3;
const COASTING: f64 = 2.0;
/// What being in the expected place takes from a link's cost.
const DOUBTFUL_BONUS: f32 = 0.4;
const TIE_BREAK: f32 = 0.02;

/// How much of a person's look one frame shows, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum View {
    /// Another head or the picture's edge may hide a part.
    Covered,
    /// Turned or small.
    Poor,
    Clear,
}

/// When and where a face was.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub(super) frame: usize,
    pub(super) time: f64,
    pub(super) bounds: Bounds,
}

/// One face in one frame.
#[derive(Clone, Debug)]
pub(super) struct Sighting {
    pub(super) position: Position,
    pub(super) look: Appearance,
    pub(super) view: View,
}

#[derive(Clone, Debug)]
pub(super) struct Tracklet {
    /// From 0, in the order in which they begin.
    pub(super) number: usize,
    pub(super) first: Position,
    pub(super) last: Position,
    /// The best view that it has had.
    pub(super) view: View,
    /// Pixels a second, at its end.
    velocity: [f32; 2],
    /// Some of its looks, spread evenly over its time.
    looks: Vec<Appearance>,
    interval: f64,
    looked: f64,
}

impl Tracklet {
    pub(super) fn new(number: usize, sighting: &Sighting) -> Self {
        Self {
            number,
            first: sighting.position,
            last: sighting.position,
            view: sighting.view,
            velocity: [0.0; 2],
            looks: vec![sighting.look.clone()],
            interval: FIRST_INTERVAL,
            looked: sighting.position.time,
        }
    }

    pub(super) fn extend(&mut self, sighting: &Sighting) {
        let elapsed = sighting.position.time - self.last.time;
        let before = self.last.bounds.centre();
        let now = sighting.position.bounds.centre();
        for axis in 0..2 {
            let surprise = now[axis] - before[axis] - self.velocity[axis] * elapsed as f32;
            self.velocity[axis] += surprise / elapsed.max(SPEED_MEMORY) as f32;
        }
        self.last = sighting.position;
        self.keep_look(sighting);
    }

    /// A covered face may show somebody else, so its looks serve only while there are no others.
    fn keep_look(&mut self, sighting: &Sighting) {
        let is_better = sighting.view > self.view;
        let is_due = sighting.position.time - self.looked >= self.interval;
        let is_spoilt = sighting.view == View::Covered && self.view != View::Covered;
        if is_spoilt || !(is_due || is_better) {
            return;
        }
        if is_better && self.view == View::Covered {
            self.looks.clear();
            self.interval = FIRST_INTERVAL;
        }
        if self.looks.len() == MOST_LOOKS {
            self.looks = self.looks.drain(..).step_by(2).collect();
            self.interval *= 2.0;
        }
        self.looks.push(sighting.look.clone());
        self.looked = sighting.position.time;
        self.view = self.view.max(sighting.view);
    }

    /// A copy with about a look a second, since a recording may have thousands of short ones.
    pub(super) fn thinned(&self) -> Self {
        let step = self.looks.len().div_ceil(3 + self.seconds() as usize);
        let looks = self.looks.iter().skip(step / 2).step_by(step).cloned().collect();
        Self { looks, ..*self }
    }

    pub(super) fn frames(&self) -> usize {
        self.last.frame - self.first.frame + 1
    }

    pub(super) fn seconds(&self) -> f64 {
        self.last.time - self.first.time
    }

    /// Whether this look is like one that it has kept.
    pub(super) fn has_shown(&self, look: &Appearance) -> bool {
        self.looks.iter().any(|own| own.distance(look) <= SAME_PERSON)
    }

    /// How unlike this tracklet a later one is: the distance of their closest looks. `None` if they share a frame,
    /// and so are two people.
    ///
    /// Looks alone decide between clear views, since a stranger may take someone's seat. If a view `is_doubtful`, it
    /// helps to be where the other was heading a moment before, in the same colours.
    pub(super) fn link_cost(&self, later: &Self, is_doubtful: bool) -> Option<f32> {
        if later.first.frame <= self.last.frame {
            return None;
        }
        let mirrored: Vec<_> = later.looks.iter().map(Appearance::in_a_mirror).collect();
        let others = || later.looks.iter().chain(&mirrored);
        let pairs = self.looks.iter().flat_map(|own| others().map(move |other| (own, other)));
        let (look, other) = pairs.min_by_key(|(own, other)| own.rough_distance(other))?;
        let closest = look.distance(other);

        let gap = later.first.time - self.last.time;
        let [moved_x, moved_y] = self.velocity.map(|speed| speed * gap.min(COASTING) as f32);
        let last = self.last.bounds;
        let expected = Bounds { x: last.x + moved_x, y: last.y + moved_y, ..last };
        let from_expected = expected.distance(later.first.bounds);
        if from_expected.min(last.distance(later.first.bounds)) > REACH {
            return Some(closest);
        }
        let is_vouched_for = is_doubtful && gap <= MEMORY && look.tones.agree_with(other.tones);
        let bonus = if is_vouched_for { DOUBTFUL_BONUS } else { TIE_BREAK };
        let nearness = 1.0 - 0.3 * (from_expected / REACH).min(1.0);
        Some(closest - bonus * nearness)
    }
}

#[cfg(test)]
impl Tracklet {
    /// A face of 100 pixels at 10 frames a second, which moves evenly from one `x` to another.
    pub(super) fn example(
        number: usize,
        frames: std::ops::Range<usize>,
        [from, to]: [f32; 2],
        look: f32,
    ) -> Self {
        let sighting = |frame: usize| {
            let x = from + (to - from) * (frame - frames.start) as f32 / frames.len() as f32;
            let bounds = Bounds { x, y: 0.0, width: 100.0, height: 100.0 };
            let position = Position { frame, time: frame as f64 / 10.0, bounds };
            Sighting { position, look: Appearance::at(look), view: View::Clear }
        };
        let mut tracklet = Self::new(number, &sighting(frames.start));
        for frame in frames.clone().skip(1) {
            tracklet.extend(&sighting(frame));
        }
        tracklet
    }
}
