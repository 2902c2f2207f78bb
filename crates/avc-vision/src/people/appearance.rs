//! What a person looks like in one frame: which way the edges of their face and hair run, cell by cell.
//!
//! Directions hardly change with the light. A comparison leaves out the cells that differ most, so a hand or a
//! grimace changes little, where a stranger differs everywhere.

use std::sync::LazyLock;

use avc_core::ndarray::{Array2, ArrayView2, s};

use super::tones::Tones;
use crate::faces::pose;
use crate::input::Region;
use crate::{Face, Image};

/// The side of the head's crop in pixels, and in radii of the face. It is so coarse that a small or blurred face
/// fills it as well as a sharp one.
const SIZE: usize = 32;
const SIDE: f32 = 4.4;
/// Each of its pixels is the mean of this many along a side.
const SUBSAMPLES: usize = 3;
/// The weights with which a cell gathers the pixels around its centre, along each axis.
const WINDOW: [f32; 7] = [1.0, 6.0, 15.0, 20.0, 15.0, 6.0, 1.0];
/// The share of the cells that a comparison counts.
const COUNTED: f32 = 0.75;
/// The mean difference of those cells that is a distance of 1. The closest strangers that we measured are at 1.15.
const UNIT: f32 = 49.5;

/// The same two for a head that has not moved, of which more may be hidden.
const COUNTED_IN_PLACE: f32 = 0.5;
const UNIT_IN_PLACE: f32 = 45.0;

/// How strong the edges of each of eight directions are.
type Cell = [u8; 8];

/// The row and column of each cell's centre. They cover the head without the mouth, which expression changes most.
static CENTRES: LazyLock<Vec<[usize; 2]>> = LazyLock::new(|| {
    let in_radii = |pixel: usize| ((pixel as f32 + 0.5) / SIZE as f32 - 0.5) * SIDE;
    let reach = WINDOW.len() / 2;
    let mut centres = Vec::new();
    for row in (reach..SIZE - reach).step_by(2) {
        for column in (reach..SIZE - reach).step_by(2) {
            let (x, y) = (in_radii(column), in_radii(row));
            let is_on_the_head = (x / 1.6).hypot(y / 1.95) < 1.0;
            let is_mouth = x.abs() < 0.65 && (y - 1.06).abs() < 0.3;
            if is_on_the_head && !is_mouth {
                centres.push([row, column]);
            }
        }
    }
    centres
});

#[derive(Clone, Debug)]
pub(super) struct Appearance {
    /// Where in its picture the head is.
    head: Region,
    cells: Box<[Cell]>,
    /// The cells of its mirror image.
    mirrored: Box<[Cell]>,
    pub(super) tones: Tones,
}

impl Appearance {
    pub(super) fn of(image: &Image, face: &Face) -> Self {
        let (centre, radius) = pose::centre_and_radius(face.landmarks());
        let head =
            Region { centre: [centre[0], centre[1]], side: SIDE * radius, angle: face.eye_line() };
        let shades = shades_in(image, head);
        Self {
            head,
            cells: cells_of(&edges(shades.view())),
            mirrored: cells_of(&edges(shades.slice(s![.., ..;-1]))),
            tones: Tones::of(image, face, radius),
        }
    }

    /// The look in a mirror. Someone who changes seats turns, and is lit, the other way.
    pub(super) fn in_a_mirror(&self) -> Self {
        Self { cells: self.mirrored.clone(), mirrored: self.cells.clone(), ..*self }
    }

