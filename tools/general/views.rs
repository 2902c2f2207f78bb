//! From a photo, or a changed copy of it, to features and estimates.

use avc_core::ndarray::{Axis, aview1};
use avc_core::{Av, SeededRng};
use avc_models::{Model, Schema};
use avc_vision::{
    Blendshapes, Dinov2, Extractor, Face, FaceFinder, FaceModel, Image, Joined, Runtime,
};

use crate::Result;
use crate::changes::Change;

/// One face, as each built-in model gets it.
pub struct View {
    pub features: Vec<f32>,
    pub mesh: Vec<f32>,
}

pub fn estimate(model: &Model, features: &[f32]) -> Result<Av> {
    Ok(model.predict(aview1(features).insert_axis(Axis(0)))?.overall())
}

pub struct Viewer {
    finder: FaceFinder,
    extractor: Joined,
}

impl Viewer {
    pub fn load() -> Result<Self> {
        let runtime = Runtime::default();
        let extractor = Joined::new(vec![
            Box::new(Blendshapes::cached(runtime)?),
            Box::new(Dinov2::cached(runtime)?),
        ])?;
        Ok(Self { finder: FaceFinder::load(runtime)?, extractor })
    }

    pub fn schema(&self) -> Schema {
        let mut schema = Schema::new(self.extractor.width());
        schema.extractor = Some(self.extractor.name().into());
        schema.names = self.extractor.feature_names();
        schema.fps = Some(30.0);
        schema.preparation.max_angle = Some(50.0);
        schema
    }

    /// The largest face of the changed photo, or `None` if none is found.
    pub fn view(&self, photo: &Image, change: Change, rng: &mut SeededRng) -> Result<Option<View>> {
        let Some(face) = self.largest(photo)? else { return Ok(None) };
        let changed = change.apply(photo, &face, rng)?;
        let Some(face) = self.largest(&changed)? else { return Ok(None) };
        let features = self.extractor.extract(&changed, &face)?.values;
        let is_valid = features.iter().all(|value| value.is_finite());
        Ok(is_valid.then(|| View { features, mesh: FaceModel::built_in().coefficients(&face) }))
    }

    fn largest(&self, image: &Image) -> Result<Option<Face>> {
        Ok(self.finder.find(image)?.into_iter().next())
    }
}
