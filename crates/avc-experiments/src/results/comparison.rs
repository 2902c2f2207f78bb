use std::fmt;

use avc_core::{Av, LabelScale};
use avc_features::{Cell, write_table};
use avc_jobs::{JobFolder, write_json, write_text};
use avc_metrics::{Accumulator, Scores, students_t};
use avc_report::Scorecard;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::delays::{self, FoundDelay};
use avc_report::{Lines, deviation, figure, mean, write_aligned};

pub(crate) const REGIONS: [&str; 5] = ["-A -V", "-A +V", "+A -V", "+A +V", "rarest cells"];

/// One arm on one fold with one seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub(crate) kept_epoch: usize,
    pub(crate) all: Av<Accumulator>,
    /// In the order of `REGIONS`.
    pub(crate) regions: Vec<Av<Accumulator>>,
}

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

/// The results of a [`RecipeComparison`](crate::RecipeComparison). Print it, or serialise it.
///
/// A difference is paired by fold and seed. Its 95% interval is Student's over the folds' means,
/// since seeds on the same people say nothing more about new ones. With `d` each of the `k` folds'
/// mean difference over its seeds, and `sd` the deviation over `k - 1`:
///
/// ```text
/// mean(d) ± t(0.975, k - 1) * sd(d) / sqrt(k)
/// ```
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

fn difference(own: &[ArmRun], baseline: &[ArmRun], seeds: usize) -> Option<ArmDifference> {
    let gains: Vec<f64> =
        own.iter().zip(baseline).map(|(own, baseline)| own.mean_ccc - baseline.mean_ccc).collect();
    let folds: Vec<f64> = gains.chunks(seeds).filter_map(mean).collect();
    let estimate = mean(&folds)?;
    let margin = deviation(&folds)? * students_t(0.95, (folds.len() - 1) as f64)
        / (folds.len() as f64).sqrt();
    Some(ArmDifference {
        estimate,
        low: estimate - margin,
        high: estimate + margin,
        wins: gains.iter().filter(|&&gain| gain > 0.0).count(),
    })
}

/// Signs cannot disagree on a scale without negative labels.
fn scores_of(sums: &Accumulator, scale: LabelScale) -> Scores {
    if scale.low() < 0.0 { sums.scores() } else { sums.scores().without_sagr() }
}

/// One arm's trials are by fold, then by seed.
fn runs_of(trials: &[Trial], seeds: usize, scale: LabelScale) -> Vec<ArmRun> {
    let mut runs = Vec::new();
    for (index, trial) in trials.iter().enumerate() {
        let scores = trial.all.as_ref().map(|sums| scores_of(sums, scale));
        let ccc = scores.map(|scores| scores.ccc().unwrap_or(0.0));
        runs.push(ArmRun {
            fold: index / seeds + 1,
            seed: index % seeds,
            kept_epoch: trial.kept_epoch,
            mean_ccc: (ccc.arousal + ccc.valence) / 2.0,
            scores,
        });
    }
    runs
}

fn regions_of(trials: &[Trial], scale: LabelScale) -> Vec<RegionScores> {
    let mut regions = Vec::new();
    for (index, name) in REGIONS.into_iter().enumerate() {
        let mut joined = Av { arousal: Accumulator::new(), valence: Accumulator::new() };
        for trial in trials {
            if let Some(sums) = trial.regions.get(index) {
                joined.arousal.merge(&sums.arousal);
                joined.valence.merge(&sums.valence);
            }
        }
        regions.push(RegionScores { name, scores: joined.map(|sums| scores_of(&sums, scale)) });
    }
    regions
}

pub(crate) fn too_few_people(people: usize) -> String {
    let needed = Scorecard::ENOUGH_PEOPLE;
    format!("{people} people are too few to trust an interval or a winner, which takes {needed}")
}

