use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::{Message, Piece, set, setting};

/// Why a job cannot take its settings, or cannot write where it is asked to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job has no setting of this name.
    #[error("`{0}` is no setting of this job")]
    UnknownSetting(String),
    /// A setting's value is of the wrong type, or out of its range.
    #[error("{}: {cause}", setting(name))]
    BadSetting {
        /// The setting.
        name: String,
        /// What is wrong with its value.
        cause: String,
    },
    /// An output would replace what is not this job's. The setting `overwrite` allows that.
    #[error("{}: {cause}; choose another name, or {}", path.display(), set("overwrite"))]
    NotOurs {
        /// The file or folder.
        path: PathBuf,
        /// Whose it is.
        cause: Message,
    },
    /// An output cannot be written there in any case, as over an input.
    #[error("{}: {cause}; choose another name", path.display())]
    BadOutput {
        /// The file or folder.
        path: PathBuf,
        /// What stands in the way.
        cause: &'static str,
    },
    /// Another process is working in the folder.
    #[error("{}: another run is using this folder", .0.display())]
    Busy(PathBuf),
    /// A file that a job stored is damaged.
    #[error("{}: damaged: {cause}; delete it to do that work again", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: serde_json::Error,
    },
    /// A later release stored the file.
    #[error("{}: a later release wrote it; upgrade the program", .0.display())]
    Newer(PathBuf),
    /// The system has no threads to spare.
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

/// An input or output error, with the file that it concerns.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), self.cause())]
pub struct FileError {
    path: PathBuf,
    cause: io::Error,
}

impl FileError {
    /// An adapter for `map_err` that attaches `path`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |cause| Self { path: path.to_owned(), cause }
    }

    /// The file or folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the system reported.
    pub fn cause(&self) -> impl fmt::Display {
        self.cause.raw_os_error().map_or(Piece::Text(self.cause.to_string()), Piece::OsError)
    }
}
