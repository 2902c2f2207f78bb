//! A model's scores on a dataset.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use avc_core::{Origin, Part};
use avc_datasets::{Dataset, Options};
use avc_jobs::{Call, Observer, message, set, setting, text_or_value, warn};
use avc_metrics::Pooling;
use avc_models::{Device, InferenceSettings, Model};
use serde::{Deserialize, Serialize};

use super::Scored;
use crate::suitability::{BAG_FRAMES, as_scored, check_fits, differences, trained_subjects};
use crate::{Error, Evaluation};

/// The settings for scoring a model. People whom it trained on are left out, unless `split` asks for its training
/// part or for samples that its own training held out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct EvaluateSettings {
    /// How the dataset is read.
    #[serde(flatten)]
    pub data: Options,
    /// What the model sees of a recording.
    #[serde(flatten)]
    pub inference: InferenceSettings,
    /// Scores one part, by the dataset's `split` column or else by the model's record. No split is ever drawn.
    #[serde(deserialize_with = "text_or_value")]
    pub split: Option<Part>,
    /// Also scores people who have the name of someone whom the model trained on.
    pub include_trained: bool,
    /// A folder for the predictions.
    pub predictions: Option<PathBuf>,
    /// By default, all frames are joined.
    pub pooling: Option<Pooling>,
    /// Fixes the intervals. The default is 0.
    pub seed: Option<u64>,
    /// Where the model runs.
    pub device: Option<Device>,
    /// Replaces other files in `predictions`.
    pub overwrite: bool,
}

impl EvaluateSettings {
    /// Scores a built-in model or a model file.
    ///
    /// # Errors
    /// If the data does not suit the model, if nothing is left to score, or if the predictions cannot be written.
    pub fn run(&self, model: &Path, dataset: &Path, observer: Observer) -> Result<Scored, Error> {
        let model = Model::named(model)?.on_device(self.device.unwrap_or_default())?;
        let data = Dataset::open_all(&[dataset], &self.data, Some(model.schema()))?;
        data.report_warnings(observer);
        let (evaluation, left_out) = self.predict(&model, &data, observer)?;
        if let Some(folder) = &self.predictions {
            evaluation.write_predictions(
                folder,
                &model,
                (dataset, data.sources()),
                self.overwrite,
            )?;
        }
        Ok(Scored { left_out, ..Scored::of(&evaluation, None, self.pooling, self.seed, observer)? })
    }

    /// The predictions, and the people who were left out.
    pub(crate) fn predict(
        &self,
        model: &Model,
        data: &Dataset,
        observer: Observer,
    ) -> Result<(Evaluation, Vec<String>), Error> {
        check_fits(model, data)?;
        for difference in differences(model, data) {
            warn(observer, difference);
        }
        let inference = self.inference.for_model(model, observer)?;
        let (chosen, left_out) = self.choose(model, data, observer)?;
        let chosen = as_scored(model.network(), chosen, inference);
        for of_cutting in &chosen.warnings()[data.warnings().len()..] {
            warn(observer, of_cutting);
        }
        let evaluation = Evaluation::predicted(model, &chosen, inference)?;
        if evaluation.items.is_empty() {
            return Err(Error::Unsuitable(message!(
                "the clips are shorter than the model's bags of {} frames, so there is nothing to \
                 score; give each one label, as a bag, or use {}",
                model.network().window.unwrap_or(BAG_FRAMES),
                Call::Predict
            )));
        }
        Ok((evaluation, left_out))
    }

    fn choose(
        &self,
        model: &Model,
        data: &Dataset,
        observer: Observer,
    ) -> Result<(Dataset, Vec<String>), Error> {
        let known = model.people();
        let part_of =
            |origin: &Origin| data.declared_part(origin).or_else(|| known.part_of(origin));
        let part = data.filter(|origin| self.split.is_none() || part_of(origin) == self.split);
        if let Some(split) = self.split.filter(|_| part.samples().is_empty()) {
            return Err(Error::Unsuitable(message!(
                "the {split} split is empty: neither the dataset's `split` column nor the model's \
                 record puts any of its samples there. Without {}, all new people are scored",
                setting("split")
            )));
        }

        let trained = trained_subjects(model, data);
        // A blend shows each of its parents.
        let is_new = |origin: &Origin| {
            !origin.parents().iter().chain([origin]).any(|own| trained.contains(own.subject()))
        };
        let is_asked_for = |origin: &Origin| match self.split {
            None => self.include_trained,
            Some(split) => {
                self.include_trained || split == Part::Train || known.part_of(origin) == self.split
            }
        };
        let not_new = |asked: bool| {
            let origins =
                part.samples().origins().filter(|own| !is_new(own) && is_asked_for(own) == asked);
            Vec::from_iter(origins.map(|own| own.subject().to_owned()).collect::<BTreeSet<_>>())
        };
        let included = not_new(true);
        if !included.is_empty() {
            warn(
                observer,
                message!(
                    "the model trained on {}, so these scores are not for new people",
                    included.join(", ")
                ),
            );
        }
        let left_out = not_new(false);
        let chosen = part.filter(|origin| is_new(origin) || is_asked_for(origin));
        let notice = message!(
            "the model trained on {}, who are left out; to score them too, or if these are other \
             people of the same names, {}",
            left_out.join(", "),
            set("include_trained")
        );
        if chosen.samples().is_empty() {
            return Err(Error::Unsuitable(message!("nobody is left to score: {notice}")));
        }
        if !left_out.is_empty() {
            warn(observer, notice);
        }
        if !self.include_trained {
            check_people_are_known(model, &chosen)?;
        }
        Ok((chosen, left_out))
    }
}

/// A recording of nobody in particular may show someone whom the model trained on, unless its own split had it.
fn check_people_are_known(model: &Model, data: &Dataset) -> Result<(), Error> {
    let known = model.people();
    // The built-in models trained on synthetic faces.
    if known.is_empty() || model.built_in().is_some() {
        return Ok(());
    }
    let is_unknown =
        |origin: &&Origin| !data.names_subject(origin) && known.part_of(origin).is_none();
    let Some(origin) = data.samples().origins().find(is_unknown) else { return Ok(()) };
    Err(Error::Unsuitable(message!(
        "nothing says who is in `{}` but its own name, so the model may have trained on them; \
         name the people as `subject` in the labels and run {} again, or to score them whoever \
         they are, {}",
        origin.subject(),
        Call::Extract,
        set("include_trained")
    )))
}

impl Evaluation {
    /// Predicts one part of a dataset, or for `None` all people who are new to the model, as
    /// [`EvaluateSettings`] describes.
    ///
    /// # Errors
    /// If the data does not suit the model, or if nothing is left to score.
    pub fn of_part(
        model: &Model,
        data: &Dataset,
        part: Option<Part>,
        observer: Observer,
    ) -> Result<Self, Error> {
        let settings = EvaluateSettings { split: part, ..EvaluateSettings::default() };
        let (evaluation, _left_out) = settings.predict(model, data, observer)?;
        Ok(evaluation)
    }
}
