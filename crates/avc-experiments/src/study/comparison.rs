//! Recipes over folds of people and seeds.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::{Av, LabelScale, Part, Split};
use avc_datasets::{Dataset, SplitBy, folds};
use avc_jobs::{Cancel, Job, JobFolder, Observer, Outputs, Shard, message, setting, warn};
use avc_models::fingerprint;
use avc_report::Scorecard;
use serde::Serialize;
use serde_json::json;

use super::finished::run_all;
use crate::evaluation::accumulate;
use crate::results::{ComparisonReport, REGIONS, Trial, too_few_people};
use crate::splits::{self, with_validation};
use crate::suitability::{as_learned, warn_of_unmodelled_labels};
use crate::{Error, Evaluation, TrainingRecipe, delays, reports};

const CELLS_PER_AXIS: usize = 4;

/// Trains each recipe on the same folds of people with the same seeds, and compares each with the
/// first. Start from a constructor and set fields.
///
/// ```
/// use avc_experiments::{Architecture, RecipeComparison, TrainingRecipe};
///
/// # let folder = tempfile::tempdir()?;
/// let arm = |hidden: usize| {
///     let mut recipe = TrainingRecipe::paper(Architecture::BiGru);
///     recipe.network.hidden = hidden;
///     recipe.training.epochs = 1;
///     (format!("{hidden} units"), recipe)
/// };
/// let mut comparison = RecipeComparison::new([arm(8), arm(16)]);
/// comparison.seeds = 1;
/// let data = avc_datasets::synthetic::clips(6, 1, 20, 0);
/// let report = comparison.run(&data, folder.path(), &|_| ())?.expect("it is the only shard");
/// assert_eq!(report.arms()[1].runs.len(), 3);
/// assert!(report.arms()[1].difference.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RecipeComparison {
    /// The recipes with their names. The first is the baseline, and its seed draws the folds.
    pub arms: Vec<(String, TrainingRecipe)>,
    /// The number of folds of people.
    pub folds: usize,
    /// The number of seeds, counted on from each recipe's own.
    pub seeds: usize,
    /// Gives an arm without a step budget as many steps in an epoch as one pass without blends takes.
    pub equal_steps: bool,
    /// Uses the samples that the manifest marks `test` too. By default they stay unseen.
    pub include_test: bool,
    /// Estimates the labels' delay from each fold's training part, and applies it to all of that fold's data.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub finds_delay: bool,
    /// The command line that repeats it, for the report.
    #[serde(skip)]
    pub command: Option<String>,
    /// This process's share of the work.
    #[serde(skip)]
    pub shard: Shard,
    /// Starts anew in a folder that holds other work.
    #[serde(skip)]
    pub overwrite: bool,
    /// Stops it from another thread. What is finished is kept.
    #[serde(skip)]
    pub cancel: Cancel,
}

impl RecipeComparison {
    /// 3 folds and 3 seeds.
    pub fn new(arms: impl IntoIterator<Item = (String, TrainingRecipe)>) -> Self {
        Self {
            arms: arms.into_iter().collect(),
            folds: 3,
            seeds: 3,
            equal_steps: false,
            include_test: false,
            finds_delay: false,
            command: None,
            shard: Shard::WHOLE,
            overwrite: false,
            cancel: Cancel::default(),
        }
    }

    /// Runs in `folder`, or resumes there, and writes the reports. Gives `None` while other shards are unfinished.
    ///
    /// # Errors
    /// If the settings do not suit the data, the folder is another job's or is in use, or a run fails.
    pub fn run(
        &self,
        data: &Dataset,
        folder: &Path,
        observer: Observer,
    ) -> Result<Option<ComparisonReport>, Error> {
        self.check(data)?;
        splits::for_job_in(folder, Job::Study, self.overwrite, data).check_subjects()?;
        let used = data.filter(|origin| {
            origin.parents().is_empty()
                && (self.include_test || data.declared_part(origin) != Some(Part::Test))
        });
        let unseen = data.samples().len() - used.samples().len();
        if unseen > 0 {
            let warning = message!(
                "{unseen} samples are blends or in the test split, and stay unseen; {} uses the \
                 test split too",
                setting("include_test")
            );
            warn(observer, warning);
        }
        warn_of_unmodelled_labels(&used, observer);
        let people = used.by_subject().len();
        if people < Scorecard::ENOUGH_PEOPLE && self.arms.len() > 1 {
            warn(observer, too_few_people(people));
        }
        let data = &used;
        let (_, baseline) = &self.arms[0];
        let seed = baseline.training.seed;
        let mut splits = Vec::new();
        for fold in folds(data.samples(), SplitBy::Subject, self.folds, seed)? {
            let split = with_validation(data.samples(), fold, SplitBy::Subject, seed);
            splits.push((format!("fold {}", splits.len() + 1), split));
        }
        let delays =
            if self.finds_delay { delays::of_splits(data, &splits, observer)? } else { Vec::new() };
        let regions = Regions::of(data);
        let settings = json!({
            "comparison": self,
            "schema": data.schema(),
            "data_sha256": fingerprint(data.samples()),
        });
        let outputs = Outputs::new(Job::Study, data.sources(), self.overwrite);
        let folder = JobFolder::claim(folder, &outputs, &settings, self.shard)?;

        let mut names = Vec::new();
        let mut jobs = Vec::new();
        for (name, recipe) in &self.arms {
            for fold in 0..self.folds {
                for seed in 0..self.seeds {
                    names.push(format!("{name} fold {} seed {seed}", fold + 1));
                    jobs.push((recipe, fold, seed as u64));
                }
            }
        }
        let job = |index: usize| {
            let (recipe, fold, seed) = jobs[index];
            let delayed =
                delays.get(fold).map(|found| data.delayed(found.delay.seconds)).transpose()?;
            let data = delayed.as_ref().unwrap_or(data);
            let (_, split) = &splits[fold];
            self.trial(recipe.clone(), seed, data, split, &regions)
        };
        let Some(trials) = run_all(&folder, &names, self.shard, observer, job)? else {
            return Ok(None);
        };
        let arms: Vec<&str> = self.arms.iter().map(|(name, _)| name.as_str()).collect();
        let report =
            ComparisonReport::new(&arms, self.seeds, &trials, people, delays, data.schema().scale);
        report.write(&folder)?;
        reports::write_study(&folder, data, self.command.as_deref(), &splits)?;
        Ok(Some(report))
    }

