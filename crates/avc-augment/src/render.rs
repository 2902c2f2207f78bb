use avc_core::ndarray::{Array2, ArrayView1, ArrayView2, s};
use multiversion::multiversion;

use crate::{AsClip, Av, BlendRecipe, ClipView, Error, Lengths, Plan};

/// A rendered blend. Where a parent's frame is invalid, its features and labels are all NaN.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blended {
    /// Frames x width.
    pub features: Array2<f32>,
    /// A value for each frame.
    pub labels: Av<Vec<f32>>,
}

impl Plan {
    /// Renders one blend from the clips that the plan was made for.
    ///
    /// # Errors
    /// If the plan has no such blend, or was made for other clips.
    pub fn render(&self, index: usize, clips: &[impl AsClip]) -> Result<Blended, Error> {
        self.render_in(Vec::new(), index, clips)
    }

    pub(crate) fn render_in(
        &self,
        memory: Vec<f32>,
        index: usize,
        clips: &[impl AsClip],
    ) -> Result<Blended, Error> {
        let recipe = self.recipes.get(index).ok_or(Error::NoSuchBlend(index))?;
        let source = self.parent(recipe.source, clips)?;
        let Some(target) = recipe.target else {
            let partners = self.partners.get(&recipe.source).ok_or(Error::OtherClips)?;
            let gathered = self.gather(partners.iter().copied(), clips)?;
            return blend(memory, recipe, source, gathered.view()?);
        };
        let whole = self.parent(target, clips)?;
        if self.lengths == Lengths::Cut {
            return blend(memory, recipe, source, whole);
        }
        let frames = self.lengths.target_frames(source.frames(), whole.frames());
        let resampled = self.gather(frames.map(|frame| Some((target, frame))), clips)?;
        blend(memory, recipe, source, resampled.view()?)
    }

    /// Single frames of any clips, as one clip.
    fn gather(
        &self,
        frames: impl Iterator<Item = Option<(usize, usize)>>,
        clips: &[impl AsClip],
    ) -> Result<Blended, Error> {
        let mut values = Vec::new();
        let mut labels = Vec::new();
        for partner in frames {
            let Some((clip, frame)) = partner else {
                values.resize(values.len() + self.width, f32::NAN);
                labels.push(Av::NAN);
                continue;
            };
            let clip = self.parent(clip, clips)?;
            if frame >= clip.frames() {
                return Err(Error::OtherClips);
            }
            labels.push(clip.labels().map(|values| values[frame]));
            values.extend(clip.features().row(frame));
        }
        Blended::new(values, self.width, labels.into_iter().collect())
    }
}

impl Blended {
    fn new(values: Vec<f32>, width: usize, labels: Av<Vec<f32>>) -> Result<Self, Error> {
        let shape = (labels.arousal.len(), width);
        let features = Array2::from_shape_vec(shape, values).map_err(|_| Error::OtherClips)?;
        Ok(Self { features, labels })
    }

    /// A frame that lacks any value loses them all.
    fn clear_invalid_frames(&mut self) {
        let Av { arousal, valence } = &mut self.labels;
        for (frame, mut row) in self.features.outer_iter_mut().enumerate() {
            let is_labelled = arousal[frame].is_finite() && valence[frame].is_finite();
            if !is_labelled || !row.iter().all(|value| value.is_finite()) {
                row.fill(f32::NAN);
                arousal[frame] = f32::NAN;
                valence[frame] = f32::NAN;
            }
        }
    }

    fn view(&self) -> Result<ClipView<'_>, Error> {
        ClipView::new(self.features.view(), self.labels.as_ref().map(Into::into))
            .map_err(|_| Error::OtherClips)
    }
}

/// `weight * source + (1 - weight) * target`, or NaN without both. Rounding never takes the result
/// outside its parents, so it stays on their label scale.
fn mix_label(source: f32, target: f32, weight: f32) -> f32 {
    let mixed = weight * source + (1.0 - weight) * target;
    let bounded = mixed.max(source.min(target)).min(source.max(target));
    if source.is_finite() && target.is_finite() { bounded } else { f32::NAN }
}

pub(crate) fn mix_labels(source: Av, target: Av, weight: f32) -> Av {
    let mixed = source.zip(target).map(|(source, target)| mix_label(source, target, weight));
    if mixed.is_valid() { mixed } else { Av::NAN }
}

fn blend(
    memory: Vec<f32>,
    recipe: &BlendRecipe,
    source: ClipView<'_>,
    target: ClipView<'_>,
) -> Result<Blended, Error> {
    let frames = source.frames().min(target.frames());
    let mut weights = vec![recipe.feature_weight; source.width()];
    for &kept in &recipe.kept {
        *weights.get_mut(kept).ok_or(Error::OtherClips)? = 1.0;
    }
    let (values, features_are_finite) = mix_features(
        memory,
        source.features().slice(s![..frames, ..]),
        target.features().slice(s![..frames, ..]),
        &weights,
    );
    let labels = source.labels().zip(target.labels());
    let labels = labels.map(|(source, target)| mix_series(source, target, recipe.weight));
    let is_whole =
        features_are_finite && all_finite(&labels.arousal) && all_finite(&labels.valence);
    let mut blended = Blended::new(values, source.width(), labels)?;
    if !is_whole {
        blended.clear_invalid_frames();
    }
    Ok(blended)
}

/// As long as the shorter of the two.
fn mix_series(source: ArrayView1<'_, f32>, target: ArrayView1<'_, f32>, weight: f32) -> Vec<f32> {
    let source = source.as_standard_layout();
    let target = target.as_standard_layout();
    let source = source.as_slice().expect("the layout is standard");
    let target = target.as_slice().expect("the layout is standard");
    source.iter().zip(target).map(|(&source, &target)| mix_label(source, target, weight)).collect()
}

/// Also says whether every value is finite.
fn mix_features(
    memory: Vec<f32>,
    source: ArrayView2<'_, f32>,
    target: ArrayView2<'_, f32>,
    weights: &[f32],
) -> (Vec<f32>, bool) {
    let source = source.as_standard_layout();
    let target = target.as_standard_layout();
    // Several rows of weights make runs that are long enough to fill vectors.
    let rows = 1024usize.div_ceil(weights.len()).next_multiple_of(16);
    mix_runs(
        memory,
        source.as_slice().expect("the layout is standard"),
        target.as_slice().expect("the layout is standard"),
        &weights.repeat(rows),
    )
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn mix_runs(
    mut mixed: Vec<f32>,
    source: &[f32],
    target: &[f32],
    weights: &[f32],
) -> (Vec<f32>, bool) {
    mixed.clear();
    mixed.reserve_exact(source.len());
    let mut is_finite = true;
    for (source, target) in source.chunks(weights.len()).zip(target.chunks(weights.len())) {
        let start = mixed.len();
        let terms = source.iter().zip(target).zip(weights);
        mixed.extend(terms.map(|((a, b), weight)| weight * a + (1.0 - weight) * b));
        is_finite &= all_finite(&mixed[start..]);
    }
    (mixed, is_finite)
}

/// It does not stop early, so that it can be vectorised.
#[inline(always)]
fn all_finite(values: &[f32]) -> bool {
    values.iter().fold(true, |all, value| all & value.is_finite())
}
