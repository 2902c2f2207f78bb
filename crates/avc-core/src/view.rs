use ndarray::{ArrayView1, ArrayView2};

use crate::{Av, Error};

/// Borrowed features and labels of one clip. Nothing is copied, and any strides will do.
#[derive(Clone, Copy, Debug)]
pub struct ClipView<'a> {
    pub(crate) features: ArrayView2<'a, f32>,
    pub(crate) labels: Av<ArrayView1<'a, f32>>,
}

impl<'a> ClipView<'a> {
    /// `features` is frames x width; the labels have a value for each frame.
    ///
    /// # Errors
    /// If the labels and the features differ in their number of frames, or there are no features.
    pub fn new(
        features: ArrayView2<'a, f32>,
        labels: Av<ArrayView1<'a, f32>>,
    ) -> Result<Self, Error> {
        let frames = features.nrows();
        if features.ncols() == 0 {
            return Err(Error::Width { values: 0, width: 0 });
        }
        for values in [labels.arousal, labels.valence] {
            if values.len() != frames {
                return Err(Error::Lengths { frames, labels: values.len() });
            }
        }
        Ok(Self { features, labels })
    }

    /// `features` holds frame after frame, `width` values each.
    ///
    /// # Errors
    /// If `features` does not divide into frames, or the labels are for another number of them.
    pub fn from_slices(
        features: &'a [f32],
        width: usize,
        labels: Av<&'a [f32]>,
    ) -> Result<Self, Error> {
        let uneven = || Error::Width { values: features.len(), width };
        if width == 0 || !features.len().is_multiple_of(width) {
            return Err(uneven());
        }
        let frames = features.len() / width;
        let features = ArrayView2::from_shape((frames, width), features).map_err(|_| uneven())?;
        Self::new(features, labels.map(ArrayView1::from))
    }

    /// Frames x width.
    pub fn features(&self) -> ArrayView2<'a, f32> {
        self.features
    }

    /// A value for each frame.
    pub fn labels(&self) -> Av<ArrayView1<'a, f32>> {
        self.labels
    }

    /// The number of frames, valid or not.
    pub fn frames(&self) -> usize {
        self.features.nrows()
    }

    /// The number of features in a frame.
    pub fn width(&self) -> usize {
        self.features.ncols()
    }

    /// Each frame's label, or [`Av::NAN`] where the frame has no face or no label.
    pub fn valid_labels(&self) -> impl Iterator<Item = Av> + use<'a> {
        let labels = self.labels.arousal.into_iter().zip(self.labels.valence);
        usable_rows(self.features).zip(labels).map(|(usable, (&arousal, &valence))| {
            let label = Av { arousal, valence };
            if usable && label.is_valid() { label } else { Av::NAN }
        })
    }
}

/// For each frame, whether all its features are finite.
pub fn usable_rows(features: ArrayView2<'_, f32>) -> impl Iterator<Item = bool> {
    // A fold has no early exit, which lets it vectorise.
    (0..features.nrows())
        .map(move |frame| features.row(frame).fold(true, |all, value| all & value.is_finite()))
}

/// Anything that can lend a clip's features and labels.
pub trait AsClip {
    /// Borrows the features and labels.
    fn as_clip(&self) -> ClipView<'_>;
}

impl AsClip for ClipView<'_> {
    fn as_clip(&self) -> ClipView<'_> {
        ClipView {
            features: self.features.view(),
            labels: self.labels.as_ref().map(|values| values.view()),
        }
    }
}

impl<T: AsClip> AsClip for &T {
    fn as_clip(&self) -> ClipView<'_> {
        (**self).as_clip()
    }
}
