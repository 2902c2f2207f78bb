//! The settings that say which extractor to load, and how.

use std::path::{Path, PathBuf};

use avc_features::Schema;
use avc_jobs::{given, message, set, setting};
use serde::{Deserialize, Serialize};

use super::{
    Blendshapes, Crop, Dinov2, EmoNet, Emoca, Extractor, ExtractorKind, Extractors, FaceModel,
    Joined, OnnxExtractor, OnnxSettings, Siglip,
};
use crate::{Error, Runtime, checkpoint};

/// Which extractor to load, and how. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ExtractorChoice {
    /// By default what the model records, or without a model `mesh+siglip`.
    pub extractor: Option<Extractors>,
    /// Its checkpoint or network. Of joined extractors, it is for the one that cannot do without, or else the largest.
    pub weights: Option<PathBuf>,
    /// EMOCA's or EmoNet's crop: by default the one that the model records, or else the authors'.
    pub crop: Option<Crop>,
    /// What runs the networks.
    pub runtime: Option<Runtime>,
    /// For `onnx`: the side of its input, by default 224 pixels.
    pub input_size: Option<usize>,
    /// For `onnx`: the side of the crop in sides of the face, by default 1.1.
    pub input_crop: Option<f32>,
    /// For `onnx`: what is taken from red, green and blue in 0..1, by default ImageNet's.
    pub input_mean: Option<[f32; 3]>,
    /// For `onnx`: what they are then divided by, by default ImageNet's.
    pub input_deviation: Option<[f32; 3]>,
    /// For `onnx`: its input is `(1, size, size, 3)`.
    pub channels_last: bool,
}

impl ExtractorChoice {
    /// The kinds that it comes to for the features of this model. `None` if none is chosen, and the model records none
    /// of ours.
    pub fn kinds(&self, model: &Schema) -> Option<Extractors> {
        self.extractor.clone().or_else(|| Extractors::named(model.extractor.as_ref()?))
    }

