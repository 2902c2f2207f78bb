//! An output folder that belongs to one job, and that the job can resume in.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::atomic::remove_partial_files;
use crate::outputs::{holds_something, remove, resolved};
use crate::{
    Error, FileError, Job, Message, Outputs, SETTINGS, Shard, message, read_versioned_json,
    write_json,
};

const VERSION: u64 = 1;

/// What `settings.json` holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct SettingsFile {
    version: u64,
    /// The version of the program that did the work.
    pub program: String,
    /// All that the work depends on.
    pub settings: Value,
}

impl SettingsFile {
    /// Reads that of a job's folder.
    ///
    /// # Errors
    /// If it is missing, damaged or a later release's.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        read_versioned_json(&folder.join(SETTINGS), VERSION)
    }
}

/// A folder that one job has claimed. It is locked until this is dropped.
#[derive(Debug)]
pub struct JobFolder {
    path: PathBuf,
    _lock: File,
}

impl JobFolder {
    /// Makes and locks the folder, for all shards together or for one whole job, and records the settings.
    /// With `overwrite`, work that cannot be resumed is removed.
    ///
    /// # Errors
    /// If the folder is in use, or has an input among the job's names. Without `overwrite`, also if it has files
    /// of those names that are not the job's, or work that was done with other settings.
    pub fn claim(
        path: &Path,
        outputs: &Outputs,
        settings: &Value,
        shard: Shard,
    ) -> Result<Self, Error> {
        let job = outputs.job;
        for name in job.names().iter().chain([&SETTINGS]) {
            outputs.check_no_input(&path.join(name))?;
        }
        let real = resolved(path);
        let refusal = obstacle(&real, job, settings)?;
        if let Some(cause) = refusal.clone().filter(|_| !outputs.overwrite) {
            return Err(Error::NotOurs { path: path.into(), cause });
        }

        let folder = Self { _lock: lock(path, job, shard)?, path: path.into() };
        if refusal.is_some() {
            for name in job.work() {
                remove(&folder.file(name))?;
            }
        }
        if !job.has_worked_in(path) {
            let program = env!("CARGO_PKG_VERSION").to_owned();
            let file = SettingsFile { version: VERSION, program, settings: settings.clone() };
            write_json(&folder.file(SETTINGS), &file)?;
        }
        Ok(folder)
    }

    /// Waits until no other shard is doing the step of this name. The lock lasts as long as the file.
    ///
    /// # Errors
    /// If the lock's file cannot be made.
    pub fn take_turn(&self, step: &str) -> Result<File, FileError> {
        let lock = open_lock(&self.file(&format!(".{step}.lock")))?;
        // Some cluster file systems have no locks.
        _ = lock.lock();
        Ok(lock)
    }

    /// The folder, as it was named.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path of one of its files.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}

/// Why a job cannot start or resume in this resolved folder.
fn obstacle(folder: &Path, job: Job, settings: &Value) -> Result<Option<Message>, Error> {
    if let Some(owner) = Job::holding(folder) {
        return Ok(Some(message!("it belongs to {}", owner.title())));
    }
    let owner = Job::of_folder(folder);
    if owner.is_none() && folder.join(SETTINGS).exists() {
        return Ok(Some(message!("its `{SETTINGS}` is damaged or another program's")));
    }
    if let Some(owner) = owner
        && owner.has_worked_in(folder)
    {
        if owner != job {
            return Ok(Some(message!("it holds the work of {}", owner.title())));
        }
        let difference = first_difference("", &SettingsFile::read(folder)?.settings, settings);
        return Ok(
            difference.map(|difference| message!("it holds a run that differs in {difference}"))
        );
    }
    let is_foreign = |name: &&&str| {
        holds_something(&folder.join(name))
            && owner.is_none_or(|owner| !owner.names().contains(name))
    };
    let foreign = job.names().iter().find(is_foreign);
    Ok(foreign.map(|name| message!("it has a `{name}` that is not this job's")))
}

/// A whole job also removes what a killed one half wrote.
fn lock(folder: &Path, job: Job, shard: Shard) -> Result<File, Error> {
    fs::create_dir_all(folder).map_err(FileError::at(folder))?;
    let lock = open_lock(&folder.join(".lock"))?;
    let is_whole = shard == Shard::WHOLE;
    let locked = if is_whole { lock.try_lock() } else { lock.try_lock_shared() };
    match locked {
        Err(TryLockError::WouldBlock) => return Err(Error::Busy(folder.to_owned())),
        Ok(()) if is_whole => {
            for inner in job.names().iter().map(|name| folder.join(name)) {
                if inner.is_dir() {
                    remove_partial_files(&inner)?;
                }
            }
            remove_partial_files(folder)?;
        }
        // Some cluster file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => {}
    }
    Ok(lock)
}

/// Windows cannot lock a file that is open only for appending.
pub(crate) fn open_lock(path: &Path) -> Result<File, FileError> {
    File::options().create(true).append(true).read(true).open(path).map_err(FileError::at(path))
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
