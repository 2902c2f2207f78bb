//! A hidden folder for outputs that are not finished.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::folder::open_lock;
use crate::outputs::remove;
use crate::{Error, FileError};

/// The folder `.draft` in a job's folder. One process has it at a time, and it is removed when dropped.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    _lock: File,
}

impl Draft {
    /// Makes it empty, whatever a killed job left there.
    ///
    /// # Errors
    /// If another process has it, or it cannot be made.
    pub fn new(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(FileError::at(folder))?;
        let lock = open_lock(&folder.join(".draft.lock"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Busy(folder.to_owned()));
        }
        let path = folder.join(".draft");
        remove(&path)?;
        fs::create_dir(&path).map_err(FileError::at(&path))?;
        Ok(Self { path, _lock: lock })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // The next run removes whatever stays.
        _ = remove(&self.path);
    }
}
