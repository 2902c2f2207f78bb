//! A named recipe, and single settings over it.

use std::num::NonZeroUsize;

use avc_datasets::Dataset;
use avc_jobs::{Observer, given, message, set, setting, warn_of_idle};
use avc_models::{Aggregation, Architecture, Device, Model, Optimizer, Output, Training};
use serde::{Deserialize, Serialize};

use super::BlendSettings;
use crate::{Error, RecipeName, TrainingRecipe};

/// Settings that go over a recipe, each named as in [`TrainingRecipe`]. What is `None` stays
/// the recipe's. Start from the default and set fields.
///
/// ```
/// use avc_experiments::{RecipeChanges, RecipeName};
///
/// let mut changes = RecipeChanges::default();
/// changes.recipe = Some(RecipeName::Recommended);
/// changes.epochs = Some(3);
/// let recipe = changes.recipe_for(&avc_datasets::synthetic::clips(3, 1, 10, 0), None)?;
/// assert_eq!((recipe.network.hidden, recipe.training.epochs), (64, 3));
/// # Ok::<(), avc_experiments::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is documented where it lands")]
pub struct RecipeChanges {
    /// The recipe to start from; by default the paper's, or for a built-in model [`Training::tuning`].
    pub recipe: Option<RecipeName>,
    /// By default the bi-GRU for clips, and the aggregator for bags.
    pub model: Option<Architecture>,
    pub output: Option<Output>,
    pub aggregation: Option<Aggregation>,
    pub window: Option<NonZeroUsize>,
    pub hidden: Option<usize>,
    pub layers: Option<usize>,
    pub leading_features: Option<NonZeroUsize>,
    pub seed: Option<u64>,
    pub epochs: Option<usize>,
    pub steps_per_epoch: Option<NonZeroUsize>,
    pub batch: Option<usize>,
    pub optimizer: Option<Optimizer>,
    pub rate: Option<f64>,
    pub decay: Option<f64>,
    /// 0 for a constant rate.
    pub restart_epochs: Option<usize>,
    pub dropout: Option<f64>,
    pub shake_shake: Option<bool>,
    pub standardise: Option<bool>,
    pub random_offsets: Option<bool>,
    pub change_weight: Option<f64>,
    pub averaging: Option<f64>,
    /// By default it blends if the recipe does, or if any setting for blending is given.
    pub augment: Option<bool>,
    #[serde(flatten)]
    pub blending: BlendSettings,
    pub train_on_validation: Option<bool>,
    pub device: Option<Device>,
}

impl RecipeChanges {
    /// The named recipe for this data, with the changes. To fine-tune `init`, it has that model's network.
    ///
    /// # Errors
    /// If a setting would change the network of `init`.
    pub fn recipe_for(
        &self,
        data: &Dataset,
        init: Option<&Model>,
    ) -> Result<TrainingRecipe, Error> {
        let Some(network) = init.map(Model::network) else {
            let has_bags = !data.samples().bags().is_empty();
            let suited = if has_bags { Architecture::Aggregator } else { Architecture::BiGru };
            let architecture = self.model.unwrap_or(suited);
            return self.over(self.recipe.unwrap_or_default().recipe(architecture));
        };
        let mut named = self.recipe.unwrap_or_default().recipe(network.architecture);
        if self.recipe.is_none() && init.and_then(Model::built_in).is_some() {
            named.training = Training::tuning();
        }
        let recipe = self.over(TrainingRecipe { network: network.clone(), ..named })?;
        let asks_for_another = self.model.is_some_and(|asked| asked != network.architecture);
        if recipe.network != *network || asks_for_another {
            return Err(Error::Unsuitable(message!(
                "{} keeps its model's network; leave out what changes it, such as {} or {}",
                setting("init"),
                setting("model"),
                setting("hidden")
            )));
        }
        Ok(recipe)
    }

    /// Puts the changes over any recipe.
    pub(super) fn over(&self, mut recipe: TrainingRecipe) -> Result<TrainingRecipe, Error> {
        let network = &mut recipe.network;
        network.output = self.output.unwrap_or(network.output);
        network.aggregation = self.aggregation.unwrap_or(network.aggregation);
        network.window = self.window.or(network.window);
        network.hidden = self.hidden.unwrap_or(network.hidden);
        network.layers = self.layers.unwrap_or(network.layers);
        network.leading_features = self.leading_features.or(network.leading_features);

        let training = &mut recipe.training;
        training.seed = self.seed.unwrap_or(training.seed);
        training.epochs = self.epochs.unwrap_or(training.epochs);
        training.steps_per_epoch = self.steps_per_epoch.or(training.steps_per_epoch);
        training.batch = self.batch.unwrap_or(training.batch);
        training.optimizer = self.optimizer.unwrap_or(training.optimizer);
        training.rate = self.rate.unwrap_or(training.rate);
        training.decay = self.decay.unwrap_or(training.decay);
        if let Some(epochs) = self.restart_epochs {
            training.restart_epochs = NonZeroUsize::new(epochs);
        }
        training.dropout = self.dropout.unwrap_or(training.dropout);
        training.shake_shake = self.shake_shake.unwrap_or(training.shake_shake);
        training.standardise = self.standardise.unwrap_or(training.standardise);
        training.random_offsets = self.random_offsets.unwrap_or(training.random_offsets);
        training.change_weight = self.change_weight.unwrap_or(training.change_weight);
        training.averaging = self.averaging.unwrap_or(training.averaging);

        if self.augment == Some(false) {
            recipe.augment = None;
        } else if self.augment == Some(true) || self.blending.asks_for_blends() {
            recipe.augment = Some(self.blending.builder()?);
        }
        recipe.clip_frames = self.blending.clip_frames.or(recipe.clip_frames);
        recipe.train_on_validation = self.train_on_validation.unwrap_or(recipe.train_on_validation);
        recipe.device = self.device.unwrap_or(recipe.device);
        Ok(recipe)
    }

    /// Warns of each change that cannot take effect in the recipe that it led to.
    pub(super) fn warn_of_idle_changes(&self, recipe: &TrainingRecipe, observer: Observer) {
        let architecture = recipe.network.architecture;
        let unused = recipe.network.unused_settings();
        let mut idle = given([
            ("output", self.output.is_some()),
            ("aggregation", self.aggregation.is_some()),
            ("layers", self.layers.is_some()),
            ("dropout", self.dropout.is_some()),
            ("random_offsets", self.random_offsets == Some(true)),
            ("change_weight", self.change_weight.is_some()),
        ]);
        idle.retain(|name| unused.contains(name));
        if self.recipe == Some(RecipeName::Recommended) && architecture.recommended().is_none() {
            idle.push("recipe");
        }
        warn_of_idle(observer, idle, format_args!("on this `{}`", architecture.name()));
        let cuts_for_nothing = self.blending.clip_frames.is_some() && recipe.augment.is_none();
        warn_of_idle(
            observer,
            given([("clip_frames", cuts_for_nothing)]),
            message!("unless you {}", set("augment")),
        );
    }
}
