//! From a face to its features.

mod blendshapes;
mod choice;
mod crop;
mod dinov2;
mod emoca;
mod emonet;
mod face_model;
mod joined;
mod kind;
mod onnx;
mod positions;
mod siglip;

use avc_core::Av;
use avc_features::Schema;

use crate::{Error, Face, Image, Unreadable};
pub(crate) use blendshapes::BLENDSHAPE_NAMES;
pub use blendshapes::Blendshapes;
pub use choice::ExtractorChoice;
pub use crop::Crop;
pub use dinov2::Dinov2;
pub use emoca::Emoca;
pub use emonet::EmoNet;
pub use face_model::FaceModel;
pub use joined::Joined;
pub use kind::{ExtractorKind, Extractors};
pub use onnx::{OnnxExtractor, OnnxSettings};
pub use siglip::Siglip;

/// What an extractor makes of one face.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// As many as the extractor's width.
    pub values: Vec<f32>,
    /// The network's own arousal and valence, about in -1..1, if it has them.
    pub estimate: Option<Av>,
    /// Why the values should not be used, if the extractor sees that.
    pub unreadable: Option<Unreadable>,
}

impl From<Vec<f32>> for Features {
    fn from(values: Vec<f32>) -> Self {
        Self { values, estimate: None, unreadable: None }
    }
}

impl Features {
    /// One after another, with the first estimate among them.
    pub(crate) fn joined(parts: Vec<Self>) -> Self {
        let estimate = parts.iter().find_map(|part| part.estimate);
        let unreadable = parts.iter().find_map(|part| part.unreadable);
        Self {
            values: parts.into_iter().flat_map(|part| part.values).collect(),
            estimate,
            unreadable,
        }
    }
}

/// Refuses an input that is not what an extractor's first stage gives.
fn check_length(crop: &[f32], length: usize) -> Result<(), Error> {
    if crop.len() != length {
        return Err(Error::Network(format!("it takes {length} values, not {}", crop.len())));
    }
    Ok(())
}

/// A crop of three planes, with each pixel's colours together.
fn pixels_of(planes: &[f32], side: usize) -> Result<Vec<f32>, Error> {
    let area = side * side;
    check_length(planes, 3 * area)?;
    let colours = |pixel: usize| [planes[pixel], planes[area + pixel], planes[2 * area + pixel]];
    let pixels: Vec<[f32; 3]> = (0..area).map(colours).collect();
    Ok(pixels.into_flattened())
}

/// One face in one frame of a video.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// In seconds.
    pub time: f64,
    /// The frame.
    pub image: &'a Image,
    /// The face.
    pub face: &'a Face,
    /// The number of faces in the frame.
    pub faces: usize,
}

/// Gives one face's features through a video, for an extractor that remembers earlier frames.
pub trait Follower: Send {
    /// The features in the next frame that shows the face.
    ///
    /// # Errors
    /// If the network fails.
    fn features(&mut self, moment: Moment) -> Result<Features, Error>;
}

/// Turns a face into features, in two stages.
pub trait Extractor: Send + Sync {
    /// What datasets and models record of it: a name, and perhaps a colon and a hash of its weights.
    fn name(&self) -> &str;

    /// The number of features.
    fn width(&self) -> usize;

    /// The name of each feature; none if they have no names.
    fn feature_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// The extractors whose features it gives one after another, if it is [`Joined`].
    fn joined_parts(&self) -> &[Box<dyn Extractor>] {
        &[]
    }

    /// Whether it takes tens of milliseconds. Joined with a faster one, it then [runs less often](crate::FaceStream).
    fn is_slow(&self) -> bool {
        false
    }

    /// What takes its place for one face in a video, if it does not treat each frame alone. Faces that appear together
    /// have another `turn` each.
    fn follower(&self, _turn: u64) -> Option<Box<dyn Follower>> {
        None
    }

    /// The input for a face: for an image network, the crop as three planes of RGB in 0..1.
    fn crop(&self, image: &Image, face: &Face) -> Vec<f32>;

    /// The features of such an input.
    ///
    /// # Errors
    /// If the input is not what [`crop`](Self::crop) gives, or if the network fails.
    fn features(&self, crop: &[f32]) -> Result<Features, Error>;

    /// Refuses to stand in for the features that a model was trained on, unless it makes the same.
    ///
    /// # Errors
    /// [`Error::OtherFeatures`], which says how they differ.
    fn check_suits(&self, model: &Schema) -> Result<(), Error> {
        let mut own = Schema::new(self.width());
        own.extractor = Some(self.name().into());
        if model.extractor.is_none() {
            own.names = self.feature_names();
        }
        if let Some(conflict) = model.conflict(&own) {
            return Err(Error::OtherFeatures(conflict));
        }
        Ok(())
    }

    /// Both stages.
    ///
    /// # Errors
    /// If the network fails.
    fn extract(&self, image: &Image, face: &Face) -> Result<Features, Error> {
        self.features(&self.crop(image, face))
    }
}
