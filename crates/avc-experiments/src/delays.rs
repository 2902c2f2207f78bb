//! The delay of a study's labels, and the shift at which two label files agree best.

use std::fmt;

use avc_core::{Av, Dimension, Part, Split};
use avc_datasets::{Dataset, LabelDelay, Labels, Problem};
use avc_features::usual_rate;
use avc_jobs::{Observer, message, setting, warn};
use avc_metrics::{Delay, Scores};
use avc_report::{Lines, figure};
use serde::{Deserialize, Serialize};

use crate::{Error, Evaluation, ScoredSample};

/// Shifts are searched up to so many seconds each way, or so many rows where no rate is known.
const MOST_SECONDS: f64 = 10.0;
const MOST_ROWS: usize = 250;

/// The delay that a study found in one fold's or one person's training data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FoundDelay {
    pub(crate) of: String,
    #[serde(flatten)]
    pub(crate) delay: LabelDelay,
}

/// Finds the labels' delay from the split's training part alone. Bags have none, and get a warning.
pub(crate) fn of_training(
    data: &Dataset,
    split: &Split,
    observer: Observer,
) -> Result<Option<LabelDelay>, Error> {
    if data.samples().clips().is_empty() {
        let warning = message!("a bag has one label in all, so {} has no effect", setting("delay"));
        warn(observer, warning);
        return Ok(None);
    }
    let delay = data.part(split, Part::Train).estimate_delay()?;
    if !delay.is_clear {
        warn(observer, delay.to_string());
    }
    Ok(Some(delay))
}

/// Finds a delay for each of a study's named splits, or none at all for bags.
pub(crate) fn of_splits(
    data: &Dataset,
    splits: &[(String, Split)],
    observer: Observer,
) -> Result<Vec<FoundDelay>, Error> {
    let mut delays = Vec::new();
    for (name, split) in splits {
        let Some(delay) = of_training(data, split, observer)? else { break };
        delays.push(FoundDelay { of: name.clone(), delay });
    }
    Ok(delays)
}

/// A report's section on the delays, if there are any.
pub(crate) fn section(delays: &[FoundDelay]) -> Option<(String, Lines)> {
    if delays.is_empty() {
        return None;
    }
    let header = ["", "delay (s)", "explained", "unshifted"];
    let mut lines = vec![header.map(String::from).to_vec()];
    for found in delays {
        let LabelDelay { seconds, is_clear, explained, explained_unshifted, .. } = found.delay;
        let seconds = if is_clear { format!("{seconds:.2}") } else { "none found".into() };
        let shares = [explained, explained_unshifted].map(|share| figure(Some(share)));
        lines.push([[found.of.clone(), seconds], shares].concat());
    }
    Some(("The labels' delay, from the training data".to_owned(), lines))
}

/// One dimension's best shift. It is chosen on the scored data, so its scores flatter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// By how much the true labels are later than the predictions, if the rate is known.
    pub seconds: Option<f64>,
    /// The shift in rows of the labels' usual rate.
    pub rows: isize,
    /// Whether it is the largest that was tried.
    pub is_at_limit: bool,
    /// The scores with the shift undone.
    #[serde(flatten)]
    pub scores: Scores,
}

/// The shifts with the highest PCC. Print it, or serialise it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BestShift {
    /// `None` for a dimension that is not scored, or is constant.
    #[serde(flatten)]
    pub dimensions: Av<Option<Shift>>,
}

impl fmt::Display for BestShift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "At the best shift, which is chosen on these same data:")?;
        for (name, shift) in self.dimensions.named() {
            let Some(Shift { seconds, rows, is_at_limit, scores }) = shift else { continue };
            let amount = match seconds {
                Some(seconds) => format!("{:.2} s", seconds.abs()),
                None => format!("{} rows", rows.abs()),
            };
            let late = if rows < 0 { "the predictions lag" } else { "the labels lag" };
            let limit = if is_at_limit { " or more" } else { "" };
            let [ccc, pcc, rmse] = [scores.ccc(), scores.pcc(), scores.rmse()].map(figure);
            write!(f, "\n{name}: {late} by {amount}{limit}; CCC {ccc}, PCC {pcc}, RMSE {rmse}")?;
        }
        if self.dimensions == Av::default() {
            write!(f, " there is none, since a series is constant")?;
        }
        Ok(())
    }
}

impl Evaluation {
    /// The one shift for all recordings that gives each dimension the highest PCC, within 10 s. `fps` is the rate of
    /// labels without times; without either, it searches 250 rows.
    ///
    /// # Errors
    /// If the samples are bags, if `fps` is out of range, or if the labels' times are too far apart
    /// for their rate.
    pub fn best_shift(&self, fps: Option<f64>) -> Result<BestShift, Error> {
        if self.has_bags {
            return Err(Error::Unsuitable(
                "a bag has one label in all, so it has no delay to find".into(),
            ));
        }
        let fps = match fps {
            Some(fps) => Some(avc_features::limits::check_rate("the labels".as_ref(), fps)?),
            None => None,
        };
        let own_rate = self.times.iter().flatten().find_map(|times| usual_rate(times));
        let fps = own_rate.filter(|&rate| rate > 0.0).or(self.fps).or(fps);
        let max_shift = fps.map_or(MOST_ROWS, |fps| (MOST_SECONDS * fps).ceil() as usize);
        let truth = self.joined(|item| &item.truth, fps, max_shift)?;
        let predicted = self.joined(|item| &item.predicted, fps, max_shift)?;
        let shift = |dimension: Dimension| -> Result<Option<Shift>, Error> {
            let values = |labels: &[Av]| -> Vec<f32> {
                labels.iter().map(|&label| dimension.of(label)).collect()
            };
            let found = Delay::between(&values(&truth), &values(&predicted), max_shift)?;
            if self.only == Some(dimension.other()) {
                return Ok(None);
            }
            Ok(found.map(|found| Shift {
                seconds: fps.map(|fps| -found.samples as f64 / fps),
                rows: -found.samples,
                is_at_limit: found.is_at_limit,
                scores: found.scores,
            }))
        };
        Ok(BestShift { dimensions: Dimension::BOTH.try_map(shift)? })
    }

    /// All recordings as one series. No shift reaches across the `gap` into the next recording.
    fn joined(
        &self,
        labels_of: fn(&ScoredSample) -> &[Av],
        fps: Option<f64>,
        gap: usize,
    ) -> Result<Vec<Av>, Problem> {
        let mut joined = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            if index > 0 {
                joined.extend(std::iter::repeat_n(Av::NAN, gap));
            }
            let labels = labels_of(item).iter().map(|&label| self.scored(label)).collect();
            let times = self.times.get(index).and_then(Option::as_deref);
            joined.extend(evenly_spaced(labels, times, fps)?);
        }
        Ok(joined)
    }
}

/// The labels resampled to `fps`, if that and at least two times are known.
fn evenly_spaced(
    labels: Vec<Av>,
    times: Option<&[f64]>,
    fps: Option<f64>,
) -> Result<Vec<Av>, Problem> {
    let Some(fps) = fps else { return Ok(labels) };
    let Some(times @ [first, .., last]) = times else { return Ok(labels) };
    let source = "the labels".as_ref();
    let count = (((last - first) * fps).round() as usize).saturating_add(1);
    avc_features::limits::check_spread(source, times.len(), count, 2)?;
    let grid: Vec<f64> = (0..count).map(|row| first + row as f64 / fps).collect();
    let labels = Labels::named(source, labels, Some(times.to_vec()));
    Ok(labels.sample_at(&grid)?.unwrap_or_default())
}
