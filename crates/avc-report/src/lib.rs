#![doc = include_str!("../README.md")]

mod conditions;
mod files;
mod page;
mod plots;
mod scorecard;
mod spread;
mod svg;
mod table;
mod text;
mod timeline;

pub use avc_core::Av;
pub use avc_metrics::{Error as ScoreError, Scores};
pub use conditions::{mean_curves, subject_lines};
pub use page::{Lines, Page, latex};
pub use plots::{agreement, attention, balance, intervals, learning_curves, over_time, thinning};
pub use scorecard::Scorecard;
pub use spread::{LabelSpread, boxes, quartiles};
pub use svg::Figure;
pub use table::{Figures, ScoreTable, deviation, figure, mean, score_lines, write_aligned};
pub use timeline::{timeline, traces};
