use std::num::NonZeroUsize;
use std::ops::Range;

use ndarray::{ArcArray1, ArcArray2, ArrayView1, ArrayView2, s};

use crate::{AsClip, Av, Bag, ClipView, Error, Origin, windows};

/// A sequence of frames with a label for each. Clones and pieces share its arrays.
///
/// ```
/// use avc_core::{Av, Clip, Origin, ndarray::Array2};
///
/// let labels = Av { arousal: vec![0.1; 250], valence: vec![0.5; 250] };
/// let clip = Clip::new(Origin::new("s01", "p1"), Array2::zeros((250, 50)), labels)?;
/// let pieces = clip.cut(100.try_into()?);
/// let ids: Vec<&str> = pieces.iter().map(|piece| piece.origin().id()).collect();
/// assert_eq!(ids, ["s01@0", "s01@100"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clip {
    origin: Origin,
    features: ArcArray2<f32>,
    labels: Av<ArcArray1<f32>>,
}

impl Clip {
    /// `features` is frames x width; the labels have a value for each frame.
    ///
    /// # Errors
    /// If the labels and the features differ in their number of frames, or there are no features.
    pub fn new(
        origin: Origin,
        features: impl Into<ArcArray2<f32>>,
        labels: Av<Vec<f32>>,
    ) -> Result<Self, Error> {
        let features = features.into();
        let labels = labels.map(ArcArray1::from_vec);
        ClipView::new(features.view(), labels.as_ref().map(|values| values.view()))?;
        Ok(Self { origin, features, labels })
    }

    /// Its id, subject and parents.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Frames x width.
    pub fn features(&self) -> ArrayView2<'_, f32> {
        self.features.view()
    }

    /// Gives up its features' memory, unless a clone or a piece shares it.
    pub fn into_memory(self) -> Option<Vec<f32>> {
        Some(self.features.try_into_owned_nocopy().ok()?.into_raw_vec_and_offset().0)
    }

    /// A value for each frame.
    pub fn labels(&self) -> Av<ArrayView1<'_, f32>> {
        self.labels.as_ref().map(|values| values.view())
    }

    /// The number of frames, valid or not.
    pub fn frames(&self) -> usize {
        self.features.nrows()
    }

    /// With the same features, and these labels in place of its own. Frames past their end get none.
    #[must_use]
    pub fn relabelled(&self, labels: impl IntoIterator<Item = Av>) -> Self {
        let labels = labels.into_iter().chain(std::iter::repeat(Av::NAN)).take(self.frames());
        let labels: Av<Vec<f32>> = labels.collect();
        Self { labels: labels.map(ArcArray1::from_vec), ..self.clone() }
    }

    /// Cuts it into clips of `frames`, named `id@start`. A shorter tail is left out.
    pub fn cut(&self, frames: NonZeroUsize) -> Vec<Clip> {
        windows(self.frames(), frames)
            .filter(|range| range.len() == frames.get())
            .map(|range| self.piece(range))
            .collect()
    }

    /// The pieces of [`cut`](Self::cut) as bags, each with the mean label of its valid frames.
    /// A piece without valid frames gives no bag.
    pub fn bags(&self, frames: NonZeroUsize) -> Vec<Bag> {
        let bag = |piece: Clip| {
            let label = Av::mean(piece.as_clip().valid_labels())?;
            Some(Bag::new(piece.origin, piece.features, label))
        };
        self.cut(frames).into_iter().filter_map(bag).collect()
    }

    fn piece(&self, range: Range<usize>) -> Clip {
        Clip {
            origin: self.origin.piece(range.start),
            features: self.features.clone().slice_move(s![range.clone(), ..]),
            labels: self.labels.clone().map(|values| values.slice_move(s![range.clone()])),
        }
    }
}

impl AsClip for Clip {
    fn as_clip(&self) -> ClipView<'_> {
        ClipView { features: self.features(), labels: self.labels() }
    }
}
