//! Whole jobs: a training run, scoring, the papers' studies, and their reports.
//!
//! ```
//! use avc_datasets::{Part, synthetic};
//! use avc_experiments::{Architecture, Evaluation, TrainingRecipe};
//!
//! let data = synthetic::clips(5, 2, 100, 0);
//! let split = data.split(None, 0)?;
//! let mut recipe = TrainingRecipe::paper(Architecture::BiGru);
//! recipe.training.epochs = 2;
//! let trained = recipe.train(&data, &split, &|_| ())?;
//! let scores = Evaluation::of_part(&trained.model, &data, Some(Part::Test), &|_| ())?.scorecard();
//! assert_eq!(scores.n(), 200);
//! # Ok::<(), avc_experiments::Error>(())
//! ```

mod blends;
mod error;
mod evaluation;
#[cfg(feature = "vision")]
mod extraction;
mod folder;
mod label_files;
#[cfg(feature = "vision")]
mod media_predictions;
mod predictions;
mod progress;
mod recipe;
mod released;
mod report;
mod run;
mod scorecard;
mod study;
mod workers;

pub use avc_models::{Architecture, Device};
pub use blends::write_blends;
pub use error::Error;
pub use evaluation::Evaluation;
#[cfg(feature = "vision")]
pub use extraction::{Extraction, ExtractionSummary};
pub use predictions::Predictor;
pub use progress::{Event, Observer, Shard};
pub use recipe::TrainingRecipe;
#[doc(hidden)]
pub use released::*;
pub use run::{RunSummary, TrainingRun};
pub use scorecard::Scorecard;
pub use study::{
    ComparisonReport, Figures, RecipeComparison, ScoreTable, Study, StudyKind, StudyReport,
};
