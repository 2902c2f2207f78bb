//! The scores of anyone's predictions.

use std::fmt;
use std::path::{Path, PathBuf};

use avc_datasets::Options;
use avc_jobs::{Observer, given, message, setting, warn, warn_of_idle};
use avc_metrics::Pooling;
use avc_report::Scorecard;
use serde::{Deserialize, Serialize};

use crate::{BestShift, Error, Evaluation};

/// The settings for scoring label files.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let [truth, predicted] = ["truth.csv", "predicted.csv"].map(|name| folder.path().join(name));
/// std::fs::write(&truth, "arousal,valence\n0,0.5\n0.5,-0.5\n1,0\n")?;
/// std::fs::write(&predicted, "arousal,valence\n0,0.25\n0.5,-0.25\n1,0\n")?;
/// let scored = avc_experiments::ScoreSettings::default().run(&truth, &predicted, &|_| ())?;
/// assert!(scored.card.scores().arousal.ccc() > scored.card.scores().valence.ccc());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ScoreSettings {
    /// Of these, it uses `label_range`, `trim`, `roles`, `hold_labels`, `dimension` and, to find a delay, `fps`.
    #[serde(flatten)]
    pub labels: Options,
    /// Other predictions of the same labels, to compare with.
    pub against: Option<PathBuf>,
    /// Also finds the shift in time at which the two agree best.
    pub find_delay: bool,
    /// By default, all frames are joined.
    pub pooling: Option<Pooling>,
    /// Fixes the intervals. The default is 0.
    pub seed: Option<u64>,
}

impl ScoreSettings {
    /// Scores two label files, or two folders whose files are matched by name.
    ///
    /// # Errors
    /// If a file cannot be read as labels, or if the rows or the files cannot be matched.
    pub fn run(&self, truth: &Path, predicted: &Path, observer: Observer) -> Result<Scored, Error> {
        let read =
            |predicted: &Path| Evaluation::of_files(truth, predicted, &self.labels, observer);
        let evaluation = read(predicted)?;
        let other = self.against.as_deref().map(read).transpose()?;
        let idle = given([("fps", self.labels.fps.is_some() && !self.find_delay)]);
        warn_of_idle(observer, idle, message!("without {}", setting("find_delay")));
        let delay = self.find_delay.then(|| evaluation.best_shift(self.labels.fps)).transpose()?;
        Ok(Scored {
            delay,
            ..Scored::of(&evaluation, other.as_ref(), self.pooling, self.seed, observer)?
        })
    }
}

/// The result of scoring. Print it, or serialise it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scored {
    /// The scores with their intervals.
    #[serde(flatten)]
    pub card: Scorecard,
    /// The best shift, if it was asked for.
    pub delay: Option<BestShift>,
    /// The people who were not scored, since the model trained on them.
    pub left_out: Vec<String>,
}

impl Scored {
    pub(super) fn of(
        evaluation: &Evaluation,
        against: Option<&Evaluation>,
        pooling: Option<Pooling>,
        seed: Option<u64>,
        observer: Observer,
    ) -> Result<Self, Error> {
        let card = evaluation.with_intervals(
            pooling.unwrap_or(Pooling::Joined),
            against,
            seed.unwrap_or(0),
        )?;
        if let Some(warning) = card.warning() {
            warn(observer, warning);
        }
        Ok(Self { card, delay: None, left_out: Vec::new() })
    }
}

impl fmt::Display for Scored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.card)?;
        if !self.left_out.is_empty() {
            write!(f, "\nLeft out, since the model trained on them: {}", self.left_out.join(", "))?;
        }
        if let Some(shift) = self.delay {
            write!(f, "\n\n{shift}")?;
        }
        Ok(())
    }
}
