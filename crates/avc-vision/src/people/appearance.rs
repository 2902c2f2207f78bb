//! What a person looks like in one frame. It tells a few people apart in one light and one set of clothes.

use std::sync::LazyLock;

use avc_core::ndarray::{Array1, Array2, ArrayView2, Axis, array, aview2};

use crate::faces::pose;
use crate::{Face, Image};

const BETWEEN_EYES: usize = 6;
const UPPER_LIP: usize = 13;
const CHIN: usize = 152;
/// The edge of the face at the right and at the left ear.
const SIDES: [usize; 2] = [234, 454];

// The columns of an array of landmarks.
const X: usize = 0;
const Y: usize = 1;

// What a mean difference of 1 in each part adds to the distance. Colours are logarithms, and lengths are in
// radii of the face.
const DETAIL: f32 = 1.5;
const SHADE: f32 = 4.6;
const SKIN: f32 = 3.0;
const HAIR: f32 = 0.75;
const CLOTHES: f32 = 0.75;
/// The stored number for a distance of 1.
const UNIT: f32 = 16_384.0;
/// Heads whose directions differ by more than the first degrees may be more distant: twice, after the second.
const SAME_DIRECTION: f32 = 10.0;
const TOLERANT_ANGLE: f32 = 70.0;

/// The logarithms of red, green and blue, so that dimmer light only subtracts a constant.
type Colour = [f32; 3];

/// The face's shading and colour, with the hair and the clothes. It leaves the mouth out, which
/// expression changes most.
#[derive(Clone, Debug)]
pub(super) struct Appearance {
    /// The face's shading and the hair.
    pattern: Box<[i16]>,
    /// The colours of the skin and the clothes, which hardly depend on exact landmarks.
    tones: Box<[i16]>,
    /// Where the face points. The values join both of its halves, so left and right are one.
    direction: [f32; 3],
}

impl Appearance {
    pub(super) fn of(image: &Image, face: &Face) -> Self {
        let head = Head::of(image, face);
        let colours = head.face_colours();
        let skin = median_colour(&colours);
        let shade: Array1<f32> =
            colours.iter().map(|&colour| lightness(colour) - lightness(skin)).collect();
        let detail = &shade - &LAYOUT.blur.dot(&shade);
        let detail = &detail / detail.std(0.0).max(1e-3);
        let against_skin = |colour: Colour| {
            let [red, green, blue] = [0, 1, 2].map(|channel| colour[channel] - skin[channel]);
            [lightness([red, green, blue]), 2.0 * (red - green), 2.0 * (blue - green)]
        };

        let [skin_red, skin_green, skin_blue] = skin;
        let skin_tone = weighted(SKIN, &[skin_red - skin_green, skin_blue - skin_green]);
        let hair: Vec<f32> = head.hair_colours().into_iter().flat_map(against_skin).collect();
        let clothes = weighted(CLOTHES, &against_skin(head.clothes_colour()));
        let pattern = [
            weighted(DETAIL, &detail.to_vec()),
            weighted(SHADE, &shade.to_vec()),
            weighted(HAIR, &hair),
        ];
        let [x, y, z] = [0, 1, 2].map(|axis| head.rotation[[axis, 2]]);
        Self {
            pattern: pattern.concat().into(),
            tones: [skin_tone, clothes].concat().into(),
            direction: [x.abs(), y, z],
        }
    }

    /// Mostly below 1 for one person, and above it for two.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        let cosine: f32 = self.direction.iter().zip(other.direction).map(|(a, b)| a * b).sum();
        let angle = cosine.clamp(-1.0, 1.0).acos().to_degrees();
        let tolerance = 1.0 + (angle - SAME_DIRECTION).max(0.0) / TOLERANT_ANGLE;
        (difference(&self.pattern, &other.pattern) + self.tone_distance(other)) / tolerance
    }

    /// The part of the distance that the colours of the skin and the clothes make.
    pub(super) fn tone_distance(&self, other: &Self) -> f32 {
        difference(&self.tones, &other.tones)
    }

    /// A frontal look, whose distance from another such is the difference of their places.
    #[cfg(test)]
    pub(super) fn at(place: f32) -> Self {
        Self {
            pattern: vec![(place * UNIT / 16.0) as i16; 16].into(),
            tones: [].into(),
            direction: [0.0, 0.0, 1.0],
        }
    }
}

/// Values as they are stored: a mean difference of 1 in them adds `weight` to a distance.
fn weighted(weight: f32, values: &[f32]) -> Vec<i16> {
    let factor = UNIT * weight / values.len() as f32;
    values.iter().map(|value| (factor * value).round() as i16).collect()
}

fn difference(own: &[i16], other: &[i16]) -> f32 {
    let sum: u32 = own.iter().zip(other).map(|(own, other)| u32::from(own.abs_diff(*other))).sum();
    sum as f32 / UNIT
}

/// Where on a face its colours are taken.
struct Layout {
    /// Evenly spread landmarks of the right half, each with its twin on the left.
    pairs: Vec<[usize; 2]>,
    /// Gives each pair's weighted mean over its surroundings.
    blur: Array2<f32>,
}

static LAYOUT: LazyLock<Layout> =
    LazyLock::new(|| Layout::of(pose::mean_face(&pose::BUILT_IN_MODEL)));

