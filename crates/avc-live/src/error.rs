/// Why live estimation cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The page's port cannot be opened.
    #[error("the page cannot use port {port} ({cause}); choose another")]
    Port {
        /// The port.
        port: u16,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The ROS 2 network cannot be joined, or a topic is of another type.
    #[error("ROS 2: {0}")]
    Ros(avc_jobs::Message),
    /// The source cannot be read.
    #[error(transparent)]
    Vision(#[from] avc_vision::Error),
    /// The engine cannot be loaded, or cannot read a frame.
    #[error(transparent)]
    Engine(#[from] avc_pipeline::Error),
}
