use std::num::NonZeroUsize;

use avc_augment::Augmenter;
use avc_experiments::{Architecture, TrainingRecipe};
use avc_models::{Aggregation, Optimizer, Output};

use super::{AugmentArgs, Common, finite, one_of};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum RecipeName {
    Paper,
    Recommended,
}

impl RecipeName {
    pub fn name(self) -> String {
        ["paper", "recommended"][self as usize].into()
    }

    pub fn recipe(self, architecture: Architecture) -> TrainingRecipe {
        [TrainingRecipe::paper, TrainingRecipe::recommended][self as usize](architecture)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model and training (the recipe sets the defaults)")]
pub struct RecipeArgs {
    /// The network [default: bigru for clips, aggregator for bags]
    #[arg(long, value_parser = one_of::<Architecture>(&["bigru", "aggregator"]))]
    pub model: Option<Architecture>,
    /// The settings to start from
    #[arg(long, default_value = "paper")]
    pub recipe: RecipeName,
    /// Passes over the data
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// Steps in an epoch, in place of one pass
    #[arg(long, value_name = "N")]
    steps_per_epoch: Option<NonZeroUsize>,
    /// Add blends of the training clips
    #[arg(long)]
    augment: bool,
    /// What the bi-GRU gives a label pair for
    #[arg(long, value_parser = one_of::<Output>(&["frame", "window"]))]
    output: Option<Output>,
    /// How the aggregator joins a bag's frames
    #[arg(long, value_parser = one_of::<Aggregation>(&["attention", "mean", "per-frame"]))]
    aggregation: Option<Aggregation>,
    /// Frames in a window of the bi-GRU, or in a bag cut from a clip
    #[arg(long, visible_alias = "bag-frames", value_name = "N")]
    window: Option<NonZeroUsize>,
    /// Units in a layer
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Layers of the bi-GRU
    #[arg(long, value_name = "N")]
    layers: Option<usize>,
    /// Use only this many of the first features
    #[arg(long, value_name = "N")]
    leading_features: Option<NonZeroUsize>,
    /// Windows or bags in a step
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// How weight decay is applied
    #[arg(long, value_parser = one_of::<Optimizer>(&["adam", "adamw"]))]
    optimizer: Option<Optimizer>,
    /// The learning rate
    #[arg(long, value_parser = finite)]
    rate: Option<f64>,
    /// The weight decay
    #[arg(long, value_parser = finite)]
    decay: Option<f64>,
    /// Epochs between warm restarts; 0 for a constant rate
    #[arg(long, value_name = "N")]
    restart_epochs: Option<usize>,
    /// The share dropped between the bi-GRU's layers
    #[arg(long, value_parser = finite)]
    dropout: Option<f64>,
    /// Draw the loss's three weights anew for each step
    #[arg(long)]
    shake_shake: bool,
    /// Standardise each feature over the training data
    #[arg(long)]
    standardise: bool,
    /// Move the windows' borders in each epoch
    #[arg(long)]
    random_offsets: bool,
    /// The weight of a further loss on how the bi-GRU follows changes within 16 frames
    #[arg(long, value_name = "WEIGHT", value_parser = finite)]
    change_weight: Option<f64>,
    /// Keep a moving average of the weights, with this decay for each step
    #[arg(long, value_name = "DECAY", value_parser = finite)]
    averaging: Option<f64>,
    /// Train on the validation split too, and keep the last epoch
    #[arg(long)]
    train_on_validation: bool,
    #[command(flatten)]
    blending: AugmentArgs,
}

impl RecipeArgs {
    /// Puts the flags that were given over a recipe. Any flag for blending turns it on, but `--clip-frames`.
    pub fn over(
        &self,
        mut recipe: TrainingRecipe,
        common: &Common,
    ) -> anyhow::Result<TrainingRecipe> {
        macro_rules! set {
            ($part:ident: $($flag:ident),*) => {$(recipe.$part.$flag = self.$flag.map_or(recipe.$part.$flag, Into::into);)*};
        }
        set!(network: output, aggregation, window, hidden, layers, leading_features);
        set!(training: epochs, steps_per_epoch, batch, optimizer, rate, decay, dropout, change_weight, averaging);
        let training = &mut recipe.training;
        training.restart_epochs =
            self.restart_epochs.map_or(training.restart_epochs, NonZeroUsize::new);
        training.shake_shake |= self.shake_shake;
        training.standardise |= self.standardise;
        training.random_offsets |= self.random_offsets;
        (training.seed, recipe.device, recipe.clip_frames) =
            (common.seed, common.device, self.blending.clip_frames);
        recipe.train_on_validation |= self.train_on_validation;
        recipe.augment = Some(self.blending.builder()?)
            .filter(|builder| self.augment || *builder != Augmenter::builder());
        Ok(recipe)
    }

    /// The network that was asked for, or else the one that suits the data.
    pub fn architecture(&self, data: &avc_datasets::Dataset) -> Architecture {
        self.model.unwrap_or(if data.samples().bags().is_empty() {
            Architecture::BiGru
        } else {
            Architecture::Aggregator
        })
    }
}