impl Layout {
    fn of(mean: ArrayView2<'_, f32>) -> Self {
        let apart =
            |a: usize, b: usize| (mean[[a, X]] - mean[[b, X]]).hypot(mean[[a, Y]] - mean[[b, Y]]);
        let mut points: Vec<usize> = Vec::new();
        for point in (0..mean.nrows()).filter(|&point| mean[[point, X]] < 0.02) {
            if points.iter().all(|&other| apart(point, other) > 0.1) {
                points.push(point);
            }
        }
        let is_mouth = |point: usize| {
            mean[[point, X]].abs() < 0.6 && (mean[[point, Y]] - mean[[UPPER_LIP, Y]]).abs() < 0.22
        };
        points.retain(|&point| !is_mouth(point));

        let twin = |point: usize| {
            let mirrored = &mean.row(point) * &array![-1.0, 1.0, 1.0];
            let gaps = (&mean - &mirrored).pow2().sum_axis(Axis(1));
            (0..gaps.len()).min_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(point)
        };
        let closeness = Array2::from_shape_fn((points.len(), points.len()), |(a, b)| {
            (-0.5 * (apart(points[a], points[b]) / 0.25).powi(2)).exp()
        });
        Self {
            blur: &closeness / &closeness.sum_axis(Axis(1)).insert_axis(Axis(1)),
            pairs: points.into_iter().map(|point| [point, twin(point)]).collect(),
        }
    }
}

/// A face, and how it lies in its image.
struct Head<'a> {
    image: &'a Image,
    face: &'a Face,
    centre: Array1<f32>,
    radius: f32,
    rotation: Array2<f32>,
}

impl<'a> Head<'a> {
    fn of(image: &'a Image, face: &'a Face) -> Self {
        let (centre, radius) = pose::centre_and_radius(face.landmarks());
        let rotation = aview2(&face.rotation()).to_owned();
        Self { image, face, centre, radius, rotation }
    }

    /// A colour for each of the layout's pairs, mostly from the half that faces the camera.
    fn face_colours(&self) -> Vec<Colour> {
        let [middle_x, middle_y] = self.face.point(BETWEEN_EYES);
        let [right, left] = SIDES.map(|side| {
            let [x, y] = self.face.point(side);
            (x - middle_x).hypot(y - middle_y).powi(3)
        });
        let right_share = right / (right + left);
        let mean = pose::mean_face(&pose::BUILT_IN_MODEL);
        let colour_at = |point: usize| {
            // The outline would catch the background.
            let inward = if mean[[point, X]].abs() > 0.9 { 0.06 } else { 0.0 };
            let [x, y] = self.face.point(point);
            let x = x + inward * (self.centre[X] - x);
            let y = y + inward * (self.centre[Y] - y);
            self.colour([x, y], 0.06)
        };
        let joined = |pair: &[usize; 2]| {
            let [right, left] = pair.map(colour_at);
            [0, 1, 2].map(|channel| left[channel] + right_share * (right[channel] - left[channel]))
        };
        LAYOUT.pairs.iter().map(joined).collect()
    }

    /// The colours on a dome above the forehead.
    fn hair_colours(&self) -> Vec<Colour> {
        let mut colours = Vec::new();
        for y in [-1.2, -1.35, -1.5, -1.65] {
            for x in [-0.7f32, -0.35, 0.0, 0.35, 0.7] {
                if y - 0.35 * x * x > -1.7 {
                    let frontal = array![x, y, 0.35 + 0.5 * x.abs()];
                    let place = self.rotation.dot(&frontal) * self.radius + &self.centre;
                    colours.push(self.colour([place[X], place[Y]], 0.1));
                }
            }
        }
        colours
    }

    /// The colour straight below the chin, since the body does not turn with the head.
    fn clothes_colour(&self) -> Colour {
        let [x, y] = self.face.point(CHIN);
        let patches = [1.2, 1.7].map(|down| {
            [-1.2, 0.0, 1.2]
                .map(|across| self.colour([x + across * self.radius, y + down * self.radius], 0.2))
        });
        median_colour(patches.as_flattened())
    }

    /// The mean of a square that reaches so many radii from a pixel.
    fn colour(&self, [x, y]: [f32; 2], reach: f32) -> Colour {
        let steps = [-0.75, -0.25, 0.25, 0.75].map(|step| step * reach * self.radius);
        let width = self.image.width() as usize;
        let height = self.image.height() as usize;
        let pixels: &[[u8; 3]] = self.image.pixels().as_chunks().0;
        let mut sum = [0.0; 3];
        for row in steps.map(|step| ((y + step) as usize).min(height - 1)) {
            for column in steps.map(|step| ((x + step) as usize).min(width - 1)) {
                for (sum, value) in sum.iter_mut().zip(pixels[row * width + column]) {
                    *sum += f32::from(value);
                }
            }
        }
        // The constant keeps the noise of dark pixels small.
        sum.map(|sum| (sum / 16.0 + 12.0).ln())
    }
}

fn lightness(colour: Colour) -> f32 {
    colour.iter().sum::<f32>() / 3.0
}

fn median_colour(colours: &[Colour]) -> Colour {
    [0, 1, 2].map(|channel| {
        let mut values: Vec<f32> = colours.iter().map(|colour| colour[channel]).collect();
        let (_, median, _) = values.select_nth_unstable_by(colours.len() / 2, f32::total_cmp);
        *median
    })
}
