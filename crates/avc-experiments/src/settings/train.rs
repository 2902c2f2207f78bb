//! From the settings of a training run to the run and its data.

use std::path::PathBuf;
use std::sync::Arc;

use avc_datasets::{ArraySample, Dataset, Delay, Options, SplitBy};
use avc_jobs::{Observer, given, warn_of_idle};
use avc_models::Model;
use serde::{Deserialize, Serialize};

use super::RecipeChanges;
use crate::{Error, TrainingRun};

/// What a run trains on.
#[derive(Clone, Debug)]
pub enum Data {
    /// Manifest datasets, SEWA folders or HRI-AVC folders.
    Folders(Vec<PathBuf>),
    /// Clips or bags in memory.
    Arrays(Vec<ArraySample>),
}

/// The settings of a training run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TrainSettings {
    /// How the data is read.
    #[serde(flatten)]
    pub data: Options,
    /// What is trained, and how.
    #[serde(flatten)]
    pub recipe: RecipeChanges,
    /// The model to fine-tune: a built-in one's name, or a file.
    pub init: Option<PathBuf>,
    /// Draws a split this way, even if the dataset has one.
    pub split_by: Option<SplitBy>,
    /// Starts anew in a folder that holds other work.
    pub overwrite: bool,
}

impl TrainSettings {
    /// Reads the data, and gives the run that is to be run on it. A `loaded` model stands in for `init`.
    ///
    /// # Errors
    /// If the data or the model cannot be read, or if the settings would change that model's network.
    pub fn prepare(
        &self,
        data: Data,
        loaded: Option<Arc<Model>>,
        observer: Observer,
    ) -> Result<(TrainingRun, Dataset), Error> {
        let init = match (loaded, &self.init) {
            (None, Some(name)) => Some(Arc::new(Model::named(name)?)),
            (loaded, _) => loaded,
        };
        let (options, finds_delay) = without_auto_delay(&self.data);
        let schema = init.as_deref().map(Model::schema);
        let data = match data {
            Data::Folders(paths) => Dataset::open_all(&paths, &options, schema)?,
            Data::Arrays(samples) => Dataset::of_arrays(samples, &options, schema)?,
        };
        data.report_warnings(observer);

        let recipe = self.recipe.recipe_for(&data, init.as_deref())?;
        self.recipe.warn_of_idle_changes(&recipe, observer);
        let standardises_anew = self.recipe.standardise.is_some() && init.is_some();
        warn_of_idle(
            observer,
            given([("standardise", standardises_anew)]),
            "on a fine-tuned model, which keeps its scaling",
        );
        let run = TrainingRun {
            split_by: self.split_by,
            init,
            finds_delay,
            overwrite: self.overwrite,
            ..TrainingRun::new(recipe)
        };
        Ok((run, data))
    }
}

/// The options to read with, and whether the job is to find the delay. If so, the labels are read without one.
pub(super) fn without_auto_delay(options: &Options) -> (Options, bool) {
    let mut options = options.clone();
    let finds_delay = options.delay == Some(Delay::Auto);
    if finds_delay {
        options.delay = Some(Delay::Seconds(0.0));
    }
    (options, finds_delay)
}
