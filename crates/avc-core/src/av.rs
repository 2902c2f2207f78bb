/// One value for arousal and one for valence. Tools disagree on their order, so there is none.
///
/// ```
/// use avc_core::Av;
///
/// let label = Av { arousal: 0.25, valence: -0.5 };
/// assert_eq!(label.map(|value| 2.0 * value), Av { arousal: 0.5, valence: -1.0 });
/// assert_eq!(Av::mean([label, Av::NAN]), Some(label));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Av<T = f32> {
    /// How intense the expression is.
    pub arousal: T,
    /// How pleasant the expression is.
    pub valence: T,
}

impl<T> Av<T> {
    /// Applies `f` to arousal, then to valence.
    pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> Av<U> {
        Av { arousal: f(self.arousal), valence: f(self.valence) }
    }

    /// Like [`map`](Self::map), but stops at the first error.
    ///
    /// # Errors
    /// The first that `f` gives.
    pub fn try_map<U, E>(self, mut f: impl FnMut(T) -> Result<U, E>) -> Result<Av<U>, E> {
        Ok(Av { arousal: f(self.arousal)?, valence: f(self.valence)? })
    }

    /// Pairs arousal with arousal and valence with valence.
    pub fn zip<U>(self, other: Av<U>) -> Av<(T, U)> {
        Av { arousal: (self.arousal, other.arousal), valence: (self.valence, other.valence) }
    }

    /// Borrows both fields.
    pub fn as_ref(&self) -> Av<&T> {
        Av { arousal: &self.arousal, valence: &self.valence }
    }

    /// Each value with its name, `"arousal"` or `"valence"`.
    pub fn named(self) -> [(&'static str, T); 2] {
        [("arousal", self.arousal), ("valence", self.valence)]
    }
}

impl Av {
    /// The label of an invalid frame.
    pub const NAN: Self = Av { arousal: f32::NAN, valence: f32::NAN };

    /// Whether both values are finite.
    pub fn is_valid(self) -> bool {
        self.arousal.is_finite() && self.valence.is_finite()
    }

    /// Whether either value is finite. A model that learned one dimension gives NaN for the other.
    pub fn has_value(self) -> bool {
        self.arousal.is_finite() || self.valence.is_finite()
    }

    /// The mean of each dimension's finite values; NaN where it has none.
    pub fn mean_of_each(pairs: impl IntoIterator<Item = Av>) -> Av {
        let mut totals = Av::<(f64, f64)>::default();
        for pair in pairs {
            totals = totals.zip(pair).map(|((sum, count), value)| {
                if value.is_finite() { (sum + f64::from(value), count + 1.0) } else { (sum, count) }
            });
        }
        totals.map(|(sum, count)| (sum / count) as f32)
    }

    /// The mean of the valid labels, if there are any.
    pub fn mean(labels: impl IntoIterator<Item = Av>) -> Option<Av> {
        let mut sum = Av::<f64>::default();
        let mut count = 0usize;
        for label in labels.into_iter().filter(|label| label.is_valid()) {
            sum.arousal += f64::from(label.arousal);
            sum.valence += f64::from(label.valence);
            count += 1;
        }
        (count > 0).then(|| sum.map(|sum| (sum / count as f64) as f32))
    }
}

impl<T> FromIterator<Av<T>> for Av<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Av<T>>>(labels: I) -> Self {
        let (arousal, valence) = labels.into_iter().map(|av| (av.arousal, av.valence)).unzip();
        Av { arousal, valence }
    }
}
