//! Which of a recording's people a label is about.

use std::fmt;

/// One of the people in a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pick {
    /// From 0, in order of first appearance.
    Number(usize),
    /// The leftmost in the picture.
    Left,
    /// The rightmost.
    Right,
}

impl Pick {
    /// pandas writes whole numbers as `1.0`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.to_lowercase().as_str() {
            "left" => Some(Self::Left),
            "right" => Some(Self::Right),
            number => {
                let whole = number.strip_suffix(".0").or(number.strip_suffix(",0"));
                whole.unwrap_or(number).parse().ok().map(Self::Number)
            }
        }
    }

    /// The id of this person's part of a recording.
    pub fn id_in(self, recording: &str) -> String {
        match self {
            Self::Number(number) => format!("{recording}_person{number}"),
            side => format!("{recording}_{side}"),
        }
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Left => f.write_str("left"),
            Self::Right => f.write_str("right"),
        }
    }
}
