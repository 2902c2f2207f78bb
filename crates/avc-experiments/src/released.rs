//! Earlier names, which programs written against a release still use.

#[doc(hidden)]
pub use crate::RecipeComparison as Comparison;
#[doc(hidden)]
pub use crate::TrainingRecipe as Recipe;
