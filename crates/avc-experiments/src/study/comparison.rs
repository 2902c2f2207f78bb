//! Recipes over folds of people and seeds.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::{Av, LabelScale, Part, Samples, Split};
use avc_datasets::{Dataset, SplitBy, folds, hold_out};
use avc_metrics::Accumulator;
use avc_models::{Architecture, fingerprint};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ComparisonReport;
use super::comparison_report::too_few_people;
use super::finished::run_all;
use crate::delays::{self, FoundDelay};
use crate::evaluation::accumulate;
use crate::jobs::{Job, JobFolder, Outputs};
use crate::reports::{self, Details, Fold};
use crate::suitability::{as_learned, unmodelled_labels};
use crate::{Error, Evaluation, Event, Observer, RecipeName, Scorecard, Shard, TrainingRecipe};

pub(super) const REGIONS: [&str; 5] = ["-A -V", "-A +V", "+A -V", "+A +V", "rarest cells"];
const CELLS_PER_AXIS: usize = 4;
/// Of the people outside a fold, this share chooses the epoch.
const VALIDATION_SHARE: f64 = 0.15;

/// Trains each recipe on the same folds of people with the same seeds, and compares each with the
/// first. Start from a constructor and set fields.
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
}

/// One arm on one fold with one seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    pub(super) kept_epoch: usize,
    pub(super) all: Av<Accumulator>,
    /// In the order of `REGIONS`.
    pub(super) regions: Vec<Av<Accumulator>>,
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
        }
    }

    /// Puts a named recipe, as it is, first. It gets the kind of model, the seed and the device of the first arm.
    /// The causal model has no such recipes, and is compared with the bi-GRU's.
    #[must_use]
    pub fn with_baseline(mut self, name: RecipeName) -> Self {
        if let Some((_, first)) = self.arms.first() {
            let mut baseline = name.recipe(match first.network.architecture {
                Architecture::Causal => Architecture::BiGru,
                same => same,
            });
            baseline.training.seed = first.training.seed;
            baseline.device = first.device;
            self.arms.insert(0, (format!("{} (baseline)", name.name()), baseline));
        }
        self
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
        let Some((_, baseline)) =
            self.arms.first().filter(|_| (1..=1000).contains(&self.seeds) && self.folds >= 2)
        else {
            return Err(Error::Unsuitable(
                "a comparison needs a recipe, at least 2 folds, and 1 to 1000 seeds".into(),
            ));
        };
        for (name, recipe) in &self.arms {
            recipe.check(data).map_err(|error| match error {
                Error::Augment(cause) => {
                    Error::Unsuitable(format!("the arm `{name}` cannot run: {cause}"))
                }
                other => other,
            })?;
        }
        let used = data.filter(|origin| {
            origin.parents().is_empty()
                && (self.include_test || data.declared_part(origin) != Some(Part::Test))
        });
        if let unseen @ 1.. = data.samples().len() - used.samples().len() {
            observer(Event::Warning(&format!(
                "{unseen} samples are blends or in the test split, and stay unseen; the setting `include_test` uses the test split too"
            )));
        }
        unmodelled_labels(&used).inspect(|notice| observer(Event::Warning(notice)));
        let people = used.by_subject().len();
        if people < Scorecard::ENOUGH_PEOPLE && self.arms.len() > 1 {
            observer(Event::Warning(&too_few_people(people)));
        }
        let (data, seed) = (&used, baseline.training.seed);
        let splits: Vec<Split> = folds(data.samples(), SplitBy::Subject, self.folds, seed)?
            .into_iter()
            .map(|fold| with_validation(data.samples(), fold, seed))
            .collect();
        let mut delays = Vec::new();
        for (split, fold) in splits.iter().zip(1..).filter(|_| self.finds_delay) {
            let Some(delay) = delays::of_training(data, split, observer)? else { break };
            delays.push(FoundDelay { of: format!("fold {fold}"), delay });
        }
        let regions = Regions::of(data);
        let settings = json!({"comparison": self, "schema": data.schema(), "data_sha256": fingerprint(data.samples())});
        let folder =
            JobFolder::claim(folder, Job::Study, &Outputs::beside(data.sources()), self.shard)?
                .with_settings(&settings)?;

        let place = |index: usize| {
            (
                &self.arms[index / self.seeds / self.folds],
                index / self.seeds % self.folds,
                index % self.seeds,
            )
        };
        let names: Vec<String> = (0..self.arms.len() * self.folds * self.seeds)
            .map(place)
            .map(|((name, _), fold, seed)| format!("{name} fold {} seed {seed}", fold + 1))
            .collect();
        let job = |index: usize| {
            let ((_, recipe), fold, seed) = place(index);
            let delayed =
                delays.get(fold).map(|found| data.delayed(found.delay.seconds)).transpose()?;
            self.trial(
                recipe.clone(),
                seed as u64,
                delayed.as_ref().unwrap_or(data),
                &splits[fold],
                &regions,
            )
        };
        let Some(trials) = run_all(&folder, &names, self.shard, observer, job)? else {
            return Ok(None);
        };
        let report = ComparisonReport::new(self, &trials, people, delays, data.schema().scale);
        report.write(&folder)?;
        let mut details = Details::of(data, self.command.as_deref());
        details.folds = (1..)
            .zip(&splits)
            .map(|(fold, split)| Fold::of(format!("fold {fold}"), split))
            .collect();
        details.write(&folder)?;
        reports::write_own(folder.path())?;
        Ok(Some(report))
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
            let (train, window) = (
                data.samples().part(split, Part::Train),
                recipe.network_for(data).window.map_or(usize::MAX, NonZeroUsize::get),
            );
            let windows = train.bags().len()
                + train.clips().iter().map(|clip| clip.frames().div_ceil(window)).sum::<usize>();
            recipe.training.steps_per_epoch =
                NonZeroUsize::new(windows.div_ceil(recipe.training.batch));
        }
        let trained = recipe.train(data, split, &|_| ())?;
        // All aggregators are scored on the same bags, so that they can be paired.
        let tested = data.filter(|origin| split.part_of(origin) == Some(Part::Test));
        let tested =
            Evaluation::in_memory(&trained.model, &as_learned(trained.model.network(), tested))?;
        let within =
            |region| accumulate(tested.pairs().filter(|(truth, _)| regions.holds(region, *truth)));
        Ok(Trial {
            kept_epoch: trained.kept_epoch,
            all: accumulate(tested.pairs()),
            regions: (0..REGIONS.len()).map(within).collect(),
        })
    }
}

