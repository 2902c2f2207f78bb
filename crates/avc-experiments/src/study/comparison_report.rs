use std::fmt;

use avc_core::{Av, LabelScale};
use avc_features::{Cell, write_table};
use avc_metrics::{Accumulator, Scores};
use serde::{Deserialize, Serialize};

use super::RecipeComparison;
use super::comparison::{REGIONS, Trial};
use crate::delays::{self, FoundDelay};
use crate::jobs::{JobFolder, write_json, write_text};
use crate::{Error, Scorecard};
use avc_report::parts::{Lines, deviation, figure, mean, write_aligned};

/// One arm's result on one fold with one seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArmRun {
    /// Counted from 1.
    pub fold: usize,
    /// Counted on from the recipe's own.
    pub seed: usize,
    /// The epoch whose weights were scored.
    pub kept_epoch: usize,
    /// An undefined CCC counts as 0.
    pub mean_ccc: f64,
    /// On the fold's people.
    #[serde(flatten)]
    pub scores: Av<Scores>,
}

/// An arm's mean CCC minus the baseline's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArmDifference {
    /// The mean over the folds.
    pub estimate: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Runs in which it beat the baseline.
    pub wins: usize,
}

/// The scores on one part of the label space.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RegionScores {
    /// A quadrant, such as `-A +V`, or `rarest cells`.
    #[serde(skip_deserializing)]
    pub name: &'static str,
    /// Over all runs joined.
    #[serde(flatten)]
    pub scores: Av<Scores>,
}

/// One recipe's results.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArmResult {
    /// The arm's name.
    pub name: String,
    /// Over all runs.
    pub mean_ccc: f64,
    /// Over all runs.
    pub deviation: Option<f64>,
    /// Between the seeds of a fold, averaged over folds.
    pub seed_deviation: Option<f64>,
    /// `None` for the baseline.
    pub difference: Option<ArmDifference>,
    /// By true label.
    pub regions: Vec<RegionScores>,
    /// By fold, then by seed.
    pub runs: Vec<ArmRun>,
}

/// The results of a [`RecipeComparison`]. Print it, or serialise it.
///
/// A difference is paired by fold and seed. Its 95% interval is Student's over the folds' means,
/// since seeds on the same people say nothing more about new ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComparisonReport {
    pub(crate) folds: usize,
    seeds: usize,
    /// The first release did not store it.
    pub(crate) people: Option<usize>,
    arms: Vec<ArmResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    delays: Vec<FoundDelay>,
}

/// The 97.5% point of Student's t: exact to 3 degrees of freedom, and by Fisher's expansion beyond.
fn student(freedom: usize) -> f64 {
    let expansion = [1.959_964, 2.372_271, 2.822_499, 2.555_850, 1.589_534]
        .iter()
        .rev()
        .fold(0.0, |sum, term| sum / freedom as f64 + term);
    [12.706_205, 4.302_653, 3.182_446].get(freedom - 1).copied().unwrap_or(expansion)
}

fn difference(own: &[ArmRun], baseline: &[ArmRun], seeds: usize) -> Option<ArmDifference> {
    let gains: Vec<f64> =
        own.iter().zip(baseline).map(|(own, baseline)| own.mean_ccc - baseline.mean_ccc).collect();
    let folds: Vec<f64> = gains.chunks(seeds).filter_map(mean).collect();
    let (estimate, margin) = (
        mean(&folds)?,
        deviation(&folds)? * student(folds.len() - 1) / (folds.len() as f64).sqrt(),
    );
    Some(ArmDifference {
        estimate,
        low: estimate - margin,
        high: estimate + margin,
        wins: gains.iter().filter(|&&gain| gain > 0.0).count(),
    })
}

pub(super) fn too_few_people(people: usize) -> String {
    let needed = Scorecard::ENOUGH_PEOPLE;
    format!("{people} people are too few to trust an interval or a winner, which takes {needed}")
}

impl ComparisonReport {
    pub(super) fn new(
        comparison: &RecipeComparison,
        trials: &[Trial],
        people: usize,
        delays: Vec<FoundDelay>,
        scale: LabelScale,
    ) -> Self {
        let scores_of = |sums: &Accumulator| {
            if scale.low() < 0.0 { sums.scores() } else { sums.scores().without_sagr() }
        };
        let RecipeComparison { folds, seeds, .. } = *comparison;
        let mut arms: Vec<ArmResult> = Vec::new();
        for ((name, _), trials) in comparison.arms.iter().zip(trials.chunks(folds * seeds)) {
            let run = |(index, trial): (usize, &Trial)| {
                let scores = trial.all.as_ref().map(scores_of);
                let mean_ccc = (scores.arousal.ccc().unwrap_or(0.0)
                    + scores.valence.ccc().unwrap_or(0.0))
                    / 2.0;
                ArmRun {
                    fold: index / seeds + 1,
                    seed: index % seeds,
                    kept_epoch: trial.kept_epoch,
                    mean_ccc,
                    scores,
                }
            };
            let region = |(index, name)| {
                let parts: Av<Vec<&Accumulator>> = trials
                    .iter()
                    .filter_map(|trial| trial.regions.get(index))
                    .map(Av::as_ref)
                    .collect();
                let joined = |parts: Vec<&Accumulator>| {
                    let mut all = Accumulator::new();
                    parts.into_iter().for_each(|part| all.merge(part));
                    scores_of(&all)
                };
                RegionScores { name, scores: parts.map(joined) }
            };
            let runs: Vec<ArmRun> = trials.iter().enumerate().map(run).collect();
            let values: Vec<f64> = runs.iter().map(|run| run.mean_ccc).collect();
            arms.push(ArmResult {
                name: name.clone(),
                mean_ccc: mean(&values).unwrap_or(0.0),
                deviation: deviation(&values),
                seed_deviation: mean(
                    &values.chunks(seeds).filter_map(deviation).collect::<Vec<_>>(),
                ),
                difference: arms
                    .first()
                    .and_then(|baseline| difference(&runs, &baseline.runs, seeds)),
                regions: REGIONS.into_iter().enumerate().map(region).collect(),
                runs,
            });
        }
        Self { folds, seeds, people: Some(people), arms, delays }
    }

