//! Many training runs and their summary.

mod ablation;
mod comparison;
mod comparison_report;
mod jobs;
mod people;
mod people_report;
mod table;

pub use comparison::RecipeComparison;
pub use comparison_report::ComparisonReport;
pub use people::{Study, StudyKind};
pub use people_report::StudyReport;
pub use table::{Figures, ScoreTable};
