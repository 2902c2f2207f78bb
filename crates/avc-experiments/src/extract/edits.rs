//! Keeps what a user has changed in a dataset, before it is written again.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use avc_core::FileError;
use avc_features::list_folder;
use sha2::{Digest, Sha256};

use crate::jobs::{hex, read_json, write_json};
use crate::{Error, Event, Observer};

/// What people edit by hand: the manifest, its settings, and the folder of labels.
pub(super) const EDITABLE: [&str; 3] = ["manifest.csv", "dataset.toml", "labels"];
/// Their hashes, as they were last written.
const LEDGER: &str = ".written.json";

/// Renames those of `names` that are not as they were written, and removes the manifest.
pub(super) fn make_room(out: &Path, names: &[&str], observer: Observer) -> Result<(), Error> {
    let written = ledger(out)?;
    for name in names.iter().filter(|name| out.join(name).exists()) {
        let (path, hash) = (out.join(name), hash_of(&out.join(name))?);
        if written.get(*name) != Some(&hash) {
            let kept = out.join(format!("edited-{hash:.8}-{name}"));
            if kept.is_dir() {
                fs::remove_dir_all(&path).map_err(FileError::at(&path))?;
            } else {
                fs::rename(&path, &kept).map_err(FileError::at(&kept))?;
            }
            observer(Event::Warning(&format!(
                "{} was edited, and is kept as {}",
                path.display(),
                kept.display()
            )));
        } else if *name == EDITABLE[0] {
            fs::remove_file(&path).map_err(FileError::at(&path))?;
        }
    }
    Ok(())
}

pub(super) fn record(out: &Path, names: &[&str]) -> Result<(), Error> {
    let mut written = ledger(out)?;
    for name in names {
        written.insert((*name).into(), hash_of(&out.join(name))?);
    }
    Ok(write_json(&out.join(LEDGER), &written)?)
}

fn ledger(out: &Path) -> Result<BTreeMap<String, String>, Error> {
    Ok(if out.join(LEDGER).exists() { read_json(&out.join(LEDGER))? } else { BTreeMap::new() })
}

fn hash_of(path: &Path) -> Result<String, Error> {
    if !path.is_dir() {
        return Ok(hex(Sha256::new_with_prefix(fs::read(path).map_err(FileError::at(path))?)));
    }
    let add = |hash: Sha256, (name, path): &(String, std::path::PathBuf)| {
        Ok::<_, Error>(hash.chain_update(name).chain_update(hash_of(path)?))
    };
    list_folder(path)?.iter().try_fold(Sha256::new(), add).map(hex)
}