/// Moves some of the fold's training people to validation, if there are several.
fn with_validation(samples: &Samples, fold: Split, seed: u64) -> Split {
    let Ok(mut split) = hold_out(
        &samples.part(&fold, Part::Train),
        SplitBy::Subject,
        VALIDATION_SHARE,
        Part::Validation,
        seed,
    ) else {
        return fold;
    };
    samples.part(&fold, Part::Test).origins().for_each(|origin| split.insert(origin, Part::Test));
    split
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
        let mut counts: Vec<(usize, usize)> =
            (0..CELLS_PER_AXIS.pow(2)).map(|cell| (0, cell)).collect();
        data.samples().labels().for_each(|label| counts[regions.cell(label)].0 += 1);
        counts.sort();
        // As many as hold a tenth of the labels together, and at least one that is not empty.
        let (total, mut taken) = (counts.iter().map(|(count, _)| count).sum::<usize>(), 0);
        for (count, cell) in counts {
            if taken == 0 || taken + count <= total / 10 {
                taken += count;
                regions.rare.push(cell);
            }
        }
        regions
    }

    fn cell(&self, label: Av) -> usize {
        let bin = self.range.zip(label).map(|((low, high), value)| {
            (((value - low) / (high - low) * CELLS_PER_AXIS as f32) as usize)
                .min(CELLS_PER_AXIS - 1)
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
