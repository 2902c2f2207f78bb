use std::num::NonZeroUsize;

use avc_core::SeededRng;

use crate::error::check_level;
use crate::pooling::pool;
use crate::{Error, Grouped, Interval, Metric, Pooling, students_t};

/// Fisher's z of a perfect correlation would be infinite.
const NEARLY_ONE: f64 = 1.0 - 1e-9;

/// What a bootstrap draws whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Unit {
    /// All clips of a person: the interval is for new people.
    #[default]
    Subject,
    /// One clip: the interval is for new clips of the same people.
    Clip,
}

/// Whether the first of two models is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Verdict {
    /// The whole interval favours the first.
    Better,
    /// The whole interval favours the second.
    Worse,
    /// The interval holds 0.
    Undecided,
    /// So few units that one model could win them all by chance: under 6, at the level 0.95.
    TooFewUnits,
}

/// The result of [`Bootstrap::compare`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PairedDifference {
    /// The first model's score minus the second's.
    pub difference: Interval,
    /// What the interval says. For RMSE, lower is better.
    pub verdict: Verdict,
}

/// A seeded bootstrap over whole subjects or clips, so that it holds for video, whose frames are not independent.
///
/// With n units, and `sd` the deviation of the score over the resamples, the interval is
///
/// ```text
/// score ± t(n - 1) * sd * sqrt(n / (n - 1))
/// ```
///
/// The resamples' own percentiles would cover only 85% with 6 units. A correlation's interval also takes in the same
/// one on Fisher's z scale, which reaches further from ±1.
///
/// ```
/// use avc_metrics::{Accumulator, Bootstrap, Grouped, Metric, Verdict};
///
/// let mut close = Grouped::new();
/// let mut far = Grouped::new();
/// for subject in ["p1", "p2", "p3", "p4", "p5", "p6"] {
///     for (clips, predicted) in [(&mut close, [0.2, 0.5]), (&mut far, [0.6, 0.0])] {
///         let mut clip = Accumulator::new();
///         clip.add(&[0.1, 0.5], &predicted)?;
///         clips.push(subject, clip);
///     }
/// }
/// let comparison = Bootstrap::new(0).compare(&close, &far, Metric::Rmse)?;
/// assert_eq!(comparison.map(|found| found.verdict), Some(Verdict::Better));
/// # Ok::<(), avc_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Bootstrap {
    seed: u64,
    resamples: usize,
    level: f64,
    unit: Unit,
    pooling: Pooling,
}

impl Bootstrap {
    /// 2,000 resamples of subjects, frames joined, at the level 0.95.
    pub fn new(seed: u64) -> Self {
        Self { seed, resamples: 2000, level: 0.95, unit: Unit::Subject, pooling: Pooling::Joined }
    }

    /// Sets the number of resamples.
    #[must_use]
    pub fn resamples(self, resamples: NonZeroUsize) -> Self {
        Self { resamples: resamples.get(), ..self }
    }

    /// Sets the confidence level, between 0 and 1.
    #[must_use]
    pub fn level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// Sets what is drawn.
    #[must_use]
    pub fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// Sets how each resample is scored.
    #[must_use]
    pub fn pooling(self, pooling: Pooling) -> Self {
        Self { pooling, ..self }
    }

    /// The interval of one score. `None` with fewer than 2 units, or if the score is undefined.
    ///
    /// # Errors
    /// If the level is not between 0 and 1.
    pub fn interval(&self, clips: &Grouped, metric: Metric) -> Result<Option<Interval>, Error> {
        let Some(resampled) = self.resample(clips, |drawn| self.score(clips, drawn, metric))?
        else {
            return Ok(None);
        };
        let Interval { estimate, low, high } = resampled.interval(|score| score);
        let (low, high) = match metric {
            Metric::Rmse => (low.max(0.0), high),
            Metric::Sagr => (low.max(0.0), high.min(1.0)),
            Metric::Ccc | Metric::Pcc => {
                let z = resampled.interval(|score| score.clamp(-NEARLY_ONE, NEARLY_ONE).atanh());
                (low.min(z.low.tanh()).max(-1.0), high.max(z.high.tanh()).min(1.0))
            }
        };
        Ok(Some(Interval { estimate, low, high }))
    }