    fn check(&self, data: &Dataset) -> Result<(), Error> {
        if self.arms.is_empty() || self.folds < 2 || !(1..=1000).contains(&self.seeds) {
            return Err(Error::Unsuitable(
                "a comparison needs a recipe, at least 2 folds, and 1 to 1000 seeds".into(),
            ));
        }
        for (name, recipe) in &self.arms {
            recipe.check(data).map_err(|error| match error {
                Error::Augment(cause) => {
                    Error::Unsuitable(message!("the arm `{name}` cannot run: {cause}"))
                }
                other => other,
            })?;
        }
        Ok(())
    }

    fn trial(
        &self,
        mut recipe: TrainingRecipe,
        seed: u64,
        data: &Dataset,
        split: &Split,
        regions: &Regions,
    ) -> Result<Trial, Error> {
        recipe.training.seed = recipe.training.seed.wrapping_add(seed);
        if self.equal_steps && recipe.training.steps_per_epoch.is_none() {
            let train = data.samples().part(split, Part::Train);
            let window = recipe.network_for(data).window.map_or(usize::MAX, NonZeroUsize::get);
            let of_clips: usize =
                train.clips().iter().map(|clip| clip.frames().div_ceil(window)).sum();
            let windows = train.bags().len() + of_clips;
            recipe.training.steps_per_epoch =
                NonZeroUsize::new(windows.div_ceil(recipe.training.batch));
        }
        let trained = recipe.fit(data, split, None, None, &self.cancel, &|_| ())?;
        // All aggregators are scored on the same bags, so that they can be paired.
        let test = as_learned(trained.model.network(), data.part(split, Part::Test));
        let tested = Evaluation::of(&trained.model, &test)?;
        let within = |region| {
            accumulate(
                tested.pairs().filter(|(truth, _)| regions.holds(region, *truth)),
                tested.only,
            )
        };
        Ok(Trial {
            kept_epoch: trained.kept_epoch,
            all: accumulate(tested.pairs(), tested.only),
            regions: (0..REGIONS.len()).map(within).collect(),
        })
    }
}

/// The quadrants about the middle of the scale, and the rarest cells of a grid over the observed labels.
struct Regions {
    scale: LabelScale,
    range: Av<(f32, f32)>,
    rare: Vec<usize>,
}

impl Regions {
    fn of(data: &Dataset) -> Self {
        let widen = |range: Av<(f32, f32)>, label: Av| {
            range.zip(label).map(|((low, high), value)| (low.min(value), high.max(value)))
        };
        let mut regions = Self {
            scale: data.schema().scale,
            range: data.samples().labels().fold(Av::NAN.zip(Av::NAN), widen),
            rare: Vec::new(),
        };
        let mut counts = [0usize; CELLS_PER_AXIS * CELLS_PER_AXIS];
        for label in data.samples().labels() {
            counts[regions.cell(label)] += 1;
        }
        let mut rarest_first: Vec<usize> = (0..counts.len()).collect();
        rarest_first.sort_by_key(|&cell| counts[cell]);
        // As many as hold a tenth of the labels together, and at least one that is not empty.
        let total: usize = counts.iter().sum();
        let mut taken = 0;
        for cell in rarest_first {
            if taken == 0 || taken + counts[cell] <= total / 10 {
                taken += counts[cell];
                regions.rare.push(cell);
            }
        }
        regions
    }

    fn cell(&self, label: Av) -> usize {
        let bin = self.range.zip(label).map(|((low, high), value)| {
            let share = (value - low) / (high - low);
            let bin = (share * CELLS_PER_AXIS as f32) as usize;
            bin.min(CELLS_PER_AXIS - 1)
        });
        bin.arousal * CELLS_PER_AXIS + bin.valence
    }

    fn holds(&self, region: usize, label: Av) -> bool {
        let positive =
            label.map(|value| usize::from(self.scale.convert(value, LabelScale::SIGNED) >= 0.0));
        if region == REGIONS.len() - 1 {
            self.rare.contains(&self.cell(label))
        } else {
            region == 2 * positive.arousal + positive.valence
        }
    }
}
