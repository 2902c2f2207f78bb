//! From the settings of a study to the study and its data.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avc_datasets::{Dataset, Options, SplitBy};
use avc_jobs::{Call, Cancel, Observer, Shard, given, message, setting, warn_of_idle};
use avc_models::{Architecture, Model};
use serde::{Deserialize, Serialize};

use super::RecipeChanges;
use super::train::without_auto_delay;
use crate::{
    ComparisonReport, Error, RecipeComparison, RecipeName, Study, StudyKind, StudyReport,
    TrainingRecipe,
};

/// The settings of a [`Study`] or a [`RecipeComparison`], which have the defaults.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StudySettings {
    /// How the dataset is read.
    #[serde(flatten)]
    pub data: Options,
    /// What is trained, and how.
    #[serde(flatten)]
    pub recipe: RecipeChanges,
    /// The number of folds of people.
    pub folds: Option<usize>,
    /// This process's share of the work.
    pub shard: Option<Shard>,
    /// In a comparison, the seeds for each fold.
    pub seeds: Option<usize>,
    /// Compares the recipe with this one, as it is.
    pub baseline: Option<RecipeName>,
    /// In a comparison, uses the manifest's test split too.
    pub include_test: bool,
    /// How a person's bags are divided. In a study across people, `subject` takes unnamed ones for different people.
    pub split_by: Option<SplitBy>,
    /// Uses the attention paper's one fold.
    pub paper_fold: bool,
    /// The model to fine-tune for each person: a built-in one's name, or a file.
    pub init: Option<PathBuf>,
    /// The epochs of fine-tuning.
    pub finetune_epochs: Option<usize>,
    /// The rate of fine-tuning.
    pub finetune_rate: Option<f64>,
    /// Starts anew in a folder that holds other work.
    pub overwrite: bool,
    /// The command that repeats it, for the report.
    #[serde(skip)]
    pub command: Option<String>,
    /// Stops it from another thread. What is finished is kept.
    #[serde(skip)]
    pub cancel: Cancel,
}

/// What any kind of study finds.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum StudyOutcome {
    /// Of one of the attention paper's studies.
    People(StudyReport),
    /// Of recipes over folds.
    Recipes(ComparisonReport),
}

impl fmt::Display for StudyOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::People(report) => report.fmt(f),
            Self::Recipes(report) => report.fmt(f),
        }
    }
}

impl StudySettings {
    /// Runs the study of this name into `out`, or resumes it there: `individual`, `universal`, `finetune`, `folds` or
    /// `ablation`. Gives `None` while other shards are unfinished.
    ///
    /// # Errors
    /// If there is no such study, if the dataset does not suit it, or if the folder is another job's.
    pub fn run(
        &self,
        name: &str,
        dataset: &Path,
        out: &Path,
        observer: Observer,
    ) -> Result<Option<StudyOutcome>, Error> {
        let kind = match name {
            "individual" => StudyKind::Individual,
            "universal" => StudyKind::Universal,
            "finetune" => StudyKind::Finetune,
            "folds" | "ablation" => {
                let (comparison, data) = self.comparison(name == "ablation", dataset, observer)?;
                return Ok(comparison.run(&data, out, observer)?.map(StudyOutcome::Recipes));
            }
            other => {
                let known = "individual, universal, finetune, folds and ablation";
                return Err(Error::Unsuitable(message!("`{other}` is no study; they are {known}")));
            }
        };
        let (study, data) = self.study(kind, dataset, observer)?;
        Ok(study.run(&data, out, observer)?.map(StudyOutcome::People))
    }

