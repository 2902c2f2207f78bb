use avc_jobs::Message;
use std::path::{Path, PathBuf};

/// Why pixels cannot be turned into features.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An image or a video is damaged, too large, or something else.
    #[error("{}: {cause}", path.display())]
    Media {
        /// The file, camera or stream.
        path: PathBuf,
        /// What is wrong with it.
        cause: Message,
    },
    /// A checkpoint, network or download is damaged, or is not the one that is needed.
    #[error("{}: {cause}", path.display())]
    Weights {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Message,
    },
    /// Weights that are needed are not there, or cannot be fetched.
    #[error("{0}")]
    Setup(Message),
    /// The `ffmpeg` program cannot be started.
    #[error(
        "video needs ffmpeg on the PATH ({0}). Install it with `sudo apt install ffmpeg`, \
         `brew install ffmpeg` or `winget install ffmpeg`"
    )]
    Ffmpeg(std::io::Error),
    /// An extractor is not the one that a model was trained with.
    #[error("the model would get {0}")]
    OtherFeatures(Message),
    /// A setting cannot be met.
    #[error("{0}")]
    Setting(Message),
    /// A network cannot run on this input.
    #[error("the network failed: {0}")]
    Network(String),
    /// It was stopped through its [`Cancel`](avc_jobs::Cancel).
    #[error("it was cancelled")]
    Cancelled,
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] avc_jobs::FileError),
    /// See [`avc_features::Error`].
    #[error(transparent)]
    Track(#[from] avc_features::Error),
}

impl Error {
    pub(crate) fn media(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Media { path: path.to_owned(), cause: Message::of(cause) }
    }

    pub(crate) fn weights(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Weights { path: path.to_owned(), cause: Message::of(cause) }
    }
}
