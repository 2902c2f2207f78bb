//! What a report needs of the data, kept in the job's folder.

use std::collections::BTreeSet;
use std::path::Path;

use avc_core::{Origin, Part, Split};
use avc_datasets::Dataset;
use avc_jobs::{JobFolder, read_versioned_json, write_json};
use avc_report::LabelSpread;
use serde::{Deserialize, Serialize};

use super::RunDetails;
use crate::Error;

pub(crate) const DETAILS: &str = "details.json";
const VERSION: u64 = 1;

/// The people of each part of one split.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fold {
    pub(super) name: String,
    pub(super) train: Vec<String>,
    pub(super) validation: Vec<String>,
    pub(super) test: Vec<String>,
}

impl Fold {
    pub(super) fn people(&self, part: Part) -> &[String] {
        match part {
            Part::Train => &self.train,
            Part::Validation => &self.validation,
            Part::Test => &self.test,
        }
    }

    pub(super) fn of(name: String, split: &Split) -> Self {
        let people = |part| split.subjects(part).iter().cloned().collect();
        Self {
            name,
            train: people(Part::Train),
            validation: people(Part::Validation),
            test: people(Part::Test),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Details {
    version: u64,
    pub(super) command: Option<String>,
    /// Such as `12 clips of 4 people, with 3600 frames`.
    pub(super) data: String,
    pub(super) labels: LabelSpread,
    /// The splits of a study.
    pub(super) folds: Vec<Fold>,
    pub(super) run: Option<RunDetails>,
}

/// Writes the details of a finished run, and then its page.
pub(crate) fn write_run(
    folder: &JobFolder,
    data: &Dataset,
    command: Option<&str>,
    run: RunDetails,
) -> Result<(), Error> {
    Details { run: Some(run), ..Details::of(data, command) }.write_with_page(folder)
}

/// Writes the details of a finished study over these named splits, and then its page.
pub(crate) fn write_study(
    folder: &JobFolder,
    data: &Dataset,
    command: Option<&str>,
    splits: &[(String, Split)],
) -> Result<(), Error> {
    let folds = splits.iter().map(|(name, split)| Fold::of(name.clone(), split)).collect();
    Details { folds, ..Details::of(data, command) }.write_with_page(folder)
}

impl Details {
    fn of(data: &Dataset, command: Option<&str>) -> Self {
        let samples = data.samples();
        let subjects: BTreeSet<&str> = samples.origins().map(Origin::subject).collect();
        let people = super::people(subjects.len());
        let frames: usize = samples.features().map(|features| features.nrows()).sum();
        let kind = if samples.bags().is_empty() { "clips" } else { "bags" };
        Self {
            version: VERSION,
            command: command.map(str::to_owned),
            data: format!("{} {kind} of {people}, with {frames} frames", samples.len()),
            labels: LabelSpread::of(samples, data.schema().scale),
            folds: Vec::new(),
            run: None,
        }
    }

    fn write_with_page(&self, folder: &JobFolder) -> Result<(), Error> {
        write_json(&folder.file(DETAILS), self)?;
        super::write_page(folder)
    }

    /// `None` for a folder without the file.
    pub(super) fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(DETAILS);
        if !path.exists() {
            return Ok(None);
        }
        Ok(Some(read_versioned_json(&path, VERSION)?))
    }
}
