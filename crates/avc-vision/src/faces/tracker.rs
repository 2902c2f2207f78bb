use std::sync::Arc;

use avc_core::Held;
use rayon::prelude::*;

use super::finder::SAME_FACE;
use super::{Bounds, Face, FaceFinder};
use crate::network::on_network_threads;
use crate::{Error, Image};

/// Seconds for which the detector rests while all is well.
const REST: f64 = 0.4;
/// Seconds for which a hidden person keeps their id.
pub(crate) const MEMORY: f64 = 5.0;
/// A face that appears within this many of its sizes from where someone vanished is theirs.
pub(crate) const REACH: f32 = 1.5;

#[derive(Debug)]
struct Person {
    id: u64,
    face: Face,
    seen: f64,
    visible: bool,
}

/// Follows faces from frame to frame, and gives each an id by where it is. It recognises nobody: a
/// person who is away for over 5 s, or comes back elsewhere, gets a new id.
#[derive(Debug)]
pub struct Tracker<'a> {
    finder: Held<'a, FaceFinder>,
    people: Vec<Person>,
    next_id: u64,
    detected: f64,
    /// When the detector last could look at tiles, which costs more.
    searched: f64,
    previous: f64,
}

impl Tracker<'static> {
    /// Like [`new`](Self::new), but it keeps the finder alive, so it can live in a struct or a thread.
    pub fn owning(finder: impl Into<Arc<FaceFinder>>) -> Self {
        Self::holding(Held::Shared(finder.into()))
    }
}

impl<'a> Tracker<'a> {
    /// Nobody is known yet.
    pub fn new(finder: &'a FaceFinder) -> Self {
        Self::holding(Held::Borrowed(finder))
    }

    pub(crate) fn finder(&self) -> &FaceFinder {
        &self.finder
    }

    pub(crate) fn holding(finder: Held<'a, FaceFinder>) -> Self {
        Self {
            finder,
            people: Vec::new(),
            next_id: 0,
            detected: f64::NEG_INFINITY,
            searched: f64::NEG_INFINITY,
            previous: f64::NEG_INFINITY,
        }
    }

    /// The faces in the frame at `time` seconds, by rising id. The detector looks for newcomers at
    /// least every 0.4 s, and whenever someone has just vanished or nobody is in view.
    pub fn push(&mut self, time: f64, image: &Image) -> Result<Vec<(u64, Face)>, Error> {
        self.people.retain(|person| person.visible || time - person.seen <= MEMORY);
        // Due, if waiting for one more frame would be too long.
        let is_due = |last: f64| time - last + (time - self.previous) > REST;
        let (due, closely) = (is_due(self.detected), is_due(self.searched));
        let finder = self.finder.clone();
        self.previous = time;
        on_network_threads(|| {
            let follow = || {
                self.people
                    .par_iter()
                    .filter(|person| person.visible)
                    .map(|person| finder.follow(image, &person.face))
                    .collect::<Result<Vec<_>, _>>()
            };
            let (detections, followed) =
                rayon::join(|| due.then(|| finder.detect(image, closely)), follow);
            let (expected, mut taken) =
                (self.people.iter().filter(|person| person.visible).count(), Vec::<Bounds>::new());
            for (person, face) in
                self.people.iter_mut().filter(|person| person.visible).zip(followed?)
            {
                // Where two have run together, the face is the earlier one's.
                match face.filter(|face| {
                    taken.iter().all(|other| other.distance(face.bounds()) > SAME_FACE)
                }) {
                    Some(face) => {
                        taken.push(face.bounds());
                        (person.face, person.seen) = (face, time);
                    }
                    None => person.visible = false,
                }
            }
            if let Some(detections) = detections
                .or_else(|| (taken.len() < expected.max(1)).then(|| finder.detect(image, closely)))
            {
                let findings = detections?;
                self.detected = time;
                if closely {
                    self.searched = time;
                    for person in self.people.iter_mut().filter(|person| person.visible) {
                        person.face.detector_score = findings.score_of(&person.face);
                    }
                }
                self.admit(time, finder.newcomers(image, &findings, &taken)?);
            }
            Ok(self
                .people
                .iter()
                .filter(|person| person.visible)
                .map(|person| (person.id, person.face.clone()))
                .collect())
        })
    }

    /// Whether this id may still come back.
    pub fn remembers(&self, id: u64) -> bool {
        self.people.iter().any(|person| person.id == id)
    }

    /// Pairs faces with hidden people, the closest first. The others get new ids, from left to right.
    fn admit(&mut self, time: f64, mut faces: Vec<Face>) {
        loop {
            let hidden = self.people.iter().enumerate().filter(|(_, person)| !person.visible);
            let pairs = hidden.flat_map(|(place, person)| {
                faces.iter().enumerate().map(move |(index, face)| {
                    (person.face.bounds().distance(face.bounds()), place, index)
                })
            });
            let Some((_, place, index)) =
                pairs.filter(|pair| pair.0 <= REACH).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            self.people[place] = Person {
                id: self.people[place].id,
                face: faces.swap_remove(index),
                seen: time,
                visible: true,
            };
        }
        faces.sort_by(|a, b| a.bounds().x.total_cmp(&b.bounds().x));
        for face in faces {
            self.people.push(Person { id: self.next_id, face, seen: time, visible: true });
            self.next_id += 1;
        }
    }
}
