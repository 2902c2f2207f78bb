//! What the studies find. They write it, and the reports read it.

mod comparison;
mod people;

pub use comparison::{ArmDifference, ArmResult, ArmRun, ComparisonReport, RegionScores};
pub(crate) use comparison::{REGIONS, Trial, too_few_people};
pub(crate) use people::Outcome;
pub use people::{StudyKind, StudyReport};
