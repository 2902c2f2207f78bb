use std::num::NonZeroUsize;
use std::path::Path;

use avc_augment::AugmenterBuilder;
use avc_core::{Part, Samples, Split};
use avc_datasets::{Dataset, check_leaks};
use avc_jobs::{Cancel, Event, Observer, message, warn};
use avc_models::{Architecture, Device, Model, Network, Trained, Trainer, Training};
use avc_report::figure;
use serde::{Deserialize, Serialize};

use crate::suitability::{BAG_FRAMES, as_learned, check_fits, differences};
use crate::{Error, blends};

/// One of the recipes that have a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RecipeName {
    /// [`TrainingRecipe::paper`].
    #[default]
    Paper,
    /// [`TrainingRecipe::recommended`].
    Recommended,
}

impl RecipeName {
    /// `paper` or `recommended`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Recommended => "recommended",
        }
    }

    /// Its settings for this kind of model.
    pub fn recipe(self, architecture: Architecture) -> TrainingRecipe {
        match self {
            Self::Paper => TrainingRecipe::paper(architecture),
            Self::Recommended => TrainingRecipe::recommended(architecture),
        }
    }
}

/// A network, its training and its augmentation. Start from a constructor and set fields.
///
/// ```
/// use avc_experiments::{Architecture, TrainingRecipe};
///
/// let data = avc_datasets::synthetic::clips(5, 1, 20, 0);
/// let mut recipe = TrainingRecipe::paper(Architecture::BiGru);
/// recipe.network.hidden = 8;
/// recipe.training.epochs = 2;
/// let trained = recipe.train(&data, &data.split(None, 0)?, &|_| ())?;
/// assert_eq!(trained.history.len(), 2);
/// # Ok::<(), avc_experiments::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrainingRecipe {
    /// The network. An aggregator's window is the length of the bags that are cut from clips, by default 300.
    pub network: Network,
    /// Its training. The seed also fixes the initial weights and the blends.
    pub training: Training,
    /// Adds blends of the training clips.
    pub augment: Option<AugmenterBuilder>,
    /// Cuts the training clips to this length before blending them.
    pub clip_frames: Option<NonZeroUsize>,
    /// Trains on the validation part too, and so keeps the last epoch.
    pub train_on_validation: bool,
    /// Where it trains.
    pub device: Device,
}

impl TrainingRecipe {
    /// The paper's settings for this network, without augmentation.
    pub fn paper(architecture: Architecture) -> Self {
        let (network, training) = architecture.paper();
        Self {
            network,
            training,
            augment: None,
            clip_frames: None,
            train_on_validation: false,
            device: Device::Cpu,
        }
    }

    /// Our settings for the bi-GRU. Other models have just one recipe.
    pub fn recommended(architecture: Architecture) -> Self {
        let paper = Self::paper(architecture);
        match architecture.recommended() {
            Some((network, training)) => {
                Self { network, training, train_on_validation: true, ..paper }
            }
            None => paper,
        }
    }

    /// Checks all that can be checked before training on this data.
    ///
    /// # Errors
    /// If a setting is out of its range, or does not suit the others or the data.
    pub fn check(&self, data: &Dataset) -> Result<(), Error> {
        self.training.check()?;
        self.network.check(data.schema().width)?;
        if let Some(settings) = &self.augment {
            settings.clone().build()?;
            blends::parents(data.samples(), self.clip_frames)?;
        }
        Ok(())
    }

    /// Trains on the split's training part, and keeps the best epoch on its validation part.
    ///
    /// # Errors
    /// If the settings do not suit the data, or the loss is no longer a number.
    pub fn train(
        &self,
        data: &Dataset,
        split: &Split,
        observer: Observer,
    ) -> Result<Trained, Error> {
        self.fit(data, split, None, None, &Cancel::default(), observer)
    }

    /// Like [`train`](Self::train), but starts from a trained model, whose network replaces the recipe's.
    ///
    /// # Errors
    /// If [`train`](Self::train) would fail, or if the data does not suit the model.
    pub fn fine_tune(
        &self,
        model: &Model,
        data: &Dataset,
        split: &Split,
        observer: Observer,
    ) -> Result<Trained, Error> {
        self.fit(data, split, Some(model), None, &Cancel::default(), observer)
    }

