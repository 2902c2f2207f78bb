//! Replaces a dataset with one that was written beside it, and keeps what a user had changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use avc_core::FileError;
use avc_features::list_folder;
use sha2::{Digest, Sha256};

use crate::jobs::{hex, read_json, write_json};
use crate::{Error, Event, Observer};

const MANIFEST: &str = "manifest.csv";
/// What people edit by hand. The manifest comes last, since it makes a folder a dataset.
const EDITABLE: [&str; 3] = ["labels", "dataset.toml", MANIFEST];
/// Folders whose files are replaced one by one.
const GENERATED: [&str; 3] = ["features", "estimates", "faces"];
/// The hashes of the editable ones, as they were last written.
const LEDGER: &str = ".written.json";

/// A hidden folder for the new dataset, so that the earlier one stays whole until there is one to replace it.
pub(super) struct Draft<'a> {
    out: &'a Path,
    pub(super) folder: PathBuf,
}

impl<'a> Draft<'a> {
    pub(super) fn new(out: &'a Path) -> Result<Self, Error> {
        let folder = out.join(".draft");
        if folder.exists() {
            fs::remove_dir_all(&folder).map_err(FileError::at(&folder))?;
        }
        Ok(Self { out, folder })
    }

    /// Moves it into place. Wherever this is interrupted, the ledger knows what stands there.
    pub(super) fn publish(self, observer: Observer) -> Result<(), Error> {
        let ledger_file = self.out.join(LEDGER);
        let mut ledger: BTreeMap<String, String> =
            if ledger_file.exists() { read_json(&ledger_file)? } else { BTreeMap::new() };
        let names: Vec<&str> =
            EDITABLE.into_iter().filter(|name| self.folder.join(name).exists()).collect();
        for name in names.iter().rev() {
            self.make_room(name, ledger.get(*name), observer)?;
        }
        for name in &names {
            ledger.insert((*name).to_owned(), hash_of(&self.folder.join(name))?);
        }
        write_json(&ledger_file, &ledger)?;

        for name in GENERATED.into_iter().filter(|name| self.folder.join(name).exists()) {
            let folder = self.out.join(name);
            fs::create_dir_all(&folder).map_err(FileError::at(&folder))?;
            for entry in fs::read_dir(self.folder.join(name)).map_err(FileError::at(&folder))? {
                let entry = entry.map_err(FileError::at(&folder))?;
                rename(&entry.path(), &folder.join(entry.file_name()))?;
            }
        }
        for name in names {
            rename(&self.folder.join(name), &self.out.join(name))?;
        }
        Ok(())
    }

    /// Moves the earlier one away: under another name if it is not as it was written.
    fn make_room(
        &self,
        name: &str,
        written: Option<&String>,
        observer: Observer,
    ) -> Result<(), Error> {
        let path = self.out.join(name);
        if !path.exists() {
            return Ok(());
        }
        let hash = hash_of(&path)?;
        let kept = self.out.join(format!("edited-{hash:.8}-{name}"));
        let is_edited = written != Some(&hash) && hash != hash_of(&self.folder.join(name))?;
        if is_edited {
            observer(Event::Warning(&format!(
                "{} was edited, and is kept as {}",
                path.display(),
                kept.display()
            )));
        }
        let discarded = self.folder.join(format!("earlier-{name}"));
        let destination = if is_edited && !kept.exists() { &kept } else { &discarded };
        rename(&path, destination)
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        // The next run removes whatever stays.
        _ = fs::remove_dir_all(&self.folder);
    }
}

fn rename(from: &Path, to: &Path) -> Result<(), Error> {
    Ok(fs::rename(from, to).map_err(FileError::at(to))?)
}

fn hash_of(path: &Path) -> Result<String, Error> {
    if !path.is_dir() {
        let bytes = fs::read(path).map_err(FileError::at(path))?;
        return Ok(hex(Sha256::new_with_prefix(bytes)));
    }
    let mut hash = Sha256::new();
    for (name, path) in list_folder(path)? {
        hash.update(name);
        hash.update(hash_of(&path)?);
    }
    Ok(hex(hash))
}