    /// Compares two models on the same resamples. Both must hold the same clips in the same order.
    /// `None` where [`interval`](Self::interval) gives none.
    ///
    /// # Errors
    /// If the level is not between 0 and 1, or the two sides hold other clips.
    pub fn compare(
        &self,
        first: &Grouped,
        second: &Grouped,
        metric: Metric,
    ) -> Result<Option<PairedDifference>, Error> {
        let subject_and_pairs = |side: &Grouped, clip: usize| {
            let (subject, sums) = side.clips.get(clip)?;
            Some((*subject, sums.moments.count))
        };
        for clip in 0..first.clips().max(second.clips()) {
            if subject_and_pairs(first, clip) != subject_and_pairs(second, clip) {
                return Err(Error::Unpaired(clip));
            }
        }
        let difference = self.resample(first, |drawn| {
            Some(self.score(first, drawn, metric)? - self.score(second, drawn, metric)?)
        })?;
        let Some(difference) = difference else { return Ok(None) };
        let difference = difference.interval(|score| score);

        let sweep_by_chance = 2.0 * 0.5f64.powf(self.units(first).len() as f64);
        let first_is_higher = difference.low > 0.0;
        let lower_is_better = metric == Metric::Rmse;
        let verdict = if sweep_by_chance > 1.0 - self.level {
            Verdict::TooFewUnits
        } else if difference.low <= 0.0 && difference.high >= 0.0 {
            Verdict::Undecided
        } else if first_is_higher == lower_is_better {
            Verdict::Worse
        } else {
            Verdict::Better
        };
        Ok(Some(PairedDifference { difference, verdict }))
    }

    /// The clips of each unit. A unit without a scored pair is no evidence, and is left out.
    fn units(&self, clips: &Grouped) -> Vec<Vec<usize>> {
        let mut units = vec![Vec::new(); clips.clips()];
        for (index, (subject, clip)) in clips.clips.iter().enumerate() {
            if clip.moments.count > 0 {
                let unit = if self.unit == Unit::Subject { *subject } else { index };
                units[unit].push(index);
            }
        }
        units.retain(|unit| !unit.is_empty());
        units
    }

    fn score(&self, clips: &Grouped, drawn: &[&[usize]], metric: Metric) -> Option<f64> {
        let drawn = drawn.iter().enumerate().flat_map(|(draw, unit)| {
            unit.iter().map(move |&index| {
                let (subject, clip) = &clips.clips[index];
                // A subject who is drawn twice counts as two.
                let subject = if self.unit == Unit::Subject { draw } else { *subject };
                (subject, clip)
            })
        });
        pool(drawn, self.pooling).get(metric)
    }

    fn resample(
        &self,
        clips: &Grouped,
        statistic: impl Fn(&[&[usize]]) -> Option<f64>,
    ) -> Result<Option<Resampled>, Error> {
        check_level(self.level)?;
        let units = self.units(clips);
        let units: Vec<&[usize]> = units.iter().map(Vec::as_slice).collect();
        if units.len() < 2 {
            return Ok(None);
        }
        let Some(estimate) = statistic(&units) else { return Ok(None) };
        let mut values = Vec::new();
        for index in 0..self.resamples as u64 {
            let mut rng = SeededRng::new(self.seed, "bootstrap", index);
            let drawn: Vec<_> = units.iter().map(|_| units[rng.below(units.len())]).collect();
            if let Some(value) = statistic(&drawn) {
                values.push(value);
            }
        }
        if values.is_empty() {
            return Ok(None);
        }
        let n = units.len() as f64;
        let reach = students_t(self.level, n - 1.0) * (n / (n - 1.0)).sqrt();
        Ok(Some(Resampled { estimate, values, reach }))
    }
}

/// A score on the data as they are, and on each resample.
struct Resampled {
    estimate: f64,
    values: Vec<f64>,
    /// How many of the values' deviations the interval reaches each way.
    reach: f64,
}

impl Resampled {
    fn interval(&self, on_scale: fn(f64) -> f64) -> Interval {
        let values = || self.values.iter().copied().map(on_scale);
        let count = self.values.len() as f64;
        let mean = values().sum::<f64>() / count;
        let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        let estimate = on_scale(self.estimate);
        let margin = self.reach * variance.sqrt();
        Interval { estimate, low: estimate - margin, high: estimate + margin }
    }
}
