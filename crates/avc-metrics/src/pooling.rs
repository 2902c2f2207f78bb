use std::collections::HashMap;

use crate::{Accumulator, Scores};

/// How the frames of many clips make one score. It matters more than the divisor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Pooling {
    /// All frames as one series, as in AVEC on SEWA and in MuSe.
    #[default]
    Joined,
    /// The mean of each clip's score, as in AVEC on RECOLA.
    Clip,
    /// The mean of each subject's score over their joined frames.
    Subject,
}

/// Clips with their subjects, to pool or to [`Bootstrap`](crate::Bootstrap).
///
/// ```
/// # use avc_metrics::{Accumulator, Grouped, Pooling};
/// let mut clips = Grouped::new();
/// for (subject, truth) in [("a", [0.5, 0.6, 0.7]), ("b", [-0.5, -0.6, -0.7])] {
///     let mut clip = Accumulator::new();
///     clip.add_pairs(truth.into_iter().zip(truth.into_iter().rev()))?;
///     clips.push(subject, clip);
/// }
/// assert!(clips.scores(Pooling::Joined).ccc() > Some(0.96));
/// assert!(clips.scores(Pooling::Clip).ccc() < Some(-0.99));
/// # Ok::<(), avc_metrics::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Grouped {
    pub(crate) subjects: HashMap<String, usize>,
    /// Each clip with its subject's number.
    pub(crate) clips: Vec<(usize, Accumulator)>,
}

impl Grouped {
    /// No clips.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one clip. Where clips are joined, the divisor of the first holds.
    pub fn push(&mut self, subject: &str, clip: Accumulator) {
        let next = self.subjects.len();
        let number = *self.subjects.entry(subject.to_owned()).or_insert(next);
        self.clips.push((number, clip));
    }

    /// The number of clips.
    pub fn clips(&self) -> usize {
        self.clips.len()
    }

    /// The number of different subjects.
    pub fn subjects(&self) -> usize {
        self.subjects.len()
    }

    /// The pooled scores. A mean leaves out the groups whose score is undefined, and counts them.
    pub fn scores(&self, pooling: Pooling) -> Scores {
        pool(self.clips.iter().map(|(subject, clip)| (*subject, clip)), pooling)
    }
}

pub(crate) fn pool<'a>(
    clips: impl Iterator<Item = (usize, &'a Accumulator)>,
    pooling: Pooling,
) -> Scores {
    let mut groups: Vec<Option<Accumulator>> = Vec::new();
    for (index, (subject, clip)) in clips.enumerate() {
        let group = match pooling {
            Pooling::Joined => 0,
            Pooling::Clip => index,
            Pooling::Subject => subject,
        };
        groups.resize(groups.len().max(group + 1), None);
        match &mut groups[group] {
            Some(joined) => joined.merge(clip),
            empty => *empty = Some(*clip),
        }
    }
    let scores: Vec<_> = groups.iter().flatten().map(Accumulator::scores).collect();
    Scores::mean(&scores, pooling)
}