    /// Mostly below 1 for one person, and above it for two.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        mean_of_closest(&self.cells, &other.cells, COUNTED) / UNIT
    }

    /// The distance from what the next picture shows at the same place. Landmarks jump when a hand comes or the focus
    /// goes, though the head stays.
    pub(super) fn distance_in_place(&self, next: &Image) -> f32 {
        let there = cells_of(&edges(shades_in(next, self.head).view()));
        mean_of_closest(&self.cells, &there, COUNTED_IN_PLACE) / UNIT_IN_PLACE
    }

    /// The difference over all cells, which is quick enough to find the closest of many looks.
    pub(super) fn rough_distance(&self, other: &Self) -> u32 {
        difference(self.cells.as_flattened(), other.cells.as_flattened())
    }

    /// A look whose distance from another such is the difference of their places, up to 10.
    #[cfg(test)]
    pub(super) fn at(place: f32) -> Self {
        let total = (place * UNIT).round() as usize;
        let cell = std::array::from_fn(|direction| ((total + direction) / 8) as u8);
        let head = Region { centre: [0.0; 2], side: 1.0, angle: 0.0 };
        Self { head, cells: [cell; 4].into(), mirrored: [cell; 4].into(), tones: Tones::default() }
    }
}

/// The mean difference of that share of the cells which differs least.
fn mean_of_closest(own: &[Cell], other: &[Cell], share: f32) -> f32 {
    let mut differences: Vec<u32> =
        own.iter().zip(other).map(|(own, other)| difference(own, other)).collect();
    let counted = (share * differences.len() as f32) as usize;
    let (closest, ..) = differences.select_nth_unstable(counted);
    closest.iter().sum::<u32>() as f32 / counted as f32
}

fn shades_in(image: &Image, head: Region) -> Array2<f32> {
    // In logarithms, dimmer light only subtracts a constant. The 0.05 keeps the noise of dark pixels small.
    let grey = head.mean_grey(image, SIZE, SUBSAMPLES);
    Array2::from_shape_fn((SIZE, SIZE), |(y, x)| (grey[y * SIZE + x] + 0.05).ln())
}

fn difference(own: &[u8], other: &[u8]) -> u32 {
    own.iter().zip(other).map(|(own, other)| u32::from(own.abs_diff(*other))).sum()
}

/// Each pixel's gradient, shared out among the directions that are near its own.
fn edges(shades: ArrayView2<f32>) -> Array2<[f32; 8]> {
    let directions: [(f32, f32); 8] =
        std::array::from_fn(|step| (step as f32 * std::f32::consts::FRAC_PI_4).sin_cos());
    Array2::from_shape_fn((SIZE, SIZE), |(y, x)| {
        let [top, bottom] = [y.saturating_sub(1), (y + 1).min(SIZE - 1)];
        let [left, right] = [x.saturating_sub(1), (x + 1).min(SIZE - 1)];
        let column = |x| shades[[top, x]] + 2.0 * shades[[y, x]] + shades[[bottom, x]];
        let row = |y| shades[[y, left]] + 2.0 * shades[[y, x]] + shades[[y, right]];
        let across = column(right) - column(left);
        let down = row(bottom) - row(top);
        let strength = (across * across + down * down).sqrt().max(1e-9);
        directions.map(|(sin, cos)| {
            let alignment = ((across * cos + down * sin) / strength).max(0.0);
            strength * alignment.powi(4)
        })
    })
}

/// A cell's strengths are relative to its own total and the mean cell's, so that flat cells stay near 0.
fn cells_of(edges: &Array2<[f32; 8]>) -> Box<[Cell]> {
    let reach = WINDOW.len() / 2;
    let gather = |&[row, column]: &[usize; 2]| {
        let mut sums = [0.0; 8];
        for (down, row_weight) in WINDOW.iter().enumerate() {
            for (across, column_weight) in WINDOW.iter().enumerate() {
                let pixel = &edges[[row + down - reach, column + across - reach]];
                for (sum, strength) in sums.iter_mut().zip(pixel) {
                    *sum += row_weight * column_weight * strength;
                }
            }
        }
        sums
    };
    let gathered: Vec<[f32; 8]> = CENTRES.iter().map(gather).collect();
    let mean_total = gathered.as_flattened().iter().sum::<f32>() / gathered.len() as f32;
    let normalise = |sums: &[f32; 8]| {
        let total = sums.iter().sum::<f32>() + mean_total;
        sums.map(|sum| (255.0 * (sum / total).sqrt()).round() as u8)
    };
    gathered.iter().map(normalise).collect()
}
