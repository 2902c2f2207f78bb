//! The one guard of output paths: a job replaces only what it wrote itself, from the same input.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use file_id::{FileId, get_file_id};

use crate::atomic::remove_abandoned_files;
use crate::mark::{Mark, source_hash};
use crate::{Draft, Error, FileError, Job, Message, message, sha256_of};

/// For a job that reads nothing.
pub const NO_INPUTS: &[PathBuf] = &[];

/// Says where a job may write. Claim every output before the work starts.
///
/// ```
/// use avc_jobs::{Error, Job, Outputs, write_text};
/// # let folder = tempfile::tempdir()?;
/// # let [monday, tuesday, table] = ["a.mp4", "b.mp4", "out.csv"].map(|name| folder.path().join(name));
///
/// let claim = |video| Outputs::new(Job::Predict, [video], false).claim(&table, [video]);
/// claim(&monday)?.write(|path| write_text(path, "Monday's estimates"))?;
/// assert!(claim(&monday).is_ok());
/// assert!(matches!(claim(&tuesday), Err(Error::NotOurs { .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Outputs {
    pub(crate) job: Job,
    pub(crate) overwrite: bool,
    /// The files and folders that the job reads.
    inputs: HashSet<FileId>,
    /// The folders that those lie in, at any height.
    around_inputs: HashSet<FileId>,
    claimed: HashSet<PathBuf>,
}

/// A file or folder that a job may write.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    job: Job,
    source: String,
    /// Whether what stands there is this job's own, or nothing.
    is_ours: bool,
}

impl Outputs {
    /// `inputs` are all that the job reads. With `overwrite`, it may replace anything else.
    pub fn new(job: Job, inputs: impl IntoIterator<Item: AsRef<Path>>, overwrite: bool) -> Self {
        let inputs: Vec<PathBuf> =
            inputs.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect();
        let folders: HashSet<&Path> =
            inputs.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        Self {
            job,
            overwrite,
            inputs: inputs.iter().flat_map(get_file_id).collect(),
            around_inputs: folders.into_iter().flat_map(get_file_id).collect(),
            claimed: HashSet::new(),
        }
    }

