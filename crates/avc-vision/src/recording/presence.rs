//! How long and how large one person is seen, and whether they move as a living face does.

use crate::Face;
use crate::faces::pose;

/// A face's own movements are above this, and those of a picture under a camera's noise and shake are below it.
const LIVELY: f32 = 0.02;
/// Before a fixed camera, a picture sways by less than the first share of its size, and a person by more than the second.
const FIXED: f32 = 0.005;
const SWAYING: f32 = 0.009;
/// Larger deviations count as this, since landmarks go astray while something passes before a face.
const MOST_DEVIATION: f32 = 0.08;

/// What one frame shows of a face.
#[derive(Clone, Copy, Debug, Default)]
pub struct Posture {
    size: f32,
    centre: [f32; 2],
    /// Yaw and pitch in radians, and the mouth's opening and width. A picture keeps them wherever it is.
    shape: [f32; 4],
}

impl Posture {
    /// That of this face.
    pub fn of(face: &Face) -> Self {
        let [yaw, pitch, _] = face.yaw_pitch_roll().map(f32::to_radians);
        let (centre, _) = pose::centre_and_radius(face.landmarks());
        Self {
            size: face.size(),
            centre: [centre[0], centre[1]],
            shape: [yaw, pitch, face.mouth_opening(), face.mouth_width()],
        }
    }
}

/// One person's posture in each frame that shows them, by rising frame.
#[derive(Clone, Debug, Default)]
pub struct Presence(pub Vec<(usize, Posture)>);

impl Presence {
    pub(super) fn frames(&self) -> impl ExactSizeIterator<Item = usize> {
        self.0.iter().map(|(frame, _)| *frame)
    }

    pub(super) fn mean_size(&self) -> f32 {
        self.mean(|posture| posture.size)
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        let is_in_other = |frame| other.0.binary_search_by_key(&frame, |(own, _)| *own).is_ok();
        self.frames().any(is_in_other)
    }

    fn motion(&self) -> Motion {
        let size = self.mean_size();
        let shape: f32 = (0..4).map(|part| self.variance(|posture| posture.shape[part])).sum();
        let place: f32 =
            (0..2).map(|axis| self.variance(|posture| posture.centre[axis] / size)).sum();
        Motion { shape: shape.max(0.0).sqrt(), place: place.max(0.0).sqrt() }
    }

    /// By the covariance of each frame's value with the next one's, to which noise adds nothing.
    fn variance(&self, value: impl Fn(&Posture) -> f32) -> f32 {
        let mean = self.mean(&value);
        let deviation = |(_, posture): &(usize, Posture)| {
            (value(posture) - mean).clamp(-MOST_DEVIATION, MOST_DEVIATION)
        };
        let products = self.0.windows(2).map(|pair| deviation(&pair[0]) * deviation(&pair[1]));
        products.sum::<f32>() / self.0.len() as f32
    }

    fn mean(&self, value: impl Fn(&Posture) -> f32) -> f32 {
        let sum: f64 = self.0.iter().map(|(_, posture)| f64::from(value(posture))).sum();
        (sum / self.0.len() as f64) as f32
    }
}

/// The deviations of a face's shape and of its place.
#[derive(Clone, Copy)]
struct Motion {
    shape: f32,
    place: f32,
}

impl Motion {
    fn is_a_picture_beside(self, other: Self) -> bool {
        let only_the_other_sways = self.place < FIXED && other.place > SWAYING;
        self.shape < LIVELY && (other.shape >= LIVELY || only_the_other_sways)
    }
}

/// The places of the faces that never move, beside a face that does: posters, photos and the like.
pub fn pictures_among(people: &[Presence]) -> Vec<usize> {
    let motions: Vec<Motion> = people.iter().map(Presence::motion).collect();
    let is_a_picture = |&own: &usize| {
        (0..people.len()).any(|other| {
            motions[own].is_a_picture_beside(motions[other]) && people[own].meets(&people[other])
        })
    };
    (0..people.len()).filter(is_a_picture).collect()
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use avc_core::SeededRng;

    use super::*;
    use crate::main_person;

    fn seen(frames: Range<usize>, size: f32, sway: f32) -> Presence {
        let mut rng = SeededRng::new(0, "noise", frames.start as u64);
        let mut posture = |frame: usize| {
            let shape = [sway * (frame as f32 / 5.0).sin(), 0.0, 0.0, 0.0];
            Posture {
                size,
                centre: [0.0; 2],
                shape: shape.map(|value| value + 0.015 * rng.normal() as f32),
            }
        };
        Presence(frames.map(|frame| (frame, posture(frame))).collect())
    }

    #[test]
    fn the_main_person_is_there_longest_then_largest_and_is_no_poster() {
        let main = |people: &[Presence]| main_person(people, 300).0;
        assert_eq!(main(&[seen(0..100, 300.0, 0.1), seen(100..300, 50.0, 0.1)]), 1);
        assert_eq!(main(&[seen(0..297, 90.0, 0.1), seen(0..300, 50.0, 0.1)]), 0);
        assert_eq!(main(&[seen(0..300, 300.0, 0.0), seen(100..200, 50.0, 0.1)]), 1);
        assert_eq!(main(&[seen(0..200, 50.0, 0.0), seen(200..300, 50.0, 0.1)]), 0);
        assert_eq!(main(&[seen(0..300, 50.0, 0.0), seen(0..300, 90.0, 0.0)]), 1);
    }
}
