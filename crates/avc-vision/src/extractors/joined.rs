use avc_jobs::message;

use super::{Extractor, Features};
use crate::{Error, Face, Image};

/// Several extractors as one, whose features are theirs one after another. Its name is theirs, with `+` between.
///
/// ```no_run
/// use avc_vision::{Blendshapes, Dinov2, Extractor, Joined, Runtime};
///
/// let runtime = Runtime::default();
/// let blendshapes = Blendshapes::cached(runtime)?;
/// let dinov2 = Dinov2::cached(runtime)?;
/// let both = Joined::new(vec![Box::new(blendshapes), Box::new(dinov2)])?;
/// assert_eq!(both.width(), 52 + 1920);
/// # Ok::<(), avc_vision::Error>(())
/// ```
pub struct Joined {
    name: String,
    parts: Vec<Box<dyn Extractor>>,
}

impl Joined {
    /// Joins them in this order.
    ///
    /// # Errors
    /// If there is none, or one is there twice.
    pub fn new(parts: Vec<Box<dyn Extractor>>) -> Result<Self, Error> {
        let names: Vec<&str> = parts.iter().map(|part| part.name()).collect();
        if names.is_empty() {
            return Err(Error::Setup("there are no extractors to join".into()));
        }
        for (place, name) in names.iter().enumerate() {
            if names[..place].contains(name) {
                return Err(Error::Setup(message!("the extractor `{name}` is joined with itself")));
            }
        }
        Ok(Self { name: names.join("+"), parts })
    }
}

impl Extractor for Joined {
    fn name(&self) -> &str {
        &self.name
    }

    fn width(&self) -> usize {
        self.parts.iter().map(|part| part.width()).sum()
    }

    /// The features of a part that has no names for them are numbered, as in `mesh_0`.
    fn feature_names(&self) -> Vec<String> {
        let mut all = Vec::new();
        for part in &self.parts {
            let names = part.feature_names();
            if names.is_empty() {
                let kind = part.name().split(':').next().unwrap_or_default();
                all.extend((0..part.width()).map(|index| format!("{kind}_{index}")));
            }
            all.extend(names);
        }
        all
    }

    fn joined_parts(&self) -> &[Box<dyn Extractor>] {
        &self.parts
    }

    fn is_slow(&self) -> bool {
        self.parts.iter().any(|part| part.is_slow())
    }

    /// Each part's input, after a value whose bits are its length.
    fn crop(&self, image: &Image, face: &Face) -> Vec<f32> {
        let mut crops = Vec::new();
        for part in &self.parts {
            let crop = part.crop(image, face);
            crops.push(f32::from_bits(crop.len() as u32));
            crops.extend(crop);
        }
        crops
    }

    fn features(&self, mut crops: &[f32]) -> Result<Features, Error> {
        let mut features = Vec::new();
        for part in &self.parts {
            let length = crops.split_off_first().map(|length| length.to_bits() as usize);
            let crop = length.and_then(|length| crops.split_off(..length));
            let crop =
                crop.ok_or_else(|| Error::Network("its input is not one that it cropped".into()))?;
            features.push(part.features(crop)?);
        }
        Ok(Features::joined(features))
    }
}

impl std::fmt::Debug for Joined {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Joined").field(&self.name).finish()
    }
}
