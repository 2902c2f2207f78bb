//! Scoring anyone's predictions from label files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_core::{Av, Dimension, LabelScale, Origin};
use avc_datasets::{Labels, Options, SewaName, dimension_of_path};
use avc_features::{Error as Problem, ErrorKind, list_folder};
use avc_jobs::{Message, Observer, SETTINGS, message, warn};

use crate::{Error, Evaluation, ScoredSample, scales};

/// One recording's label file, or its file for each dimension.
#[derive(Clone, Debug)]
enum Files {
    One(PathBuf),
    Apart(Av<PathBuf>),
}

impl Files {
    fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::One(path) => vec![path.clone()],
            Self::Apart(paths) => vec![paths.arousal.clone(), paths.valence.clone()],
        }
    }

    fn read(&self, scale: Option<LabelScale>, options: &Options) -> Result<Labels, Problem> {
        match self {
            Self::One(path) => Labels::read(path, scale, options),
            Self::Apart(paths) => {
                Labels::read_apart(paths.as_ref().map(PathBuf::as_path), scale, options)
            }
        }
    }
}

impl Evaluation {
    /// Reads two label files, or two folders whose files are matched by name. A folder may have a file for
    /// each dimension, in `arousal` and `valence` folders or with those words in their names. Files without a
    /// partner are left out with a warning. Each is a subject of its own, unless it has a SEWA name.
    ///
    /// Of the options, it uses `label_range`, `trim`, `roles`, `hold_labels` and `dimension`.
    ///
    /// # Errors
    /// If a file cannot be read as labels, if the folders have no name in common, if two partners
    /// differ in their dimensions or cannot be matched row by row, or if no frame has both a label
    /// and a prediction.
    pub(crate) fn of_files(
        truth: &Path,
        predicted: &Path,
        options: &Options,
        observer: Observer,
    ) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let pairs = if truth.is_dir() && predicted.is_dir() {
            matched(truth, predicted, &mut warnings)?
        } else {
            vec![(String::new(), Files::One(truth.to_owned()), Files::One(predicted.to_owned()))]
        };
        let mut evaluation = Self::of_samples(Vec::new());
        let mut columns = Vec::new();
        for (name, of_truth, of_predicted) in pairs {
            let (truth, predicted) = read_pair(&of_truth, &of_predicted, options)?;
            for labels in [&truth, &predicted] {
                warnings.extend_from_slice(labels.notes());
                columns.extend(labels.columns().iter().map(|column| column.name.clone()));
            }
            evaluation.add_pair(name, truth, &predicted, options, &mut warnings)?;
        }
        for name in options.roles.unmatched(columns.iter().map(String::as_str)) {
            warnings.push(message!("no file has a column `{name}`, so its role has no effect"));
        }
        if let Some(only) = evaluation.only {
            warnings.push(message!("only {only} is scored"));
        }
        let scored_pairs: Vec<(Av, Av)> = evaluation.pairs().collect();
        if let Some(ranges) = scales::mismatch(&scored_pairs) {
            warnings.push(message!(
                "{}: {ranges}. They seem to be on different scales, so only PCC means anything; \
                 put them on one",
                predicted.display()
            ));
            evaluation.is_on_one_scale = false;
        }
        for warning in &warnings {
            warn(observer, warning);
        }
        if scored_pairs.is_empty() {
            let cause = format!(
                "no usable frames: none has both a prediction and a label in {}",
                truth.display()
            );
            return Err(Problem::new(ErrorKind::NoUsableFrames, predicted, cause).into());
        }
        Ok(evaluation)
    }

    fn add_pair(
        &mut self,
        name: String,
        mut truth: Labels,
        predicted: &Labels,
        options: &Options,
        warnings: &mut Vec<Message>,
    ) -> Result<(), Problem> {
        let only = truth.only().or(predicted.only());
        let refusal = |cause: &str| Err(Problem::new(ErrorKind::Mismatch, predicted.path(), cause));
        if predicted.only().is_some_and(|own| Some(own) != only) {
            return refusal(&format!(
                "it holds the other dimension than {}",
                truth.path().display()
            ));
        }
        if !self.items.is_empty() && self.only != only {
            return refusal(
                "it shares other dimensions with its labels than the files before it; give all \
                 the same",
            );
        }
        self.only = only;
        match predicted.times() {
            // A log's own rows would weigh each change alike, however long it held.
            Some(times) if options.hold_labels == Some(true) => {
                truth = truth.at_times(times.to_vec())?
            }
            _ => warnings.extend(truth.uneven_rows()),
        }
        let subject = SewaName::parse(&name).map_or(name.clone(), |name| name.subject);
        let item = ScoredSample {
            origin: Origin::new(name, subject),
            predicted: predicted.matched_to(&truth, options.trim, warnings)?,
            truth: truth.values().to_vec(),
            attention: Vec::new(),
        };
        let is_missing = |(truth, predicted): &(Av, Av)| {
            self.scored(*truth).is_valid() && !self.scored(*predicted).is_valid()
        };
        let missing = item.pairs().filter(is_missing).count();
        if missing > 0 {
            warnings.push(message!(
                "{}: {missing} labelled frames have no prediction, and are left out",
                predicted.path().display()
            ));
        }
        self.items.push(item);
        self.times.push(truth.times().map(<[f64]>::to_vec));
        Ok(())
    }
}

