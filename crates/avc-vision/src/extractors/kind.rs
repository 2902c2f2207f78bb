use std::path::Path;

use avc_features::Schema;
use serde::Deserialize;

use super::{EmoNet, Emoca, Extractor, FaceModel, OnnxExtractor, OnnxSettings};
use crate::{Error, Runtime};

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
                    "the mesh extractor takes no weights; say whose they are with --extractor",
                ));
            }
            (_, None) => {
                return Err(Error::Setup(
                    "this extractor needs its checkpoint or network; pass --weights FILE".into(),
                ));
            }
        })
    }
}
