//! An output folder that belongs to one job, and that the job can resume in.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use avc_core::{FileError, remove_partial_files};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outputs::SETTINGS;
use super::{Job, Outputs, read_json, write_json};
use crate::{Error, Shard};

const VERSION: u64 = 1;

/// What `settings.json` holds.
#[derive(Serialize, Deserialize)]
pub(crate) struct SettingsFile {
    version: u64,
    /// The version of the program that did the work.
    pub(crate) program: String,
    pub(crate) settings: Value,
}

impl SettingsFile {
    fn new(settings: Value) -> Self {
        Self { version: VERSION, program: env!("CARGO_PKG_VERSION").to_owned(), settings }
    }

    pub(crate) fn is_of_later_release(&self) -> bool {
        self.version > VERSION
    }
}

#[derive(Debug)]
pub(crate) struct JobFolder {
    path: PathBuf,
    job: Job,
    _lock: File,
}

impl JobFolder {
    /// Makes and locks the folder, for all shards together or for one whole job. The latter also removes
    /// what a killed job half wrote.
    pub(crate) fn claim(
        path: &Path,
        job: Job,
        outputs: &Outputs,
        shard: Shard,
    ) -> Result<Self, Error> {
        outputs.check_folder(path, job)?;
        fs::create_dir_all(path).map_err(FileError::at(path))?;
        let lock = open_lock(&path.join(".lock")).map_err(FileError::at(path))?;
        let is_whole = shard == Shard::WHOLE;
        let locked = if is_whole { lock.try_lock() } else { lock.try_lock_shared() };
        match locked {
            Err(TryLockError::WouldBlock) => return Err(Error::Busy(path.to_owned())),
            Ok(()) if is_whole => {
                for name in job.names() {
                    let inner = path.join(name);
                    if inner.is_dir() {
                        remove_partial_files(&inner)?;
                    }
                }
                remove_partial_files(path)?;
            }
            // Some cluster file systems have no locks.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        Ok(Self { path: path.to_owned(), job, _lock: lock })
    }

    /// Records the settings. If there is work to resume, it must have been done with the same.
    pub(crate) fn with_settings(self, settings: &Value) -> Result<Self, Error> {
        let file = self.file(SETTINGS);
        let Some(found) = self.job.work().iter().find(|name| self.file(name).exists()) else {
            write_json(&file, &SettingsFile::new(settings.clone()))?;
            return Ok(self);
        };
        let difference = if file.exists() {
            let earlier: Value = read_json(&file)?;
            if earlier["version"] == VERSION {
                first_difference("", &earlier["settings"], settings)
            } else {
                Some("its format, which a later release wrote".into())
            }
        } else {
            Some(format!("an unknown way: it has `{found}`, but no {SETTINGS}"))
        };
        match difference {
            Some(difference) => Err(Error::OtherRun { folder: self.path, difference }),
            None => Ok(self),
        }
    }

    /// Waits until no other shard is doing the step of this name. The lock lasts as long as the file.
    #[cfg(feature = "vision")]
    pub(crate) fn take_turn(&self, step: &str) -> Result<File, Error> {
        let path = self.file(&format!(".{step}.lock"));
        let lock = open_lock(&path).map_err(FileError::at(&path))?;
        // Some cluster file systems have no locks.
        _ = lock.lock();
        Ok(lock)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}

/// Windows cannot lock a file that is open only for appending.
fn open_lock(path: &Path) -> std::io::Result<File> {
    File::options().create(true).append(true).read(true).open(path)
}

/// Not every folder records these, and the hash of its data covers them.
fn is_in_the_data(section: &str, field: &str) -> bool {
    matches!((section, field), (_, "delay" | "rating") | ("preparation", "max_angle"))
}

fn first_difference(name: &str, earlier: &Value, now: &Value) -> Option<String> {
    match (earlier, now) {
        (Value::Object(before), Value::Object(fields)) => {
            let mut names =
                fields.keys().chain(before.keys()).filter(|field| !is_in_the_data(name, field));
            names.find_map(|name| first_difference(name, &earlier[name], &now[name]))
        }
        _ if earlier == now => None,
        _ if name.ends_with("sha256") => Some(format!("its {}", name.trim_end_matches("_sha256"))),
        _ => Some(format!("`{name}` ({earlier} there, {now} here)")),
    }
}
