/// Why a job cannot be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings do not suit each other or the data.
    #[error("{0}")]
    Unsuitable(avc_jobs::Message),
    /// The job cannot write where it is asked to, or cannot read what it stored.
    #[error(transparent)]
    Job(#[from] avc_jobs::Error),
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] avc_jobs::FileError),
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
    /// See [`avc_metrics::Error`].
    #[error(transparent)]
    Metrics(#[from] avc_metrics::Error),
}
