use avc_core::ndarray::aview1;

use super::{Bounds, pose};
use crate::input::Region;

/// The outer corners of the right and the left eye.
pub(crate) const EYE_CORNERS: [usize; 2] = [33, 263];

/// The middle of the inner edge of the upper and of the lower lip.
const LIPS: [usize; 2] = [13, 14];
const MOUTH_CORNERS: [usize; 2] = [61, 291];

/// A face with Face Mesh's 468 landmarks.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub(super) landmarks: Vec<[f32; 3]>,
    /// Face Mesh's confidence that it saw a face.
    pub(crate) presence_logit: f32,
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
        self.detector_score.min(1.0 / (1.0 + (-self.presence_logit).exp()))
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

    /// Degrees that the face is turned towards the picture's right, raised, and tilted clockwise in the picture.
    pub fn yaw_pitch_roll(&self) -> [f32; 3] {
        pose::yaw_pitch_roll(self.rotation())
    }

    /// Radians by which the line through the eyes is turned clockwise.
    pub(crate) fn eye_line(&self) -> f32 {
        self.region().angle
    }

    /// The gap between the lips, in distances between the eyes' outer corners.
    pub(crate) fn mouth_opening(&self) -> f32 {
        self.distance(LIPS) / self.distance(EYE_CORNERS)
    }

    /// The distance between the mouth's corners, in the same unit.
    pub(crate) fn mouth_width(&self) -> f32 {
        self.distance(MOUTH_CORNERS) / self.distance(EYE_CORNERS)
    }

    fn distance(&self, ends: [usize; 2]) -> f32 {
        let [one, other] = ends.map(|end| aview1(&self.landmarks[end]));
        (&one - &other).pow2().sum().sqrt()
    }

    /// The square about the face in which its eyes are level, of `factor` times the face's longer side.
    pub(crate) fn upright_square(&self, factor: f32) -> Region {
        let angle = self.eye_line();
        let (sin, cos) = angle.sin_cos();
        let upright = Bounds::around(
            self.landmarks.iter().map(|&[x, y, _]| [cos * x + sin * y, cos * y - sin * x]),
        );
        let [x, y] = upright.centre();
        Region {
            centre: [cos * x - sin * y, sin * x + cos * y],
            side: factor * upright.width.max(upright.height),
            angle,
        }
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
