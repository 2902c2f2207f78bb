use crate::Av;

/// A square grid over the observed range of some labels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bins {
    pub(crate) range: Av<(f32, f32)>,
    pub(crate) per_axis: usize,
}

impl Bins {
    pub(crate) fn over(labels: &[Av], per_axis: usize) -> Self {
        Self { range: Self::range_of(labels.iter().copied()), per_axis }
    }

    /// The lowest and highest value on each axis. NaN is passed over.
    pub(crate) fn range_of(labels: impl Iterator<Item = Av>) -> Av<(f32, f32)> {
        let empty = (f32::INFINITY, f32::NEG_INFINITY);
        let mut range = Av { arousal: empty, valence: empty };
        for label in labels {
            range = range.zip(label).map(|((low, high), value)| (low.min(value), high.max(value)));
        }
        range
    }

    pub(crate) fn cells(&self) -> usize {
        self.per_axis * self.per_axis
    }

    /// A label outside the range falls into the nearest cell.
    pub(crate) fn cell(&self, label: Av) -> usize {
        let bin = self.range.zip(label).map(|((low, high), value)| {
            let share = (f64::from(value) - f64::from(low)) / (f64::from(high) - f64::from(low));
            let share = if high > low { share } else { 0.0 };
            ((share * self.per_axis as f64) as usize).min(self.per_axis - 1)
        });
        bin.arousal * self.per_axis + bin.valence
    }

    pub(crate) fn counts(&self, labels: &[Av]) -> Vec<usize> {
        let mut counts = vec![0; self.cells()];
        for &label in labels {
            if label.is_valid() {
                counts[self.cell(label)] += 1;
            }
        }
        counts
    }
}
