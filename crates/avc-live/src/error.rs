/// Why live estimation cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of its range, or the model cannot be used live.
    #[error("{0}")]
    Unsuitable(&'static str),
    /// The page's port cannot be opened.
    #[error("the page cannot use port {port} ({cause}); choose another")]
    Port {
        /// The port.
        port: u16,
        /// What the system said.
        cause: std::io::Error,
    },
    /// See [`avc_vision::Error`].
    #[error(transparent)]
    Vision(#[from] avc_vision::Error),
    /// See [`avc_models::Error`].
    #[error(transparent)]
    Model(#[from] avc_models::Error),
}
