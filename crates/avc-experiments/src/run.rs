//! A training run in a folder of its own.

use std::fmt;
use std::path::{Path, PathBuf};

use avc_core::{FileError, Part, Split};
use avc_datasets::{Dataset, SplitBy};
use avc_features::{Cell, write_table};
use avc_models::{Epoch, Model, fingerprint};
use serde::Serialize;
use serde_json::json;

use crate::jobs::{Job, JobFolder, Outputs, read_json, write_json, write_text};
use crate::{Error, Evaluation, Event, Observer, Scorecard, Shard, TrainingRecipe, run_page};

const MODEL: &str = "model.safetensors";
const CHECKPOINT: &str = "checkpoint.safetensors";

/// Splits, trains, scores and reports. Start from [`new`](Self::new) and set fields.
#[derive(Debug)]
#[non_exhaustive]
pub struct TrainingRun {
    /// What is trained, and how.
    pub recipe: TrainingRecipe,
    /// Draws a split this way, even if the dataset has one.
    pub split_by: Option<SplitBy>,
    /// The model to fine-tune.
    pub init: Option<Model>,
}

/// What a run gave. Print it, or serialise it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// The model file.
    pub model: PathBuf,
    /// The epoch whose weights it holds.
    pub kept_epoch: usize,
    /// The scores on the validation split, if there is one.
    pub validation: Option<Scorecard>,
    /// The scores on the test split, if there is one.
    pub test: Option<Scorecard>,
}

impl TrainingRun {
    /// A run from scratch, on the dataset's own split or one by subject.
    pub fn new(recipe: TrainingRecipe) -> Self {
        Self { recipe, split_by: None, init: None }
    }

    /// Runs in `folder`, or resumes there. The model file is written last. A finished run is scored
    /// again and left as it is; one with other data or settings is refused.
    pub fn run(
        &self,
        data: &Dataset,
        folder: &Path,
        observer: Observer,
    ) -> Result<RunSummary, Error> {
        match &self.init {
            Some(model) => {
                TrainingRecipe { network: model.network().clone(), ..self.recipe.clone() }
                    .check(data)?
            }
            None => self.recipe.check(data)?,
        }
        let split =
            self.recipe.split_for(data, &data.split(self.split_by, self.recipe.training.seed)?);
        let init = self.init.as_ref().map(Model::fingerprint);
        let settings = json!({"recipe": self.recipe, "schema": data.schema(), "split_by": self.split_by, "initial model_sha256": init, "data_sha256": fingerprint(data.samples()), "split_sha256": fingerprint_of(&split, data)});
        let sources = data.sources().iter().map(PathBuf::as_path);
        let outputs = Outputs::beside(sources.chain(self.init.as_ref().and_then(Model::file)));
        let folder =
            JobFolder::claim(folder, Job::Run, &outputs, Shard::WHOLE)?.with_settings(&settings)?;
        let score = |model: &Model, part| {
            Evaluation::in_memory(model, &data.filter(|origin| split.part_of(origin) == Some(part)))
        };
        let summary = |kept_epoch, [validation, test]: [&Evaluation; 2]| {
            let card = |evaluation: &Evaluation| {
                (!evaluation.items.is_empty()).then(|| evaluation.scorecard())
            };
            RunSummary {
                model: folder.file(MODEL),
                kept_epoch,
                validation: card(validation),
                test: card(test),
            }
        };
        if folder.file(MODEL).exists() {
            observer(Event::Warning("this run is already finished, and is left as it is"));
            let (model, earlier) = (
                Model::load(&folder.file(MODEL))?,
                read_json::<serde_json::Value>(&folder.file("scores.json"))?,
            );
            return Ok(summary(
                earlier["kept_epoch"].as_u64().unwrap_or(0) as usize,
                [&score(&model, Part::Validation)?, &score(&model, Part::Test)?],
            ));
        }

        let rows = data.samples().origins().map(|origin| {
            vec![
                origin.id().into(),
                origin.subject().into(),
                split.part_of(origin).map(|part| part.to_string()).as_deref().into(),
            ]
        });
        write_table(&folder.file("split.csv"), &["id", "subject", "split"], rows)?;
        if let unused @ 1.. =
            data.samples().origins().filter(|origin| split.part_of(origin).is_none()).count()
        {
            observer(Event::Warning(&format!(
                "{unused} blends have a parent outside the train split, and are left out"
            )));
        }
        let trained = self.recipe.fit(
            data,
            &split,
            self.init.as_ref(),
            Some(&folder.file(CHECKPOINT)),
            observer,
        )?;
        let (validation, test) =
            (score(&trained.model, Part::Validation)?, score(&trained.model, Part::Test)?);
        let summary = summary(trained.kept_epoch, [&validation, &test]);
        write_history(&folder.file("history.csv"), &trained.history)?;
        write_json(
            &folder.file("scores.json"),
            &json!({"kept_epoch": summary.kept_epoch, "validation": summary.validation, "test": summary.test}),
        )?;
        write_text(
            &folder.file("report.html"),
            &run_page::page(data, &trained, [("Validation", &validation), ("Test", &test)]),
        )?;
        trained.model.save(&folder.file(MODEL))?;
        std::fs::remove_file(folder.file(CHECKPOINT))
            .map_err(FileError::at(&folder.file(CHECKPOINT)))?;
        Ok(summary)
    }
}

fn fingerprint_of(split: &Split, data: &Dataset) -> String {
    let parts: String = data
        .samples()
        .origins()
        .map(|origin| split.part_of(origin).map_or('-', |part| char::from(b'0' + part as u8)))
        .collect();
    crate::jobs::hex(sha2::Digest::new_with_prefix(parts))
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
        let axes = [
            epoch.validation.map(|scores| scores.arousal),
            epoch.validation.map(|scores| scores.valence),
        ];
        let scores = axes.into_iter().flat_map(|axis| {
            axis.map_or([None; 3], |scores| [scores.ccc(), scores.pcc(), scores.rmse()])
        });
        [epoch.number.into(), epoch.rate.into(), epoch.loss.into()]
            .into_iter()
            .chain(scores.map(Cell::from))
            .collect()
    };
    write_table(path, &header, history.iter().map(row))
}

impl fmt::Display for RunSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, card) in [("Validation", &self.validation), ("Test", &self.test)] {
            card.iter().try_for_each(|card| writeln!(f, "{name}\n{card}\n"))?;
        }
        write!(
            f,
            "{} holds epoch {}; report.html is beside it",
            self.model.display(),
            self.kept_epoch
        )
    }
}
