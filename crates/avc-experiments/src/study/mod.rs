//! Many training runs and their summary.

mod ablation;
mod comparison;
mod comparison_report;
mod finished;
mod people;
mod people_report;

pub use comparison::RecipeComparison;
pub use comparison_report::{ArmDifference, ArmResult, ArmRun, ComparisonReport, RegionScores};
pub(crate) use people::Outcome;
pub use people::{Study, StudyKind};
pub use people_report::StudyReport;
