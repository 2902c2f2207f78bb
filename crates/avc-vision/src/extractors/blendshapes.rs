use std::path::Path;

use avc_jobs::{Call, message, setting};

use super::{Extractor, Features, check_length};
use crate::input::{Edge, Region};
use crate::network::{FaceNet, Mixer};
use crate::weights::{self, LANDMARKER};
use crate::{Error, Face, Image, Runtime};

const SIZE: usize = 256;

/// The landmarks that the scores are made from: the lips, eyes, brows, nose, outline and irises.
const READ_POINTS: [usize; 146] = [
    0, 1, 4, 5, 6, 7, 8, 10, 13, 14, 17, 21, 33, 37, 39, 40, 46, 52, 53, 54, 55, 58, 61, 63, 65,
    66, 67, 70, 78, 80, 81, 82, 84, 87, 88, 91, 93, 95, 103, 105, 107, 109, 127, 132, 133, 136,
    144, 145, 146, 148, 149, 150, 152, 153, 154, 155, 157, 158, 159, 160, 161, 162, 163, 168, 172,
    173, 176, 178, 181, 185, 191, 195, 197, 234, 246, 249, 251, 263, 267, 269, 270, 276, 282, 283,
    284, 285, 288, 291, 293, 295, 296, 297, 300, 308, 310, 311, 312, 314, 317, 318, 321, 323, 324,
    332, 334, 336, 338, 356, 361, 362, 365, 373, 374, 375, 377, 378, 379, 380, 381, 382, 384, 385,
    386, 387, 388, 389, 390, 397, 398, 400, 402, 405, 409, 415, 454, 466, 468, 469, 470, 471, 472,
    473, 474, 475, 476, 477,
];

pub(crate) const BLENDSHAPE_NAMES: [&str; 52] = [
    "_neutral",
    "browDownLeft",
    "browDownRight",
    "browInnerUp",
    "browOuterUpLeft",
    "browOuterUpRight",
    "cheekPuff",
    "cheekSquintLeft",
    "cheekSquintRight",
    "eyeBlinkLeft",
    "eyeBlinkRight",
    "eyeLookDownLeft",
    "eyeLookDownRight",
    "eyeLookInLeft",
    "eyeLookInRight",
    "eyeLookOutLeft",
    "eyeLookOutRight",
    "eyeLookUpLeft",
    "eyeLookUpRight",
    "eyeSquintLeft",
    "eyeSquintRight",
    "eyeWideLeft",
    "eyeWideRight",
    "jawForward",
    "jawLeft",
    "jawOpen",
    "jawRight",
    "mouthClose",
    "mouthDimpleLeft",
    "mouthDimpleRight",
    "mouthFrownLeft",
    "mouthFrownRight",
    "mouthFunnel",
    "mouthLeft",
    "mouthLowerDownLeft",
    "mouthLowerDownRight",
    "mouthPressLeft",
    "mouthPressRight",
    "mouthPucker",
    "mouthRight",
    "mouthRollLower",
    "mouthRollUpper",
    "mouthShrugLower",
    "mouthShrugUpper",
    "mouthSmileLeft",
    "mouthSmileRight",
    "mouthStretchLeft",
    "mouthStretchRight",
    "mouthUpperUpLeft",
    "mouthUpperUpRight",
    "noseSneerLeft",
    "noseSneerRight",
];

/// The `blendshapes` extractor: the 52 named scores in 0..1 of Google's `FaceLandmarker`, such as
/// `browDownLeft` and `mouthSmileRight`. They are NaN where its own mesh network sees no face.
#[derive(Debug)]
pub struct Blendshapes {
    mesh: FaceNet,
    mixer: Mixer,
}

impl Blendshapes {
    /// Loads it from the cache that `setup_all` fills.
    ///
    /// # Errors
    /// If the file is missing there, or damaged.
    pub fn cached(runtime: Runtime) -> Result<Self, Error> {
        Self::of_task(&LANDMARKER.cached()?, runtime)
    }

    /// Loads `face_landmarker.task`, or the folder that has it.
    ///
    /// # Errors
    /// If it cannot be read, or is not version 1 of that file.
    pub fn load(path: &Path, runtime: Runtime) -> Result<Self, Error> {
        let file = if path.is_dir() { path.join(LANDMARKER.name) } else { path.to_owned() };
        let advice = message!("leave out {}, and run {}", setting("weights"), Call::SetupAll);
        Self::of_task(&LANDMARKER.checked(&file, weights::read(&file)?, advice)?, runtime)
    }

    fn of_task(task: &[u8], runtime: Runtime) -> Result<Self, Error> {
        let member = |name: &str| {
            let bytes = weights::unzipped(task, name).ok().flatten();
            bytes.ok_or_else(|| Error::Network(format!("{} has no {name}", LANDMARKER.name)))
        };
        Ok(Self {
            mesh: FaceNet::load(&member("face_landmarks_detector.tflite")?, runtime)?,
            mixer: Mixer::load(&member("face_blendshapes.tflite")?, runtime)?,
        })
    }
}

impl Extractor for Blendshapes {
    fn name(&self) -> &str {
        "blendshapes"
    }

    fn width(&self) -> usize {
        BLENDSHAPE_NAMES.len()
    }

    fn feature_names(&self) -> Vec<String> {
        BLENDSHAPE_NAMES.map(String::from).into()
    }

    /// 256 x 256 pixels of RGB in 0..1, and then the crop's angle in radians.
    fn crop(&self, image: &Image, face: &Face) -> Vec<f32> {
        let region = face.landmarker_region();
        let mut crop = region.sample(image, SIZE, Edge::Repeat, 0.0).into_flattened();
        crop.push(region.angle);
        crop
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        check_length(crop, 3 * SIZE * SIZE + 1)?;
        let (pixels, angle) = crop.as_chunks();
        let [landmarks, presence] = self.mesh.run(pixels)?;
        if presence[0] <= 0.0 {
            return Ok(vec![f32::NAN; BLENDSHAPE_NAMES.len()].into());
        }
        // MediaPipe scores the points as they lie in the image, with the head's tilt.
        let tilted = Region { centre: [0.0; 2], side: SIZE as f32, angle: angle[0] }.to_image(SIZE);
        let points =
            READ_POINTS.map(|point| tilted(landmarks[3 * point], landmarks[3 * point + 1]));
        Ok(self.mixer.run(points)?.into())
    }
}