    /// Reads the dataset, and gives one of the attention paper's studies to run on it.
    ///
    /// # Errors
    /// If the dataset cannot be read, or another model than the aggregator is asked for.
    pub fn study(
        &self,
        kind: StudyKind,
        dataset: &Path,
        observer: Observer,
    ) -> Result<(Study, Dataset), Error> {
        if self.recipe.model.is_some_and(|asked| asked != Architecture::Aggregator) {
            let cause = message!(
                "this study trains the aggregator; {} takes any model",
                Call::CompareRecipes
            );
            return Err(Error::Unsuitable(cause));
        }
        let idle = given([
            ("folds", self.folds.is_some() && kind == StudyKind::Individual),
            ("seeds", self.seeds.is_some()),
            ("baseline", self.baseline.is_some()),
            ("include_test", self.include_test),
            ("split_by", self.divides_a_person() && kind == StudyKind::Universal),
            ("paper_fold", self.paper_fold && kind == StudyKind::Individual),
            ("finetune_epochs", self.finetune_epochs.is_some() && kind != StudyKind::Finetune),
            ("finetune_rate", self.finetune_rate.is_some() && kind != StudyKind::Finetune),
            ("init", self.init.is_some() && kind != StudyKind::Finetune),
            ("aggregation", self.recipe.aggregation.is_some()),
            ("train_on_validation", self.recipe.train_on_validation.is_some()),
        ]);
        let init = self
            .init
            .as_ref()
            .filter(|_| kind == StudyKind::Finetune)
            .map(Model::named)
            .transpose()?;
        let (data, finds_delay) = self.open(dataset, init.as_ref(), idle, observer)?;
        let paper = Study::new(kind);
        let recipe = match &init {
            Some(init) => self.recipe.recipe_for(&data, Some(init))?,
            None => self.recipe.over(paper.recipe)?,
        };
        let study = Study {
            recipe,
            init: init.map(Arc::new),
            split_by: self.split_by.filter(|_| self.divides_a_person()).unwrap_or(paper.split_by),
            folds: self.folds.unwrap_or(paper.folds),
            paper_fold: self.paper_fold,
            finetune_epochs: self.finetune_epochs.unwrap_or(paper.finetune_epochs),
            finetune_rate: self.finetune_rate.unwrap_or(paper.finetune_rate),
            estimates: Some(dataset.join("estimates")).filter(|folder| folder.is_dir()),
            finds_delay,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            overwrite: self.overwrite,
            command: self.command.clone(),
            cancel: self.cancel.clone(),
            ..paper
        };
        self.recipe.warn_of_idle_changes(&study.recipe, observer);
        Ok((study, data))
    }

    /// Reads the dataset, and gives the recipe over folds and seeds, or else the augmentation's `ablation`.
    ///
    /// # Errors
    /// If the dataset cannot be read.
    pub fn comparison(
        &self,
        ablation: bool,
        dataset: &Path,
        observer: Observer,
    ) -> Result<(RecipeComparison, Dataset), Error> {
        if self.init.is_some() {
            return Err(Error::Unsuitable(message!(
                "this study trains new models, so it would not score that of {}; the study \
                 `finetune` does",
                setting("init")
            )));
        }
        let idle = given([
            ("baseline", self.baseline.is_some() && ablation),
            ("split_by", self.divides_a_person()),
            ("paper_fold", self.paper_fold),
            ("finetune_epochs", self.finetune_epochs.is_some()),
            ("finetune_rate", self.finetune_rate.is_some()),
        ]);
        let (data, finds_delay) = self.open(dataset, None, idle, observer)?;
        let recipe = self.recipe.recipe_for(&data, None)?;
        let name = match recipe.network.architecture {
            Architecture::Causal => Architecture::Causal.name(),
            _ => self.recipe.recipe.unwrap_or_default().name(),
        };
        let arms = if ablation {
            RecipeComparison::ablation(&recipe)
        } else {
            let baseline = self.baseline.map(|name| baseline_arm(name, &recipe));
            RecipeComparison::new(baseline.into_iter().chain([(name.into(), recipe)]))
        };
        if let Some((_, last)) = arms.arms.last() {
            self.recipe.warn_of_idle_changes(last, observer);
        }
        let comparison = RecipeComparison {
            folds: self.folds.unwrap_or(arms.folds),
            seeds: self.seeds.unwrap_or(arms.seeds),
            include_test: self.include_test,
            finds_delay,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            overwrite: self.overwrite,
            command: self.command.clone(),
            cancel: self.cancel.clone(),
            ..arms
        };
        Ok((comparison, data))
    }

    fn divides_a_person(&self) -> bool {
        self.split_by.is_some_and(|by| by != SplitBy::Subject)
    }

    /// The data, and whether the study is to find its delay.
    fn open(
        &self,
        dataset: &Path,
        init: Option<&Model>,
        idle: Vec<&str>,
        observer: Observer,
    ) -> Result<(Dataset, bool), Error> {
        if self.folds.is_some_and(|folds| folds < 2) {
            return Err(Error::Unsuitable(message!("{} must be at least 2", setting("folds"))));
        }
        warn_of_idle(observer, idle, "in this study");
        let (options, finds_delay) = without_auto_delay(&self.data);
        let mut data = Dataset::open_all(&[dataset.to_owned()], &options, init.map(Model::schema))?;
        data.report_warnings(observer);
        if self.split_by == Some(SplitBy::Subject) {
            data = data.with_files_as_people();
        }
        Ok((data, finds_delay))
    }
}

/// A named recipe as it is, with the kind of model, the seed and the device of the `compared` one.
/// The causal model has no such recipes, and is compared with the bi-GRU's.
fn baseline_arm(name: RecipeName, compared: &TrainingRecipe) -> (String, TrainingRecipe) {
    let mut baseline = name.recipe(match compared.network.architecture {
        Architecture::Causal => Architecture::BiGru,
        same => same,
    });
    baseline.training.seed = compared.training.seed;
    baseline.device = compared.device;
    (format!("{} (baseline)", name.name()), baseline)
}
