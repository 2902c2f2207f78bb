//! An evaluation's predictions as a folder of label files, which holds those of one model.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use avc_datasets::Labels;
use avc_features::{Cell, list_folder, read_text, safe_file_name, write_table};
use avc_jobs::{Job, Output, Outputs, message, read_versioned_json, write_json};
use avc_models::Model;
use serde::{Deserialize, Serialize};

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
            return Ok(read_versioned_json(&path, VERSION.into())?);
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
    /// Writes a label file for each clip, named by its id; or `predictions.csv`, with a row for each bag. `source`
    /// is the dataset, and `inputs` are its files.
    pub(crate) fn write_predictions(
        &self,
        folder: &Path,
        model: &Model,
        (source, inputs): (&Path, &[PathBuf]),
        overwrite: bool,
    ) -> Result<(), Error> {
        let names: Vec<String> = if self.has_bags {
            vec![BAGS.into()]
        } else {
            self.items.iter().map(file_name).collect()
        };
        let mut ledger = Ledger::read(folder)?;
        let inputs = inputs.iter().map(PathBuf::as_path).chain(model.file());
        let mut outputs = Outputs::new(Job::Evaluate, inputs, overwrite);
        let mut claim = |name: &String| {
            outputs.claim_listed(&folder.join(name), [source], || ledger.files.contains(name))
        };
        let tables: Vec<Output> = names.iter().map(&mut claim).collect::<Result<_, _>>()?;

        let fingerprint = Some(model.fingerprint());
        let names = BTreeSet::from_iter(names);
        if ledger.model != fingerprint {
            // Another model's predictions would be scored with these.
            let stale: Vec<Output> =
                ledger.files.difference(&names).map(claim).collect::<Result<_, _>>()?;
            let count = stale.iter().filter(|output| output.path().exists()).count();
            if count > 0 && !overwrite {
                let cause = message!("{count} files in it may be another model's predictions");
                return Err(avc_jobs::Error::NotOurs { path: folder.into(), cause }.into());
            }
            stale.iter().try_for_each(Output::remove)?;
            ledger.files.clear();
            ledger.model = None;
        }
        ledger.version = VERSION;
        ledger.files.extend(names);
        write_json(&folder.join(LEDGER), &ledger)?;

        if self.has_bags {
            let header = ["id", "subject", "arousal", "valence", "true_arousal", "true_valence"];
            tables[0].write(|path| write_table(path, &header, self.items.iter().map(bag_row)))?;
        } else {
            for (item, table) in self.items.iter().zip(tables) {
                let frames = 0..item.predicted.len();
                let times = self.fps.map(|fps| frames.map(|frame| frame as f64 / fps).collect());
                table
                    .write(|path| Labels::named(path, item.predicted.clone(), times).write(path))?;
            }
        }
        ledger.model = fingerprint;
        Ok(write_json(&folder.join(LEDGER), &ledger)?)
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
