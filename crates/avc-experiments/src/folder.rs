//! An output folder that belongs to one job, and that the job can resume in.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use avc_core::{FileError, remove_partial_files, write_atomically};
use avc_features::{ErrorKind, read_text};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Error, Shard};

const SETTINGS: &str = "settings.json";
const VERSION: u64 = 1;

#[derive(Debug)]
pub(crate) struct JobFolder {
    path: PathBuf,
    _lock: File,
}

impl JobFolder {
    /// Locks the folder, for all shards together or for one whole job. If any of the files or folders
    /// in `work` is there, it must have been made with the same `settings`.
    pub(crate) fn open(
        path: &Path,
        settings: Value,
        work: &[&str],
        shard: Shard,
    ) -> Result<Self, Error> {
        let lock = lock(path, work, shard)?;
        let folder = Self { path: path.to_owned(), _lock: lock };
        let Some(found) = work.iter().find(|name| folder.file(name).exists()) else {
            write_json(
                &folder.file(SETTINGS),
                &json!({"version": VERSION, "program": env!("CARGO_PKG_VERSION"), "settings": settings}),
            )?;
            return Ok(folder);
        };
        let earlier: Option<Value> = folder
            .file(SETTINGS)
            .exists()
            .then(|| read_json(&folder.file(SETTINGS)))
            .transpose()?;
        let difference = match earlier {
            None => Some(format!("an unknown way: it has `{found}`, but no {SETTINGS}")),
            Some(earlier) if earlier["version"] != VERSION => {
                Some("its format, which a later release wrote".into())
            }
            Some(earlier) => first_difference("", &earlier["settings"], &settings),
        };
        difference.map_or(Ok(folder), |difference| {
            Err(Error::OtherRun { folder: path.to_owned(), difference })
        })
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}

/// Makes and locks the folder. With the whole of it, removes what a killed job half wrote.
pub(crate) fn lock(path: &Path, work: &[&str], shard: Shard) -> Result<File, Error> {
    fs::create_dir_all(path).map_err(FileError::at(path))?;
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(path.join(".lock"))
        .map_err(FileError::at(path))?;
    match if shard == Shard::WHOLE { lock.try_lock() } else { lock.try_lock_shared() } {
        Err(TryLockError::WouldBlock) => return Err(Error::Busy(path.to_owned())),
        // Some cluster file systems have no locks.
        Err(TryLockError::Error(_)) => {}
        Ok(()) if shard == Shard::WHOLE => {
            let folders = work.iter().map(|name| path.join(name)).filter(|inner| inner.is_dir());
            folders
                .chain([path.to_owned()])
                .try_for_each(|folder| remove_partial_files(&folder))?;
        }
        Ok(()) => {}
    }
    Ok(lock)
}

fn first_difference(name: &str, earlier: &Value, now: &Value) -> Option<String> {
    match (earlier, now) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().find_map(|(name, now)| first_difference(name, &earlier[name], now))
        }
        _ if earlier == now => None,
        _ if name.ends_with("sha256") => Some(format!("its {}", name.trim_end_matches("_sha256"))),
        _ => Some(format!("`{name}` ({earlier} there, {now} here)")),
    }
}

pub(crate) fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    write_atomically(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        writeln!(file)
    })
}

pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), FileError> {
    write_atomically(path, |file| file.write_all(text.as_bytes()))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, avc_features::Error> {
    serde_json::from_str(&read_text(path)?).map_err(|cause| {
        avc_features::Error::new(
            ErrorKind::Format,
            path,
            format!("damaged: {cause}; delete it to do that work again"),
        )
    })
}
