use std::path::PathBuf;

/// Why a job cannot be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings do not suit each other or the data.
    #[error("{0}")]
    Unsuitable(String),
    /// The folder holds work that was done with other data or settings.
    #[error(
        "{}: it holds a run that differs in {difference}; use the same, or name another folder",
        folder.display()
    )]
    OtherRun {
        /// The output folder.
        folder: PathBuf,
        /// The first setting that differs.
        difference: String,
    },
    /// Another process is working in the folder.
    #[error("{}: another run is using this folder", .0.display())]
    Busy(PathBuf),
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] avc_core::FileError),
    /// Something is wrong with a user's file.
    #[error(transparent)]
    Input(#[from] avc_features::Error),
    /// See [`avc_datasets::Error`].
    #[error(transparent)]
    Dataset(#[from] avc_datasets::Error),
    /// See [`avc_augment::Error`].
    #[error(transparent)]
    Augment(#[from] avc_augment::Error),
    /// See [`avc_models::Error`].
    #[error(transparent)]
    Model(#[from] avc_models::Error),
    /// See [`avc_vision::Error`].
    #[cfg(feature = "vision")]
    #[error(transparent)]
    Vision(#[from] avc_vision::Error),
    /// See [`avc_metrics::Error`].
    #[error(transparent)]
    Metrics(#[from] avc_metrics::Error),
}