/// Predictions whose column is `value` hold what the labels hold, if those have one dimension.
fn read_pair(
    truth: &Files,
    predicted: &Files,
    options: &Options,
) -> Result<(Labels, Labels), Problem> {
    let truth = truth.read(options.label_range, options)?;
    let mut options = options.clone();
    options.dimension = options.dimension.or(truth.only());
    options.hold_labels = Some(false);
    let predicted = predicted.read(None, &options)?;
    Ok((truth, predicted))
}

/// By the recording's name in lower case.
fn label_files(folder: &Path) -> Result<BTreeMap<String, Files>, Problem> {
    let mut entries = list_folder(folder)?;
    entries.retain(|(name, _)| name != SETTINGS);
    for (name, path) in entries.clone() {
        if path.is_dir() && Dimension::named_in(&name).is_some() {
            entries.extend(list_folder(&path)?);
        }
    }
    let mut by_recording: BTreeMap<String, Vec<(String, PathBuf)>> = BTreeMap::new();
    for (name, path) in entries {
        let name = name.to_lowercase();
        if let Some((stem, "csv" | "tsv" | "txt" | "xlsx" | "json")) = name.rsplit_once('.') {
            let recording = without_dimension(stem);
            by_recording.entry(recording).or_default().push((stem.to_owned(), path));
        }
    }
    let mut files = BTreeMap::new();
    for (recording, found) in by_recording {
        let file_of = |dimension| {
            let mut paths = found.iter().map(|(_, path)| path);
            paths.find(|path| dimension_of_path(path) == Some(dimension))
        };
        if found.len() == 2
            && let Some(arousal) = file_of(Dimension::Arousal)
            && let Some(valence) = file_of(Dimension::Valence)
        {
            let paths = Av { arousal: arousal.clone(), valence: valence.clone() };
            files.insert(recording, Files::Apart(paths));
            continue;
        }
        let is_alone = found.len() == 1;
        for (stem, path) in found {
            let name = if is_alone { recording.clone() } else { stem };
            if let Some(other) = files.insert(name, Files::One(path.clone())) {
                let cause = format!("{} has the same name; keep one", other.paths()[0].display());
                return Err(Problem::new(ErrorKind::Mismatch, &path, cause));
            }
        }
    }
    Ok(files)
}

/// `p1` for `p1_arousal` and `valence-p1`.
fn without_dimension(stem: &str) -> String {
    let Some(dimension) = Dimension::named_in(stem) else { return stem.to_owned() };
    let Some((before, after)) = stem.split_once(dimension.name()) else { return stem.to_owned() };
    let separators = ['_', '-', ' ', '.'];
    match before.trim_end_matches(separators) {
        "" => after.trim_start_matches(separators).to_owned(),
        before => format!("{before}{after}"),
    }
}

fn matched(
    truth: &Path,
    predicted: &Path,
    warnings: &mut Vec<Message>,
) -> Result<Vec<(String, Files, Files)>, Problem> {
    let mut labels = label_files(truth)?;
    let mut pairs = Vec::new();
    let mut extra = Vec::new();
    for (name, files) in label_files(predicted)? {
        match labels.remove(&name) {
            Some(found) => pairs.push((name, found, files)),
            None => extra.extend(files.paths()),
        }
    }
    if pairs.is_empty() {
        let cause = format!("{} has no label file of the same name as any here", truth.display());
        return Err(Problem::new(ErrorKind::Mismatch, predicted, cause));
    }
    let unpredicted: Vec<PathBuf> = labels.values().flat_map(Files::paths).collect();
    let mut warn_of = |files: &[PathBuf], kind: &str, partner: &str, folder: &Path| {
        if let Some(first) = files.first() {
            warnings.push(message!(
                "{} {kind} files have no {partner} in {}, and are left out; the first is {}",
                files.len(),
                folder.display(),
                first.display()
            ));
        }
    };
    warn_of(&extra, "prediction", "labels", truth);
    warn_of(&unpredicted, "label", "predictions", predicted);
    Ok(pairs)
}
