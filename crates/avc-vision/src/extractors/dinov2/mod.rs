mod transformer;

use std::ops::Range;
use std::path::Path;

use avc_core::ndarray::Array1;

use super::onnx::{IMAGENET_DEVIATION, IMAGENET_MEAN, standardised};
use super::{Extractor, Features, pixels_of};
use crate::checkpoint::Checkpoint;
use crate::faces::EYE_CORNERS;
use crate::input::Region;
use crate::network::Network;
use crate::weights::{self, DINOV2};
use crate::{Error, Face, Image, Runtime};

/// Patches along a side of the crop, and pixels along a side of a patch.
const GRID: usize = 8;
const PATCH: usize = 14;
const SIZE: usize = GRID * PATCH;

/// The crop's side, and how far its centre is below the eyes, in distances between the eyes' outer corners.
const SIDE: f32 = 1.6;
const DROP: f32 = 0.38;

/// The pixels of the crop that show only the face, and the mean and deviation that they are brought to.
const FACE_ROWS: Range<usize> = 20..100;
const FACE_COLUMNS: Range<usize> = 24..88;
const EVEN_MEAN: f32 = 0.5;
const EVEN_DEVIATION: f32 = 0.15;

/// Patches whose tokens are averaged.
struct Area {
    name: &'static str,
    rows: Range<usize>,
    columns: Range<usize>,
}

const AREAS: [Area; 4] = [
    Area { name: "brows", rows: 0..2, columns: 2..6 },
    Area { name: "eyes", rows: 1..3, columns: 1..7 },
    Area { name: "cheeks", rows: 3..5, columns: 1..7 },
    Area { name: "mouth", rows: 5..7, columns: 2..6 },
];

/// The `dinov2` extractor: Meta's DINOv2 on a grey crop of 112 pixels, with the eyes level and a standard
/// brightness and contrast. The features are the mean patch tokens over the brows, the eyes, the cheeks and
/// the mouth, and then the class token: 5 x 384 for `facebook/dinov2-small`.
#[derive(Debug)]
pub struct Dinov2 {
    network: Network,
    name: String,
    token_width: usize,
}

impl Dinov2 {
    /// Loads `facebook/dinov2-small` from the cache that `setup_all` fills.
    ///
    /// # Errors
    /// If the file is missing there, or damaged.
    pub fn cached(runtime: Runtime) -> Result<Self, Error> {
        Self::of_file(Path::new(DINOV2.name), DINOV2.cached()?, runtime)
    }

    /// Loads the `model.safetensors` of a `transformers` DINOv2 model, or the folder that has it.
    ///
    /// # Errors
    /// If it cannot be read, or is another network.
    pub fn load(path: &Path, runtime: Runtime) -> Result<Self, Error> {
        let file = weights::hub_file_at(path, DINOV2)?;
        Self::of_file(&file, weights::read(&file)?, runtime)
    }

    fn of_file(path: &Path, file: Vec<u8>, runtime: Runtime) -> Result<Self, Error> {
        let checkpoint = Checkpoint::of_safetensors(path, file)?;
        let (network, name) = transformer::load(&checkpoint, runtime)?;
        let [tokens] =
            network.run(&vec![0.0; 3 * SIZE * SIZE]).map_err(|cause| checkpoint.error(cause))?;
        checkpoint.check_finite(&tokens)?;
        Ok(Self { network, name, token_width: tokens.len() / (1 + GRID * GRID) })
    }
}

/// The crop is laid on the eyes alone, so that it stays in place when the mouth opens or the head turns.
fn region(face: &Face) -> Region {
    let [right, left] = EYE_CORNERS.map(|corner| face.landmarks()[corner]);
    let [across, down, depth] = [0, 1, 2].map(|axis| left[axis] - right[axis]);
    let distance = across.hypot(down).hypot(depth);
    let angle = down.atan2(across);
    let x = (right[0] + left[0]) / 2.0 - DROP * distance * angle.sin();
    let y = (right[1] + left[1]) / 2.0 + DROP * distance * angle.cos();
    Region { centre: [x, y], side: SIDE * distance, angle }
}

/// Brings the face's own pixels to one mean and deviation, so that light and skin tone matter less.
fn evened(mut grey: Vec<f32>) -> Vec<f32> {
    let rows = grey.chunks(SIZE).take(FACE_ROWS.end).skip(FACE_ROWS.start);
    let face: Array1<f32> = rows.flat_map(|row| &row[FACE_COLUMNS]).copied().collect();
    let mean = face.mean().unwrap_or_default();
    // The floor keeps a nearly black crop from becoming pure noise.
    let gain = EVEN_DEVIATION / (face.std(0.0) + 0.01);
    grey.iter_mut().for_each(|value| *value = EVEN_MEAN + gain * (*value - mean));
    grey
}

impl Extractor for Dinov2 {
    fn name(&self) -> &str {
        &self.name
    }

    fn width(&self) -> usize {
        (1 + AREAS.len()) * self.token_width
    }

    fn feature_names(&self) -> Vec<String> {
        let tokens = AREAS.map(|area| area.name).into_iter().chain(["class"]);
        tokens
            .flat_map(|token| {
                (0..self.token_width).map(move |index| format!("dinov2_{token}_{index}"))
            })
            .collect()
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn crop(&self, image: &Image, face: &Face) -> Vec<f32> {
        evened(region(face).grey(image, SIZE)).repeat(3)
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        let planes = standardised(crop, SIZE, IMAGENET_MEAN, IMAGENET_DEVIATION)?;
        let [tokens] = self.network.run(&pixels_of(&planes, SIZE)?)?;
        let (class, patches) = tokens.split_at(self.token_width);
        let mut values = Vec::new();
        for Area { rows, columns, .. } in AREAS {
            let count = (rows.len() * columns.len()) as f32;
            let mut mean = vec![0.0; self.token_width];
            for (index, token) in patches.chunks(self.token_width).enumerate() {
                if rows.contains(&(index / GRID)) && columns.contains(&(index % GRID)) {
                    mean.iter_mut().zip(token).for_each(|(mean, value)| *mean += value / count);
                }
            }
            values.extend(mean);
        }
        values.extend(class);
        Ok(values.into())
    }
}
