//! Scoring anyone's predictions from label files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_core::{LabelScale, Origin};
use avc_datasets::{Labels, SewaName};
use avc_features::{Error as Problem, ErrorKind, list_folder};

use crate::{Error, Evaluation, Event, Observer, ScoredSample};

impl Evaluation {
    /// Reads two label files, or two folders whose files are matched by name. True labels without
    /// predictions are left out with a warning. Each file is a subject of its own, unless it has a SEWA name.
    pub fn of_files(
        truth: &Path,
        predicted: &Path,
        scale: Option<LabelScale>,
        trim: bool,
        observer: Observer,
    ) -> Result<Self, Error> {
        let pairs = match (truth.is_dir(), predicted.is_dir()) {
            (true, true) => matched(truth, predicted, observer)?,
            _ => vec![(String::new(), truth.to_owned(), predicted.to_owned())],
        };
        let sources = pairs
            .iter()
            .flat_map(|(_, truth, predicted)| [truth.clone(), predicted.clone()])
            .collect();
        let mut items = Vec::new();
        for (name, truth, predicted) in pairs {
            let truth = Labels::read(&truth, scale)?;
            let values = Labels::read(&predicted, None)?.matched_to(&truth, trim)?;
            let subject = SewaName::parse(&name).map_or(name.clone(), |name| name.subject);
            let item = ScoredSample {
                origin: Origin::new(name, subject),
                truth: truth.values().to_vec(),
                predicted: values,
                attention: Vec::new(),
            };
            if let missing @ 1.. = item
                .pairs()
                .filter(|(truth, predicted)| truth.is_valid() && !predicted.is_valid())
                .count()
            {
                observer(Event::Warning(&format!(
                    "{}: {missing} labelled frames have no prediction, and are left out",
                    predicted.display()
                )));
            }
            items.push(item);
        }
        let evaluation = Self { items, has_bags: false, fps: None, model: None, sources };
        if evaluation.pairs().next().is_none() {
            return Err(Problem::new(
                ErrorKind::NoUsableFrames,
                predicted,
                format!(
                    "no usable frames: none has both a prediction and a label in {}",
                    truth.display()
                ),
            )
            .into());
        }
        Ok(evaluation)
    }
}

fn label_files(folder: &Path) -> Result<BTreeMap<String, PathBuf>, Problem> {
    let mut files = BTreeMap::new();
    for (name, path) in list_folder(folder)? {
        let name = name.to_lowercase();
        let Some((stem, "csv" | "tsv" | "txt" | "xlsx" | "json")) = name.rsplit_once('.') else {
            continue;
        };
        if let Some(other) = files.insert(stem.to_owned(), path.clone()) {
            return Err(Problem::new(
                ErrorKind::Mismatch,
                &path,
                format!("{} has the same name; keep one", other.display()),
            ));
        }
    }
    Ok(files)
}

fn matched(
    truth: &Path,
    predicted: &Path,
    observer: Observer,
) -> Result<Vec<(String, PathBuf, PathBuf)>, Problem> {
    let (mut labels, mut pairs) = (label_files(truth)?, Vec::new());
    for (name, path) in label_files(predicted)? {
        let found = labels.remove(&name).ok_or_else(|| {
            Problem::new(
                ErrorKind::Mismatch,
                &path,
                format!("{} has no label file of this name", truth.display()),
            )
        })?;
        pairs.push((name, found, path));
    }
    if let Some(first) = labels.values().next() {
        observer(Event::Warning(&format!(
            "{} label files have no predictions in {}, and are left out; the first is {}",
            labels.len(),
            predicted.display(),
            first.display()
        )));
    }
    Ok(pairs)
}
