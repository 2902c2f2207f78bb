use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use crate::FileError;

const PARTIAL: &str = ".avc-partial-";

/// Writes to a temporary name, syncs and renames, so `path` is never half written.
/// Missing folders are made.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("results/scores.txt");
/// avc_core::write_atomically(&path, |file| file.write_all(b"0.8"))?;
/// assert_eq!(std::fs::read_to_string(&path)?, "0.8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If something other than a plain file is at `path`, or if `write` or the file system fails.
/// An older file at `path` is then unchanged.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    let attempt = || {
        // A rename would replace a device or a pipe, such as /dev/null, with a plain file.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("exists and is not a plain file; name another"));
        }
        let folder = folder_of(path);
        fs::create_dir_all(folder)?;
        // The name is random and new, since process ids repeat across containers and cluster nodes.
        // Made this way, the file gets the user's usual permissions.
        let partial = tempfile::Builder::new()
            .prefix(PARTIAL)
            .rand_bytes(12)
            .make_in(folder, |name| File::create_new(name))?;
        // The lock tells others that its writer is alive. Some cluster file systems have none.
        _ = partial.as_file().try_lock();
        let mut file = BufWriter::new(partial.as_file());
        write(&mut file)?;
        file.into_inner()?.sync_all()?;
        partial.persist(path)?;
        Ok(())
    };
    attempt().map_err(FileError::at(path))
}

/// Removes what a killed [`write_atomically`] left in `folder`. Nobody else may be writing there.
///
/// # Errors
/// If the folder cannot be listed, or one of those files cannot be removed.
pub fn remove_partial_files(folder: &Path) -> Result<(), FileError> {
    remove_partial_files_if(folder, |_| true)
}

/// Removes what killed writers left beside `path`, and spares the files of living ones.
#[doc(hidden)]
pub fn remove_abandoned_files(path: &Path) -> Result<(), FileError> {
    let is_abandoned = |path: &Path| -> io::Result<bool> {
        let file = File::open(path)?;
        let state = file.metadata()?;
        // A writer takes its lock just after it makes the file, and before its first byte.
        let may_be_new = state.len() == 0
            && state.modified()?.elapsed().unwrap_or_default() < Duration::from_secs(1);
        Ok(!may_be_new && file.try_lock_shared().is_ok())
    };
    remove_partial_files_if(folder_of(path), |path| is_abandoned(path).unwrap_or(false))
}

fn remove_partial_files_if(
    folder: &Path,
    is_left_over: impl Fn(&Path) -> bool,
) -> Result<(), FileError> {
    for entry in fs::read_dir(folder).map_err(FileError::at(folder))? {
        let entry = entry.map_err(FileError::at(folder))?;
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(PARTIAL)
            && path.is_file()
            && is_left_over(&path)
        {
            fs::remove_file(&path).map_err(FileError::at(&path))?;
        }
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
