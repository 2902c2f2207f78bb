use std::path::{Path, PathBuf};

use avc_jobs::{Message, set, setting};

/// Why a model cannot be made, trained, stored or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of its range.
    #[error("{0}")]
    Setting(Message),
    /// The data does not suit the model.
    #[error("{0}")]
    Data(Message),
    /// The loss or a weight is no longer a number.
    #[error(
        "training diverged in epoch {epoch}: the loss or a weight is not finite. Lower {}, or {}, \
         or {}",
        setting("rate"),
        set("standardise"),
        set("clip_outliers")
    )]
    Diverged {
        /// Counted from 1.
        epoch: usize,
    },
    /// A file is no model or checkpoint, or is cut off or altered.
    #[error("{}: not a readable model file: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A later release wrote the file.
    #[error(
        "{}: its format is version {found}, and this program reads up to {known}; upgrade the \
         program",
        path.display()
    )]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its version.
        found: u64,
        /// The latest that this release reads.
        known: u64,
    },
    /// A checkpoint belongs to a run with other data or settings.
    #[error(
        "{}: it was made with other data or settings; use those, or name another folder",
        .0.display()
    )]
    OtherRun(PathBuf),
    /// The device is missing, or failed.
    #[error("the device failed: {0}")]
    Device(String),
    /// It was stopped through its [`Cancel`](avc_jobs::Cancel).
    #[error("it was cancelled")]
    Cancelled,
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] avc_jobs::FileError),
    /// A track does not suit the model.
    #[error(transparent)]
    Track(#[from] avc_features::Error),
}

impl Error {
    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn check(holds: bool, rule: impl std::fmt::Display) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Setting(Message::of(rule))) }
    }
}
