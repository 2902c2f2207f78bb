//! What the folder of a finished run or study holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use avc_core::{Av, LabelScale};
use avc_datasets::LabelDelay;
use avc_features::Table;
use serde::Deserialize;
use serde_json::Value;

use super::score_row::ScoreRow;
use super::{Details, Fold, RunDetails};
use crate::jobs::{SETTINGS, read_json};
use crate::{ComparisonReport, Error, StudyReport};

pub(super) struct Stored {
    pub(super) folder: PathBuf,
    /// The version of the program that did the work.
    pub(super) program: String,
    pub(super) settings: Value,
    pub(super) scale: LabelScale,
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
    /// The details', or else the fewer of `scores.json`.
    pub(super) rows: Vec<ScoreRow>,
    pub(super) split: Fold,
    pub(super) losses: Vec<f64>,
    pub(super) validation: Av<Vec<f64>>,
}

#[derive(Deserialize)]
struct ScoresFile {
    kept_epoch: usize,
    validation: Option<ScoreRow>,
    test: Option<ScoreRow>,
    delay: Option<LabelDelay>,
}

#[derive(Deserialize)]
struct SettingsFile {
    version: u64,
    program: String,
    settings: Value,
}

impl Stored {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::Unsuitable(format!("{}: {cause}", folder.display()));
        std::fs::metadata(folder).map_err(avc_core::FileError::at(folder))?;
        if !folder.join(SETTINGS).exists() {
            return Err(refusal("it is no folder of a run or a study: it has no settings.json"));
        }
        let SettingsFile { version, program, settings } = read_json(&folder.join(SETTINGS))?;
        if version > 1 {
            return Err(refusal("a later release wrote it; upgrade the program"));
        }
        let finished = |name: &str| {
            let path = folder.join(name);
            let cause =
                format!("it is not finished, or has lost its {name}; run its command again");
            if path.exists() { Ok(path) } else { Err(refusal(&cause)) }
        };
        let details = Details::read(folder)?;
        let results = match ["recipe", "comparison", "study"]
            .into_iter()
            .find(|key| settings.get(key).is_some())
        {
            Some("recipe") => {
                let own = details.as_ref().and_then(|details| details.run.as_ref());
                Results::Run(Box::new(Run::read(
                    folder,
                    read_json(&finished("scores.json")?)?,
                    own,
                )?))
            }
            Some("comparison") => Results::Comparison(read_json(&finished("report.json")?)?),
            Some(_) => Results::People(read_json(&finished("report.json")?)?),
            None => return Err(refusal("it is the folder of another job than a run or a study")),
        };
        let scale = LabelScale::deserialize(&settings["schema"]["scale"]).unwrap_or_default();
        Ok(Self { folder: folder.to_owned(), program, settings, scale, details, results })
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
        let named = |name: &str, row: Option<ScoreRow>| {
            row.map(|row| ScoreRow { name: name.into(), ..row })
        };
        let plain = [named("Validation", scores.validation), named("Test", scores.test)];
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
            rows: details
                .map_or_else(|| plain.into_iter().flatten().collect(), |own| own.rows.clone()),
            split: read_split(&folder.join("split.csv"))?,
            losses: column("loss")?,
            validation: Av { arousal: "arousal_ccc", valence: "valence_ccc" }.try_map(column)?,
        })
    }

    /// The scores that say most about new data, and the people that they are of.
    pub(super) fn headline(&self) -> Option<(&ScoreRow, &[String])> {
        let parts = [
            ("Test", &self.split.test),
            ("Validation", &self.split.validation),
            ("Train", &self.split.train),
        ];
        parts.into_iter().find_map(|(name, people)| {
            Some((self.rows.iter().find(|row| row.name == name)?, &people[..]))
        })
    }
}

fn read_split(path: &Path) -> Result<Fold, Error> {
    let table = Table::read(path, &["id", "subject", "split"])?;
    let (subject, split) = (table.require(&["subject"])?, table.require(&["split"])?);
    let people = |part: &str| {
        let rows =
            (0..table.rows()).filter(|&row| table.text(row, split).is_ok_and(|own| own == part));
        let names: BTreeSet<&str> = rows.filter_map(|row| table.text(row, subject).ok()).collect();
        names.into_iter().map(str::to_owned).collect()
    };
    Ok(Fold {
        name: String::new(),
        train: people("train"),
        validation: people("validation"),
        test: people("test"),
    })
}
