//! What the studies find. They write it, and the reports read it.

mod comparison;
mod people;

pub use comparison::{ArmDifference, ArmResult, ArmRun, ComparisonReport, RegionScores};
pub(crate) use comparison::{REGIONS, Trial, too_few_people};
pub(crate) use people::{Outcome, score_table};
pub use people::{StudyKind, StudyReport};

/// The subfolder of a study that has a file for each finished job.
pub(crate) const FINISHED: &str = "finished";

/// Ends the name of a method in a fine-tuning study, for its scores before that.
pub(crate) const NOT_ADAPTED: &str = ", not adapted";
