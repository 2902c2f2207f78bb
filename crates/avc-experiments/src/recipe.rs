use std::num::NonZeroUsize;
use std::path::Path;

use avc_augment::AugmenterBuilder;
use avc_core::{Clip, Part, Samples, Split};
use avc_datasets::{Dataset, check_leaks};
use avc_models::{Architecture, Device, Model, Network, Trained, Trainer, Training};
use serde::Serialize;

use crate::{Error, Event, Observer};

/// Frames in a bag that is cut from a clip, unless the network has a window.
pub(crate) const BAG_FRAMES: NonZeroUsize = NonZeroUsize::new(300).unwrap();

/// A network, its training and its augmentation. Start from a constructor and set fields.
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
        let (network, training) = match architecture {
            Architecture::Aggregator => (Network::aggregator(), Training::aggregator()),
            _ => (Network::bigru(), Training::bigru()),
        };
        Self {
            network,
            training,
            augment: None,
            clip_frames: None,
            train_on_validation: false,
            device: Device::Cpu,
        }
    }

    /// Our settings for the bi-GRU, which hold up better on new people. The aggregator keeps the paper's.
    pub fn recommended(architecture: Architecture) -> Self {
        let mut recipe = Self::paper(architecture);
        if architecture == Architecture::BiGru {
            (recipe.network.hidden, recipe.train_on_validation) = (64, true);
            let training = &mut recipe.training;
            (training.epochs, training.dropout, training.decay) = (20, 0.0, 1e-5);
            (training.standardise, training.random_offsets) = (true, true);
            (training.averaging, training.change_weight) = (0.999, 20.0);
        }
        recipe
    }

    /// Trains on the split's training part, and keeps the best epoch on its validation part.
    pub fn train(
        &self,
        data: &Dataset,
        split: &Split,
        observer: Observer,
    ) -> Result<Trained, Error> {
        self.fit(data, split, None, None, observer)
    }

    /// Like [`train`](Self::train), but starts from a trained model, whose network replaces the recipe's.
    pub fn fine_tune(
        &self,
        model: &Model,
        data: &Dataset,
        split: &Split,
        observer: Observer,
    ) -> Result<Trained, Error> {
        self.fit(data, split, Some(model), None, observer)
    }

    pub(crate) fn fit(
        &self,
        data: &Dataset,
        split: &Split,
        init: Option<&Model>,
        checkpoint: Option<&Path>,
        observer: Observer,
    ) -> Result<Trained, Error> {
        let (model, data) = match init {
            Some(model) => {
                crate::evaluation::check_fits(model, data)?;
                (
                    model.on_device(self.device)?,
                    data.clone().convert(model.schema().fps, model.schema().scale)?,
                )
            }
            None => (
                Model::new(self.network_for(data), data.schema().clone(), self.training.seed)?
                    .on_device(self.device)?,
                data.clone(),
            ),
        };
        let split = &self.split_for(&data, split);
        let shared = check_leaks(data.samples(), split)?;
        if !shared.is_empty() && init.is_none() {
            observer(Event::Warning(&format!(
                "{} people are in both the train and the test split, so test scores are not for new people",
                shared.len()
            )));
        }
        let (train, validation) =
            (data.samples().part(split, Part::Train), data.samples().part(split, Part::Validation));
        if validation.is_empty() && !self.train_on_validation {
            observer(Event::Warning("the validation split is empty, so the last epoch is kept"));
        }
        let [train, validation] = [self.augmented(train, observer)?, validation]
            .map(|samples| suited(model.network(), Dataset::new(samples, data.schema().clone())));
        train.warnings().iter().for_each(|warning| observer(Event::Warning(warning)));
        let mut trainer = Trainer::new(model, self.training.clone(), train.samples().clone())?
            .validation(validation.samples().clone())?;
        if let Some(path) = checkpoint {
            trainer = trainer.checkpoint(path)?;
        }
        let total = self.training.epochs;
        observer(Event::Progress { done: trainer.history().len(), total, note: "" });
        let mut trained = trainer.run(|epoch| {
            let scores = epoch
                .validation
                .map(|scores| scores.map(|scores| crate::scorecard::figure(scores.ccc())));
            let scores = scores.map(|ccc| {
                format!(", validation CCC {} arousal, {} valence", ccc.arousal, ccc.valence)
            });
            observer(Event::Progress {
                done: epoch.number,
                total,
                note: &format!("loss {:.3}{}", epoch.loss, scores.unwrap_or_default()),
            });
        })?;
        trained.model.set_split(split.clone());
        Ok(trained)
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
        if network.architecture == Architecture::Aggregator && !data.samples().clips().is_empty() {
            network.window = network.window.or(Some(BAG_FRAMES));
        }
        network
    }

    fn augmented(&self, train: Samples, observer: Observer) -> Result<Samples, Error> {
        let Some(settings) = &self.augment else { return Ok(train) };
        let parents = parents(&train, self.clip_frames)?;
        let plan = settings.clone().seed(self.training.seed).build()?.plan(&parents)?;
        if plan.shortfall() > 0 {
            observer(Event::Warning(&format!(
                "there are too few clips for {} of the blends",
                plan.shortfall()
            )));
        }
        let blends = (0..plan.recipes().len()).map(|index| plan.clip(index, &parents));
        Ok(Samples::Clips(
            train.clips().iter().cloned().map(Ok).chain(blends).collect::<Result<_, _>>()?,
        ))
    }
}

/// The clips that may be blended: recordings, cut if a length is given.
pub(crate) fn parents(
    train: &Samples,
    clip_frames: Option<NonZeroUsize>,
) -> Result<Vec<Clip>, Error> {
    if !train.bags().is_empty() {
        return Err(Error::Unsuitable(
            "blending needs clips with a label for each frame, and this dataset has bags".into(),
        ));
    }
    let recordings = train.clips().iter().filter(|clip| clip.origin().parents().is_empty());
    let parents: Vec<Clip> = recordings
        .flat_map(|clip| clip_frames.map_or_else(|| vec![clip.clone()], |frames| clip.cut(frames)))
        .collect();
    match clip_frames {
        Some(frames) if parents.is_empty() => Err(Error::Unsuitable(format!(
            "no training clip has {frames} frames; lower --clip-frames"
        ))),
        _ => Ok(parents),
    }
}

/// An aggregator gets clips as bags of its window.
pub(crate) fn suited(network: &Network, data: Dataset) -> Dataset {
    if network.architecture == Architecture::Aggregator {
        data.into_bags(network.window.unwrap_or(BAG_FRAMES))
    } else {
        data
    }
}
