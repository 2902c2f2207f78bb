use ndarray::ArrayView2;

use crate::{AsClip, Av, Bag, Clip, Origin, Part, Split};

/// What a dataset holds and a model learns from. Clones share the arrays.
#[derive(Clone, Debug)]
pub enum Samples {
    /// A label for each frame.
    Clips(Vec<Clip>),
    /// One label for each set of frames.
    Bags(Vec<Bag>),
}

impl Samples {
    /// The number of clips or bags.
    pub fn len(&self) -> usize {
        self.clips().len() + self.bags().len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The clips; none if it holds bags.
    pub fn clips(&self) -> &[Clip] {
        if let Self::Clips(clips) = self { clips } else { &[] }
    }

    /// The bags; none if it holds clips.
    pub fn bags(&self) -> &[Bag] {
        if let Self::Bags(bags) = self { bags } else { &[] }
    }

    /// Where each comes from.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> + Clone {
        self.clips().iter().map(Clip::origin).chain(self.bags().iter().map(Bag::origin))
    }

    /// The frames x width of each.
    pub fn features(&self) -> impl Iterator<Item = ArrayView2<'_, f32>> + Clone {
        self.clips().iter().map(Clip::features).chain(self.bags().iter().map(Bag::features))
    }

    /// The label of each bag, or of each valid frame.
    pub fn labels(&self) -> impl Iterator<Item = Av> {
        let frames = self.clips().iter().flat_map(|clip| clip.as_clip().valid_labels());
        frames.chain(self.bags().iter().map(Bag::label)).filter(|label| label.is_valid())
    }

    /// The clips or bags whose origin passes the test.
    #[must_use]
    pub fn filter(&self, keep: impl Fn(&Origin) -> bool) -> Self {
        match self {
            Self::Clips(clips) => {
                Self::Clips(clips.iter().filter(|clip| keep(clip.origin())).cloned().collect())
            }
            Self::Bags(bags) => {
                Self::Bags(bags.iter().filter(|bag| keep(bag.origin())).cloned().collect())
            }
        }
    }

    /// The clips or bags in one part of a split.
    #[must_use]
    pub fn part(&self, split: &Split, part: Part) -> Self {
        self.filter(|origin| split.part_of(origin) == Some(part))
    }
}

impl From<Vec<Clip>> for Samples {
    fn from(clips: Vec<Clip>) -> Self {
        Self::Clips(clips)
    }
}

impl From<Vec<Bag>> for Samples {
    fn from(bags: Vec<Bag>) -> Self {
        Self::Bags(bags)
    }
}
