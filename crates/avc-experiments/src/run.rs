//! A training run in a folder of its own.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avc_core::{Part, Split};
use avc_datasets::{Dataset, LabelDelay, SplitBy};
use avc_features::{Cell, write_table};
use avc_jobs::{
    Cancel, FileError, Job, JobFolder, Observer, Outputs, Shard, hex, message, read_json, warn,
    write_json,
};
use avc_models::{Architecture, Epoch, Model, Trained, fingerprint};
use avc_report::{Scorecard, figure};
use serde::Serialize;
use serde_json::json;

use crate::reports::{self, DETAILS, PAGE, RunDetails};
use crate::suitability::warn_of_unmodelled_labels;
use crate::{Error, Evaluation, TrainingRecipe, delays, splits};

const MODEL: &str = "model.safetensors";
const BEFORE: &str = "Test, before fine-tuning";
const CHECKPOINT: &str = "checkpoint.safetensors";
/// Streaming, a model without a state runs a whole window for each frame. So a run scores about this many.
const STREAMED_WINDOWS: usize = 5000;

/// Splits, trains, scores and reports. Start from [`new`](Self::new) and set fields.
///
/// ```
/// use avc_experiments::{Architecture, TrainingRecipe, TrainingRun};
///
/// # let folder = tempfile::tempdir()?;
/// let data = avc_datasets::synthetic::clips(5, 1, 20, 0);
/// let mut recipe = TrainingRecipe::paper(Architecture::BiGru);
/// recipe.network.hidden = 8;
/// recipe.training.epochs = 1;
/// let summary = TrainingRun::new(recipe).run(&data, folder.path(), &|_| ())?;
/// assert!(summary.model.is_some() && summary.test.is_some());
/// assert!(folder.path().join("report.html").is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct TrainingRun {
    /// What is trained, and how.
    pub recipe: TrainingRecipe,
    /// Draws a split this way, even if the dataset has one.
    pub split_by: Option<SplitBy>,
    /// The model to fine-tune.
    pub init: Option<Arc<Model>>,
    /// Estimates the labels' delay from the training part, applies it to all parts, and records it in the model.
    pub finds_delay: bool,
    /// Stops it between two steps. Run again, it resumes after the last whole epoch.
    pub cancel: Cancel,
    /// The command line that repeats it, for the report.
    pub command: Option<String>,
    /// Starts anew in a folder that holds other work.
    pub overwrite: bool,
}

/// What a run gave. Print it, or serialise it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// The model file, if the run has a folder.
    pub model: Option<PathBuf>,
    /// The epoch whose weights it holds.
    pub kept_epoch: usize,
    /// The scores on the validation split, if there is one.
    pub validation: Option<Scorecard>,
    /// The scores on the test split, if there is one.
    pub test: Option<Scorecard>,
    /// What live use would give on the test split, or without one on the validation split. `None` for
    /// a model that cannot stream.
    pub streaming: Option<Scorecard>,
    /// `streaming` is scored on one frame in this many.
    pub streaming_every: usize,
    /// The scores of the model that was fine-tuned, on the test split.
    pub before: Option<Scorecard>,
    /// The labels' delay, if the run was to find it.
    pub delay: Option<LabelDelay>,
}

impl TrainingRun {
    /// A run from scratch, on the dataset's own split or one by subject.
    pub fn new(recipe: TrainingRecipe) -> Self {
        Self {
            recipe,
            split_by: None,
            init: None,
            finds_delay: false,
            cancel: Cancel::default(),
            command: None,
            overwrite: false,
        }
    }

