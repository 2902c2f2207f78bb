//! An evaluation's predictions as a folder of label files, which holds those of one model.

use std::collections::BTreeSet;
use std::path::Path;

use avc_datasets::Labels;
use avc_features::{Cell, list_folder, read_text, safe_file_name, write_table};
use serde::{Deserialize, Serialize};

use crate::jobs::{DatasetFiles, Outputs, read_versioned_json, write_json};
use crate::{Error, Evaluation, ScoredSample};

const VERSION: u32 = 1;
const LEDGER: &str = ".predictions";
const BAGS: &str = "predictions.csv";

/// Which files in the folder are predictions, and whose.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    version: u32,
    /// `None` if it is unknown, or while the files are being replaced.
    model: Option<String>,
    files: BTreeSet<String>,
}

impl Ledger {
    fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(LEDGER);
        if !path.exists() {
            return Ok(Self::default());
        }
        if !read_text(&path)?.is_empty() {
            return read_versioned_json(&path, VERSION.into());
        }
        // An empty one names no files, so they are told by their header.
        let is_ours = |name: &str, path: &Path| {
            name == BAGS
                || (name.ends_with(".csv")
                    && read_text(path).is_ok_and(|text| text.starts_with("frame,")))
        };
        let mut ledger = Self::default();
        for (name, path) in list_folder(folder)? {
            if is_ours(&name, &path) {
                ledger.files.insert(name);
            }
        }
        Ok(ledger)
    }
}

impl Evaluation {
    /// Writes a label file for each clip, named by its id; or `predictions.csv`, with a row for each bag.
    ///
    /// # Errors
    /// If it would replace a file that is no prediction, or leave another model's predictions beside these,
    /// if the folder's list of them is damaged or a later release's, or if a file cannot be written.
    pub fn write_predictions(&self, folder: &Path) -> Result<(), Error> {
        let names = if self.has_bags {
            [BAGS.to_owned()].into()
        } else {
            self.items.iter().map(file_name).collect()
        };
        let mut ledger = Ledger::read(folder)?;
        self.check_room(folder, &names, &ledger)?;
        ledger.version = VERSION;
        if ledger.model != self.model {
            ledger.model = None;
        }
        ledger.files.extend(names);
        write_json(&folder.join(LEDGER), &ledger)?;
        _ = avc_core::remove_abandoned_files(&folder.join(LEDGER));
        if self.has_bags {
            let header = ["id", "subject", "arousal", "valence", "true_arousal", "true_valence"];
            write_table(&folder.join(BAGS), &header, self.items.iter().map(bag_row))?;
        } else {
            for item in &self.items {
                let frames = 0..item.predicted.len();
                let times = self.fps.map(|fps| frames.map(|frame| frame as f64 / fps).collect());
                let labels = Labels::named(folder, item.predicted.clone(), times);
                labels.write(&folder.join(file_name(item)))?;
            }
        }
        ledger.model.clone_from(&self.model);
        Ok(write_json(&folder.join(LEDGER), &ledger)?)
    }

    fn check_room(
        &self,
        folder: &Path,
        names: &BTreeSet<String>,
        ledger: &Ledger,
    ) -> Result<(), Error> {
        let outputs = Outputs::beside(&self.sources);
        outputs.check_loose_folder(folder)?;
        let mut datasets = DatasetFiles::default();
        for name in names {
            let file = folder.join(name);
            if file.exists() && !ledger.files.contains(name) {
                return Err(Error::Unsuitable(format!(
                    "{}: it may hold true labels; name another folder for the predictions",
                    file.display()
                )));
            }
            outputs.check_one_of_many(&file, &mut datasets)?;
        }
        let is_same_model = self.model.is_some() && ledger.model == self.model;
        let stale =
            ledger.files.difference(names).filter(|name| folder.join(name).exists()).count();
        if stale > 0 && !is_same_model {
            return Err(Error::Unsuitable(format!(
                "{}: {stale} files in it may be another model's predictions, and would stay \
                 beside these; name another folder, or empty this one",
                folder.display()
            )));
        }
        Ok(())
    }
}

fn file_name(item: &ScoredSample) -> String {
    safe_file_name(item.origin.id()) + ".csv"
}

fn bag_row(item: &ScoredSample) -> Vec<Cell> {
    let mut row = vec![item.origin.id().into(), item.origin.subject().into()];
    for label in item.predicted.iter().chain(&item.truth) {
        row.extend([label.arousal, label.valence].map(Cell::from));
    }
    row
}
