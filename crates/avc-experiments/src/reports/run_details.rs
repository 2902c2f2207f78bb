//! What a run's report needs of its predictions.

use avc_core::{Av, Origin, Part};
use avc_metrics::Pooling;
use avc_report::{ScoreTable, thinning};
use serde::{Deserialize, Serialize};

use super::score_row::ScoreRow;
use super::{mean_of_both, title_of};
use crate::evaluation::accumulate;
use crate::results::score_table;
use crate::{Error, Evaluation, ScoredSample};

pub(super) const BASELINE: &str = "Baseline: the training mean";
/// So many of the best clips are drawn, and as many of the worst.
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
    /// The part that the fields below describe.
    pub(super) part: String,
    pub(super) people: ScoreTable,
    pub(super) clips: Vec<ClipCurve>,
    pub(super) pairs: Vec<(Av, Av)>,
    pub(super) attention: Vec<(String, Vec<f32>)>,
    /// Whom the model had learned from, also before it was fine-tuned, of those in that part.
    pub(super) known_people: Vec<String>,
}

impl RunDetails {
    /// `parts` are the train, validation and test part, and `others` are further predictions of the
    /// last one that is not empty.
    pub(crate) fn of(
        parts: [(Part, &Evaluation); 3],
        others: &[(String, &Evaluation)],
        trained_on: impl Fn(&str) -> bool,
        seed: u64,
    ) -> Result<Self, Error> {
        let [(_, train), ..] = parts;
        let training_mean = Av::mean(train.pairs().map(|(truth, _)| truth)).unwrap_or(Av::NAN);
        let last_filled = parts.into_iter().rfind(|(_, own)| !own.items.is_empty());
        let (part, shown) = last_filled.unwrap_or((Part::Train, train));
        let mut baseline = shown.clone();
        for item in &mut baseline.items {
            item.predicted.fill(training_mean);
        }

        let mut rows = Vec::new();
        let parts = parts.map(|(part, evaluation)| (title_of(part), evaluation));
        let others = others.iter().map(|(title, evaluation)| (title.as_str(), *evaluation));
        for (title, evaluation) in parts.into_iter().chain(others) {
            if !evaluation.items.is_empty() {
                rows.push(score_row(title, evaluation, seed)?);
            }
        }
        rows.push(ScoreRow::of(BASELINE, &baseline.scorecard()));

        let people = score_table(
            shown.items.iter().map(|item| (item.origin.subject(), item.pairs())),
            shown.only,
        );
        let names = people.rows().map(|(person, _)| person);
        let known_people = names.filter(|person| trained_on(person)).map(String::from).collect();
        let attention = shown
            .items
            .iter()
            .filter(|item| shown.has_bags && !item.attention.is_empty())
            .take(SHOWN_BAGS)
            .map(|item| (item.origin.id().to_owned(), item.attention.clone()))
            .collect();
        let step = thinning(shown.pairs().count());
        Ok(Self {
            rows,
            part: title_of(part).to_owned(),
            people,
            clips: best_and_worst(shown),
            pairs: shown.pairs().step_by(step).collect(),
            attention,
            known_people,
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
    let card = by_recording.with_intervals(Pooling::Joined, None, seed)?;
    Ok(ScoreRow { subjects: 1, ..ScoreRow::of(name, &card) })
}

fn best_and_worst(evaluation: &Evaluation) -> Vec<ClipCurve> {
    let mean_ccc = |item: &ScoredSample| {
        mean_of_both(accumulate(evaluation.pairs_of(item), None).map(|sums| sums.scores().ccc()))
    };
    let mut ranked: Vec<(f64, &ScoredSample)> =
        evaluation.items.iter().filter_map(|item| Some((mean_ccc(item)?, item))).collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let (best, others) = ranked.split_at(SHOWN_CLIPS.min(ranked.len().div_ceil(2)));
    let worst = others.iter().rev().take(SHOWN_CLIPS);
    let curve = |&(mean_ccc, item): &(f64, &ScoredSample), is_best| {
        let step = item.truth.len().div_ceil(CURVE_POINTS).max(1);
        let whole = |(truth, predicted): (Av, Av)| {
            (truth.is_valid() && predicted.is_valid()).then_some((truth, predicted))
        };
        let pairs = evaluation.pairs_of(item).step_by(step).map(whole).collect();
        ClipCurve { id: item.origin.id().to_owned(), is_best, mean_ccc, step, pairs }
    };
    best.iter().map(|own| curve(own, true)).chain(worst.map(|own| curve(own, false))).collect()
}