    /// Runs in `folder`, or resumes there. The model file is written last. A finished run is scored
    /// again and left as it is, but for a missing report; one with other data or settings is refused.
    ///
    /// # Errors
    /// If the settings do not suit the data, the folder is another job's or is in use, or training fails or is cancelled.
    pub fn run(
        &self,
        data: &Dataset,
        folder: &Path,
        observer: Observer,
    ) -> Result<RunSummary, Error> {
        let data = splits::for_job_in(folder, Job::Train, self.overwrite, data);
        let prepared = self.prepare(&data, observer)?;
        let folder = self.claim(folder, &prepared)?;
        if folder.file(MODEL).exists() {
            warn(observer, "this run is already finished, and is left as it is");
            return self.score_finished(&folder, &prepared);
        }

        write_split(&folder.file("split.csv"), &prepared.data, &prepared.split)?;
        let checkpoint = folder.file(CHECKPOINT);
        let trained = self.fit(&prepared, Some(&checkpoint), observer)?;
        let scored = self.score(&trained.model, &prepared)?;
        let summary = scored.summary(Some(folder.file(MODEL)), trained.kept_epoch);
        write_history(&folder.file("history.csv"), &trained.history)?;
        let mut scores = json!(summary);
        if let Some(fields) = scores.as_object_mut() {
            fields.shift_remove("model");
        }
        write_json(&folder.file("scores.json"), &scores)?;
        self.write_report(&folder, &trained.model, &prepared, &scored)?;
        trained.model.save(&folder.file(MODEL))?;
        std::fs::remove_file(&checkpoint).map_err(FileError::at(&checkpoint))?;
        Ok(summary)
    }

    /// Trains and scores without a folder, so it can neither resume nor report.
    ///
    /// # Errors
    /// If the settings do not suit the data, or training fails or is cancelled.
    pub fn run_in_memory(
        &self,
        data: &Dataset,
        observer: Observer,
    ) -> Result<(Model, RunSummary), Error> {
        let prepared = self.prepare(data, observer)?;
        let trained = self.fit(&prepared, None, observer)?;
        let summary = self.score(&trained.model, &prepared)?.summary(None, trained.kept_epoch);
        Ok((trained.model, summary))
    }

    fn prepare(&self, data: &Dataset, observer: Observer) -> Result<Prepared, Error> {
        self.check(data)?;
        warn_of_unmodelled_labels(data, observer);
        let split = self.recipe.split_for(data, &self.split(data, observer)?);
        let unused =
            data.samples().origins().filter(|origin| split.part_of(origin).is_none()).count();
        if unused > 0 {
            let warning =
                message!("{unused} blends have a parent outside the train split, and are left out");
            warn(observer, warning);
        }
        let delay =
            if self.finds_delay { delays::of_training(data, &split, observer)? } else { None };
        let data = match delay {
            Some(delay) => data.delayed(delay.seconds)?,
            None => data.clone(),
        };
        Ok(Prepared { data, split, delay })
    }

    /// A model that is fine-tuned keeps its own network.
    fn check(&self, data: &Dataset) -> Result<(), Error> {
        let mut recipe = self.recipe.clone();
        if let Some(init) = &self.init {
            recipe.network = init.network().clone();
        }
        recipe.check(data)
    }

    fn claim(&self, folder: &Path, prepared: &Prepared) -> Result<JobFolder, Error> {
        let Prepared { data, split, .. } = prepared;
        let settings = json!({
            "recipe": self.recipe,
            "schema": data.schema(),
            "split_by": self.split_by,
            "initial model_sha256": self.init.as_deref().map(Model::fingerprint),
            "data_sha256": fingerprint(data.samples()),
            "split_sha256": fingerprint_of(split, data),
        });
        let sources = data.sources().iter().map(PathBuf::as_path);
        let init_file = self.init.as_deref().and_then(Model::file);
        let outputs = Outputs::new(Job::Train, sources.chain(init_file), self.overwrite);
        Ok(JobFolder::claim(folder, &outputs, &settings, Shard::WHOLE)?)
    }

    fn fit(
        &self,
        prepared: &Prepared,
        checkpoint: Option<&Path>,
        observer: Observer,
    ) -> Result<Trained, Error> {
        let Prepared { data, split, .. } = prepared;
        self.recipe.fit(data, split, self.init.as_deref(), checkpoint, &self.cancel, observer)
    }