    /// The names of the settings that are given, and have no effect on these kinds.
    pub fn idle_settings(&self, kinds: &[ExtractorKind]) -> Vec<&'static str> {
        let lacks = |kind| !kinds.contains(&kind);
        let no_onnx = lacks(ExtractorKind::Onnx);
        given([
            ("weights", self.weights.is_some() && kinds.is_empty()),
            (
                "crop",
                self.crop.is_some() && lacks(ExtractorKind::Emoca) && lacks(ExtractorKind::EmoNet),
            ),
            ("input_size", self.input_size.is_some() && no_onnx),
            ("input_crop", self.input_crop.is_some() && no_onnx),
            ("input_mean", self.input_mean.is_some() && no_onnx),
            ("input_deviation", self.input_deviation.is_some() && no_onnx),
            ("channels_last", self.channels_last && no_onnx),
        ])
    }

    /// Those of these kinds whose weights are not given, and so come from the cache if they have any.
    pub fn cached_kinds(&self, kinds: &[ExtractorKind]) -> Vec<ExtractorKind> {
        let given = self.weights.as_ref().and(taker_of_weights(kinds));
        kinds.iter().copied().filter(|&kind| Some(kind) != given).collect()
    }

    /// Loads these kinds as one extractor. `recorded` is the name that a model or a dataset has for it, which
    /// settles the crop and, in a folder of them, the checkpoint.
    ///
    /// # Errors
    /// If weights that it needs are missing, damaged or another network's, or if the kinds cannot be joined.
    pub fn load(
        &self,
        kinds: &[ExtractorKind],
        recorded: Option<&str>,
    ) -> Result<Box<dyn Extractor>, Error> {
        if let [kind] = kinds[..] {
            return self.load_part(kind, self.weights.as_deref(), recorded);
        }
        if kinds.iter().filter(|kind| kind.needs_weights()).count() > 1 {
            let cause = message!(
                "only one of emoca, emonet and onnx can be joined, since {} names one file",
                setting("weights")
            );
            return Err(Error::Setup(cause));
        }
        let takes_weights = taker_of_weights(kinds);
        let mut recorded_parts = recorded.into_iter().flat_map(|name| name.split('+'));
        let mut parts = Vec::new();
        for kind in kinds {
            let weights = if Some(*kind) == takes_weights { self.weights.as_deref() } else { None };
            parts.push(self.load_part(*kind, weights, recorded_parts.next())?);
        }
        Ok(Box::new(Joined::new(parts)?))
    }

    fn load_part(
        &self,
        kind: ExtractorKind,
        weights: Option<&Path>,
        recorded: Option<&str>,
    ) -> Result<Box<dyn Extractor>, Error> {
        let crop = self.crop.or(recorded.map(Crop::of_recorded)).unwrap_or(Crop::Authors);
        let load = |weights: Option<&Path>| self.load_kind(kind, weights, crop);
        let preferred = load(weights);
        let is_recorded = |extractor: &dyn Extractor| Some(extractor.name()) == recorded;
        let has_hash = recorded.is_some_and(|name| name.contains(':'));
        if !has_hash || preferred.as_deref().is_ok_and(is_recorded) {
            return preferred;
        }
        // The model may have learned from another of the folder's checkpoints.
        for path in weights.map(checkpoint::files_in).unwrap_or_default() {
            if let Ok(extractor) = load(Some(&path))
                && is_recorded(&*extractor)
            {
                return Ok(extractor);
            }
        }
        preferred
    }

    fn load_kind(
        &self,
        kind: ExtractorKind,
        weights: Option<&Path>,
        crop: Crop,
    ) -> Result<Box<dyn Extractor>, Error> {
        let runtime = self.runtime.unwrap_or_default();
        Ok(match (kind, weights) {
            (ExtractorKind::Mesh, None) => Box::new(FaceModel::built_in()),
            (ExtractorKind::Emoca, Some(path)) => {
                Box::new(Emoca::load(path, runtime)?.with_crop(crop))
            }
            (ExtractorKind::EmoNet, Some(path)) => {
                Box::new(EmoNet::load(path, runtime)?.with_crop(crop))
            }
            (ExtractorKind::Onnx, Some(path)) => {
                Box::new(OnnxExtractor::load(path, self.onnx(), runtime)?)
            }
            (ExtractorKind::Blendshapes, None) => Box::new(Blendshapes::cached(runtime)?),
            (ExtractorKind::Blendshapes, Some(path)) => Box::new(Blendshapes::load(path, runtime)?),
            (ExtractorKind::Dinov2, None) => Box::new(Dinov2::cached(runtime)?),
            (ExtractorKind::Dinov2, Some(path)) => Box::new(Dinov2::load(path, runtime)?),
            (ExtractorKind::Siglip, None) => Box::new(Siglip::cached(runtime)?),
            (ExtractorKind::Siglip, Some(path)) => Box::new(Siglip::load(path, runtime)?),
            (ExtractorKind::Mesh, Some(path)) => {
                let cause = message!(
                    "the mesh extractor takes no weights; say whose they are with {}",
                    setting("extractor")
                );
                return Err(Error::weights(path, cause));
            }
            (_, None) => {
                let cause =
                    message!("this extractor needs its checkpoint or network; {}", set("weights"));
                return Err(Error::Setup(cause));
            }
        })
    }

    fn onnx(&self) -> OnnxSettings {
        let usual = OnnxSettings::default();
        OnnxSettings {
            size: self.input_size.unwrap_or(usual.size),
            crop: self.input_crop.unwrap_or(usual.crop),
            mean: self.input_mean.unwrap_or(usual.mean),
            deviation: self.input_deviation.unwrap_or(usual.deviation),
            channels_last: self.channels_last,
        }
    }
}

/// The one among joined extractors that a given file of weights is for.
fn taker_of_weights(kinds: &[ExtractorKind]) -> Option<ExtractorKind> {
    let by_size = [ExtractorKind::Blendshapes, ExtractorKind::Dinov2, ExtractorKind::Siglip];
    kinds
        .iter()
        .copied()
        .max_by_key(|kind| (kind.needs_weights(), by_size.iter().position(|own| own == kind)))
}
