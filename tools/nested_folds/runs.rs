//! Training without some groups of people, and scoring on them.

use std::path::PathBuf;

use avc_core::{Av, Origin, Part, Split};
use avc_datasets::{Dataset, SplitBy, folds};
use avc_experiments::Evaluation;
use avc_metrics::Scores;
use avc_models::Model;
use rayon::prelude::*;

use crate::arms::Arm;
use crate::{Result, data, mean};

pub const GROUPS: usize = 5;

pub struct Runs {
    plain: Dataset,
    relative: Dataset,
    /// Each has one group as its test part.
    groups: Vec<Split>,
    kept: PathBuf,
}

impl Runs {
    pub fn new(plain: Dataset, kept: PathBuf) -> Result<Self> {
        std::fs::create_dir_all(&kept)?;
        Ok(Self {
            relative: data::relative_to_running_mean(&plain)?,
            groups: folds(plain.samples(), SplitBy::Subject, GROUPS, 0)?,
            plain,
            kept,
        })
    }

    /// For each group, the arm's mean score on the other groups, from runs that have seen neither.
    pub fn merits(&self, arm: &Arm) -> Result<Vec<f64>> {
        let mut pairs: Vec<[usize; 2]> = Vec::new();
        for one in 0..GROUPS {
            for other in 0..one {
                pairs.push([one, other]);
            }
        }
        let score = |&pair: &[usize; 2]| self.scores(arm, &pair, None);
        let scores: Vec<Vec<f64>> =
            pairs.par_iter().with_max_len(1).map(score).collect::<Result<_>>()?;
        let mut merits = vec![0.0; GROUPS];
        for (&[one, other], scores) in pairs.iter().zip(scores) {
            // The choice for one group uses the score on the other.
            let on_one = scores[0];
            let on_other = scores[1];
            merits[one] += on_other / (GROUPS - 1) as f64;
            merits[other] += on_one / (GROUPS - 1) as f64;
        }
        Ok(merits)
    }

    /// The mean score on a group of two runs, each with another group to choose its epoch.
    pub fn test(&self, arm: &Arm, group: usize) -> Result<f64> {
        let score = |step: usize| {
            let validation = (group + step) % GROUPS;
            let scores = self.scores(arm, &[group], Some(validation))?;
            Ok(scores[0])
        };
        let scores: Vec<f64> = (1..=2).into_par_iter().map(score).collect::<Result<_>>()?;
        Ok(mean(&scores))
    }

    fn scores(&self, arm: &Arm, tested: &[usize], validation: Option<usize>) -> Result<Vec<f64>> {
        let file = self.kept.join(format!("{} {tested:?} {validation:?}", arm.name));
        if let Ok(kept) = std::fs::read_to_string(&file) {
            return kept.lines().map(|line| Ok(line.parse()?)).collect();
        }
        let data = if arm.is_relative { &self.relative } else { &self.plain };
        let mut split = Split::default();
        for origin in data.samples().origins() {
            match self.group_of(origin) {
                group if tested.contains(&group) => {}
                group if validation != Some(group) => split.insert(origin, Part::Train),
                // Such a recipe keeps its last epoch, and must not get more people than the others.
                _ if arm.recipe.train_on_validation => {}
                _ => split.insert(origin, Part::Validation),
            }
        }
        let first_seed = tested.iter().chain(&validation).fold(0, |seed, &group| 10 * seed + group);
        let mut models = Vec::new();
        for member in 0..arm.seeds {
            let mut recipe = arm.recipe.clone();
            recipe.training.seed = (first_seed + 100 * member) as u64;
            models.push(recipe.train(data, &split, &|_| ())?.model);
        }
        let score = |&group: &usize| {
            mean_ccc(&models, &data.filter(|origin| self.group_of(origin) == group))
        };
        let scores: Vec<f64> = tested.iter().map(score).collect::<Result<_>>()?;
        let lines: String = scores.iter().map(|score| format!("{score}\n")).collect();
        std::fs::write(file, lines)?;
        Ok(scores)
    }

    fn group_of(&self, origin: &Origin) -> usize {
        let is_its_own = |group: &Split| group.part_of(origin) == Some(Part::Test);
        self.groups.iter().position(is_its_own).expect("the folds test everyone once")
    }
}

/// The mean CCC of the models' mean prediction, over all frames joined. A causal model predicts as it would stream.
fn mean_ccc(models: &[Model], data: &Dataset) -> Result<f64> {
    let mut evaluations = Vec::new();
    for model in models {
        evaluations.push(Evaluation::of(model, data)?);
    }
    let mut pairs = Vec::new();
    for (clip, sample) in evaluations[0].samples().iter().enumerate() {
        for (frame, truth) in sample.truth.iter().enumerate() {
            let estimates =
                evaluations.iter().map(|evaluation| evaluation.samples()[clip].predicted[frame]);
            if truth.is_valid()
                && let Some(estimate) = Av::mean(estimates)
            {
                pairs.push(truth.zip(estimate));
            }
        }
    }
    let ccc = Av::<Vec<(f32, f32)>>::from_iter(pairs).try_map(|pairs| {
        let (truth, predicted): (Vec<f32>, Vec<f32>) = pairs.into_iter().unzip();
        Scores::of(&truth, &predicted).map(|scores| scores.ccc().unwrap_or(0.0))
    })?;
    Ok((ccc.arousal + ccc.valence) / 2.0)
}
