use std::path::{Path, PathBuf};

use avc_features::Schema;

use super::{Crop, EmoNet, Emoca, Extractor, ExtractorKind, Joined, OnnxSettings};
use crate::{Error, Runtime, checkpoint};

/// Which extractor to load, and how. Start from the default and set fields.
///
/// ```
/// use avc_vision::{ExtractorChoice, ExtractorKind};
///
/// let mut choice = ExtractorChoice::default();
/// assert_eq!(choice.load(None)?.name(), "mesh");
///
/// choice.extractor = Some(ExtractorKind::Blendshapes);
/// choice.joined_with = vec![ExtractorKind::Dinov2];
/// assert_eq!(choice.kinds(None)?, [ExtractorKind::Blendshapes, ExtractorKind::Dinov2]);
/// # Ok::<(), avc_vision::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExtractorChoice {
    /// By default what the model records, or without a model `Mesh`.
    pub extractor: Option<ExtractorKind>,
    /// Further ones, whose features follow those of `extractor`.
    pub joined_with: Vec<ExtractorKind>,
    /// Its checkpoint or network. Of joined extractors, it is for the one that cannot do without, or else for DINOv2.
    pub weights: Option<PathBuf>,
    /// EMOCA's or EmoNet's crop: by default the one that the model records, or else the authors'.
    pub crop: Option<Crop>,
    /// How an ONNX network gets its input.
    pub onnx: OnnxSettings,
    /// What runs it.
    pub runtime: Runtime,
}

impl ExtractorChoice {
    /// The first of its [`kinds`](Self::kinds).
    ///
    /// # Errors
    /// If none is chosen, and the model records none of ours.
    pub fn kind(&self, model: Option<&Schema>) -> Result<ExtractorKind, Error> {
        Ok(self.kinds(model)?[0])
    }

    /// The one or more kinds that it comes to, for the features of this model or for a new dataset.
    ///
    /// # Errors
    /// If none is chosen, and the model records none of ours.
    pub fn kinds(&self, model: Option<&Schema>) -> Result<Vec<ExtractorKind>, Error> {
        let mut kinds = match (self.extractor, model) {
            (Some(kind), _) => vec![kind],
            (None, None) => vec![ExtractorKind::default()],
            (None, Some(schema)) => {
                let recorded = schema.extractor.as_deref().and_then(ExtractorKind::all_named);
                let cause = "the model does not record which of our extractors made its \
                             features; name it with the setting `extractor`";
                recorded.ok_or_else(|| Error::Setup(cause.into()))?
            }
        };
        kinds.extend(&self.joined_with);
        Ok(kinds)
    }

    /// Loads those kinds, as one extractor.
    ///
    /// # Errors
    /// Those of [`kinds`](Self::kinds), of [`ExtractorKind::load`] and of [`Joined::new`].
    pub fn load(&self, model: Option<&Schema>) -> Result<Box<dyn Extractor>, Error> {
        let kinds = self.kinds(model)?;
        let recorded = model.and_then(|schema| schema.extractor.as_deref());
        if let [kind] = kinds[..] {
            return self.load_part(kind, self.weights.as_deref(), recorded);
        }
        if kinds.iter().filter(|kind| kind.needs_weights()).count() > 1 {
            let cause = "only one of emoca, emonet and onnx can be joined, since the setting \
                         `weights` names one file";
            return Err(Error::Setup(cause.into()));
        }
        let takes_weights = kinds.iter().max_by_key(|&&kind| {
            (
                kind.needs_weights(),
                kind == ExtractorKind::Dinov2,
                kind == ExtractorKind::Blendshapes,
            )
        });
        let mut recorded_parts = recorded.into_iter().flat_map(|name| name.split('+'));
        let mut parts = Vec::new();
        for kind in &kinds {
            let weights = if Some(kind) == takes_weights { self.weights.as_deref() } else { None };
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
}
