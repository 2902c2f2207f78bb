#![doc = include_str!("../README.md")]

mod adapting;
mod blends;
mod delays;
mod error;
mod evaluation;
mod export;
#[cfg(feature = "vision")]
mod extract;
mod jobs;
mod label_files;
mod prediction_folder;
mod predictions;
mod raters;
mod recipe;
mod recipe_changes;
mod released;
mod reports;
mod run;
mod scales;
mod study;
mod suitability;

pub use avc_augment::{Augmenter, AugmenterBuilder, Balance, Error as AugmentError};
pub use avc_core::{Av, Cancel, Dimension, FileError, LabelScale, Origin, Part, Split};
pub use avc_datasets::{
    Dataset, Error as DatasetError, LabelDelay, Options, Problem, Role, Roles, SplitBy,
};
pub use avc_metrics::{Error as ScoreError, Pooling, Scores};
pub use avc_models::{
    Aggregation, Architecture, Device, Error as ModelError, Inference, Model, Network, Neutral,
    Optimizer, Output, Prediction, Trained, Training,
};
pub use avc_report::{Figures, ScoreTable, Scorecard};
#[cfg(feature = "vision")]
pub use avc_vision::{Bounds, Error as VisionError, Extractor, ExtractorChoice, FaceFinder};
pub use blends::write_blends;
pub use delays::{BestShift, Shift};
pub use error::Error;
pub use evaluation::{Evaluation, ScoredSample};
pub use export::export_onnx;
#[cfg(feature = "vision")]
pub use extract::{
    Estimates, Everyone, Extraction, ExtractionSummary, Observation, PredictedFile, PredictedFiles,
    PredictedPerson, PredictionJob,
};
pub use jobs::{Event, Observer, Shard};
pub use predictions::{PredictionTable, Predictor};
pub use raters::{FusionMethod, RaterFusion, RaterReport, Subfolders};
pub use recipe::TrainingRecipe;
pub use recipe_changes::{RecipeChanges, RecipeName};
#[doc(hidden)]
pub use released::*;
pub use reports::write_report;
pub use run::{RunSummary, TrainingRun};
pub use study::{
    ArmDifference, ArmResult, ArmRun, ComparisonReport, RecipeComparison, RegionScores, Study,
    StudyKind, StudyReport,
};
