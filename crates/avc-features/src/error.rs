use avc_jobs::{FileError, Message};
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What kind of thing is wrong with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It is missing, or cannot be read or written.
    Io,
    /// It is cut off, damaged or of another format.
    Format,
    /// It is past one of the [`limits`](crate::limits).
    TooLarge,
    /// A column is missing, or is there twice.
    Column,
    /// A value is not a number, is out of range or is out of order.
    Value,
    /// It does not fit another file, in length, width or names.
    Mismatch,
    /// Not one frame is valid.
    NoUsableFrames,
}

/// A problem with a user's file. Its message names the file, the line if there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line_suffix(*line))]
pub struct Error {
    kind: ErrorKind,
    path: PathBuf,
    line: Option<u64>,
    cause: Message,
}

fn line_suffix(line: Option<u64>) -> String {
    match line {
        Some(line) => format!(", line {line}"),
        None => String::new(),
    }
}

impl Error {
    /// A problem with the file as a whole.
    pub fn new(kind: ErrorKind, path: &Path, cause: impl Display) -> Self {
        Self { kind, path: path.to_owned(), line: None, cause: Message::of(cause) }
    }

    /// Places it on a line, counted from 1.
    #[must_use]
    pub(crate) fn on_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// What kind of thing is wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file or folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self + '_ {
        move |cause| FileError::at(path)(cause).into()
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::new(ErrorKind::Io, error.path(), error.cause())
    }
}
