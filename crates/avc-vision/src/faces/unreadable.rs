use std::fmt;

use serde::Serialize;

/// Why a person has no value in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Unreadable {
    /// Their face was not found.
    NoFace,
    /// The head is turned too far.
    TurnedAway,
    /// The face has too few pixels.
    TooSmall,
    /// A mask, a hand or something else hides the mouth.
    Covered,
    /// Anything else, such as a gap in a feature file, or the lack of a neutral face to compare with.
    Unusable,
}

impl From<Unreadable> for &str {
    fn from(reason: Unreadable) -> Self {
        match reason {
            Unreadable::NoFace => "no face",
            Unreadable::TurnedAway => "turned away",
            Unreadable::TooSmall => "too small",
            Unreadable::Covered => "covered",
            Unreadable::Unusable => "unusable",
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((*self).into())
    }
}
