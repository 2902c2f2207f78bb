use ndarray::{ArcArray2, ArrayView2};

use crate::{Av, Origin};

/// A set of frames with one label in all, such as a self-report. Clones share the features.
///
/// ```
/// use avc_core::{Av, Bag, Origin, ndarray::Array2};
///
/// let report = Av { arousal: 0.7, valence: 0.4 };
/// let bag = Bag::new(Origin::new("P01_T01_I01", "P01"), Array2::zeros((30, 256)), report);
/// assert_eq!(bag.features().nrows(), 30);
/// assert_eq!(bag.label(), report);
/// ```
#[derive(Clone, Debug)]
pub struct Bag {
    origin: Origin,
    features: ArcArray2<f32>,
    label: Av,
    comfort: Option<f32>,
}

impl Bag {
    /// `features` is frames x width.
    pub fn new(origin: Origin, features: impl Into<ArcArray2<f32>>, label: Av) -> Self {
        Self { origin, features: features.into(), label, comfort: None }
    }

    /// Adds the reported comfort, which is kept but not modelled.
    #[must_use]
    pub fn with_comfort(mut self, comfort: Option<f32>) -> Self {
        self.comfort = comfort;
        self
    }

    /// Its id, subject and trial.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Frames x width.
    pub fn features(&self) -> ArrayView2<'_, f32> {
        self.features.view()
    }

    /// The label of the whole bag.
    pub fn label(&self) -> Av {
        self.label
    }

    /// The reported comfort, on the labels' scale.
    pub fn comfort(&self) -> Option<f32> {
        self.comfort
    }
}
