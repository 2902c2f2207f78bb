//! The rigid fit of a face to a frontal one.

use std::sync::LazyLock;

use avc_core::ndarray::{Array1, Array2, ArrayView2, Axis, aview2};
use ndarray_npy::ReadNpyExt;

/// The rows of the built-in face model: the mean face, then its components.
pub(crate) static BUILT_IN_MODEL: LazyLock<Array2<f32>> = LazyLock::new(|| {
    let file = include_bytes!("../../assets/face-model.npy");
    Array2::read_npy(&file[..]).expect("the built-in file is an array")
});

/// Landmarks that expression hardly moves: the nose's ridge, forehead, eye corners, cheekbones and temples.
pub(crate) const STEADY: [usize; 25] = [
    4, 6, 10, 33, 54, 67, 117, 119, 121, 127, 133, 143, 168, 198, 263, 284, 297, 346, 348, 350,
    356, 362, 372, 420, 197,
];

/// The frontal face in the first row of a face model, with a row for each landmark.
pub(crate) fn mean_face(model: &Array2<f32>) -> ArrayView2<'_, f32> {
    let shape = (model.ncols() / 3, 3);
    model.row(0).into_shape_with_order(shape).expect("a row holds whole landmarks")
}

/// The mean of the steady landmarks, and their root mean square distance from it.
pub(crate) fn centre_and_radius(landmarks: &[[f32; 3]]) -> (Array1<f32>, f32) {
    let steady = aview2(landmarks).select(Axis(0), &STEADY);
    let centre: Array1<f32> = steady.sum_axis(Axis(0)) / STEADY.len() as f32;
    let radius = ((steady - &centre).pow2().sum() / STEADY.len() as f32).sqrt();
    (centre, radius)
}

/// Moves and scales the landmarks, so that the steady ones have the mean 0 and the radius 1.
pub(crate) fn normalised(landmarks: &[[f32; 3]]) -> Array2<f32> {
    let (centre, radius) = centre_and_radius(landmarks);
    (&aview2(landmarks) - &centre) / radius
}

/// The rotation that takes `frontal` closest to `face`: the orthogonal factor of their covariance,
/// by Newton's iteration `M <- (M + M^-T) / 2`. The transposed inverse is `cofactors / determinant`.
pub(crate) fn rotation(face: ArrayView2<'_, f32>, frontal: ArrayView2<'_, f32>) -> [[f32; 3]; 3] {
    let mean = |row: usize, column: usize| {
        let products = STEADY.iter().map(|&point| face[(point, row)] * frontal[(point, column)]);
        products.sum::<f32>() / STEADY.len() as f32
    };
    let mut matrix: [[f32; 3]; 3] =
        std::array::from_fn(|row| std::array::from_fn(|column| mean(row, column)));
    for _ in 0..16 {
        let at = |row: usize, column: usize| matrix[row % 3][column % 3];
        let cofactor = |row: usize, column: usize| {
            at(row + 1, column + 1) * at(row + 2, column + 2)
                - at(row + 1, column + 2) * at(row + 2, column + 1)
        };
        let determinant: f32 = (0..3).map(|column| at(0, column) * cofactor(0, column)).sum();
        matrix = std::array::from_fn(|row| {
            std::array::from_fn(|column| {
                (at(row, column) + cofactor(row, column) / determinant) / 2.0
            })
        });
    }
    matrix
}

pub(crate) fn yaw_pitch_roll(rotation: [[f32; 3]; 3]) -> [f32; 3] {
    let yaw = (-rotation[0][2]).atan2(rotation[2][2]);
    let pitch = rotation[1][2].clamp(-1.0, 1.0).asin();
    let roll = rotation[1][0].atan2(rotation[1][1]);
    [yaw, pitch, roll].map(f32::to_degrees)
}

/// The landmarks without position, size and rotation.
pub(crate) fn frontalised(landmarks: &[[f32; 3]], frontal: ArrayView2<'_, f32>) -> Array2<f32> {
    let face = normalised(landmarks);
    face.dot(&aview2(&rotation(face.view(), frontal)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_turn_is_found_and_undone() {
        let mut rng = avc_core::SeededRng::new(0, "face", 0);
        let points: Vec<[f32; 3]> =
            (0..468).map(|_| [1.0, 1.2, 0.3].map(|spread| spread * rng.normal() as f32)).collect();
        let frontal = normalised(&points);
        let (sin, cos) = 60f32.to_radians().sin_cos();
        let turned: Vec<[f32; 3]> = points
            .iter()
            .map(|[x, y, z]| {
                [cos * x + sin * z, *y, cos * z - sin * x].map(|value| 80.0 * value + 300.0)
            })
            .collect();
        let found = rotation(normalised(&turned).view(), frontal.view());
        approx::assert_abs_diff_eq!(
            found.as_flattened(),
            &[cos, 0.0, sin, 0.0, 1.0, 0.0, -sin, 0.0, cos][..],
            epsilon = 1e-4
        );
        assert!(
            (frontalised(&turned, frontal.view()) - frontal).iter().all(|gap| gap.abs() < 1e-3)
        );
    }
}
