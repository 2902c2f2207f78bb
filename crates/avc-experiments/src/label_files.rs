//! Scoring anyone's predictions from label files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_core::{Av, Dimension, LabelScale, Origin};
use avc_datasets::{
    Labels, Options, SewaName, bids_subject, dimension_of_path, subjects_of_label_files,
};
use avc_features::{Error as Problem, ErrorKind, list_folder, person_key};
use avc_jobs::{Message, Observer, SETTINGS, message, setting, warn};

use crate::{Error, Evaluation, ScoredSample, scales};

/// The labels of a file by their `person`.
type People = BTreeMap<String, Labels>;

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

    /// Each person's labels.
    fn read(&self, scale: Option<LabelScale>, options: &Options) -> Result<People, Problem> {
        match self {
            Self::One(path) => Labels::read_people(path, scale, options),
            Self::Apart(paths) => {
                let labels =
                    Labels::read_apart(paths.as_ref().map(PathBuf::as_path), scale, options)?;
                Ok([(String::new(), labels)].into())
            }
        }
    }
}

impl Evaluation {
    /// Reads two label files, or two folders whose files are matched by name. A folder may have a file for
    /// each dimension, in `arousal` and `valence` folders or with those words in their names. Files without a
    /// partner are left out with a warning. Each is a subject of its own, unless it, its name or the manifest of its
    /// dataset says who is in it.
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
        let listed = if truth.is_dir() { subjects_of_label_files(truth) } else { BTreeMap::new() };
        for (name, of_truth, of_predicted) in pairs {
            for (person, truth, predicted) in
                read_pairs(&of_truth, &of_predicted, options, &mut warnings)?
            {
                for labels in [&truth, &predicted] {
                    warnings.extend_from_slice(labels.warnings());
                    columns.extend(labels.columns().iter().map(|column| column.name.clone()));
                }
                let name =
                    if person.is_empty() { name.clone() } else { format!("{name}#{person}") };
                let origin = origin_of(name, &truth, !person.is_empty(), &listed);
                evaluation.add_pair(origin, truth, &predicted, options, &mut warnings)?;
            }
        }
        for name in options.roles.unmatched(columns.iter().map(String::as_str)) {
            warnings.push(message!("no file has a column `{name}`, so its role has no effect"));
        }
        if let Some(only) = evaluation.only {
            warnings.push(message!("only {only} is scored"));
        }
        let scored_pairs: Vec<(Av, Av)> = evaluation.pairs().collect();
        let is_declared = options
            .label_range
            .is_some_and(|scale| scales::holds_predictions(scale, &scored_pairs));
        if !is_declared && let Some(ranges) = scales::mismatch(&scored_pairs) {
            let cause = message!(
                "{ranges}, so they seem to be on different scales; put them on one. If they are on \
                 one, name it with {}",
                setting("label_range")
            );
            return Err(Problem::new(ErrorKind::Mismatch, predicted, cause).into());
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
        origin: Origin,
        truth: Labels,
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
        let truth = truth.for_scoring(predicted)?;
        warnings.extend(truth.uneven_rows());

        let item = ScoredSample {
            origin,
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

/// `listed` has the subjects of a manifest's label files. What names a whole file says nothing of one among its people.
fn origin_of(
    name: String,
    labels: &Labels,
    is_one_of_several: bool,
    listed: &BTreeMap<PathBuf, String>,
) -> Origin {
    let of_file = || {
        let in_manifest = labels.path().canonicalize().ok().and_then(|path| listed.get(&path));
        let of_sewa = SewaName::parse(&name).map(|name| name.subject);
        in_manifest.cloned().or(of_sewa).or_else(|| bids_subject(labels.path()))
    };
    let subject = match labels.subject() {
        Some(own) => Some(own.to_owned()),
        None if is_one_of_several => None,
        None => of_file(),
    };
    let subject = subject.map_or(name.clone(), |subject| person_key(&subject));
    Origin::new(name, subject)
}

/// Each person's true and predicted labels. Where both files have just one person, that has no name.
fn read_pairs(
    truth: &Files,
    predicted: &Files,
    options: &Options,
    warnings: &mut Vec<Message>,
) -> Result<Vec<(String, Labels, Labels)>, Problem> {
    let true_people = truth.read(options.label_range, options)?;
    // Predictions whose column is `value` hold what the labels hold, if those have one dimension.
    let mut own = options.clone();
    own.dimension = own.dimension.or(true_people.values().find_map(Labels::only));
    // Of two files, the log is the one with fewer rows. Dense predictions are not held across their gaps.
    own.hold_labels = options.hold_labels.filter(|holds| !holds);
    let rows = |people: &People| people.values().map(|labels| labels.values().len()).sum::<usize>();
    let as_read = predicted.read(None, &own);
    let may_be_the_log =
        as_read.as_ref().map_or(true, |people| 2 * rows(people) < rows(&true_people));
    let mut predicted_people = if options.hold_labels == Some(true) && may_be_the_log {
        own.hold_labels = Some(true);
        predicted.read(None, &own)?
    } else {
        as_read?
    };
    if true_people.len() == 1 && predicted_people.len() == 1 {
        let pairs = true_people.into_values().zip(predicted_people.into_values());
        return Ok(pairs.map(|(truth, predicted)| (String::new(), truth, predicted)).collect());
    }
    let mut pairs = Vec::new();
    for (person, labels) in true_people {
        match predicted_people.remove(&person) {
            Some(predicted) => pairs.push((person, labels, predicted)),
            None => warnings.push(message!(
                "{}: person {person} has no predictions, and is left out",
                labels.path().display()
            )),
        }
    }
    if pairs.is_empty() {
        let cause = format!(
            "it or {} has several people, and nothing says who is who; give both a `person` column \
             with the same numbers",
            truth.paths()[0].display()
        );
        return Err(Problem::new(ErrorKind::Mismatch, &predicted.paths()[0], cause));
    }
    Ok(pairs)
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
