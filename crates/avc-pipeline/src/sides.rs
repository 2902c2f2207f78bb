//! Whom a table's `person` means: the person of that number, or whoever is on the left or the right.

use std::collections::BTreeMap;
use std::ops::Range;

use avc_datasets::Pick;
use avc_jobs::{Message, message, set};
use avc_vision::Bounds;

use crate::recordings::frames_within;

/// Whoever is on a side must be there in this share of the frames that show several people.
const STEADY_SHARE: f64 = 0.8;

/// The outermost people in each frame of one recording.
pub(crate) struct Sides {
    people: usize,
    /// Faces that are only pictures, and so take no side.
    pictures: Vec<usize>,
    frames: Vec<Option<Outermost>>,
}

/// Each is the centre of a face, and its person.
#[derive(Clone, Copy)]
struct Outermost {
    left: (f32, usize),
    right: (f32, usize),
}

impl Sides {
    /// Where it takes the `pictures` to make a pair, they count as people.
    pub(crate) fn new(people: usize, pictures: &[usize]) -> Self {
        let pictures = if people >= pictures.len() + 2 { pictures.to_vec() } else { Vec::new() };
        Self { people, pictures, frames: Vec::new() }
    }

    pub(crate) fn add(&mut self, person: usize, frame: usize, bounds: Bounds) {
        let face = (bounds.x + bounds.width / 2.0, person);
        if !bounds.x.is_finite() || self.pictures.contains(&person) {
            return;
        }
        self.frames.resize(self.frames.len().max(frame + 1), None);
        let outermost = self.frames[frame].get_or_insert(Outermost { left: face, right: face });
        if face < outermost.left {
            outermost.left = face;
        } else if face > outermost.right {
            outermost.right = face;
        }
    }

    /// A side is judged within these `seconds` of the frames' `times`, or else in the whole recording.
    pub(crate) fn person(
        &self,
        pick: Pick,
        seconds: Option<&Range<f64>>,
        times: Option<&[f64]>,
    ) -> Result<usize, Message> {
        if let Pick::Number(number) = pick {
            if number >= self.people {
                return Err(message!(
                    "it has no person {number}, but {} people, numbered from 0",
                    self.people
                ));
            }
            return Ok(number);
        }
        let whole = 0..self.frames.len();
        let within = times.zip(seconds).map(|(times, seconds)| frames_within(times, seconds));
        let mut frames_of = self.frames_on(pick, within.unwrap_or(whole.clone()));
        if frames_of.is_empty() {
            frames_of = self.frames_on(pick, whole);
        }
        let judged: usize = frames_of.values().sum();
        let cause = match frames_of.into_iter().max_by_key(|(_, frames)| *frames) {
            Some((person, frames)) if frames as f64 >= STEADY_SHARE * judged as f64 => {
                return Ok(person);
            }
            Some(_) => "its people change sides, or come and go",
            None => "it never shows two people at once",
        };
        Err(message!(
            "{cause}, so `{pick}` is unclear; write the person's number, or {}",
            set("people")
        ))
    }

    /// For each person, in how many of these frames they are on this side of somebody else.
    fn frames_on(&self, side: Pick, frames: Range<usize>) -> BTreeMap<usize, usize> {
        let mut frames_of = BTreeMap::new();
        for &Outermost { left, right } in
            self.frames.iter().take(frames.end).skip(frames.start).flatten()
        {
            if left != right {
                let (_, person) = if side == Pick::Left { left } else { right };
                *frames_of.entry(person).or_default() += 1;
            }
        }
        frames_of
    }
}
