use std::fmt;

use avc_core::Av;
use avc_metrics::{
    Bootstrap, Error, Grouped, Interval, Metric, PairedDifference, Pooling, Scores, Verdict,
};
use serde::Serialize;

use crate::table::figure;

#[derive(Clone, Debug, Serialize)]
struct Axis {
    #[serde(flatten)]
    scores: Scores,
    #[serde(skip_serializing_if = "Option::is_none")]
    ccc_interval: Option<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Rival>,
}

#[derive(Clone, Debug, Serialize)]
struct Rival {
    #[serde(flatten)]
    scores: Scores,
    ccc_difference: Option<f64>,
    comparison: Option<PairedDifference>,
}

/// Scores for arousal and valence. Print it, or serialise it.
///
/// ```
/// use avc_metrics::{Accumulator, Grouped, Pooling};
/// use avc_report::{Av, Scorecard};
///
/// let mut clip = Accumulator::new();
/// clip.add(&[1.0, 2.0, 3.0, 4.0], &[2.0, 3.0, 4.0, 5.0])?;
/// let mut clips = Grouped::new();
/// clips.push("P01", clip);
///
/// let both = Av { arousal: clips.clone(), valence: clips };
/// let card = Scorecard::new(&both, Pooling::Joined, false);
/// assert!(card.to_string().ends_with("mean CCC 0.714 on 4 labels, joined"));
/// # Ok::<(), avc_report::ScoreError>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Scorecard {
    pooling: Pooling,
    n: u64,
    subjects: usize,
    mean_ccc: Option<f64>,
    /// Without negative labels, sign agreement says nothing, and is left out.
    #[serde(skip)]
    has_signs: bool,

    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    #[serde(flatten)]
    axes: Av<Axis>,
}

impl Scorecard {
    /// With fewer people, one set of predictions wins on all of them by chance more than once in 20 times.
    pub const ENOUGH_PEOPLE: usize = 6;

    /// Pools the clips' sums. `has_signs` says whether any true label is negative.
    pub fn new(clips: &Av<Grouped>, pooling: Pooling, has_signs: bool) -> Self {
        let scores = clips.as_ref().map(|clips| pooled(clips, pooling, has_signs));
        let cccs = scores.arousal.ccc().zip(scores.valence.ccc());
        Self {
            pooling,
            n: scores.arousal.n().max(scores.valence.n()),
            subjects: clips.arousal.subjects().max(clips.valence.subjects()),
            mean_ccc: cccs.map(|(arousal, valence)| (arousal + valence) / 2.0),
            has_signs,
            warning: None,
            axes: scores.map(|scores| Axis { scores, ccc_interval: None, against: None }),
        }
    }

    /// Adds 95% intervals of the CCC, from a bootstrap over the subjects of the same `clips`, and compares
    /// them with `against`.
    ///
    /// # Errors
    /// If `against` holds other clips.
    pub fn with_intervals(
        mut self,
        clips: &Av<Grouped>,
        against: Option<&Av<Grouped>>,
        seed: u64,
    ) -> Result<Self, Error> {
        let bootstrap = Bootstrap::new(seed).pooling(self.pooling);
        let axes = [
            (&mut self.axes.arousal, &clips.arousal, against.map(|other| &other.arousal)),
            (&mut self.axes.valence, &clips.valence, against.map(|other| &other.valence)),
        ];
        for (axis, own, other) in axes {
            axis.ccc_interval = bootstrap.interval(own, Metric::Ccc)?;
            let Some(other) = other else { continue };
            let scores = pooled(other, self.pooling, self.has_signs);
            let cccs = axis.scores.ccc().zip(scores.ccc());
            axis.against = Some(Rival {
                scores,
                ccc_difference: cccs.map(|(own, theirs)| own - theirs),
                comparison: bootstrap.compare(own, other, Metric::Ccc)?,
            });
        }
        let intervals = self.ccc_intervals();
        let has_interval = intervals.arousal.or(intervals.valence).is_some();
        if has_interval && self.subjects < Self::ENOUGH_PEOPLE {
            self.warning = Some(format!(
                "the intervals rest on only {} people or files; trust them from {} on",
                self.subjects,
                Self::ENOUGH_PEOPLE
            ));
        }
        Ok(self)
    }

    /// The number of people scored.
    pub fn subjects(&self) -> usize {
        self.subjects
    }

    /// Says so, if it has intervals that rest on too few people.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The 95% intervals of the CCC, if they were asked for and there are several people.
    pub fn ccc_intervals(&self) -> Av<Option<Interval>> {
        self.axes.as_ref().map(|axis| axis.ccc_interval)
    }

    /// The difference in CCC from the other predictions, with its interval and verdict.
    pub fn differences(&self) -> Av<Option<PairedDifference>> {
        self.axes.as_ref().map(|axis| axis.against.as_ref()?.comparison)
    }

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

fn pooled(clips: &Grouped, pooling: Pooling, has_signs: bool) -> Scores {
    let scores = clips.scores(pooling);
    if has_signs { scores } else { scores.without_sagr() }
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
            if axis.scores.n() < self.n {
                writeln!(f, "{name}  not scored")?;
                continue;
            }
            write!(f, "{name}  {}", line(axis.scores))?;
            if let Some(Interval { low, high, .. }) = axis.ccc_interval {
                let caveat = if self.warning.is_some() { ", from too few people" } else { "" };
                write!(f, " (95% interval of CCC {low:.3} to {high:.3}{caveat})")?;
            }
            writeln!(f)?;
            let Some(rival) = &axis.against else { continue };
            write!(
                f,
                "  other  {}\n         CCC difference {}",
                line(rival.scores),
                figure(rival.ccc_difference)
            )?;
            if let Some(found) = rival.comparison {
                write!(f, " ({:.3} to {:.3})", found.difference.low, found.difference.high)?;
            }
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
        let skipped = self.axes.arousal.scores.skipped().max(self.axes.valence.scores.skipped());
        if skipped > 0 {
            write!(f, "; {skipped} invalid ones left out")?;
        }
        Ok(())
    }
}
