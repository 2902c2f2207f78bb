//! What the path of a rater's file says: of which recording, dimension and rater it is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::wording::some_of;
use avc_core::Dimension;
use avc_features::list_folder;
use avc_jobs::{Message, message};

use crate::{ErrorKind, Problem, dimension_of_path};

const TABLES: [&str; 4] = ["csv", "tsv", "txt", "xlsx"];
const RATER_WORDS: [&str; 4] = ["rater", "annotator", "coder", "judge"];
const DEPTH: usize = 4;
pub(super) const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) dimension: Option<Dimension>,
    /// Its folders below the input, and its name. Neither has the dimension's word any more.
    pub(super) folders: Vec<String>,
    pub(super) name: String,
    pub(super) is_the_input: bool,
}

impl File {
    fn below(input: &Path, path: PathBuf) -> Self {
        let bare = path.strip_prefix(input).unwrap_or(&path).with_extension("");
        let parts: Vec<String> =
            bare.iter().map(|part| part.to_string_lossy().into_owned()).collect();
        let dimension = parts.iter().rev().find_map(|part| Dimension::named_in(part));
        let mut parts: Vec<String> = parts
            .iter()
            .map(|part| without_dimension(part))
            .filter(|part| !part.is_empty())
            .collect();
        let of_input = || {
            let input = input.canonicalize().ok()?;
            if input.is_dir() {
                Dimension::named_in(&input.file_name()?.to_string_lossy())
            } else {
                dimension_of_path(&input)
            }
        };
        let is_the_input = path == input;
        let own_name = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = parts.pop().unwrap_or_else(own_name);
        Self { dimension: dimension.or_else(of_input), folders: parts, name, is_the_input, path }
    }

    /// Whether it lies in a subfolder, and no name says which of the two is a rater's.
    pub(super) fn is_reversible(&self) -> bool {
        !self.folders.is_empty()
            && !self.folders.iter().chain([&self.name]).any(|name| names_a_rater(name))
    }
}

/// The input itself, or the tables below it.
pub(super) fn files(input: &Path, warnings: &mut Vec<Message>) -> Result<Vec<File>, Problem> {
    if !input.is_dir() {
        return Ok(vec![File::below(input, input.to_owned())]);
    }
    let mut tables = Vec::new();
    let mut others = Vec::new();
    let mut level = vec![input.to_owned()];
    for _ in 0..DEPTH {
        for folder in std::mem::take(&mut level) {
            for (name, path) in list_folder(&folder)? {
                let lower = name.to_lowercase();
                let is_table = lower
                    .rsplit_once('.')
                    .is_some_and(|(_, extension)| TABLES.contains(&extension));
                if path.is_dir() {
                    level.push(path);
                } else if is_table
                    && !["readme", "licen", "notes"].iter().any(|word| lower.starts_with(word))
                {
                    tables.push(File::below(input, path));
                } else {
                    others.push(name);
                }
            }
        }
    }
    if tables.is_empty() {
        return Err(Problem::new(
            ErrorKind::Format,
            input,
            "it has no .csv, .tsv, .txt or .xlsx files",
        ));
    }
    others.extend(level.iter().map(|too_deep| too_deep.display().to_string()));
    if !others.is_empty() {
        warnings.push(message!(
            "{}: these are not read as ratings: {}",
            input.display(),
            some_of(&others)
        ));
    }
    Ok(tables)
}

/// Files such as `talk1_ann`, `talk1_bo` and `talk2_ann` would pass for three raters of one recording.
pub(super) fn check_one_recording(files: &[&File]) -> Result<(), Problem> {
    // By the folder, and by the separator that cuts the names in two.
    let mut names: BTreeMap<_, BTreeSet<(&str, &str)>> = BTreeMap::new();
    for file in files {
        for (cut, (place, _)) in file.name.match_indices(SEPARATORS).enumerate() {
            let halves = (&file.name[..place], &file.name[place + 1..]);
            let others = names.entry((&file.folders, cut)).or_default();
            others.insert(halves);
            let firsts: BTreeSet<&str> = others.iter().map(|(first, _)| *first).collect();
            let seconds: BTreeSet<&str> = others.iter().map(|(_, second)| *second).collect();
            if firsts.len().max(seconds.len()) < others.len() {
                let cause = "the files' names seem to join a recording and a rater; give each \
                             recording a subfolder, with a file for each rater";
                return Err(Problem::new(ErrorKind::Format, &file.path, cause));
            }
        }
    }
    Ok(())
}

pub(super) fn names_a_rater(name: &str) -> bool {
    let name = name.to_lowercase();
    RATER_WORDS
        .iter()
        .any(|word| name.strip_prefix(word).is_some_and(|rest| !rest.is_empty() && rest != "s"))
}

/// `ann` for `ann_Arousal` and `valence-ann`.
pub(super) fn without_dimension(name: &str) -> String {
    let word = Dimension::named_in(name).map(Dimension::name);
    let Some(word) = word else { return name.to_owned() };
    let Some(place) = name.to_ascii_lowercase().find(word) else { return name.to_owned() };
    let before = name[..place].trim_end_matches(SEPARATORS);
    let after = &name[place + word.len()..];
    format!("{before}{after}").trim_matches(SEPARATORS).to_owned()
}
