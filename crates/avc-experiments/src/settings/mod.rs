//! Each job's settings as one struct, which flags, a TOML file and Python's keywords fill.

mod augment;
mod blending;
mod evaluate;
mod recipe;
mod score;
mod study;
mod train;

pub use augment::AugmentSettings;
pub use blending::BlendSettings;
pub use evaluate::EvaluateSettings;
pub use recipe::RecipeChanges;
pub use score::{ScoreSettings, Scored};
pub use study::{StudyOutcome, StudySettings};
pub use train::{Data, TrainSettings};
