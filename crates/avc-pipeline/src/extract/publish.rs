//! Replaces a dataset with one that was written beside it, and keeps what a user had changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use avc_features::{list_folder, safe_file_name};
use avc_jobs::{FileError, Observer, message, read_json, sha256_of, warn, write_json};

use crate::Error;

const MANIFEST: &str = "manifest.csv";
/// What people edit by hand. The manifest comes last, since it makes a folder a dataset.
const EDITABLE: [&str; 3] = ["labels", "dataset.toml", MANIFEST];
/// Folders whose files are replaced one by one.
const GENERATED: [&str; 3] = ["features", "estimates", "faces"];
/// The hashes of the editable ones, as they were last written.
const LEDGER: &str = ".written.json";

/// Moves a finished dataset into `out`. Wherever this is interrupted, the ledger knows what stands there. The
/// earlier files of the samples that `failed` go.
pub(super) fn publish(
    draft: &Path,
    out: &Path,
    failed: &[String],
    observer: Observer,
) -> Result<(), Error> {
    let ledger_file = out.join(LEDGER);
    let mut ledger: BTreeMap<String, String> =
        if ledger_file.exists() { read_json(&ledger_file)? } else { BTreeMap::new() };
    let names: Vec<&str> = EDITABLE.into_iter().filter(|name| draft.join(name).exists()).collect();
    for name in names.iter().rev() {
        make_room(draft, out, name, ledger.get(*name), observer)?;
    }
    for name in &names {
        ledger.insert((*name).to_owned(), sha256_of(&draft.join(name))?);
    }
    write_json(&ledger_file, &ledger)?;

    for name in GENERATED {
        let folder = out.join(name);
        for (file_name, path) in list_folder(&folder).unwrap_or_default() {
            if failed.iter().any(|id| is_file_of(&file_name, id)) {
                fs::remove_file(&path).map_err(FileError::at(&path))?;
            }
        }
        for (file_name, path) in list_folder(&draft.join(name)).unwrap_or_default() {
            fs::create_dir_all(&folder).map_err(FileError::at(&folder))?;
            rename(&path, &folder.join(file_name))?;
        }
    }
    names.into_iter().try_for_each(|name| rename(&draft.join(name), &out.join(name)))
}

/// Whether it is named after this sample, or after one of its people.
fn is_file_of(file_name: &str, id: &str) -> bool {
    let Some((stem, _extension)) = file_name.rsplit_once('.') else { return false };
    let recording =
        stem.rsplit_once("_person").filter(|(_, number)| number.parse::<usize>().is_ok());
    let id = safe_file_name(id);
    stem == id || recording.is_some_and(|(recording, _)| recording == id)
}

/// Moves the earlier one away: under another name if it is not as it was `written`.
fn make_room(
    draft: &Path,
    out: &Path,
    name: &str,
    written: Option<&String>,
    observer: Observer,
) -> Result<(), Error> {
    let path = out.join(name);
    if !path.exists() {
        return Ok(());
    }
    let hash = sha256_of(&path)?;
    let kept = out.join(format!("edited-{hash:.8}-{name}"));
    let is_edited = written != Some(&hash) && hash != sha256_of(&draft.join(name))?;
    if is_edited {
        warn(
            observer,
            message!("{} was edited, and is kept as {}", path.display(), kept.display()),
        );
    }
    let discarded = draft.join(format!("earlier-{name}"));
    rename(&path, if is_edited && !kept.exists() { &kept } else { &discarded })
}

fn rename(from: &Path, to: &Path) -> Result<(), Error> {
    Ok(fs::rename(from, to).map_err(FileError::at(to))?)
}
