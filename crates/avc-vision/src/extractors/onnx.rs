use std::path::Path;

use super::{Extractor, Features, check_length};
use crate::network::OnnxModel;
use crate::{Error, Face, Image, Runtime, weights};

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
            mean: [0.485, 0.456, 0.406],
            deviation: [0.229, 0.224, 0.225],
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
            return Err(Error::weights(
                path,
                "the size must be from 1 to 2048, and the crop and the deviations above 0",
            ));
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
            Error::weights(
                path,
                format!(
                    "it does not take an image of {size} pixels ({cause}); set its size and layout"
                ),
            )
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
        let plane = size * size;
        check_length(crop, 3 * plane)?;
        let places = (0..3 * plane).map(|index| {
            if channels_last { (index % 3, index / 3) } else { (index / plane, index % plane) }
        });
        let input: Vec<f32> = places
            .map(|(channel, pixel)| {
                (crop[channel * plane + pixel] - mean[channel]) / deviation[channel]
            })
            .collect();
        let shape = if channels_last { [1, size, size, 3] } else { [1, 3, size, size] };
        Ok(self.network.run(&shape, &input, 1)?.concat().into())
    }
}
