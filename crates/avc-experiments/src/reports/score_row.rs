//! One line of a report's table of scores.

use avc_core::Av;
use avc_metrics::Interval;
use avc_report::{Figures, Lines, Scorecard, figure};
use serde::{Deserialize, Serialize};

/// It has the fields of a serialised [`Scorecard`], and so reads from `scores.json` too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ScoreRow {
    #[serde(default)]
    pub(super) name: String,
    pub(super) subjects: usize,
    pub(super) n: u64,
    pub(super) mean_ccc: Option<f64>,
    #[serde(flatten)]
    pub(super) dimensions: Av<DimensionScores>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct DimensionScores {
    #[serde(flatten)]
    pub(super) figures: Figures,
    pub(super) ccc_interval: Option<Interval>,
}

impl ScoreRow {
    pub(super) fn of(name: &str, card: &Scorecard) -> Self {
        let dimensions = card.scores().zip(card.ccc_intervals());
        Self {
            name: name.to_owned(),
            subjects: card.subjects(),
            n: card.n(),
            mean_ccc: card.mean_ccc(),
            dimensions: dimensions.map(|(scores, ccc_interval)| DimensionScores {
                figures: scores.into(),
                ccc_interval,
            }),
        }
    }

    pub(super) fn has_interval(&self) -> bool {
        self.dimensions.arousal.ccc_interval.or(self.dimensions.valence.ccc_interval).is_some()
    }
}

/// A table of the rows, with their CCCs' intervals and their RMSEs. `corner` heads the names.
pub(super) fn with_intervals(corner: &str, rows: &[ScoreRow]) -> Lines {
    let header = [
        corner,
        "people",
        "labels",
        "arousal CCC",
        "arousal interval",
        "valence CCC",
        "valence interval",
        "arousal RMSE",
        "valence RMSE",
    ];
    let mut lines = vec![super::line(header)];
    for row in rows {
        let mut line = vec![row.name.clone(), row.subjects.to_string(), row.n.to_string()];
        for (_, scores) in row.dimensions.named() {
            line.push(figure(scores.figures.ccc));
            line.push(match scores.ccc_interval {
                Some(interval) => format!("[{:.2}, {:.2}]", interval.low, interval.high),
                None => String::new(),
            });
        }
        for (_, scores) in row.dimensions.named() {
            line.push(figure(scores.figures.rmse));
        }
        lines.push(line);
    }
    lines
}
