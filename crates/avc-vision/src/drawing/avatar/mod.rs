//! The mean face of our face model, with somebody's expression.

mod shading;
mod surface;

use std::sync::LazyLock;

use avc_core::ndarray::{Array1, Array2, aview1, aview2, s};
use image::{Rgb, RgbImage};

use crate::faces::pose;
use crate::{Face, FaceModel, Image};

/// Landmarks on the outline of the forehead and the cheeks, which join the steady ones as marks of the skull.
const OUTLINE: [usize; 12] = [109, 338, 103, 332, 21, 251, 234, 454, 93, 323, 132, 361];
/// Face Mesh understates movements.
const GAIN: f32 = 1.25;
const FIGURE_PIXELS: u16 = 226;
const GROUND: Rgb<u8> = Rgb([52, 60, 72]);
const FRONTAL: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

static FACE_MODEL: LazyLock<FaceModel> = LazyLock::new(FaceModel::built_in);

/// For each landmark, the weight of every other in the skull's shift at its place. The nearest marks count most.
static SKULL: LazyLock<Array2<f32>> = LazyLock::new(|| {
    let mean = surface::mean_face();
    let mut weights = Array2::zeros((mean.len(), mean.len()));
    for (point, mut row) in mean.iter().zip(weights.rows_mut()) {
        for mark in pose::STEADY.into_iter().chain(OUTLINE) {
            let squared_distance = (&aview1(point) - &aview1(&mean[mark])).pow2().sum();
            row[mark] = (squared_distance + 0.01).powi(-2);
        }
        row /= row.sum();
    }
    weights
});

/// A shaded 3D face that shows an expression, and not whose it is.
///
/// ```
/// let mean_face = avc_vision::Avatar::of_coefficients(&[0.0; 50]).expect("there are 50");
/// assert_eq!(mean_face.portrait(96).width(), 96);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Avatar {
    coefficients: Vec<f32>,
    rotation: [[f32; 3]; 3],
    /// Where the face is in its picture, and its size there.
    centre: [f32; 2],
    radius: f32,
}

impl Avatar {
    /// With this face's expression, pose and place.
    pub fn of(face: &Face) -> Self {
        let (centre, radius) = pose::centre_and_radius(face.landmarks());
        Self {
            coefficients: FACE_MODEL.coefficients(face),
            rotation: face.rotation(),
            centre: [centre[0], centre[1]],
            radius,
        }
    }

    /// With the expression of these `mesh` features, from the front. `None` unless they are 50 numbers.
    pub fn of_coefficients(coefficients: &[f32]) -> Option<Self> {
        let fits = coefficients.len() + 1 == pose::BUILT_IN_MODEL.nrows()
            && coefficients.iter().all(|own| own.is_finite());
        fits.then(|| Self {
            coefficients: coefficients.to_vec(),
            rotation: FRONTAL,
            centre: [0.0; 2],
            radius: 1.0,
        })
    }

    /// Its portrait as a JPEG file, for a figure. `None` unless the features are 50 numbers.
    pub fn jpeg_of(coefficients: &[f32]) -> Option<Vec<u8>> {
        Some(Self::of_coefficients(coefficients)?.portrait(FIGURE_PIXELS).preview(FIGURE_PIXELS))
    }

    /// The head's [yaw, pitch and roll](Face::yaw_pitch_roll), in degrees.
    pub fn yaw_pitch_roll(&self) -> [f32; 3] {
        pose::yaw_pitch_roll(self.rotation)
    }

    /// It alone, in a square of this side.
    pub fn portrait(&self, side: u16) -> Image {
        let side = u32::from(side.max(1));
        // Four samples in each pixel smooth the edges.
        let mut large = RgbImage::from_pixel(2 * side, 2 * side, GROUND);
        let centre = [side as f32, 0.76 * side as f32];
        shading::paint(&mut large, &self.points(centre, 0.43 * side as f32));
        let mean = |x: u32, y: u32| {
            let samples = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(right, down)| large[(2 * x + right, 2 * y + down)]);
            Rgb([0, 1, 2].map(|channel| {
                (samples.iter().map(|own| u16::from(own[channel])).sum::<u16>() / 4) as u8
            }))
        };
        Image(RgbImage::from_fn(side, side, mean))
    }

    /// Each in its place on a plain ground, in a picture of this width and height.
    pub fn scene<'a>(
        [width, height]: [u32; 2],
        avatars: impl IntoIterator<Item = &'a Self>,
    ) -> Image {
        let mut scene = RgbImage::from_pixel(width.max(1), height.max(1), GROUND);
        let mut avatars = Vec::from_iter(avatars);
        // The larger ones are nearer.
        avatars.sort_by(|one, other| one.radius.total_cmp(&other.radius));
        for avatar in avatars {
            shading::paint(&mut scene, &avatar.points(avatar.centre, avatar.radius));
        }
        Image(scene)
    }

    /// The mean face, moved as the coefficients say, less what they say of the skull.
    fn shape(&self) -> Array2<f32> {
        let model = &*pose::BUILT_IN_MODEL;
        let mut shift = Array1::<f32>::zeros(model.ncols());
        for (component, coefficient) in
            model.slice(s![1.., ..]).outer_iter().zip(&self.coefficients)
        {
            // A row is a unit vector over its deviation.
            shift.scaled_add(coefficient / component.dot(&component), &component);
        }
        let mean = pose::mean_face(model);
        let shift = shift.into_shape_with_order(mean.dim()).expect("a row holds whole landmarks");
        GAIN * (&shift - &SKULL.dot(&shift)) + mean
    }

    fn points(&self, [x, y]: [f32; 2], radius: f32) -> Vec<[f32; 3]> {
        let turned = self.shape().dot(&aview2(&self.rotation).t()) * radius;
        turned.outer_iter().map(|point| [x + point[0], y + point[1], point[2]]).collect()
    }
}
