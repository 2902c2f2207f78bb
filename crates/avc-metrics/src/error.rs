/// Why values cannot be scored.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The two series differ in length.
    #[error("{truth} true values, but {predicted} predicted")]
    Lengths {
        /// Number of true values.
        truth: usize,
        /// Number of predictions.
        predicted: usize,
    },
    /// The mask does not have an entry for each pair.
    #[error("{pairs} pairs, but a mask of {mask}")]
    Mask {
        /// Number of pairs.
        pairs: usize,
        /// Length of the mask.
        mask: usize,
    },
    /// A value is infinite, or is NaN and skipping was not asked for.
    #[error("pair {index} is not finite: truth {truth}, prediction {predicted}")]
    NotFinite {
        /// The pair's position in the call's input, from 0.
        index: usize,
        /// Its true value.
        truth: f64,
        /// Its prediction.
        predicted: f64,
    },
    /// A loss needs at least one valid pair on each axis.
    #[error("no valid pairs")]
    Empty,
    /// A confidence level is not between 0 and 1.
    #[error("a confidence level lies between 0 and 1, such as 0.95; found {0}")]
    Level(f64),
    /// Loss weights are negative, not finite or all zero.
    #[error("loss weights must be finite, not negative and not all zero")]
    Weights,
    /// A paired comparison was given different clips on its two sides.
    #[error("the two models were scored on different clips or frames, from clip {0} on")]
    Unpaired(usize),
    /// Agreement needs at least two raters.
    #[error("agreement needs at least 2 raters; found {0}")]
    TooFewRaters(usize),
    /// A rater's series is not as long as the first, or has an infinite value.
    #[error("rater {0} must have as many values as the first, each finite or NaN")]
    Rater(usize),
}

pub(crate) fn check_lengths(truth: usize, predicted: usize) -> Result<(), Error> {
    if truth == predicted { Ok(()) } else { Err(Error::Lengths { truth, predicted }) }
}

pub(crate) fn check_level(level: f64) -> Result<(), Error> {
    if level > 0.0 && level < 1.0 { Ok(()) } else { Err(Error::Level(level)) }
}
