use rayon::prelude::*;

use super::finder::{Findings, is_apart};
use super::{Bounds, Face, FaceFinder};
use crate::network::on_network_threads;
use crate::{Error, Image};

/// Seconds for which the detector pauses while all is well.
const DETECTOR_PAUSE: f64 = 0.4;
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
pub struct Tracker {
    finder: FaceFinder,
    people: Vec<Person>,
    next_id: u64,
    detected: f64,
    /// When the detector last could look at tiles, which costs more.
    searched: f64,
    previous: f64,
}

impl Tracker {
    /// Nobody is known yet.
    pub fn new(finder: &FaceFinder) -> Self {
        Self {
            finder: finder.clone(),
            people: Vec::new(),
            next_id: 0,
            detected: f64::NEG_INFINITY,
            searched: f64::NEG_INFINITY,
            previous: f64::NEG_INFINITY,
        }
    }

    /// The faces in the frame at `time` seconds, by rising id. The detector looks for newcomers at
    /// least every 0.4 s, and whenever someone has just vanished or nobody is in view.
    ///
    /// # Errors
    /// If the runtime fails.
    pub fn push(&mut self, time: f64, image: &Image) -> Result<Vec<(u64, Face)>, Error> {
        on_network_threads(|| self.update(time, image))?;
        let visible = self.people.iter().filter(|person| person.visible);
        Ok(visible.map(|person| (person.id, person.face.clone())).collect())
    }

    fn update(&mut self, time: f64, image: &Image) -> Result<(), Error> {
        self.people.retain(|person| person.visible || time - person.seen <= MEMORY);
        // Due, if waiting for one more frame would be too long.
        let is_due = |last: f64| time - last + (time - self.previous) > DETECTOR_PAUSE;
        let detection_is_due = is_due(self.detected);
        let closely = is_due(self.searched);
        self.previous = time;

        let detect = || detection_is_due.then(|| self.finder.detect(image, closely));
        let (findings, followed) = rayon::join(detect, || self.follow(image));
        let followed = followed?;
        let expected = followed.len().max(1);
        let taken = self.move_to(time, followed);
        let findings = match findings {
            Some(findings) => findings?,
            None if taken.len() < expected => self.finder.detect(image, closely)?,
            None => return Ok(()),
        };
        self.detected = time;
        if closely {
            self.searched = time;
            self.rescore(&findings);
        }
        let newcomers = self.finder.newcomers(image, &findings, &taken)?;
        self.admit(time, newcomers);
        Ok(())
    }

    /// Each visible person's face in this image, if it is still there.
    fn follow(&self, image: &Image) -> Result<Vec<Option<Face>>, Error> {
        let visible = self.people.par_iter().filter(|person| person.visible);
        visible.map(|person| self.finder.follow(image, &person.face)).collect()
    }

    /// Gives the boxes of those who are still visible. Where two have run together, the face is the
    /// earlier one's.
    fn move_to(&mut self, time: f64, followed: Vec<Option<Face>>) -> Vec<Bounds> {
        let mut taken = Vec::new();
        let visible = self.people.iter_mut().filter(|person| person.visible);
        for (person, face) in visible.zip(followed) {
            match face {
                Some(face) if is_apart(face.bounds(), &taken) => {
                    taken.push(face.bounds());
                    person.face = face;
                    person.seen = time;
                }
                _ => person.visible = false,
            }
        }
        taken
    }

    fn rescore(&mut self, findings: &Findings) {
        for person in self.people.iter_mut().filter(|person| person.visible) {
            person.face.detector_score = findings.score_of(&person.face);
        }
    }

    /// Pairs faces with hidden people, the closest first. The others get new ids, from left to right.
    fn admit(&mut self, time: f64, mut faces: Vec<Face>) {
        while let Some((place, index)) = self.closest_pair(&faces) {
            let person = &mut self.people[place];
            person.face = faces.swap_remove(index);
            person.seen = time;
            person.visible = true;
        }
        faces.sort_by(|a, b| a.bounds().x.total_cmp(&b.bounds().x));
        for face in faces {
            self.people.push(Person { id: self.next_id, face, seen: time, visible: true });
            self.next_id += 1;
        }
    }

    /// The index of a hidden person and that of a face within their reach.
    fn closest_pair(&self, faces: &[Face]) -> Option<(usize, usize)> {
        let mut closest = None;
        let mut least = f32::INFINITY;
        for (place, person) in self.people.iter().enumerate() {
            if person.visible {
                continue;
            }
            for (index, face) in faces.iter().enumerate() {
                let distance = person.face.bounds().distance(face.bounds());
                if distance <= REACH && distance < least {
                    closest = Some((place, index));
                    least = distance;
                }
            }
        }
        closest
    }
}
