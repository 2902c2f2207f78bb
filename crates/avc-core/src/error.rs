/// Values that do not make a clip, a bag, a label scale or a split.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Features and labels differ in length.
    #[error("{frames} frames of features, but {labels} labels")]
    Lengths {
        /// Rows of features.
        frames: usize,
        /// Number of labels.
        labels: usize,
    },
    /// A flat slice does not divide into frames.
    #[error("{values} feature values do not make whole frames of {width}")]
    Width {
        /// Length of the slice.
        values: usize,
        /// Values in a frame.
        width: usize,
    },
    /// A label range is empty, not finite or misspelled.
    #[error("`{0}` is no label range; write LO..HI with LO below HI, such as -1..1")]
    Scale(String),
    /// A split's name is misspelled.
    #[error("`{0}` is no split; write train, validation or test")]
    Part(String),
}
