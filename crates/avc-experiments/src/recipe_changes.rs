//! A named recipe, and single settings over it.

use std::num::NonZeroUsize;

use avc_augment::AugmenterBuilder;
use avc_datasets::Dataset;
use avc_models::{Aggregation, Architecture, Device, Model, Optimizer, Output};
use serde::Deserialize;

use crate::{Error, TrainingRecipe};

/// One of the recipes that have a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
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

/// Settings that go over a recipe, each named as in [`TrainingRecipe`]. What is `None` or `false` stays
/// the recipe's. Start from the default and set fields.
///
/// ```
/// use avc_experiments::{RecipeChanges, RecipeName};
///
/// let mut changes = RecipeChanges::default();
/// changes.recipe = RecipeName::Recommended;
/// changes.epochs = Some(3);
/// let recipe = changes.recipe_for(&avc_datasets::synthetic::clips(3, 1, 10, 0), None)?;
/// assert_eq!((recipe.network.hidden, recipe.training.epochs), (64, 3));
/// # Ok::<(), avc_experiments::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is documented where it lands")]
pub struct RecipeChanges {
    /// The recipe to start from.
    pub recipe: RecipeName,
    /// By default the bi-GRU for clips, and the aggregator for bags.
    pub architecture: Option<Architecture>,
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
    pub shake_shake: bool,
    pub standardise: bool,
    pub random_offsets: bool,
    pub change_weight: Option<f64>,
    pub averaging: Option<f64>,
    pub augment: Option<AugmenterBuilder>,
    pub clip_frames: Option<NonZeroUsize>,
    pub train_on_validation: bool,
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
            let architecture = self.architecture.unwrap_or(suited);
            return Ok(self.over(self.recipe.recipe(architecture)));
        };
        let named = self.recipe.recipe(network.architecture);
        let recipe = self.over(TrainingRecipe { network: network.clone(), ..named });
        let asks_for_another = self.architecture.is_some_and(|asked| asked != network.architecture);
        if recipe.network != *network || asks_for_another {
            return Err(Error::Unsuitable(
                "the setting `init` keeps its model's network; leave out what changes it, such as \
                 the setting `architecture` or the setting `hidden`"
                    .into(),
            ));
        }
        Ok(recipe)
    }

    /// Puts the changes over any recipe.
    pub fn over(&self, mut recipe: TrainingRecipe) -> TrainingRecipe {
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
        training.shake_shake |= self.shake_shake;
        training.standardise |= self.standardise;
        training.random_offsets |= self.random_offsets;
        training.change_weight = self.change_weight.unwrap_or(training.change_weight);
        training.averaging = self.averaging.unwrap_or(training.averaging);

        recipe.augment = self.augment.clone().or(recipe.augment);
        recipe.clip_frames = self.clip_frames.or(recipe.clip_frames);
        recipe.train_on_validation |= self.train_on_validation;
        recipe.device = self.device.unwrap_or(recipe.device);
        recipe
    }

    /// A warning for each change that cannot take effect in the recipe that it led to.
    pub fn without_effect(&self, recipe: &TrainingRecipe, is_fine_tuning: bool) -> Vec<String> {
        let architecture = recipe.network.architecture;
        let unused = recipe.network.unused_settings();
        let given = [
            ("output", self.output.is_some()),
            ("aggregation", self.aggregation.is_some()),
            ("layers", self.layers.is_some()),
            ("dropout", self.dropout.is_some()),
            ("random_offsets", self.random_offsets),
            ("change_weight", self.change_weight.is_some()),
        ];
        let mut warnings = Vec::new();
        for (name, is_given) in given {
            if is_given && unused.contains(&name) {
                warnings.push(format!(
                    "the setting `{name}` has no effect on this `{}`",
                    architecture.name()
                ));
            }
        }
        if self.recipe == RecipeName::Recommended && architecture.recommended().is_none() {
            warnings.push(format!(
                "`{}` has only one set of defaults, so the setting `recipe` has no effect",
                architecture.name()
            ));
        }
        if self.standardise && is_fine_tuning {
            warnings.push(
                "a fine-tuned model keeps its scaling, so the setting `standardise` has no effect"
                    .into(),
            );
        }
        if self.clip_frames.is_some() && recipe.augment.is_none() {
            warnings
                .push("the setting `clip_frames` has no effect unless you set `augment`".into());
        }
        warnings
    }
}
