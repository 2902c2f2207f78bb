use std::path::Path;

use avc_features::Schema;
use serde::Deserialize;

use super::{
    Blendshapes, Dinov2, EmoNet, Emoca, Extractor, FaceModel, OnnxExtractor, OnnxSettings,
};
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
    /// [`Blendshapes`].
    Blendshapes,
    /// [`Dinov2`].
    Dinov2,
}

impl ExtractorKind {
    /// The one that made the features of a model or a dataset, if it records one of these, and not several.
    pub fn of(schema: &Schema) -> Option<Self> {
        match Self::all_named(schema.extractor.as_ref()?)?[..] {
            [kind] => Some(kind),
            _ => None,
        }
    }

    /// Those in a name such as `mesh` or `blendshapes+dinov2`, in any letter case and with or without
    /// hashes. `None` if one is not ours.
    ///
    /// ```
    /// use avc_vision::ExtractorKind::{self, Blendshapes, Dinov2};
    ///
    /// assert_eq!(ExtractorKind::all_named("Blendshapes+dinov2:ae1e"), Some(vec![Blendshapes, Dinov2]));
    /// assert_eq!(ExtractorKind::all_named("openface"), None);
    /// ```
    pub fn all_named(name: &str) -> Option<Vec<Self>> {
        let of_part = |part: &str| match part.split(':').next()?.trim().to_lowercase().as_str() {
            "mesh" => Some(Self::Mesh),
            "emoca" | "deca" => Some(Self::Emoca),
            "emonet" => Some(Self::EmoNet),
            "onnx" => Some(Self::Onnx),
            "blendshapes" => Some(Self::Blendshapes),
            "dinov2" => Some(Self::Dinov2),
            _ => None,
        };
        name.split('+').map(of_part).collect()
    }

    pub(super) fn needs_weights(self) -> bool {
        matches!(self, Self::Emoca | Self::EmoNet | Self::Onnx)
    }

    /// Loads it. `Emoca`, `EmoNet` and `Onnx` need `weights`. Without them, `Blendshapes` and `Dinov2`
    /// come from the cache. Only `Onnx` uses `settings`.
    ///
    /// # Errors
    /// If weights that it needs are missing, damaged or another network's, or if `Mesh` is given any.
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
            (Self::Blendshapes, None) => Box::new(Blendshapes::cached(runtime)?),
            (Self::Blendshapes, Some(path)) => Box::new(Blendshapes::load(path, runtime)?),
            (Self::Dinov2, None) => Box::new(Dinov2::cached(runtime)?),
            (Self::Dinov2, Some(path)) => Box::new(Dinov2::load(path, runtime)?),
            (Self::Mesh, Some(path)) => {
                let cause = "the mesh extractor takes no weights; say whose they are with the \
                             setting `extractor`";
                return Err(Error::weights(path, cause));
            }
            (_, None) => {
                return Err(Error::Setup(
                    "this extractor needs its checkpoint or network; set `weights`".into(),
                ));
            }
        })
    }
}
