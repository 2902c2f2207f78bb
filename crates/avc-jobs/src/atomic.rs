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
/// avc_jobs::write_atomically(&path, |file| file.write_all(b"0.8"))?;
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
        make_room(path)?;
        // The name is random and new, since process ids repeat across containers and cluster nodes.
        // Made this way, the file gets the user's usual permissions.
        let partial = tempfile::Builder::new()
            .prefix(PARTIAL)
            .rand_bytes(12)
            .make_in(folder_of(path), |name| File::create_new(name))?;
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

/// Makes the folder for a file that is to be renamed to `path`.
pub(crate) fn make_room(path: &Path) -> io::Result<()> {
    // A rename would replace a device or a pipe, such as /dev/null, with a plain file.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("exists and is not a plain file; name another"));
    }
    fs::create_dir_all(folder_of(path))
}

/// Removes what a killed [`write_atomically`] left in `folder`. Nobody else may be writing there.
pub(crate) fn remove_partial_files(folder: &Path) -> Result<(), FileError> {
    remove_partial_files_if(folder, |_| true)
}

/// Removes what killed writers left beside `path`, and spares the files of living ones.
pub(crate) fn remove_abandoned_files(path: &Path) {
    let is_abandoned = |path: &Path| -> io::Result<bool> {
        let file = File::open(path)?;
        let state = file.metadata()?;
        // A writer takes its lock just after it makes the file, and before its first byte.
        let may_be_new = state.len() == 0
            && state.modified()?.elapsed().unwrap_or_default() < Duration::from_secs(1);
        Ok(!may_be_new && file.try_lock_shared().is_ok())
    };
    // Tidying must not fail a job, as it would where the folder is still to be made.
    _ = remove_partial_files_if(folder_of(path), |path| is_abandoned(path).unwrap_or(false));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scores.json");
        write_atomically(&path, |file| file.write_all(b"old")).unwrap();
        let error = write_atomically(&path, |file| {
            file.write_all(b"new")?;
            Err(std::io::ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().contains("scores.json"));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_the_partial_files_of_dead_writers_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        let count = || std::fs::read_dir(folder.path()).unwrap().count();
        // A name that another container's first write would take too, if names came from process ids.
        let others = folder.path().join(format!(".avc-partial-{}-0", std::process::id()));
        std::fs::write(&others, "half").unwrap();
        write_atomically(&path, |file| {
            file.write_all(&[0; 100_000])?;
            assert_eq!((count(), std::fs::read(&others)?), (2, b"half".to_vec()));
            remove_abandoned_files(&path);
            assert!(count() == 1 && !others.exists());
            Ok(())
        })
        .unwrap();
        assert_eq!(std::fs::metadata(&path).unwrap().len(), 100_000);
    }
}