    /// Scores the folder's model again, and writes what its report lacks.
    fn score_finished(&self, folder: &JobFolder, prepared: &Prepared) -> Result<RunSummary, Error> {
        let model = Model::load(&folder.file(MODEL))?;
        let earlier: serde_json::Value = read_json(&folder.file("scores.json"))?;
        let kept_epoch = earlier["kept_epoch"].as_u64().unwrap_or(0) as usize;
        let scored = self.score(&model, prepared)?;
        if !folder.file(DETAILS).exists() {
            self.write_report(folder, &model, prepared, &scored)?;
        } else if !folder.file(PAGE).exists() || !folder.file("report").exists() {
            reports::write_page(folder)?;
        }
        Ok(scored.summary(Some(folder.file(MODEL)), kept_epoch))
    }

    fn split(&self, data: &Dataset, observer: Observer) -> Result<Split, Error> {
        let seed = self.recipe.training.seed;
        let split = data.split(self.split_by, seed);
        if let Err(avc_datasets::Error::TooFewGroups { .. }) = split
            && let Some(init) = &self.init
            && self.split_by.is_none()
        {
            return splits::for_adapting(init, data, seed, observer);
        }
        Ok(split?)
    }

    fn write_report(
        &self,
        folder: &JobFolder,
        model: &Model,
        prepared: &Prepared,
        scored: &Scored,
    ) -> Result<(), Error> {
        let Prepared { data, split, .. } = prepared;
        let recordings = data.part(split, Part::Train).filter(|origin| origin.parents().is_empty());
        let train = Evaluation::of(model, &recordings)?;
        let parts = [
            (Part::Train, &train),
            (Part::Validation, &scored.validation),
            (Part::Test, &scored.test),
        ];
        let mut others = Vec::new();
        if let Some(before) = &scored.before {
            others.push((BEFORE.to_owned(), before));
        }
        if let Some(streaming) = &scored.streaming {
            let has_test = !scored.test.items.is_empty();
            others.push((streaming_title(has_test, scored.streaming_every.get()), streaming));
        }
        let people = model.people();
        let trained_on = |person: &str| people.trained_on(person);
        let details = RunDetails::of(parts, &others, trained_on, self.recipe.training.seed)?;
        reports::write_run(folder, data, self.command.as_deref(), details)
    }

    fn score(&self, model: &Model, prepared: &Prepared) -> Result<Scored, Error> {
        let validation = prepared.data.part(&prepared.split, Part::Validation);
        let test = prepared.data.part(&prepared.split, Part::Test);
        let before = self.init.as_deref().map(|init| Evaluation::of(init, &test));

        let streamed = if test.samples().is_empty() { &validation } else { &test };
        let frames: usize = streamed.samples().features().map(|features| features.nrows()).sum();
        let every = match model.network().architecture {
            Architecture::Causal => None,
            _ => NonZeroUsize::new(frames.div_ceil(STREAMED_WINDOWS)),
        };
        let streaming_every = every.unwrap_or(NonZeroUsize::MIN);
        let can_stream = model.check_streams().is_ok();
        let streaming = can_stream.then(|| Evaluation::streamed(model, streamed, streaming_every));
        Ok(Scored {
            validation: Evaluation::of(model, &validation)?,
            test: Evaluation::of(model, &test)?,
            streaming: streaming.transpose()?,
            streaming_every,
            before: before.transpose()?,
            delay: prepared.delay,
        })
    }
}

/// The data as it is trained on.
struct Prepared {
    data: Dataset,
    split: Split,
    delay: Option<LabelDelay>,
}

/// The predictions behind a [`RunSummary`].
struct Scored {
    validation: Evaluation,
    test: Evaluation,
    streaming: Option<Evaluation>,
    streaming_every: NonZeroUsize,
    before: Option<Evaluation>,
    delay: Option<LabelDelay>,
}

