use std::fmt;
use std::str::FromStr;

use crate::Error;

/// The range in which labels lie. It is declared, never guessed from the values.
///
/// ```
/// use avc_core::LabelScale;
/// let reported: LabelScale = "0..2".parse()?;
/// assert_eq!(reported.convert(0.5, LabelScale::UNIT), 0.25);
/// # Ok::<(), avc_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "[f32; 2]", into = "[f32; 2]"))]
pub struct LabelScale {
    low: f32,
    high: f32,
}

impl LabelScale {
    /// -1..1, as in SEWA.
    pub const SIGNED: Self = Self { low: -1.0, high: 1.0 };
    /// 0..1, as in the HRI-AVC paper.
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };

    /// The range `low..high`, both ends included.
    ///
    /// # Errors
    /// Unless `low` is below `high`, and both are finite.
    pub fn new(low: f32, high: f32) -> Result<Self, Error> {
        if low < high && (high - low).is_finite() {
            Ok(Self { low, high })
        } else {
            Err(Error::Scale(format!("{low}..{high}")))
        }
    }

    /// The smallest label.
    pub fn low(self) -> f32 {
        self.low
    }

    /// The largest label.
    pub fn high(self) -> f32 {
        self.high
    }

    /// Whether `value` lies in the range.
    pub fn contains(self, value: f32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Maps `value` linearly from this scale to another:
    /// `to.low + (value - low) / (high - low) * (to.high - to.low)`.
    pub fn convert(self, value: f32, to: Self) -> f32 {
        if self == to {
            return value;
        }
        let share = (f64::from(value) - f64::from(self.low)) / f64::from(self.high - self.low);
        (f64::from(to.low) + share * f64::from(to.high - to.low)) as f32
    }
}

impl Default for LabelScale {
    fn default() -> Self {
        Self::SIGNED
    }
}

impl fmt::Display for LabelScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.low, self.high)
    }
}

impl FromStr for LabelScale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let misspelled = || Error::Scale(text.to_owned());
        let (low, high) = text.split_once("..").ok_or_else(misspelled)?;
        let low = low.trim().parse().map_err(|_| misspelled())?;
        let high = high.trim().parse().map_err(|_| misspelled())?;
        Self::new(low, high)
    }
}

impl TryFrom<[f32; 2]> for LabelScale {
    type Error = Error;

    fn try_from([low, high]: [f32; 2]) -> Result<Self, Error> {
        Self::new(low, high)
    }
}

impl From<LabelScale> for [f32; 2] {
    fn from(scale: LabelScale) -> Self {
        [scale.low, scale.high]
    }
}
