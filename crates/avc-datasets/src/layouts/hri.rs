//! HRI-AVC: `Person_Trial_Iteration` folders of images, and one reference table.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use avc_core::{LabelScale, Origin};
use avc_features::{Columns, Table};
use avc_jobs::{message, setting};

use super::{Entry, FeatureFolder, Layout, Listing, Metadata, Target};
use crate::labels::{LabelCells, NAMES};
use crate::wording::some_of;
use crate::{ErrorKind, Options, Problem};

/// The paper leaves these participants out.
const EXCLUDED: [u16; 4] = [3, 5, 10, 11];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    person: u16,
    trial: u16,
    iteration: u16,
}

impl Key {
    /// `P01_T02_I03`, `p1_t2_3` and the like.
    pub(super) fn parse(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let [person, trial, iteration] = name.split('_').collect::<Vec<_>>().try_into().ok()?;
        Some(Self {
            person: person.strip_prefix('p')?.parse().ok()?,
            trial: trial.strip_prefix('t')?.parse().ok()?,
            iteration: iteration.trim_start_matches('i').parse().ok()?,
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P{:02}_T{:02}_I{:02}", self.person, self.trial, self.iteration)
    }
}

pub(super) fn list(
    root: &Path,
    files: &[(String, PathBuf)],
    options: &Options,
) -> Result<Option<Listing>, Problem> {
    let folders: BTreeMap<Key, &PathBuf> = files
        .iter()
        .filter(|(_, path)| path.is_dir())
        .filter_map(|(name, path)| Some((Key::parse(name)?, path)))
        .collect();
    let features = FeatureFolder::open(root, options, Key::parse)?;
    if folders.is_empty() && features.files.is_empty() {
        return Ok(None);
    }
    let (table, key_column) = reference_table(root, files)?;
    let columns = Columns::of(table, &options.roles);
    let table = columns.table();
    let reported = options.label_range.or(LabelScale::new(0.0, 2.0).ok()).unwrap_or_default();
    let unit = |value| reported.convert(value, LabelScale::UNIT);
    let mut listing = Listing::new(
        Layout::HriAvc,
        Metadata { label_range: Some(LabelScale::UNIT), ..features.metadata.clone() },
    );

    let cells = LabelCells::of_both(&columns, reported)?;
    listing.warnings.extend(cells.warnings());
    listing.files.push(table.path().to_owned());

    let mut labels = BTreeMap::new();
    let mut read_row = |row: usize| {
        let name = table.text(row, key_column);
        let Some(key) = Key::parse(name) else {
            return Err(table.error(row, format!("`{name}` is no folder name such as P01_T01_I01")));
        };
        let label = cells.label(row)?.map(unit);
        let comfort = cells.comfort(row)?.map(unit);
        if labels.insert(key, Target::Bag { label, comfort }).is_some() {
            return Err(table.error(row, format!("a second label for {key}")));
        }
        Ok(())
    };
    for row in 0..table.rows() {
        if let Err(problem) = read_row(row) {
            listing.problems.push(problem);
        }
    }

    let keys: BTreeSet<Key> =
        labels.keys().chain(folders.keys()).chain(features.files.keys()).copied().collect();
    let (keys, excluded): (Vec<Key>, Vec<Key>) = keys
        .into_iter()
        .filter(|key| key.trial > 0 || !options.drop_warm_up)
        .partition(|key| options.keep_excluded || !EXCLUDED.contains(&key.person));
    let mut unlabelled = Vec::new();
    let mut absent = Vec::new();
    for key in &keys {
        match labels.remove(key) {
            None => unlabelled.push(key.to_string()),
            Some(_) if !folders.contains_key(key) && !features.files.contains_key(key) => {
                absent.push(key.to_string())
            }
            Some(target) => {
                let origin = Origin::new(key.to_string(), format!("P{:02}", key.person))
                    .in_trial(format!("T{:02}", key.trial));
                let features = features.get(key, origin.id());
                let media = folders.get(key).map(|&path| path.clone());
                listing.entries.push(Entry { media, ..Entry::new(origin, features, target) });
            }
        }
    }
    let excluded: BTreeSet<String> =
        excluded.iter().map(|key| format!("P{:02}", key.person)).collect();
    let reports = [
        (
            message!("left out, as in the paper ({} keeps them)", setting("keep_excluded")),
            excluded.into_iter().collect(),
        ),
        ("folders without a label, left out".into(), unlabelled),
        ("labels without a folder, left out".into(), absent),
        ("missing iterations".into(), missing_iterations(&keys)),
    ];
    for (what, names) in reports {
        if !names.is_empty() {
            listing.warnings.push(message!("{what}: {}", some_of(&names)));
        }
    }
    Ok(Some(listing))
}

/// The one table that has folder names, and their column.
fn reference_table(root: &Path, files: &[(String, PathBuf)]) -> Result<(Table, usize), Problem> {
    let is_table = |name: &str| {
        name.rsplit_once('.').is_some_and(|(stem, extension)| {
            Key::parse(stem).is_none()
                && ["csv", "tsv", "txt", "xlsx"].contains(&extension.to_lowercase().as_str())
        })
    };
    let mut found: Vec<(Table, usize)> = Vec::new();
    let mut unreadable = None;
    for (_, path) in files.iter().filter(|(name, _)| is_table(name)) {
        match Table::read(path, &[NAMES.arousal, NAMES.valence, "comfort"]) {
            Ok(table) => {
                let has_keys = |&column: &usize| {
                    (0..table.rows().min(5))
                        .any(|row| Key::parse(table.text(row, column)).is_some())
                };
                if let Some(column) = (0..table.width()).find(has_keys) {
                    found.push((table, column));
                }
            }
            Err(problem) => unreadable = Some(problem),
        }
    }
    let Some((table, column)) = found.pop() else {
        let cause =
            "no reference table; add a CSV file with the columns folder, arousal and valence";
        return Err(unreadable.unwrap_or_else(|| Problem::new(ErrorKind::Io, root, cause)));
    };
    if let Some((other, _)) = found.pop() {
        let path = table.path().display();
        let cause = format!("{path} looks like the reference table too; keep one in the folder");
        return Err(Problem::new(ErrorKind::Mismatch, other.path(), cause));
    }
    Ok((table, column))
}

fn missing_iterations(sorted: &[Key]) -> Vec<String> {
    let mut missing = Vec::new();
    for &[before, after] in sorted.array_windows() {
        let is_same_trial = before.person == after.person && before.trial == after.trial;
        if !is_same_trial || after.iteration - before.iteration <= 1 {
            continue;
        }
        let first = Key { iteration: before.iteration + 1, ..before };
        let last = after.iteration - 1;
        if first.iteration == last {
            missing.push(first.to_string());
        } else {
            missing.push(format!("{first} to I{last:02}"));
        }
    }
    missing
}
