use std::fmt;

use avc_core::Av;
use avc_metrics::{Interval, PairedDifference, Pooling, Scores, Verdict};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Axis {
    #[serde(flatten)]
    pub(crate) scores: Scores,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ccc_interval: Option<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) against: Option<Rival>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rival {
    #[serde(flatten)]
    pub(crate) scores: Scores,
    pub(crate) ccc_difference: Option<f64>,
    pub(crate) comparison: Option<PairedDifference>,
}

/// Scores for arousal and valence. Print it, or serialise it as `avc evaluate --json` does.
#[derive(Clone, Debug, Serialize)]
pub struct Scorecard {
    pub(crate) pooling: Pooling,
    pub(crate) n: u64,
    pub(crate) subjects: usize,
    pub(crate) mean_ccc: Option<f64>,
    /// Without negative labels, sign agreement says nothing, and is not printed.
    #[serde(skip)]
    pub(crate) has_signs: bool,
    #[serde(flatten)]
    pub(crate) axes: Av<Axis>,
}

impl Scorecard {
    /// The number of frames or bags scored.
    pub fn n(&self) -> u64 {
        self.n
    }

    /// The scores.
    pub fn scores(&self) -> Av<Scores> {
        self.axes.as_ref().map(|axis| axis.scores)
    }

    /// The mean of arousal's and valence's CCC, if both are defined.
    pub fn mean_ccc(&self) -> Option<f64> {
        self.mean_ccc
    }
}

pub(crate) fn figure(value: Option<f64>) -> String {
    value.map_or("undefined".into(), |value| format!("{value:.3}"))
}

impl fmt::Display for Scorecard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |scores: Scores| {
            let [ccc, pcc, rmse] = [scores.ccc(), scores.pcc(), scores.rmse()].map(figure);
            if self.has_signs {
                scores.to_string()
            } else {
                format!("CCC {ccc}, PCC {pcc}, RMSE {rmse}")
            }
        };
        for (name, axis) in self.axes.as_ref().named() {
            write!(f, "{name}  {}", line(axis.scores))?;
            axis.ccc_interval.iter().try_for_each(|interval| {
                write!(f, " (95% interval of CCC {:.3} to {:.3})", interval.low, interval.high)
            })?;
            writeln!(f)?;
            let Some(rival) = &axis.against else { continue };
            write!(
                f,
                "  other  {}\n         CCC difference {}",
                line(rival.scores),
                figure(rival.ccc_difference)
            )?;
            rival.comparison.iter().try_for_each(|found| {
                write!(f, " ({:.3} to {:.3})", found.difference.low, found.difference.high)
            })?;
            let verdict = match rival.comparison.map(|found| found.verdict) {
                Some(Verdict::Better) => "the first predictions are better",
                Some(Verdict::Worse) => "the other predictions are better",
                Some(Verdict::Undecided) => "neither is clearly better",
                _ => "a verdict needs at least 6 people or files",
            };
            writeln!(f, ": {verdict}")?;
        }
        let pooling = match self.pooling {
            Pooling::Clip => "averaged over clips",
            Pooling::Subject => "averaged over people",
            _ => "joined",
        };
        write!(f, "mean CCC {} on {} labels, {pooling}", figure(self.mean_ccc), self.n)?;
        match self.axes.arousal.scores.skipped() {
            0 => Ok(()),
            skipped => write!(f, "; {skipped} invalid ones left out"),
        }
    }
}
