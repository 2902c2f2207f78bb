#![doc = include_str!("../README.md")]

mod blends;
mod delays;
mod error;
mod evaluation;
mod export;
mod label_files;
mod prediction_folder;
mod preview;
mod raters;
mod recipe;
mod reports;
mod results;
mod run;
mod scales;
mod settings;
mod splits;
mod study;
mod suitability;

pub use avc_jobs::{Event, Observer};
pub use avc_models::{Architecture, Model};
pub use delays::{BestShift, Shift};
pub use error::Error;
pub use evaluation::{Evaluation, ScoredSample};
pub use export::ExportSettings;
pub use preview::FacePainter;
pub use raters::{FusionMethod, RaterFusion, RaterReport, Subfolders};
pub use recipe::{RecipeName, TrainingRecipe};
pub use reports::ReportSettings;
pub use results::{
    ArmDifference, ArmResult, ArmRun, ComparisonReport, RegionScores, StudyKind, StudyReport,
};
pub use run::{RunSummary, TrainingRun};
pub use settings::{
    AugmentSettings, BlendSettings, Data, EvaluateSettings, RecipeChanges, ScoreSettings, Scored,
    StudyOutcome, StudySettings, TrainSettings,
};
pub use study::{RecipeComparison, Study};
