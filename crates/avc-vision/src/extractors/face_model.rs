use std::path::Path;

use avc_core::SeededRng;
use avc_core::ndarray::{Array1, Array2, Axis, aview1, s};

use super::{Extractor, Features, check_length};
use crate::faces::pose;
use crate::{Error, Face, Image};

const VALUES: usize = 468 * 3;
const COEFFICIENTS: usize = 50;
const ITERATIONS: usize = 60;

/// The `mesh` extractor: 50 coefficients of the pose-free landmarks in a linear face model. They are
/// its principal components, the largest first, and have unit variance on the faces that it was fitted to.
///
/// A coefficient is `component . (landmarks - mean face) / deviation`.
///
/// ```
/// use avc_vision::{Extractor, FaceModel};
///
/// let extractor = FaceModel::built_in();
/// assert_eq!(extractor.name(), "mesh");
/// assert_eq!(extractor.width(), 50);
/// ```
#[derive(Clone, Debug)]
pub struct FaceModel {
    name: String,
    /// The mean face, then each component over its deviation.
    rows: Array2<f32>,
}

impl FaceModel {
    /// The model that we fitted to DiffusionFER's synthetic faces.
    pub fn built_in() -> Self {
        Self { name: "mesh".into(), rows: pose::BUILT_IN_MODEL.clone() }
    }

    /// Fits one to more than 50 different faces, or gives `None`. Their mean pose becomes the frontal
    /// one, so include the faces of mirrored images.
    pub fn fit(faces: &[Face]) -> Option<Self> {
        let sum = faces
            .iter()
            .map(|face| pose::normalised(face.landmarks()))
            .reduce(|sum, face| sum + face)?;
        let frontal = sum / faces.len() as f32;
        let mut values = Vec::new();
        for face in faces {
            values.extend(pose::frontalised(face.landmarks(), frontal.view()));
        }
        let mut data = Array2::from_shape_vec((faces.len(), VALUES), values).ok()?;
        let mean = data.mean_axis(Axis(0))?;
        data -= &mean;

        let covariance = data.t().dot(&data) / faces.len() as f32;
        let components = principal_components(&covariance);
        let deviations: Array1<f32> = data.dot(&components.t()).std_axis(Axis(0), 0.0);
        let scaled = components / deviations.insert_axis(Axis(1));
        let mut rows = mean.insert_axis(Axis(0));
        rows.append(Axis(0), scaled.view()).ok()?;
        if faces.len() <= COEFFICIENTS || !rows.iter().all(|value| value.is_finite()) {
            return None;
        }

        let bytes: Vec<[u8; 4]> = rows.iter().map(|value| value.to_le_bytes()).collect();
        let name = format!("refitted-mesh:{:.12}", crate::weights::sha256(bytes.as_flattened()));
        Some(Self { name, rows: rows.as_standard_layout().into_owned() })
    }

    /// Writes the mean face and the scaled components as the rows of a `.npy` file.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Ok(avc_features::write_npy(path, self.rows.view())?)
    }

    /// A face's coefficients, which need no image.
    pub fn coefficients(&self, face: &Face) -> Vec<f32> {
        self.project(&self.frontalised(face))
    }

    fn frontalised(&self, face: &Face) -> Vec<f32> {
        pose::frontalised(face.landmarks(), pose::mean_face(&self.rows)).into_iter().collect()
    }

    fn project(&self, frontalised: &[f32]) -> Vec<f32> {
        let centred = &aview1(frontalised) - &self.rows.row(0);
        let components = self.rows.slice(s![1.., ..]);
        components.dot(&centred).to_vec()
    }
}

/// The leading eigenvectors as rows, by orthogonal iteration from a random start.
fn principal_components(covariance: &Array2<f32>) -> Array2<f32> {
    let mut rng = SeededRng::new(0, "face model", 0);
    let mut components =
        Array2::from_shape_simple_fn((COEFFICIENTS, VALUES), || rng.normal() as f32);
    for _ in 0..ITERATIONS {
        components = components.dot(covariance);
        for index in 0..COEFFICIENTS {
            let (earlier, mut later) = components.view_mut().split_at(Axis(0), index);
            let mut row = later.row_mut(0);
            for other in earlier.rows() {
                let shared = row.dot(&other);
                row.scaled_add(-shared, &other);
            }
            row /= row.dot(&row).sqrt();
        }
    }
    components
}

impl Extractor for FaceModel {
    fn name(&self) -> &str {
        &self.name
    }

    fn width(&self) -> usize {
        COEFFICIENTS
    }

    /// The landmarks without position, size and rotation.
    fn crop(&self, _: &Image, face: &Face) -> Vec<f32> {
        self.frontalised(face)
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        check_length(crop, VALUES)?;
        Ok(self.project(crop).into())
    }
}

#[cfg(test)]
mod tests {
    /// Stored features and models name it only as `mesh`, so another basis needs another name.
    #[test]
    fn the_built_in_model_never_changes() {
        assert_eq!(
            crate::weights::sha256(include_bytes!("../../assets/face-model.npy")),
            "0e6d24739b349801fc876488c8de6280ecc28b04c30259bac5ee1d874ae45627"
        );
    }
}
