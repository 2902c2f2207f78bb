use avc_jobs::{Message, message, set, setting};

/// Why there are no estimates, or no dataset.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings do not suit each other, the model or the input.
    #[error("{0}")]
    Unsuitable(Message),
    /// The job cannot write where it is asked to, or cannot read what it stored.
    #[error(transparent)]
    Job(#[from] avc_jobs::Error),
    /// An output cannot be written.
    #[error(transparent)]
    File(#[from] avc_jobs::FileError),
    /// Something is wrong with a user's table or array.
    #[error(transparent)]
    Input(#[from] avc_features::Error),
    /// The labels cannot be read, or the dataset cannot be written.
    #[error(transparent)]
    Dataset(#[from] avc_datasets::Error),
    /// The model cannot be loaded or run.
    #[error(transparent)]
    Model(#[from] avc_models::Error),
    /// A recording cannot be read, or a face network cannot be loaded or run.
    #[error(transparent)]
    Vision(#[from] avc_vision::Error),
}

impl Error {
    /// The others are one recording's own, and a job goes on without it.
    pub(crate) fn stops_every_recording(&self) -> bool {
        use avc_vision::Error::{Cancelled, Ffmpeg, Network};
        matches!(
            self,
            Self::File(_) | Self::Job(_) | Self::Vision(Cancelled | Ffmpeg(_) | Network(_))
        )
    }
}

pub(crate) fn neutral_is_one_persons() -> Message {
    message!(
        "{} is one person's face; for several people, {}",
        setting("neutral"),
        set("neutral_seconds")
    )
}

pub(crate) fn no_extractor() -> Error {
    Error::Unsuitable(message!(
        "the model does not record which of our extractors made its features; name it with {}",
        setting("extractor")
    ))
}
