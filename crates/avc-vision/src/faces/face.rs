use super::{Bounds, pose};
use crate::input::Region;

/// The outer corners of the right and the left eye.
pub(crate) const EYE_CORNERS: [usize; 2] = [33, 263];

/// A face with Face Mesh's 468 landmarks.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub(super) landmarks: Vec<[f32; 3]>,
    /// Face Mesh's confidence that it saw a face.
    pub(super) presence: f32,
    /// BlazeFace's confidence, when it last looked.
    pub(super) detector_score: f32,
    /// In a still image, where the short-range detector saw it.
    pub(super) close_up: Option<Region>,
}

impl Face {
    /// Each landmark's x, y and depth, in pixels.
    pub fn landmarks(&self) -> &[[f32; 3]] {
        &self.landmarks
    }

    /// One landmark's x and y.
    pub(crate) fn point(&self, landmark: usize) -> [f32; 2] {
        let [x, y, _] = self.landmarks[landmark];
        [x, y]
    }

    /// The box around the landmarks.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.landmarks.iter().map(|&[x, y, _]| [x, y]))
    }

    /// The mean side of that box, in pixels.
    pub fn size(&self) -> f32 {
        self.bounds().size()
    }

    /// How surely it is a face, in 0..1: the lower of BlazeFace's and Face Mesh's scores. In a video,
    /// BlazeFace's is that of its latest search, and 0 if only the tracking still sees the face.
    pub fn detection_score(&self) -> f32 {
        self.detector_score.min(self.presence)
    }

    /// The head's rotation from frontal, with x to the right, y down and z away from the camera.
    pub fn rotation(&self) -> [[f32; 3]; 3] {
        let frontal = pose::mean_face(&pose::BUILT_IN_MODEL);
        pose::rotation(pose::normalised(&self.landmarks).view(), frontal)
    }

    /// Degrees between the face's forward direction and the camera's axis: `acos R[2][2]`, where `R` is
    /// its [`rotation`](Self::rotation).
    pub fn head_angle(&self) -> f32 {
        self.rotation()[2][2].clamp(-1.0, 1.0).acos().to_degrees()
    }

    /// Where MediaPipe's `FaceLandmarker` looks: at the detection in a still image, and around the landmarks in a video.
    pub(crate) fn landmarker_region(&self) -> Region {
        self.close_up.unwrap_or_else(|| self.region())
    }

    /// Where to look for it next.
    pub(super) fn region(&self) -> Region {
        self.bounds().levelled(EYE_CORNERS.map(|corner| self.point(corner)))
    }
}
