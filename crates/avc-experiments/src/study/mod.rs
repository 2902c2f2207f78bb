//! Many training runs, side by side and resuming.

mod ablation;
mod comparison;
mod finished;
mod people;

pub use comparison::RecipeComparison;
pub use people::Study;
