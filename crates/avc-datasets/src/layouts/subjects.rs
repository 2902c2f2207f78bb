//! Who is in a recording, where its own row or file does not say.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use avc_core::Origin;
use avc_jobs::Job;

use super::{Entry, Target, manifest};
use crate::Options;

/// A folder of labels, and the three above it.
const FOLDERS_SEARCHED: usize = 4;

/// The subjects of a manifest in `folder` that are only called after their file. `recorded` is the list in its `dataset.toml`.
pub(super) fn unnamed(
    recorded: Option<&BTreeSet<String>>,
    folder: &Path,
    entries: &[Entry],
) -> BTreeSet<String> {
    if let Some(recorded) = recorded {
        return recorded.clone();
    }
    // Extractions of earlier releases have no list. They named either all of their subjects or none.
    let origins = || entries.iter().map(Entry::origin);
    if Job::of_folder(folder) == Some(Job::Extract) && origins().all(is_called_after_its_file) {
        return origins().map(|origin| origin.subject().to_owned()).collect();
    }
    BTreeSet::new()
}

/// As `talk` is, and `talk_person0` of a group.
fn is_called_after_its_file(origin: &Origin) -> bool {
    let subject = origin.subject();
    let is_numbered_face =
        subject.rsplit_once("_person").is_some_and(|(_, number)| number.parse::<usize>().is_ok());
    subject == origin.id() || subject == origin.file() || is_numbered_face
}

/// The subject of each label file that the nearest manifest in or above `labels` lists and names, by the file's canonical path.
///
/// The manifest is nobody's input here, so one that cannot be read names nobody.
pub fn subjects_of_label_files(labels: &Path) -> BTreeMap<PathBuf, String> {
    let mut subjects = BTreeMap::new();
    let folder = labels.canonicalize().unwrap_or_default();
    let mut folders = folder.ancestors().take(FOLDERS_SEARCHED);
    let Some(file) = folders.find_map(|folder| manifest::find(folder).ok()?) else {
        return subjects;
    };
    let Ok(listing) = manifest::list(&file, &Options::default()) else { return subjects };
    for entry in listing.entries.iter().filter(|entry| entry.has_subject) {
        let files = match &entry.target {
            Target::File(path) => vec![path],
            Target::Apart(paths) => vec![&paths.arousal, &paths.valence],
            _ => Vec::new(),
        };
        for path in files.into_iter().filter_map(|path| path.canonicalize().ok()) {
            subjects.insert(path, entry.origin.subject().to_owned());
        }
    }
    subjects
}
