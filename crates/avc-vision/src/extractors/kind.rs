use std::path::{Path, PathBuf};

use avc_features::Schema;
use serde::Deserialize;

use super::{Crop, EmoNet, Emoca, Extractor, FaceModel, OnnxExtractor, OnnxSettings};
use crate::{Error, Runtime, checkpoint};

/// One of the extractors that this crate has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ExtractorKind {
    /// The built-in [`FaceModel`].
    #[default]
    Mesh,
    /// [`Emoca`], which reads DECA's checkpoints too.
    Emoca,
    /// [`EmoNet`].
    EmoNet,
    /// [`OnnxExtractor`].
    Onnx,
}

impl ExtractorKind {
    /// The one that made the features of a model or a dataset, if it records one of these.
    pub fn of(schema: &Schema) -> Option<Self> {
        match schema.extractor.as_ref()?.split(':').next()?.to_lowercase().as_str() {
            "mesh" => Some(Self::Mesh),
            "emoca" | "deca" => Some(Self::Emoca),
            "emonet" => Some(Self::EmoNet),
            "onnx" => Some(Self::Onnx),
            _ => None,
        }
    }

    /// Loads it. All but `Mesh` need `weights`, and only `Onnx` uses `settings`.
    pub fn load(
        self,
        weights: Option<&Path>,
        settings: OnnxSettings,
        runtime: Runtime,
    ) -> Result<Box<dyn Extractor>, Error> {
        Ok(match (self, weights) {
            (Self::Mesh, None) => Box::new(FaceModel::built_in()),
            (Self::Emoca, Some(path)) => Box::new(Emoca::load(path, runtime)?),
            (Self::EmoNet, Some(path)) => Box::new(EmoNet::load(path, runtime)?),
            (Self::Onnx, Some(path)) => Box::new(OnnxExtractor::load(path, settings, runtime)?),
            (Self::Mesh, Some(path)) => {
                return Err(Error::weights(
                    path,
                    "the mesh extractor takes no weights; say whose they are with the setting `extractor`",
                ));
            }
            (_, None) => {
                return Err(Error::Setup(
                    "this extractor needs its checkpoint or network; set `weights`".into(),
                ));
            }
        })
    }
}

/// Which extractor to load, and how. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExtractorChoice {
    /// By default the one that the model records, or without a model `Mesh`.
    pub extractor: Option<ExtractorKind>,
    /// Its checkpoint or network.
    pub weights: Option<PathBuf>,
    /// EMOCA's or EmoNet's crop: by default the one that the model records, or else the authors'.
    pub crop: Option<Crop>,
    /// How an ONNX network gets its input.
    pub onnx: OnnxSettings,
    /// What runs it.
    pub runtime: Runtime,
}

impl ExtractorChoice {
    /// The kind that it comes to, for the features of this model or for a new dataset.
    ///
    /// # Errors
    /// If none is chosen, and the model records none of ours.
    pub fn kind(&self, model: Option<&Schema>) -> Result<ExtractorKind, Error> {
        match (self.extractor, model) {
            (Some(kind), _) => Ok(kind),
            (None, None) => Ok(ExtractorKind::default()),
            (None, Some(schema)) => ExtractorKind::of(schema).ok_or_else(|| {
                Error::Setup("the model does not record which of our extractors made its features; name it with the setting `extractor`".into())
            }),
        }
    }

    /// Loads that kind.
    ///
    /// # Errors
    /// Those of [`kind`](Self::kind) and of [`ExtractorKind::load`].
    pub fn load(&self, model: Option<&Schema>) -> Result<Box<dyn Extractor>, Error> {
        let recorded = model.and_then(|schema| schema.extractor.as_deref());
        let crop = self.crop.or(recorded.map(Crop::of_recorded)).unwrap_or(Crop::Authors);
        let kind = self.kind(model)?;
        let load = |weights: Option<&Path>| -> Result<Box<dyn Extractor>, Error> {
            match (kind, weights) {
                (ExtractorKind::Emoca, Some(path)) => {
                    Ok(Box::new(Emoca::load(path, self.runtime)?.with_crop(crop)))
                }
                (ExtractorKind::EmoNet, Some(path)) => {
                    Ok(Box::new(EmoNet::load(path, self.runtime)?.with_crop(crop)))
                }
                _ => kind.load(weights, self.onnx.clone(), self.runtime),
            }
        };
        let preferred = load(self.weights.as_deref());
        let is_recorded = |extractor: &dyn Extractor| Some(extractor.name()) == recorded;
        let has_hash = recorded.is_some_and(|name| name.contains(':'));
        if !has_hash || preferred.as_deref().is_ok_and(is_recorded) {
            return preferred;
        }
        // The model may have learned from another of the folder's checkpoints.
        let others = self.weights.iter().flat_map(|folder| checkpoint::files_in(folder));
        let mut loaded = others.filter_map(|path| load(Some(&path)).ok());
        loaded.find(|extractor| is_recorded(&**extractor)).map_or(preferred, Ok)
    }
}
