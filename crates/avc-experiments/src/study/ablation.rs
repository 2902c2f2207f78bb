//! The arms of the augmentation's ablation.

use avc_augment::{Augmenter, Blend, Clustering, Granularity, Selection, Target};

use super::RecipeComparison;
use crate::TrainingRecipe;

impl RecipeComparison {
    /// No augmentation, as the baseline; repeating the sources; `balanced` selection; and the paper's
    /// method, with each of its choices varied in turn. All arms take the same number of steps.
    pub fn ablation(recipe: &TrainingRecipe) -> Self {
        let paper = || recipe.augment.clone().unwrap_or_else(Augmenter::builder);
        let arms = [
            ("no augmentation", None),
            ("repeat sources", Some(paper().selection(Selection::Repeat))),
            ("balanced", Some(paper().selection(Selection::Balanced))),
            ("paper", Some(paper())),
            ("frame-based", Some(paper().granularity(Granularity::Frame))),
            ("bins", Some(paper().clustering(Clustering::Bins { per_axis: 4 }))),
            ("random targets", Some(paper().target(Target::Random))),
            ("near targets", Some(paper().target(Target::Near))),
            ("random blend", Some(paper().blend(Blend::Random))),
            ("selective blend", Some(paper().blend(Blend::SelectiveWeighted))),
        ];
        let arms = arms
            .map(|(name, augment)| (name.to_owned(), TrainingRecipe { augment, ..recipe.clone() }));
        Self { equal_steps: true, ..Self::new(arms) }
    }
}
