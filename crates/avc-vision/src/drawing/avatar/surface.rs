//! The triangles between Face Mesh's landmarks, and what part of a face each is.

use std::sync::LazyLock;

use crate::faces::pose;

/// Rings of landmarks.
const MOUTH: [usize; 20] =
    [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95];
const LIPS: [usize; 20] =
    [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146];
/// Each starts at a corner, and has the other corner in its middle.
pub(super) const EYES: [[usize; 16]; 2] = [
    [33, 246, 161, 160, 159, 158, 157, 173, 133, 155, 154, 153, 145, 144, 163, 7],
    [263, 466, 388, 387, 386, 385, 384, 398, 362, 382, 381, 380, 374, 373, 390, 249],
];
const BROWS: [[usize; 10]; 2] = [
    [70, 63, 105, 66, 107, 55, 65, 52, 53, 46],
    [300, 293, 334, 296, 336, 285, 295, 282, 283, 276],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Skin,
    Lip,
    Mouth,
    Brow,
    /// One of the two.
    Eye(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub(super) corners: [usize; 3],
    pub(super) part: Part,
}

/// Delaunay's triangles of the mean face.
pub(super) static TRIANGLES: LazyLock<Vec<Triangle>> = LazyLock::new(|| {
    // As seen from behind the head, so that the cheeks' sides unfold.
    let unfolded = |point: &[f32; 3]| {
        let [x, y, z] = point.map(f64::from);
        delaunator::Point { x: x / (3.0 - z), y: y / (3.0 - z) }
    };
    let points = Vec::from_iter(mean_face().iter().map(unfolded));
    let triangle = |&corners: &[usize; 3]| Triangle { corners, part: part_of(corners, &points) };
    delaunator::triangulate(&points).triangles.as_chunks().0.iter().map(triangle).collect()
});

pub(super) fn mean_face() -> Vec<[f32; 3]> {
    pose::mean_face(&pose::BUILT_IN_MODEL)
        .outer_iter()
        .map(|point| [point[0], point[1], point[2]])
        .collect()
}

fn part_of(corners: [usize; 3], points: &[delaunator::Point]) -> Part {
    let x = corners.iter().map(|&corner| points[corner].x).sum::<f64>() / 3.0;
    let y = corners.iter().map(|&corner| points[corner].y).sum::<f64>() / 3.0;
    // A ray from its centre leaves a ring an odd number of times.
    let is_in = |ring: &[usize]| {
        let crosses = |&place: &usize| {
            let (from, to) = (&points[ring[place]], &points[ring[(place + 1) % ring.len()]]);
            (from.y > y) != (to.y > y)
                && x < from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x)
        };
        (0..ring.len()).filter(crosses).count() % 2 == 1
    };
    if let Some(eye) = EYES.iter().position(|ring| is_in(ring)) {
        Part::Eye(eye)
    } else if is_in(&MOUTH) {
        Part::Mouth
    } else if is_in(&LIPS) {
        Part::Lip
    } else if BROWS.iter().any(|ring| is_in(ring)) {
        Part::Brow
    } else {
        Part::Skin
    }
}
