//! Every setting that was tried.

use std::num::NonZeroUsize;

use avc_augment::Augmenter;
use avc_experiments::{Architecture, TrainingRecipe};

#[derive(Clone)]
pub struct Arm {
    pub name: &'static str,
    pub recipe: TrainingRecipe,
    /// Whether the features are relative to their slow running mean.
    pub is_relative: bool,
    /// The predictions of this many seeds are averaged.
    pub seeds: usize,
}

impl Arm {
    fn new(name: &'static str, recipe: TrainingRecipe) -> Self {
        Self { name, recipe, is_relative: false, seeds: 1 }
    }

    pub fn paper() -> Self {
        Self::new("paper", TrainingRecipe::paper(Architecture::BiGru))
    }

    pub fn recommended() -> Self {
        Self::new("recommended", TrainingRecipe::recommended(Architecture::BiGru))
    }

    pub fn causal_default() -> Self {
        Self::new("default", TrainingRecipe::paper(Architecture::Causal))
    }

    fn with(&self, name: &'static str, change: impl Fn(&mut TrainingRecipe)) -> Self {
        let mut arm = Self { name, ..self.clone() };
        change(&mut arm.recipe);
        arm
    }
}

pub fn candidates() -> Vec<Arm> {
    let start = Arm::causal_default().with("start", |recipe| {
        recipe.network.hidden = 64;
        recipe.network.window = NonZeroUsize::new(100);
        recipe.training.steps_per_epoch = NonZeroUsize::new(150);
        recipe.training.rate = 3e-3;
        recipe.training.decay = 1e-5;
        recipe.training.dropout = 0.0;
        recipe.training.change_weight = 20.0;
        recipe.training.standardise = true;
    });
    vec![
        start.clone(),
        start.with("no loss on changes", |recipe| recipe.training.change_weight = 0.0),
        start.with("change weight 100", |recipe| recipe.training.change_weight = 100.0),
        start.with("unscaled", |recipe| recipe.training.standardise = false),
        start.with("decay 1e-3", |recipe| recipe.training.decay = 1e-3),
        start.with("dropout 0.3", |recipe| recipe.training.dropout = 0.3),
        start.with("rate 1e-3", |recipe| recipe.training.rate = 1e-3),
        start.with("windows of 300", |recipe| recipe.network.window = NonZeroUsize::new(300)),
        start.with("blends", |recipe| {
            recipe.augment = Some(Augmenter::builder());
            recipe.clip_frames = NonZeroUsize::new(600);
        }),
        Arm { name: "running mean", is_relative: true, ..start.clone() },
        Arm { name: "3 seeds", seeds: 3, ..start.clone() },
    ]
}
