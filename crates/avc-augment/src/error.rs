/// Why clips cannot be blended.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or two settings do not go together.
    #[error("{0}")]
    Setting(&'static str),
    /// Blending takes two clips that each have a valid frame.
    #[error("blending needs at least 2 clips with valid frames, found {0}")]
    TooFewClips(usize),
    /// Clips differ in their number of features.
    #[error("clip {clip} has {found} features in a frame, but clip 0 has {expected}")]
    Width {
        /// The clip's index.
        clip: usize,
        /// The first clip's width.
        expected: usize,
        /// This clip's width.
        found: usize,
    },
    /// A plan was rendered from other clips than it was made for.
    #[error("the plan was made for other clips: their number, lengths or width differ")]
    OtherClips,
    /// A plan has no blend with this index.
    #[error("the plan has no blend {0}")]
    NoSuchBlend(usize),
}
