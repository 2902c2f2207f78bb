use std::fmt;

use crate::Av;

/// One of the two targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Dimension {
    /// How intense the expression is.
    Arousal,
    /// How pleasant it is.
    Valence,
}

impl Dimension {
    /// Both dimensions, each in its own field.
    pub const BOTH: Av<Self> = Av { arousal: Self::Arousal, valence: Self::Valence };

    /// `arousal` or `valence`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arousal => "arousal",
            Self::Valence => "valence",
        }
    }

    /// The other dimension.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Arousal => Self::Valence,
            Self::Valence => Self::Arousal,
        }
    }

    /// Its field of a pair.
    pub fn of<T>(self, pair: Av<T>) -> T {
        match self {
            Self::Arousal => pair.arousal,
            Self::Valence => pair.valence,
        }
    }

    /// Its value in both fields, so that a lone dimension passes for a whole pair.
    pub fn in_both<T: Copy>(self, pair: Av<T>) -> Av<T> {
        Self::BOTH.map(|_| self.of(pair))
    }

    /// Its value, and NaN in the other field.
    pub fn alone(self, pair: Av) -> Av {
        Self::BOTH.map(|own| if own == self { own.of(pair) } else { f32::NAN })
    }

    /// The one dimension that has values among these pairs, if the other has none.
    pub fn lone_among(pairs: impl IntoIterator<Item = Av>) -> Option<Self> {
        let mean = Av::mean_of_each(pairs);
        [Self::Arousal, Self::Valence]
            .into_iter()
            .find(|own| own.of(mean).is_finite() && own.other().of(mean).is_nan())
    }

    /// The dimension that a name mentions, in any letter case, unless it mentions both.
    pub fn named_in(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let is_named = |dimension: Self| name.contains(dimension.name());
        [Self::Arousal, Self::Valence]
            .into_iter()
            .find(|&own| is_named(own) && !is_named(own.other()))
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
