//! From a photo, or a changed copy of it, to features and estimates.

use std::ops::Range;

use avc_core::ndarray::{Axis, aview1};
use avc_core::{Av, SeededRng};
use avc_models::{Model, Schema};
use avc_vision::{Extractor, Face, FaceFinder, FaceModel, Image, Joined, Runtime, Siglip};

use crate::Result;
use crate::changes::Change;

/// One face's features of `mesh+siglip`.
pub struct View {
    pub features: Vec<f32>,
    head_angle: f32,
    /// Whether the built-in extractor takes it for covered.
    seems_covered: bool,
}

impl View {
    /// Only SigLIP notices a covered face.
    pub fn is_readable_by(&self, model: &Model) -> bool {
        let schema = model.schema();
        let has_siglip = schema.width == self.features.len();
        !(schema.preparation.is_turned_away(self.head_angle) || (has_siglip && self.seems_covered))
    }

    /// `starter` takes the first of the features.
    pub fn estimate(&self, model: &Model) -> Result<Av> {
        let features = aview1(&self.features[..model.schema().width]);
        Ok(model.predict(features.insert_axis(Axis(0)))?.overall())
    }
}

pub struct Viewer {
    finder: FaceFinder,
    extractor: Joined,
}

impl Viewer {
    pub fn load() -> Result<Self> {
        let runtime = Runtime::default();
        let parts: Vec<Box<dyn Extractor>> =
            vec![Box::new(FaceModel::built_in()), Box::new(Siglip::cached(runtime)?)];
        Ok(Self { finder: FaceFinder::load(runtime)?, extractor: Joined::new(parts)? })
    }

    pub fn schema(&self) -> Schema {
        let mut schema = Schema::new(self.extractor.width());
        schema.extractor = Some(self.extractor.name().into());
        schema.names = self.extractor.feature_names();
        schema.fps = Some(30.0);
        schema.preparation.max_angle = Some(50.0);
        schema
    }

    /// The places of the features that are called `NAME_0`, `NAME_1` and so on.
    pub fn numbered(&self, name: &str) -> Range<usize> {
        let names = self.extractor.feature_names();
        let first = names.iter().position(|own| *own == format!("{name}_0")).unwrap_or(0);
        let own = names[first..]
            .iter()
            .zip(0..)
            .take_while(|(own, index)| **own == format!("{name}_{index}"));
        first..first + own.count()
    }

    /// The places of the words' shares.
    pub fn words(&self) -> Range<usize> {
        self.numbered("mesh").end..self.numbered("change").start
    }

    /// The largest face of the photo after these changes, or `None` if none is found.
    pub fn view(
        &self,
        photo: &Image,
        changes: &[Change],
        rng: &mut SeededRng,
    ) -> Result<Option<View>> {
        let mut photo = photo.clone();
        let mut face = self.largest(&photo)?;
        for change in changes {
            let Some(found) = &face else { break };
            photo = change.apply(&photo, found, rng)?;
            face = self.largest(&photo)?;
        }
        let Some(face) = face else { return Ok(None) };
        let features = self.extractor.extract(&photo, &face)?;
        Ok(Some(View {
            features: features.values,
            head_angle: face.head_angle(),
            seems_covered: features.unreadable.is_some(),
        }))
    }

    fn largest(&self, image: &Image) -> Result<Option<Face>> {
        Ok(self.finder.find(image)?.into_iter().next())
    }
}
