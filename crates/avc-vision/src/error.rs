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
        cause: String,
    },
    /// A checkpoint, network or download is damaged, or is not the one that is needed.
    #[error("{}: {cause}", path.display())]
    Weights {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Weights that are needed are not there, or cannot be fetched.
    #[error("{0}")]
    Setup(String),
    /// The `ffmpeg` program cannot be started.
    #[error(
        "video needs ffmpeg on the PATH ({0}). Install it with `sudo apt install ffmpeg`, \
         `brew install ffmpeg` or `winget install ffmpeg`"
    )]
    Ffmpeg(std::io::Error),
    /// An extractor is not the one that a model was trained with.
    #[error("the model would get {0}")]
    OtherFeatures(String),
    /// A setting cannot be met.
    #[error("{0}")]
    Setting(String),
    /// A network cannot run on this input.
    #[error("the network failed: {0}")]
    Network(String),
    /// It was stopped through its [`Cancel`](avc_core::Cancel).
    #[error("it was cancelled")]
    Cancelled,
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] avc_core::FileError),
    /// See [`avc_features::Error`].
    #[error(transparent)]
    Track(#[from] avc_features::Error),
}

impl Error {
    pub(crate) fn media(path: &Path, cause: impl ToString) -> Self {
        Self::Media { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn weights(path: &Path, cause: impl ToString) -> Self {
        Self::Weights { path: path.to_owned(), cause: cause.to_string() }
    }
}
