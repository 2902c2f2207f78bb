#![doc = include_str!("../README.md")]

mod page;
mod plots;
mod scorecard;
mod spread;
mod svg;
mod table;
mod text;
mod timeline;

pub use avc_core::Av;
pub use avc_metrics::{Error as ScoreError, Grouped, Interval, PairedDifference, Pooling, Scores};
pub use scorecard::Scorecard;
pub use table::{Figures, ScoreTable};

/// What the other `avc` libraries build their reports from. It is not kept stable.
#[doc(hidden)]
pub mod parts {
    pub use crate::page::{Lines, Page, latex};
    pub use crate::plots::{
        agreement, attention, balance, intervals, learning_curves, over_time, thinning,
    };
    pub use crate::spread::{LabelSpread, boxes, quartiles};
    pub use crate::svg::Figure;
    pub use crate::table::{as_text, columns, deviation, figure, mean, write_aligned};
    pub use crate::timeline::{timeline, traces};
}
