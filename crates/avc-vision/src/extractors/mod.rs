//! From a face to its features.

mod crop;
mod emoca;
mod emonet;
mod face_model;
mod kind;
mod onnx;

use avc_core::Av;
use avc_features::Schema;

use crate::{Error, Face, Image};
pub use crop::Crop;
pub use emoca::Emoca;
pub use emonet::EmoNet;
pub use face_model::FaceModel;
pub use kind::{ExtractorChoice, ExtractorKind};
pub use onnx::{OnnxExtractor, OnnxSettings};

/// What an extractor makes of one face.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// As many as the extractor's width.
    pub values: Vec<f32>,
    /// The network's own arousal and valence, about in -1..1, if it has them.
    pub estimate: Option<Av>,
}

impl From<Vec<f32>> for Features {
    fn from(values: Vec<f32>) -> Self {
        Self { values, estimate: None }
    }
}

/// Turns a face into features, in two stages.
pub trait Extractor: Send + Sync {
    /// What datasets and models record of it: a name, and perhaps a colon and a hash of its weights.
    fn name(&self) -> &str;

    /// The number of features.
    fn width(&self) -> usize;

    /// The input for a face: for an image network, the crop as three planes of RGB in 0..1.
    fn crop(&self, image: &Image, face: &Face) -> Vec<f32>;

    /// The features of such an input.
    fn features(&self, crop: &[f32]) -> Result<Features, Error>;

    /// Refuses to stand in for the features that a model was trained on, unless it makes the same.
    fn check_suits(&self, model: &Schema) -> Result<(), Error> {
        let mut own = Schema::new(self.width());
        own.extractor = Some(self.name().into());
        model.conflict(&own).map_or(Ok(()), |conflict| Err(Error::OtherFeatures(conflict)))
    }

    /// Both stages.
    fn extract(&self, image: &Image, face: &Face) -> Result<Features, Error> {
        self.features(&self.crop(image, face))
    }
}
