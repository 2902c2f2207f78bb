#![doc = include_str!("../README.md")]

mod blend;
mod conditions;
mod figure;
mod files;
mod latex;
mod page;
mod plan;
mod plots;
mod scorecard;
mod spread;
mod svg;
mod table;
mod text;
mod timeline;

pub use avc_core::Av;
pub use avc_metrics::{Error as ScoreError, Scores};
pub use blend::{BlendRow, blend};
pub use conditions::{mean_curves, subject_lines};
pub use figure::Figure;
pub use latex::latex;
pub use page::{Lines, Page};
pub use plan::{Place, plan};
pub use plots::{agreement, attention, balance, intervals, learning_curves, over_time, thinning};
pub use scorecard::Scorecard;
pub use spread::{LabelSpread, boxes, quartiles};

pub use table::{Figures, ScoreTable, deviation, figure, mean, score_lines, write_aligned};
pub use timeline::{head_count, timeline, traces};
