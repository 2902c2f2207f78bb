use std::num::NonZeroUsize;

use avc_experiments::{Aggregation, Architecture, Optimizer, Output, RecipeChanges, RecipeName};
use clap::builder::TypedValueParser;

use super::{AugmentArgs, Common, finite, one_of};

pub fn recipe_name() -> impl TypedValueParser<Value = RecipeName> {
    one_of(&["paper", "recommended"])
}

fn architecture() -> impl TypedValueParser<Value = Architecture> {
    one_of(&Architecture::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model and training (the recipe sets the defaults)")]
pub struct RecipeArgs {
    /// The network; causal is the one for live use [default: bigru for clips, aggregator for bags]
    #[arg(long, value_parser = architecture())]
    model: Option<Architecture>,
    /// The settings to start from
    #[arg(long, default_value = "paper", value_parser = recipe_name())]
    recipe: RecipeName,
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
    /// Frames in a window of a GRU, or in a bag cut from a clip
    #[arg(long, visible_alias = "bag-frames", value_name = "N")]
    window: Option<NonZeroUsize>,
    /// Units in a layer
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Layers of a GRU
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
    /// The share dropped between a GRU's layers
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
    /// The weight of a further loss on how a GRU follows changes within 16 frames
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
    /// Any flag for blending turns it on, but `--clip-frames`.
    pub fn changes(&self, common: &Common) -> anyhow::Result<RecipeChanges> {
        let mut changes = RecipeChanges::default();
        changes.architecture = self.model;
        changes.recipe = self.recipe;
        changes.output = self.output;
        changes.aggregation = self.aggregation;
        changes.window = self.window;
        changes.hidden = self.hidden;
        changes.layers = self.layers;
        changes.leading_features = self.leading_features;
        changes.epochs = self.epochs;
        changes.steps_per_epoch = self.steps_per_epoch;
        changes.batch = self.batch;
        changes.optimizer = self.optimizer;
        changes.rate = self.rate;
        changes.decay = self.decay;
        changes.restart_epochs = self.restart_epochs;
        changes.dropout = self.dropout;
        changes.shake_shake = self.shake_shake;
        changes.standardise = self.standardise;
        changes.random_offsets = self.random_offsets;
        changes.change_weight = self.change_weight;
        changes.averaging = self.averaging;
        changes.train_on_validation = self.train_on_validation;
        changes.clip_frames = self.blending.clip_frames;
        changes.seed = Some(common.seed);
        changes.device = Some(common.device);
        if self.augment || self.blending.asks_for_blends() {
            changes.augment = Some(self.blending.builder()?);
        }
        Ok(changes)
    }
}