    /// Each arm's results, the baseline's first.
    pub fn arms(&self) -> &[ArmResult] {
        &self.arms
    }

    /// Each arm's name, and its mean CCC over folds and seeds.
    pub fn mean_cccs(&self) -> impl Iterator<Item = (&str, f64)> {
        self.arms.iter().map(|arm| (arm.name.as_str(), arm.mean_ccc))
    }

    /// Says so, if arms are compared on too few people.
    pub(crate) fn doubt(&self) -> Option<String> {
        let people = self
            .people
            .filter(|&people| people < Scorecard::ENOUGH_PEOPLE && self.arms.len() > 1)?;
        Some(too_few_people(people))
    }

    pub(crate) fn sections(&self) -> Vec<(String, Lines)> {
        let mut overall = vec![
            ["arm", "mean CCC", "deviation", "between seeds", "difference", "95% interval", "wins"]
                .map(String::from)
                .to_vec(),
        ];
        let mut regions =
            vec![["arm"].into_iter().chain(REGIONS).map(String::from).collect::<Vec<_>>()];
        for arm in &self.arms {
            let paired = arm.difference.iter().flat_map(|found| {
                [
                    format!("{:+.3}", found.estimate),
                    format!("{:+.3} to {:+.3}", found.low, found.high),
                    format!("{} of {}", found.wins, arm.runs.len()),
                ]
            });
            overall.push(
                [
                    arm.name.clone(),
                    figure(Some(arm.mean_ccc)),
                    figure(arm.deviation),
                    figure(arm.seed_deviation),
                ]
                .into_iter()
                .chain(paired)
                .collect(),
            );
            let errors = arm.regions.iter().map(|region| {
                format!(
                    "{} / {}",
                    figure(region.scores.arousal.rmse()),
                    figure(region.scores.valence.rmse())
                )
            });
            regions.push([arm.name.clone()].into_iter().chain(errors).collect());
        }
        let counts = self
            .arms
            .iter()
            .take(1)
            .flat_map(|arm| &arm.regions)
            .map(|region| (region.scores.arousal.n() / self.seeds.max(1) as u64).to_string());
        regions.push(["labels".to_owned()].into_iter().chain(counts).collect());
        let mut title = format!("New people, over {} folds and {} seeds", self.folds, self.seeds);
        if let Some(doubt) = self.doubt() {
            title += &format!("; {doubt}");
        }
        let sections =
            [(title, overall), ("RMSE of arousal / valence, by true label".into(), regions)];
        sections.into_iter().chain(delays::section(&self.delays)).collect()
    }

    pub(super) fn write(&self, folder: &JobFolder) -> Result<(), Error> {
        let header = [
            "arm",
            "fold",
            "seed",
            "kept_epoch",
            "mean_ccc",
            "arousal_ccc",
            "arousal_pcc",
            "arousal_rmse",
            "valence_ccc",
            "valence_pcc",
            "valence_rmse",
        ];
        let row = |arm: &ArmResult, run: &ArmRun| {
            let scores = run
                .scores
                .named()
                .into_iter()
                .flat_map(|(_, scores)| [scores.ccc(), scores.pcc(), scores.rmse()])
                .map(Cell::from);
            [
                arm.name.as_str().into(),
                run.fold.into(),
                run.seed.into(),
                run.kept_epoch.into(),
                run.mean_ccc.into(),
            ]
            .into_iter()
            .chain(scores)
            .collect()
        };
        write_table(
            &folder.file("report.csv"),
            &header,
            self.arms.iter().flat_map(|arm| arm.runs.iter().map(move |run| row(arm, run))),
        )?;
        write_json(&folder.file("report.json"), self)?;
        Ok(write_text(&folder.file("report.txt"), &format!("{self}\n"))?)
    }
}

impl fmt::Display for ComparisonReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sections().iter().try_for_each(|(title, lines)| {
            writeln!(f, "\n{title}").and_then(|()| write_aligned(f, lines))
        })
    }
}

#[cfg(test)]
mod tests {
    /// From `scipy.stats.t.ppf(0.975, freedom)`.
    #[test]
    fn students_points_match_scipy() {
        for (freedom, expected) in
            [(1, 12.7062), (2, 4.3027), (4, 2.7764), (7, 2.3646), (30, 2.0423)]
        {
            approx::assert_abs_diff_eq!(super::student(freedom), expected, epsilon = 1e-3);
        }
    }
}
