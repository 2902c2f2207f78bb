//! Which landmarks a pretrained network's crop is laid around.

use serde::{Deserialize, Serialize};

use crate::{Bounds, Face};

/// The points of Face Mesh that stand for the jaw and the brows of the usual 68 landmarks. The others lie within.
const JAW_AND_BROWS: [usize; 27] = [
    162, 234, 93, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 323, 454, 389, 71, 63, 105,
    66, 107, 336, 296, 334, 293, 301,
];
/// In a turned head, the tip of the nose passes the jaw.
const NOSE_TIP: usize = 4;
/// What the name of an extractor with the authors' crop ends with.
const MARK: &str = ":68";

/// The box that EMOCA's and EmoNet's crops start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Crop {
    /// Around the usual 68 landmarks, as in the authors' code.
    Authors,
    /// Around all of Face Mesh, with the forehead: about a tenth larger and higher. It is for models
    /// that learned from it.
    Mesh,
}

impl Crop {
    /// The crop that made the features with this recorded name. Features from elsewhere had the authors'.
    pub(super) fn of_recorded(name: &str) -> Self {
        if name.contains(':') && !name.ends_with(MARK) { Self::Mesh } else { Self::Authors }
    }

    pub(super) fn in_name(self, name: &str) -> String {
        let mark = if self == Self::Authors { MARK } else { "" };
        format!("{}{mark}", name.strip_suffix(MARK).unwrap_or(name))
    }

    /// Its box around a face.
    pub fn bounds(self, face: &Face) -> Bounds {
        match self {
            Self::Mesh => face.bounds(),
            Self::Authors => {
                let points = JAW_AND_BROWS.into_iter().chain([NOSE_TIP]);
                Bounds::around(points.map(|point| face.point(point)))
            }
        }
    }
}
