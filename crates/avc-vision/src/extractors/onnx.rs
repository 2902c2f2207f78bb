use std::path::Path;

use super::{Extractor, Features, check_length, pixels_of};
use crate::network::OnnxModel;
use crate::{Error, Face, Image, Runtime, weights};

/// The mean and the deviation of red, green and blue in ImageNet.
pub(super) const IMAGENET_MEAN: [f32; 3] = [0.485, 0.456, 0.406];
pub(super) const IMAGENET_DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];

/// How a face is given to a network. The default suits most that were trained from ImageNet's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OnnxSettings {
    /// The side of its input, in pixels.
    pub size: usize,
    /// The side of the crop, in mean sides of the landmarks' box.
    pub crop: f32,
    /// What is taken from red, green and blue in 0..1.
    pub mean: [f32; 3],
    /// What they are then divided by.
    pub deviation: [f32; 3],
    /// Whether its input is `(1, size, size, 3)`, and not `(1, 3, size, size)`.
    pub channels_last: bool,
}

impl Default for OnnxSettings {
    fn default() -> Self {
        Self {
            size: 224,
            crop: 1.1,
            mean: IMAGENET_MEAN,
            deviation: IMAGENET_DEVIATION,
            channels_last: false,
        }
    }
}

/// Any image network in an ONNX file. The features are its first output, flattened.
#[derive(Debug)]
pub struct OnnxExtractor {
    network: OnnxModel,
    name: String,
    settings: OnnxSettings,
    width: usize,
}

impl OnnxExtractor {
    /// Loads the file, which must hold its weights, and tries it once.
    ///
    /// # Errors
    /// If a setting is out of range, the file is no ONNX model, or it does not take such an image.
    pub fn load(path: &Path, settings: OnnxSettings, runtime: Runtime) -> Result<Self, Error> {
        let OnnxSettings { size, crop, mean, deviation, channels_last } = settings;
        let is_positive = |value: &f32| value.is_normal() && *value > 0.0;
        let are_in_range = (1..=2048).contains(&size)
            && mean.iter().all(|mean| mean.is_finite())
            && deviation.iter().all(is_positive)
            && is_positive(&crop);
        if !are_in_range {
            let cause = "the size must be from 1 to 2048, and the crop and the deviations above 0";
            return Err(Error::weights(path, cause));
        }
        let onnx = weights::read(path)?;
        let numbers = mean
            .into_iter()
            .chain(deviation)
            .chain([size as f32, crop, f32::from(u8::from(channels_last))])
            .flat_map(f32::to_le_bytes);
        let hashed: Vec<u8> = weights::sha256(&onnx).bytes().chain(numbers).collect();
        let name = format!("onnx:{:.12}", weights::sha256(&hashed));
        let network = OnnxModel::load(onnx, runtime)
            .map_err(|cause| Error::weights(path, format!("not a usable ONNX file: {cause}")))?;
        let extractor = Self { network, name, settings, width: 0 };
        let tried = extractor.features(&vec![0.0; 3 * size * size]).map_err(|cause| {
            let cause = format!(
                "it does not take an image of {size} pixels ({cause}); set its size and layout"
            );
            Error::weights(path, cause)
        })?;
        Ok(Self { width: tried.values.len(), ..extractor })
    }
}

impl Extractor for OnnxExtractor {
    fn name(&self) -> &str {
        &self.name
    }

    fn width(&self) -> usize {
        self.width
    }

    fn crop(&self, image: &Image, face: &Face) -> Vec<f32> {
        face.bounds().square(self.settings.crop).crop(image, self.settings.size)
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        let OnnxSettings { size, mean, deviation, channels_last, .. } = self.settings;
        let mut input = standardised(crop, size, mean, deviation)?;
        let mut shape = [1, 3, size, size];
        if channels_last {
            input = pixels_of(&input, size)?;
            shape = [1, size, size, 3];
        }
        Ok(self.network.run(&shape, &input, 1)?.concat().into())
    }
}

/// A crop of three planes, each less its mean and over its deviation.
pub(super) fn standardised(
    crop: &[f32],
    side: usize,
    mean: [f32; 3],
    deviation: [f32; 3],
) -> Result<Vec<f32>, Error> {
    check_length(crop, 3 * side * side)?;
    let mut values = Vec::with_capacity(crop.len());
    for (channel, plane) in crop.chunks(side * side).enumerate() {
        values.extend(plane.iter().map(|value| (value - mean[channel]) / deviation[channel]));
    }
    Ok(values)
}
