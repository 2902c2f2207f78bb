//! What selection needs to know of each clip, from one pass over its frames.

use multiversion::multiversion;

use crate::similar::SimilarityIndex;
use crate::{AsClip, Av, ClipView, Error, Lengths};

pub(crate) struct Survey {
    pub(crate) width: usize,
    /// For each clip and frame; NaN where the frame is invalid.
    pub(crate) labels: Vec<Vec<Av>>,
    /// The clips that have a valid frame.
    pub(crate) usable: Vec<usize>,
    pub(crate) means: Vec<Av>,
    pub(crate) similarity: SimilarityIndex,
}

impl Survey {
    pub(crate) fn of(clips: &[impl AsClip]) -> Result<Self, Error> {
        let width = clips.first().map_or(0, |clip| clip.as_clip().width());
        let mut labels = Vec::new();
        let mut moments = Vec::new();
        for (index, clip) in clips.iter().map(AsClip::as_clip).enumerate() {
            if clip.width() != width {
                return Err(Error::Width { clip: index, expected: width, found: clip.width() });
            }
            let (of_frames, of_features) = survey_clip(clip);
            labels.push(of_frames);
            moments.push(of_features);
        }
        let mean = |labels: &Vec<Av>| Av::mean(labels.iter().copied()).unwrap_or(Av::NAN);
        let means: Vec<Av> = labels.iter().map(mean).collect();
        let usable: Vec<usize> = (0..clips.len()).filter(|&clip| means[clip].is_valid()).collect();
        if usable.len() < 2 {
            return Err(Error::TooFewClips(usable.len()));
        }
        let similarity = SimilarityIndex::new(moments, &usable);
        Ok(Self { width, labels, usable, means, similarity })
    }

    /// Whether a blend of the two has a valid frame.
    pub(crate) fn overlap(&self, source: usize, target: usize, lengths: Lengths) -> bool {
        self.valid_pairs(source, target, lengths).next().is_some()
    }

    /// The two parents' mean labels over the frames that are valid in their blend.
    pub(crate) fn shared_means(
        &self,
        source: usize,
        target: usize,
        lengths: Lengths,
    ) -> Option<(Av, Av)> {
        let pairs = self.valid_pairs(source, target, lengths);
        let of_source = Av::mean(pairs.clone().map(|(own, _)| own))?;
        let of_target = Av::mean(pairs.map(|(_, other)| other))?;
        Some((of_source, of_target))
    }

    fn valid_pairs(
        &self,
        source: usize,
        target: usize,
        lengths: Lengths,
    ) -> impl Iterator<Item = (Av, Av)> + Clone {
        let source = &self.labels[source];
        let target = &self.labels[target];
        let frames = lengths.target_frames(source.len(), target.len());
        let pairs = source.iter().zip(frames).map(|(&own, frame)| (own, target[frame]));
        pairs.filter(|(own, other)| own.is_valid() && other.is_valid())
    }
}

impl Lengths {
    /// For each frame of a blend, the frame of its target.
    pub(crate) fn target_frames(
        self,
        source: usize,
        target: usize,
    ) -> impl Iterator<Item = usize> + Clone {
        let frames = if self == Lengths::Cut || target == 0 { source.min(target) } else { source };
        (0..frames).map(move |frame| match self {
            Lengths::Cut => frame,
            Lengths::Resample => {
                ((2 * frame as u64 + 1) * target as u64 / (2 * source as u64)) as usize
            }
        })
    }
}

/// Each frame's label, and the features' means followed by their variances.
fn survey_clip(clip: ClipView<'_>) -> (Vec<Av>, Vec<f32>) {
    let features = clip.features();
    let features = features.as_standard_layout();
    let values = features.as_slice().expect("the layout is standard");
    let labels = clip.labels().arousal.into_iter().zip(clip.labels().valence);
    let mut labels: Vec<Av> = labels.map(|(&arousal, &valence)| Av { arousal, valence }).collect();
    // A sum is finite only if all its terms are, so most clips need no test of each frame.
    let mut sums = column_sums(values, clip.width(), &labels);
    if !sums.iter().all(|sum| sum.is_finite()) {
        labels = clip.valid_labels().collect();
        sums = column_sums(values, clip.width(), &labels);
    }
    for label in labels.iter_mut().filter(|label| !label.is_valid()) {
        *label = Av::NAN;
    }
    let count = labels.iter().filter(|label| label.is_valid()).count() as f64;
    let (sums, squares) = sums.split_at(clip.width());
    let means = sums.iter().map(|sum| sum / count);
    let variances =
        squares.iter().zip(means.clone()).map(|(squares, mean)| squares / count - mean * mean);
    (labels, means.chain(variances).map(|moment| moment as f32).collect())
}

/// Each column's sum over the labelled rows, then each column's sum of squares.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn column_sums(values: &[f32], width: usize, labels: &[Av]) -> Vec<f64> {
    let mut both = vec![0.0; 2 * width];
    let (sums, squares) = both.split_at_mut(width);
    for (row, label) in values.chunks_exact(width).zip(labels) {
        if label.is_valid() {
            for ((sum, square), &value) in sums.iter_mut().zip(squares.iter_mut()).zip(row) {
                *sum += f64::from(value);
                *square += f64::from(value) * f64::from(value);
            }
        }
    }
    both
}
