//! Pictures and videos on their way to a file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::FileError;

/// `NAME.unfinished`, beside the file that it is to become. It may show faces and outlive a killed job, so it is
/// not hidden. It is removed when dropped, and the next attempt replaces it.
#[derive(Debug)]
pub struct Unfinished {
    path: PathBuf,
    out: PathBuf,
}

impl Unfinished {
    /// Makes the folder that it needs.
    ///
    /// # Errors
    /// If that cannot be made, or if something other than a plain file is at `out`.
    pub fn beside(out: &Path) -> Result<Self, FileError> {
        crate::atomic::make_room(out).map_err(FileError::at(out))?;
        Ok(Self { path: out.with_added_extension("unfinished"), out: out.to_owned() })
    }

    /// Where to write it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Syncs it, and gives it its name.
    ///
    /// # Errors
    /// If it was not written, or cannot be renamed.
    pub fn finish(&self) -> Result<(), FileError> {
        let file = File::options().write(true).open(&self.path);
        let synced = file.and_then(|file| file.sync_all());
        synced.and_then(|()| fs::rename(&self.path, &self.out)).map_err(FileError::at(&self.out))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        // It is gone if it was finished.
        _ = fs::remove_file(&self.path);
    }
}
