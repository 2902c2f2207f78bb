use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::FileError;

const PARTIAL: &str = ".avc-partial-";

/// Writes to a temporary name, syncs and renames, so `path` is never half written.
/// Missing folders are made. After an error, an older file at `path` is unchanged.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let serial = WRITES.fetch_add(1, Ordering::Relaxed);
    let partial = path.with_file_name(format!("{PARTIAL}{}-{serial}", std::process::id()));
    let attempt = || {
        // A rename would replace a device or a pipe, such as /dev/null, with a plain file.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("exists and is not a plain file; name another"));
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = BufWriter::new(File::create(&partial)?);
        write(&mut file)?;
        file.into_inner()?.sync_all()?;
        fs::rename(&partial, path)
    };
    attempt().map_err(|cause| {
        // The first error is the one to report, and the file may never have been made.
        let _ = fs::remove_file(&partial);
        FileError::at(path)(cause)
    })
}

/// Removes what a killed [`write_atomically`] left in `folder`. Nobody else may be writing there.
pub fn remove_partial_files(folder: &Path) -> Result<(), FileError> {
    for entry in fs::read_dir(folder).map_err(FileError::at(folder))? {
        let entry = entry.map_err(FileError::at(folder))?;
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) {
            fs::remove_file(entry.path()).map_err(FileError::at(&entry.path()))?;
        }
    }
    Ok(())
}