    /// Claims a file, or a folder that is written as a whole. `sources` are the inputs whose results it holds.
    ///
    /// # Errors
    /// If it is an input or was claimed already. Without `overwrite`, also if something is there that this job
    /// did not write from these sources, or that was changed since.
    pub fn claim(
        &mut self,
        path: &Path,
        sources: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Output, Error> {
        self.claim_listed(path, sources, || false)
    }

    /// Claims an output of a job that has its own list of what it wrote. `is_listed` is asked about one that
    /// has no mark, as in the folders of earlier releases.
    ///
    /// # Errors
    /// If the path is an input or another output, or holds a file that this job may not replace.
    pub fn claim_listed(
        &mut self,
        path: &Path,
        sources: impl IntoIterator<Item: AsRef<Path>>,
        is_listed: impl FnOnce() -> bool,
    ) -> Result<Output, Error> {
        let real = resolved(path);
        let sources: Vec<PathBuf> = sources.into_iter().map(|own| resolved(own.as_ref())).collect();
        let output = Output {
            source: source_hash(&real, &sources),
            path: real,
            job: self.job,
            is_ours: true,
        };
        self.check_no_input(path)?;
        if !self.claimed.insert(as_the_system_compares(&output.path)) {
            return Err(Error::BadOutput {
                path: path.into(),
                cause: "two outputs have this name",
            });
        }
        let Some(cause) = output.other_owner(is_listed)? else { return Ok(output) };
        let lies_in_an_input =
            output.path.ancestors().flat_map(get_file_id).any(|id| self.inputs.contains(&id));
        if lies_in_an_input {
            return Err(Error::BadOutput { path: path.into(), cause: "it is the input, or in it" });
        }
        if !self.overwrite {
            return Err(Error::NotOurs { path: path.into(), cause });
        }
        Ok(Output { is_ours: false, ..output })
    }

    /// Claims files and folders that belong together, has `write` make them in the hidden folder that it gets, and
    /// moves them into `folder` in this order. Until then, the earlier ones stay whole.
    ///
    /// # Errors
    /// If one cannot be claimed, if `write` fails, or if they cannot be moved.
    pub fn write_together<T, E: From<Error>>(
        mut self,
        folder: &Path,
        names: &[&str],
        sources: &[PathBuf],
        write: impl FnOnce(&Path) -> Result<T, E>,
    ) -> Result<T, E> {
        let claim = |name: &&str| self.claim(&folder.join(name), sources);
        let outputs: Vec<Output> = names.iter().map(claim).collect::<Result<_, _>>()?;
        let draft = Draft::new(folder)?;
        let result = write(draft.path())?;
        for output in outputs.iter().rev() {
            output.remove().map_err(Error::from)?;
        }
        for (output, name) in outputs.iter().zip(names) {
            let finished = draft.path().join(name);
            let rename = |path: &Path| fs::rename(finished, path).map_err(FileError::at(path));
            output.write(rename).map_err(Error::from)?;
        }
        Ok(result)
    }

    /// Refuses an output that is an input, or a folder around one.
    ///
    /// # Errors
    /// If it is.
    pub fn check_no_input(&self, path: &Path) -> Result<(), Error> {
        let cause = match get_file_id(resolved(path)) {
            Ok(id) if self.inputs.contains(&id) => "it is the input, or one of them",
            Ok(id) if self.around_inputs.contains(&id) => "it holds an input",
            _ => return Ok(()),
        };
        Err(Error::BadOutput { path: path.into(), cause })
    }
}

impl Output {
    /// Where it is, without links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Has `write` write the file at the path that it gets, and marks it as this job's.
    ///
    /// # Errors
    /// If `write` fails, or the mark cannot be written.
    pub fn write<E: From<FileError>>(
        &self,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<(), E> {
        write(&self.path)?;
        Ok(self.mark()?)
    }

    /// Marks what stands there as this job's.
    ///
    /// # Errors
    /// If it cannot be read, or the mark cannot be written.
    pub fn mark(&self) -> Result<(), FileError> {
        Mark::write(&self.path, self.job, self.source.clone())
    }

    /// Removes what stands there, if anything.
    ///
    /// # Errors
    /// If it cannot be removed.
    pub fn remove(&self) -> Result<(), FileError> {
        remove(&self.path)?;
        remove(&Mark::path(&self.path))
    }

    /// Removes the job's own earlier result, which is out of date. Anything else stays.
    ///
    /// # Errors
    /// If it cannot be removed.
    pub fn remove_outdated(&self) -> Result<(), FileError> {
        if self.is_ours { self.remove() } else { Ok(()) }
    }

    /// Whose it is, unless it is this job's or there is nothing to lose.
    fn other_owner(&self, is_listed: impl FnOnce() -> bool) -> Result<Option<Message>, Error> {
        remove_abandoned_files(&self.path);
        if !holds_something(&self.path) {
            return Ok(None);
        }
        let cause = match Mark::read(&self.path)? {
            None if is_listed() => return Ok(None),
            None => match Job::holding(&self.path) {
                Some(owner) => message!("it belongs to {}", owner.title()),
                None => "it is not known to be this job's, and would be written over".into(),
            },
            Some(mark) if mark.sha256 != sha256_of(&self.path)? => {
                "it was changed after it was written, and would be written over".into()
            }
            Some(mark) if mark.job != self.job => message!("it belongs to {}", mark.job.title()),
            Some(mark) if mark.source != self.source => "it holds another input's results".into(),
            Some(_) => return Ok(None),
        };
        Ok(Some(cause))
    }
}

/// Whether there is more than an empty file or an empty folder.
pub(crate) fn holds_something(path: &Path) -> bool {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => {
            !fs::read_dir(path).is_ok_and(|mut all| all.next().is_none())
        }
        Ok(found) => !found.is_file() || found.len() > 0,
        Err(_) => false,
    }
}

pub(crate) fn remove(path: &Path) -> Result<(), FileError> {
    let removed = match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.map_err(FileError::at(path))
}

/// Where a path leads once its missing folders are made: absolute, and without `..` or links.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut real = Path::new(".").canonicalize().unwrap_or_default();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// Files that do not exist yet can only be compared by name.
fn as_the_system_compares(path: &Path) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) {
        return path.to_string_lossy().to_lowercase().into();
    }
    path.to_owned()
}
