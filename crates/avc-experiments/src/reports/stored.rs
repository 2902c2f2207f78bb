//! What the folder of a finished run or study holds.

use std::path::{Path, PathBuf};

use avc_core::Dimension;
use avc_core::{Av, LabelScale, Origin, Part, Split};
use avc_datasets::LabelDelay;
use avc_features::Table;
use avc_jobs::{FileError, SETTINGS, SettingsFile, message, read_json, shareable_path};
use avc_report::Figure;
use serde::Deserialize;
use serde_json::Value;

use super::score_row::ScoreRow;
use super::{Details, Fold, RunDetails, title_of};
use crate::{ComparisonReport, Error, StudyReport};

// The key under which each kind of job keeps its own settings.
const RUN_KEY: &str = "recipe";
const COMPARISON_KEY: &str = "comparison";
const STUDY_KEY: &str = "study";

pub(super) struct Stored {
    pub(super) folder: PathBuf,
    /// The version of the program that did the work.
    pub(super) program: String,
    pub(super) settings: Value,
    pub(super) scale: LabelScale,
    /// The dimension, if the labels have only one.
    pub(super) only: Option<Dimension>,
    pub(super) details: Option<Details>,
    pub(super) results: Results,
}

pub(super) enum Results {
    Run(Box<Run>),
    Comparison(ComparisonReport),
    People(StudyReport),
}

pub(super) struct Run {
    pub(super) kept_epoch: usize,
    pub(super) delay: Option<LabelDelay>,
    /// The scores in `details.json`, or else the fewer in `scores.json`.
    pub(super) rows: Vec<ScoreRow>,
    pub(super) split: Fold,
    pub(super) losses: Vec<f64>,
    pub(super) validation: Av<Vec<f64>>,
}

/// The scores of a run that say most about new data.
#[derive(Clone, Copy)]
pub(super) struct Headline<'a> {
    pub(super) part: Part,
    pub(super) row: &'a ScoreRow,
    pub(super) people: &'a [String],
}

#[derive(Deserialize)]
struct ScoresFile {
    kept_epoch: usize,
    validation: Option<ScoreRow>,
    test: Option<ScoreRow>,
    delay: Option<LabelDelay>,
}

impl Stored {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::Unsuitable(message!("{}: {cause}", folder.display()));
        std::fs::metadata(folder).map_err(FileError::at(folder))?;
        if !folder.join(SETTINGS).exists() {
            return Err(refusal("it is no folder of a run or a study: it has no settings.json"));
        }
        let SettingsFile { program, settings, .. } = SettingsFile::read(folder)?;
        let finished = |name: &str| {
            let path = folder.join(name);
            let cause =
                format!("it is not finished, or has lost its {name}; run its command again");
            if path.exists() { Ok(path) } else { Err(refusal(&cause)) }
        };
        let details = Details::read(folder)?;
        let results = if settings.get(RUN_KEY).is_some() {
            let scores = read_json(&finished("scores.json")?)?;
            let run_details = details.as_ref().and_then(|details| details.run.as_ref());
            Results::Run(Box::new(Run::read(folder, scores, run_details)?))
        } else if settings.get(COMPARISON_KEY).is_some() {
            Results::Comparison(read_json(&finished("report.json")?)?)
        } else if settings.get(STUDY_KEY).is_some() {
            Results::People(read_json(&finished("report.json")?)?)
        } else {
            return Err(refusal("it is the folder of another job than a run or a study"));
        };
        let scale = LabelScale::deserialize(&settings["schema"]["scale"]).unwrap_or_default();
        let only = Dimension::deserialize(&settings["schema"]["only"]).ok();
        Ok(Self { folder: folder.to_owned(), program, settings, scale, only, details, results })
    }

    /// Of a figure for each dimension, those of the dimensions that have labels.
    pub(super) fn of_labelled(&self, figures: Av<Figure>) -> Vec<Figure> {
        match self.only {
            Some(only) => vec![only.of(figures)],
            None => vec![figures.arousal, figures.valence],
        }
    }

    /// The settings of the recipe, the comparison or the study, without the data's.
    pub(super) fn job_settings(&self) -> &Value {
        let key = match self.results {
            Results::Run(_) => RUN_KEY,
            Results::Comparison(_) => COMPARISON_KEY,
            Results::People(_) => STUDY_KEY,
        };
        &self.settings[key]
    }

    /// A stored command may hold absolute paths, which a page must not show.
    pub(super) fn command(&self) -> Option<String> {
        let command = self.details.as_ref()?.command.as_deref()?;
        let word = |word: String| {
            let word = if word.starts_with('/') {
                shareable_path(word.as_ref()).display().to_string()
            } else {
                word
            };
            shlex::try_quote(&word).map(String::from).ok()
        };
        if !command.contains(" /") && !command.contains(" '/") {
            return Some(command.to_owned());
        }
        let words: Option<Vec<String>> = shlex::split(command)?.into_iter().map(word).collect();
        Some(words?.join(" "))
    }

    pub(super) fn run_details(&self) -> Option<&RunDetails> {
        self.details.as_ref()?.run.as_ref()
    }

    pub(super) fn folds(&self) -> &[Fold] {
        self.details.as_ref().map_or(&[], |details| &details.folds)
    }
}

impl Run {
    fn read(
        folder: &Path,
        scores: ScoresFile,
        details: Option<&RunDetails>,
    ) -> Result<Self, Error> {
        let mut rows = Vec::new();
        if let Some(details) = details {
            rows.clone_from(&details.rows);
        } else {
            for (part, row) in [(Part::Validation, scores.validation), (Part::Test, scores.test)] {
                if let Some(row) = row {
                    rows.push(ScoreRow { name: title_of(part).into(), ..row });
                }
            }
        }
        let history = Table::read(&folder.join("history.csv"), &["epoch", "loss"])?;
        let column = |name: &str| {
            let column = history.require(&[name])?;
            (0..history.rows())
                .map(|row| history.number(row, column))
                .collect::<Result<Vec<f64>, _>>()
        };
        Ok(Self {
            kept_epoch: scores.kept_epoch,
            delay: scores.delay,
            rows,
            split: read_split(&folder.join("split.csv"))?,
            losses: column("loss")?,
            validation: Av { arousal: "arousal_ccc", valence: "valence_ccc" }.try_map(column)?,
        })
    }

    pub(super) fn headline(&self) -> Option<Headline<'_>> {
        for part in [Part::Test, Part::Validation, Part::Train] {
            if let Some(row) = self.rows.iter().find(|row| row.name == title_of(part)) {
                return Some(Headline { part, row, people: self.split.people(part) });
            }
        }
        None
    }
}

fn read_split(path: &Path) -> Result<Fold, Error> {
    let table = Table::read(path, &["id", "subject", "split"])?;
    let subject = table.require(&["subject"])?;
    let part = table.require(&["split"])?;
    let mut split = Split::default();
    for row in 0..table.rows() {
        // A blend that is left out has no part. Only the people are kept, so no id is read.
        if let Ok(part) = table.text(row, part).parse() {
            split.insert(&Origin::new("", table.text(row, subject)), part);
        }
    }
    Ok(Fold::of(String::new(), &split))
}
