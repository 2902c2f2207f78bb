//! What a run's report needs of its predictions.

use std::collections::BTreeMap;

use avc_core::{Av, Origin};
use avc_metrics::Pooling;
use avc_report::parts::thinning;
use avc_report::{Figures, ScoreTable};
use serde::{Deserialize, Serialize};

use super::mean_of_both;
use super::score_row::ScoreRow;
use crate::evaluation::accumulate;
use crate::{Error, Evaluation, ScoredSample};

pub(super) const BASELINE: &str = "Baseline: the training mean";
/// Of the best clips and of the worst.
const SHOWN_CLIPS: usize = 2;
const SHOWN_BAGS: usize = 6;
const CURVE_POINTS: usize = 600;

/// A clip's true and predicted labels, thinned.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ClipCurve {
    pub(super) id: String,
    pub(super) is_best: bool,
    pub(super) mean_ccc: f64,
    /// Frames from one pair to the next.
    pub(super) step: usize,
    pub(super) pairs: Vec<Option<(Av, Av)>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunDetails {
    pub(super) rows: Vec<ScoreRow>,
    /// The part that the rest is of.
    pub(super) part: String,
    pub(super) people: ScoreTable,
    pub(super) clips: Vec<ClipCurve>,
    pub(super) pairs: Vec<(Av, Av)>,
    pub(super) attention: Vec<(String, Vec<f32>)>,
    /// Whom the model had learned from, also before it was fine-tuned, of those in that part.
    pub(super) known_people: Vec<String>,
}

impl RunDetails {
    /// `parts` are the train, validation and test part by their names, and `others` are further predictions of the
    /// last one that is not empty.
    pub(crate) fn of(
        parts: [(&str, &Evaluation); 3],
        others: &[(String, &Evaluation)],
        trained_on: impl Fn(&str) -> bool,
        seed: u64,
    ) -> Result<Self, Error> {
        let training_mean = Av::mean(parts[0].1.pairs().map(|(truth, _)| truth)).unwrap_or(Av::NAN);
        let (part, shown) =
            parts.into_iter().rfind(|(_, own)| !own.items.is_empty()).unwrap_or(parts[0]);
        let mut baseline = shown.clone();
        baseline.items.iter_mut().for_each(|item| item.predicted.fill(training_mean));

        let mut rows = Vec::new();
        let others = others.iter().map(|(name, own)| (name.as_str(), *own));
        for (name, evaluation) in
            parts.into_iter().chain(others).filter(|(_, own)| !own.items.is_empty())
        {
            rows.push(score_row(name, evaluation, seed)?);
        }
        rows.push(ScoreRow::of(BASELINE, &baseline.scorecard()));

        let mut of_people: BTreeMap<&str, Vec<&ScoredSample>> = BTreeMap::new();
        for item in &shown.items {
            of_people.entry(item.origin.subject()).or_default().push(item);
        }
        let figures = |items: &[&ScoredSample]| {
            accumulate(items.iter().flat_map(|item| item.pairs()))
                .map(|sums| Figures::from(sums.scores()))
        };
        let attended =
            shown.items.iter().filter(|item| shown.has_bags && !item.attention.is_empty());
        Ok(Self {
            rows,
            part: part.to_owned(),
            people: ScoreTable::new(
                of_people.iter().map(|(name, items)| ((*name).to_owned(), figures(items))),
            ),
            clips: best_and_worst(shown),
            pairs: shown.pairs().step_by(thinning(shown.pairs().count())).collect(),
            attention: attended
                .take(SHOWN_BAGS)
                .map(|item| (item.origin.id().to_owned(), item.attention.clone()))
                .collect(),
            known_people: of_people
                .keys()
                .filter(|name| trained_on(name))
                .map(|name| (*name).to_owned())
                .collect(),
        })
    }
}

/// The intervals are over people, or over the recordings of a single one.
fn score_row(name: &str, evaluation: &Evaluation, seed: u64) -> Result<ScoreRow, Error> {
    let card = evaluation.with_intervals(Pooling::Joined, None, seed)?;
    if card.subjects() > 1 {
        return Ok(ScoreRow::of(name, &card));
    }
    let mut by_recording = evaluation.clone();
    for item in &mut by_recording.items {
        item.origin = Origin::new(item.origin.id(), item.origin.recording());
    }
    Ok(ScoreRow {
        subjects: 1,
        ..ScoreRow::of(name, &by_recording.with_intervals(Pooling::Joined, None, seed)?)
    })
}

fn best_and_worst(evaluation: &Evaluation) -> Vec<ClipCurve> {
    let mean_ccc = |item: &ScoredSample| {
        mean_of_both(accumulate(item.pairs()).map(|sums| sums.scores().ccc()))
    };
    let mut ranked: Vec<(f64, &ScoredSample)> =
        evaluation.items.iter().filter_map(|item| Some((mean_ccc(item)?, item))).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, rest) = ranked.split_at(SHOWN_CLIPS.min(ranked.len().div_ceil(2)));
    let worst = rest.iter().rev().take(SHOWN_CLIPS);
    let curve = |&(mean_ccc, item): &(f64, &ScoredSample), is_best| {
        let step = item.truth.len().div_ceil(CURVE_POINTS).max(1);
        let whole = |pair: (Av, Av)| (pair.0.is_valid() && pair.1.is_valid()).then_some(pair);
        let pairs = item.pairs().step_by(step).map(whole).collect();
        ClipCurve { id: item.origin.id().to_owned(), is_best, mean_ccc, step, pairs }
    };
    best.iter().map(|own| curve(own, true)).chain(worst.map(|own| curve(own, false))).collect()
}