impl ComparisonReport {
    pub(crate) fn new(
        names: &[&str],
        seeds: usize,
        trials: &[Trial],
        people: usize,
        delays: Vec<FoundDelay>,
        scale: LabelScale,
    ) -> Self {
        let folds = trials.len() / (names.len() * seeds);
        let mut arms: Vec<ArmResult> = Vec::new();
        for (&name, trials) in names.iter().zip(trials.chunks(folds * seeds)) {
            let runs = runs_of(trials, seeds, scale);
            let cccs: Vec<f64> = runs.iter().map(|run| run.mean_ccc).collect();
            let within_folds: Vec<f64> = cccs.chunks(seeds).filter_map(deviation).collect();
            let baseline = arms.first();
            arms.push(ArmResult {
                name: name.into(),
                mean_ccc: mean(&cccs).unwrap_or(0.0),
                deviation: deviation(&cccs),
                seed_deviation: mean(&within_folds),
                difference: baseline.and_then(|baseline| difference(&runs, &baseline.runs, seeds)),
                regions: regions_of(trials, scale),
                runs,
            });
        }
        Self { folds, seeds, people: Some(people), arms, delays }
    }

    /// Each arm's results, the baseline's first.
    pub fn arms(&self) -> &[ArmResult] {
        &self.arms
    }

    /// Says so, if arms are compared on too few people.
    pub(crate) fn warning(&self) -> Option<String> {
        let people = self.people?;
        let has_too_few = people < Scorecard::ENOUGH_PEOPLE && self.arms.len() > 1;
        has_too_few.then(|| too_few_people(people))
    }

    pub(crate) fn sections(&self) -> Vec<(String, Lines)> {
        let mut title = format!("New people, over {} folds and {} seeds", self.folds, self.seeds);
        if let Some(warning) = self.warning() {
            title += &format!("; {warning}");
        }
        let mut sections = vec![
            (title, self.overall_lines()),
            ("RMSE of arousal / valence, by true label".into(), self.region_lines()),
        ];
        sections.extend(delays::section(&self.delays));
        sections
    }

    fn overall_lines(&self) -> Lines {
        let header =
            ["arm", "mean CCC", "deviation", "between seeds", "difference", "95% interval", "wins"];
        let mut lines = vec![header.map(String::from).to_vec()];
        for arm in &self.arms {
            let mut line = vec![
                arm.name.clone(),
                figure(Some(arm.mean_ccc)),
                figure(arm.deviation),
                figure(arm.seed_deviation),
            ];
            if let Some(found) = arm.difference {
                line.push(format!("{:+.3}", found.estimate));
                line.push(format!("[{:+.3}, {:+.3}]", found.low, found.high));
                line.push(format!("{} of {}", found.wins, arm.runs.len()));
            }
            lines.push(line);
        }
        lines
    }

    fn region_lines(&self) -> Lines {
        let mut header = vec!["arm".to_owned()];
        header.extend(REGIONS.map(String::from));
        let mut lines = vec![header];
        for arm in &self.arms {
            let mut line = vec![arm.name.clone()];
            for region in &arm.regions {
                let rmse = region.scores.map(|scores| figure(scores.rmse()));
                line.push(format!("{} / {}", rmse.arousal, rmse.valence));
            }
            lines.push(line);
        }
        let mut counts = vec!["labels".to_owned()];
        if let Some(baseline) = self.arms.first() {
            for region in &baseline.regions {
                // Each label was scored once for each seed.
                let labels = region.scores.arousal.n() / self.seeds.max(1) as u64;
                counts.push(labels.to_string());
            }
        }
        lines.push(counts);
        lines
    }

    pub(crate) fn write(&self, folder: &JobFolder) -> Result<(), Error> {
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
        let mut rows = Vec::new();
        for arm in &self.arms {
            for run in &arm.runs {
                let mut row: Vec<Cell> = vec![
                    arm.name.as_str().into(),
                    run.fold.into(),
                    run.seed.into(),
                    run.kept_epoch.into(),
                    run.mean_ccc.into(),
                ];
                for scores in [run.scores.arousal, run.scores.valence] {
                    row.extend([scores.ccc(), scores.pcc(), scores.rmse()].map(Cell::from));
                }
                rows.push(row);
            }
        }
        write_table(&folder.file("report.csv"), &header, rows)?;
        write_json(&folder.file("report.json"), self)?;
        Ok(write_text(&folder.file("report.txt"), &format!("{self}\n"))?)
    }
}

impl fmt::Display for ComparisonReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, lines) in self.sections() {
            writeln!(f, "\n{title}")?;
            write_aligned(f, &lines)?;
        }
        Ok(())
    }
}