    pub(crate) fn fit(
        &self,
        data: &Dataset,
        split: &Split,
        init: Option<&Model>,
        checkpoint: Option<&Path>,
        cancel: &Cancel,
        observer: Observer,
    ) -> Result<Trained, Error> {
        let label_scale = data.schema().scale;
        let (mut model, data) = self.starting_point(data, init, observer)?;
        model.set_only(data.schema().only);
        let split = &self.split_for(&data, split);
        let shared = check_leaks(data.samples(), split)?;
        if !shared.is_empty() && init.is_none() {
            warn(
                observer,
                message!(
                    "{} people are in both the train and the test split, so test scores are not \
                     for new people",
                    shared.len()
                ),
            );
        }
        let train = data.samples().part(split, Part::Train);
        let validation = data.samples().part(split, Part::Validation);
        if validation.is_empty() && !self.train_on_validation {
            warn(observer, "the validation split is empty, so the last epoch is kept");
        }
        let for_network = |samples: Samples| {
            as_learned(model.network(), Dataset::new(samples, data.schema().clone()))
        };
        let train = for_network(self.augmented(train, observer)?);
        let validation = for_network(validation);
        for warning in train.warnings() {
            warn(observer, warning);
        }
        let mut trainer = Trainer::new(model, self.training.clone(), train.samples().clone())?
            .validation(validation.samples().clone())?
            .cancelled_by(cancel.clone());
        if let Some(path) = checkpoint {
            trainer = trainer.checkpoint(path)?;
        }
        let total = self.training.epochs;
        observer(Event::Progress { done: trainer.history().len(), total, note: "" });
        let mut trained = trainer.run(|epoch| {
            let mut note = format!("loss {:.3}", epoch.loss);
            if let Some(scores) = epoch.validation {
                let ccc = scores.map(|scores| figure(scores.ccc()));
                note +=
                    &format!(", validation CCC {} arousal, {} valence", ccc.arousal, ccc.valence);
            }
            observer(Event::Progress { done: epoch.number, total, note: &note });
        })?;
        trained.model.set_split(split);
        trained.model.set_scale(label_scale);
        trained.model.record_training_data(data.schema());
        Ok(trained)
    }

    /// The model that training starts from, and the data at that model's rate and scale.
    fn starting_point(
        &self,
        data: &Dataset,
        init: Option<&Model>,
        observer: Observer,
    ) -> Result<(Model, Dataset), Error> {
        let Some(init) = init else {
            let model =
                Model::new(self.network_for(data), data.schema().clone(), self.training.seed)?;
            return Ok((model.on_device(self.device)?, data.clone()));
        };
        check_fits(init, data)?;
        for difference in differences(init, data) {
            warn(observer, difference);
        }
        let model = init.on_device(self.device)?;
        let data = data.clone().convert(init.schema().fps, init.schema().scale)?;
        Ok((model, data))
    }

    pub(crate) fn split_for(&self, data: &Dataset, split: &Split) -> Split {
        if !self.train_on_validation {
            return split.clone();
        }
        let mut merged = Split::default();
        for origin in data.samples().origins() {
            match split.part_of(origin) {
                Some(Part::Test) => merged.insert(origin, Part::Test),
                Some(_) => merged.insert(origin, Part::Train),
                None => {}
            }
        }
        merged
    }

    pub(crate) fn network_for(&self, data: &Dataset) -> Network {
        let mut network = self.network.clone();
        if network.architecture.learns_from_bags() && !data.samples().clips().is_empty() {
            network.window = network.window.or(Some(BAG_FRAMES));
        }
        network
    }

    fn augmented(&self, train: Samples, observer: Observer) -> Result<Samples, Error> {
        let Some(settings) = &self.augment else { return Ok(train) };
        let parents = blends::parents(&train, self.clip_frames)?;
        let augmenter = settings.clone().seed(self.training.seed).build()?;
        let plan = blends::plan(&augmenter, &parents, observer)?;
        let mut clips = train.clips().to_vec();
        for index in 0..plan.recipes().len() {
            clips.push(plan.clip(index, &parents)?);
        }
        Ok(Samples::Clips(clips))
    }
}