impl Scored {
    fn summary(&self, model: Option<PathBuf>, kept_epoch: usize) -> RunSummary {
        let card = |evaluation: &Evaluation| {
            (!evaluation.items.is_empty()).then(|| evaluation.scorecard())
        };
        RunSummary {
            model,
            kept_epoch,
            validation: card(&self.validation),
            test: card(&self.test),
            streaming: self.streaming.as_ref().and_then(card),
            streaming_every: self.streaming_every.get(),
            before: self.before.as_ref().and_then(card),
            delay: self.delay,
        }
    }
}

fn streaming_title(has_test: bool, every: usize) -> String {
    let part = if has_test { "Test" } else { "Validation" };
    let thinned = if every > 1 { format!(" (1 frame in {every})") } else { String::new() };
    format!("{part}, streaming{thinned}")
}

fn fingerprint_of(split: &Split, data: &Dataset) -> String {
    let mut parts = String::new();
    for origin in data.samples().origins() {
        parts.push(match split.part_of(origin) {
            Some(Part::Train) => '0',
            Some(Part::Validation) => '1',
            Some(Part::Test) => '2',
            None => '-',
        });
    }
    hex(sha2::Digest::new_with_prefix(parts))
}

fn write_split(path: &Path, data: &Dataset, split: &Split) -> Result<(), FileError> {
    let rows = data.samples().origins().map(|origin| {
        let part = split.part_of(origin).map(|part| part.to_string());
        vec![origin.id().into(), origin.subject().into(), part.as_deref().into()]
    });
    write_table(path, &["id", "subject", "split"], rows)
}

fn write_history(path: &Path, history: &[Epoch]) -> Result<(), FileError> {
    let header = [
        "epoch",
        "rate",
        "loss",
        "arousal_ccc",
        "arousal_pcc",
        "arousal_rmse",
        "valence_ccc",
        "valence_pcc",
        "valence_rmse",
    ];
    let row = |epoch: &Epoch| {
        let mut row: Vec<Cell> = vec![epoch.number.into(), epoch.rate.into(), epoch.loss.into()];
        if let Some(validation) = epoch.validation {
            for scores in [validation.arousal, validation.valence] {
                row.extend([scores.ccc(), scores.pcc(), scores.rmse()].map(Cell::from));
            }
        }
        // Without a validation part, the scores' cells are empty.
        row.resize_with(header.len(), Cell::default);
        row
    };
    write_table(path, &header, history.iter().map(row))
}

impl fmt::Display for RunSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let streaming = streaming_title(self.test.is_some(), self.streaming_every);
        let cards = [
            ("Validation", &self.validation),
            (BEFORE, &self.before),
            ("Test", &self.test),
            (&streaming, &self.streaming),
        ];
        for (title, card) in cards {
            if let Some(card) = card {
                writeln!(f, "{title}\n{card}\n")?;
            }
        }
        if let Some(delay) = self.delay {
            writeln!(f, "Delay: {delay}")?;
        }
        if let (Some(before), Some(after)) = (&self.before, &self.test) {
            let cccs = before
                .scores()
                .zip(after.scores())
                .map(|(before, after)| [before.ccc(), after.ccc()]);
            for (dimension, own) in
                cccs.named().into_iter().filter(|(_, [_, after])| after.is_some())
            {
                let [before, after] = own.map(figure);
                writeln!(f, "Test CCC of {dimension}: {before} before fine-tuning, {after} after")?;
            }
        }
        let epoch = self.kept_epoch;
        if epoch == 0 {
            writeln!(
                f,
                "No epoch beat the initial model on the validation split, so it stays as it was"
            )?;
        }
        match &self.model {
            Some(file) => {
                write!(f, "{} holds epoch {epoch}; report.html is beside it", file.display())
            }
            None => write!(f, "Epoch {epoch} is kept"),
        }
    }
}
