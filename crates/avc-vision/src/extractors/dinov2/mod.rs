mod transformer;

use std::ops::Range;
use std::path::Path;

use super::{Extractor, Features, check_length};
use crate::checkpoint::Checkpoint;
use crate::faces::EYE_CORNERS;
use crate::input::Region;
use crate::network::Network;
use crate::weights::{self, DINOV2, HUB_FILE};
use crate::{Error, Face, Image, Runtime};

/// Patches along a side of the crop, and pixels along a side of a patch.
const GRID: usize = 8;
const PATCH: usize = 14;
const SIZE: usize = GRID * PATCH;

/// The crop's side, and how far its centre is below the eyes, in distances between the eyes' outer corners.
const SIDE: f32 = 1.6;
const DROP: f32 = 0.38;

/// ImageNet's, for red, green and blue.
const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];

/// Patches whose tokens are averaged.
struct Area {
    name: &'static str,
    rows: Range<usize>,
    columns: Range<usize>,
}

const AREAS: [Area; 2] = [
    Area { name: "eyes", rows: 0..3, columns: 1..7 },
    Area { name: "mouth", rows: 5..7, columns: 2..6 },
];

/// The `dinov2` extractor: Meta's DINOv2 on a grey crop of 112 pixels with the eyes level. The features
/// are the class token, then the mean patch token over the eyes, and that over the mouth: 3 x 384 for
/// `facebook/dinov2-small`.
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
        Self::of_checkpoint(
            &Checkpoint::of_safetensors(Path::new(DINOV2.name), DINOV2.cached()?)?,
            runtime,
        )
    }

    /// Loads the `model.safetensors` of a `transformers` DINOv2 model, or the folder that has it.
    ///
    /// # Errors
    /// If it cannot be read, or is another network.
    pub fn load(path: &Path, runtime: Runtime) -> Result<Self, Error> {
        let mut file = path.to_owned();
        if path.is_dir() {
            let found = weights::find_in(path, &|file| {
                file.ends_with(HUB_FILE) || file.ends_with(DINOV2.name)
            });
            file = found
                .into_iter()
                .next()
                .ok_or_else(|| Error::weights(path, format!("it has no {HUB_FILE}")))?;
        }
        Self::of_checkpoint(&Checkpoint::of_safetensors(&file, weights::read(&file)?)?, runtime)
    }

    fn of_checkpoint(checkpoint: &Checkpoint, runtime: Runtime) -> Result<Self, Error> {
        let (network, name) = transformer::load(checkpoint, runtime)?;
        let [tokens] =
            network.run(&vec![0.0; 3 * SIZE * SIZE]).map_err(|cause| checkpoint.error(cause))?;
        Ok(Self { network, name, token_width: tokens.len() / (1 + GRID * GRID) })
    }
}

/// It is laid on the eyes alone, so that it stays in place when the mouth opens or the head turns.
fn region(face: &Face) -> Region {
    let [right, left] = EYE_CORNERS.map(|corner| face.landmarks()[corner]);
    let [across, down, depth] = [0, 1, 2].map(|axis| left[axis] - right[axis]);
    let distance = across.hypot(down).hypot(depth);
    let angle = down.atan2(across);
    let x = (right[0] + left[0]) / 2.0 - DROP * distance * angle.sin();
    let y = (right[1] + left[1]) / 2.0 + DROP * distance * angle.cos();
    Region { centre: [x, y], side: SIDE * distance, angle }
}

impl Extractor for Dinov2 {
    fn name(&self) -> &str {
        &self.name
    }

    fn width(&self) -> usize {
        (1 + AREAS.len()) * self.token_width
    }

    fn feature_names(&self) -> Vec<String> {
        let tokens = ["class"].into_iter().chain(AREAS.map(|area| area.name));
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
        region(face).grey(image, SIZE).repeat(3)
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        check_length(crop, 3 * SIZE * SIZE)?;
        let mut input = crop.to_vec();
        for (channel, plane) in input.chunks_mut(SIZE * SIZE).enumerate() {
            plane
                .iter_mut()
                .for_each(|value| *value = (*value - MEAN[channel]) / DEVIATION[channel]);
        }
        let [tokens] = self.network.run(&input)?;
        let (class, patches) = tokens.split_at(self.token_width);
        let mut values = class.to_vec();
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
        Ok(values.into())
    }
}
