use avc_core::ndarray::{Array2, ArrayView2, s};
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
        let recipe = self.recipes.get(index).ok_or(Error::NoSuchBlend(index))?;
        let source = self.parent(recipe.source, clips)?;
        let Some(target) = recipe.target else {
            let partners = self.partners.get(&recipe.source).ok_or(Error::OtherClips)?;
            return blend(recipe, source, self.gather(partners.iter().copied(), clips)?.view()?);
        };
        let whole = self.parent(target, clips)?;
        if self.lengths == Lengths::Cut {
            return blend(recipe, source, whole);
        }
        let frames = self.lengths.target_frames(source.frames(), whole.frames());
        blend(
            recipe,
            source,
            self.gather(frames.map(|frame| Some((target, frame))), clips)?.view()?,
        )
    }

    /// Single frames of any clips, as one clip.
    fn gather(
        &self,
        frames: impl Iterator<Item = Option<(usize, usize)>>,
        clips: &[impl AsClip],
    ) -> Result<Blended, Error> {
        let (mut values, mut labels) = (Vec::new(), Vec::new());
        for partner in frames {
            let Some((clip, frame)) = partner else {
                values.resize(values.len() + self.width, f32::NAN);
                labels.push(Av::NAN);
                continue;
            };
            let clip = self.parent(clip, clips)?;
            labels.push(
                clip.labels()
                    .try_map(|values| values.get(frame).copied().ok_or(Error::OtherClips))?,
            );
            values.extend(clip.features().row(frame));
        }
        Blended::new(values, self.width, labels)
    }
}

impl Blended {
    fn new(values: Vec<f32>, width: usize, labels: Vec<Av>) -> Result<Self, Error> {
        let features =
            Array2::from_shape_vec((labels.len(), width), values).map_err(|_| Error::OtherClips)?;
        Ok(Self { features, labels: labels.into_iter().collect() })
    }

    fn view(&self) -> Result<ClipView<'_>, Error> {
        ClipView::new(self.features.view(), self.labels.as_ref().map(Into::into))
            .map_err(|_| Error::OtherClips)
    }
}

/// Rounding never takes the result outside its parents, so it stays on their label scale.
pub(crate) fn mix_labels(source: Av, target: Av, weight: f32) -> Av {
    if !(source.is_valid() && target.is_valid()) {
        return Av::NAN;
    }
    source.zip(target).map(|(a, b)| (weight * a + (1.0 - weight) * b).clamp(a.min(b), a.max(b)))
}

fn blend(
    recipe: &BlendRecipe,
    source: ClipView<'_>,
    target: ClipView<'_>,
) -> Result<Blended, Error> {
    let (frames, width) = (source.frames().min(target.frames()), source.width());
    let mut weights = vec![recipe.feature_weight; width];
    for &kept in &recipe.kept {
        *weights.get_mut(kept).ok_or(Error::OtherClips)? = 1.0;
    }
    let (mut values, all_finite) = mix_features(
        source.features().slice(s![..frames, ..]),
        target.features().slice(s![..frames, ..]),
        &weights,
    );

    let (own, other) = (source.labels(), target.labels());
    let label = |frame: usize| {
        mix_labels(
            own.map(|values| values[frame]),
            other.map(|values| values[frame]),
            recipe.weight,
        )
    };
    let mut labels: Vec<Av> = (0..frames).map(label).collect();
    for (row, label) in values.chunks_exact_mut(width).zip(&mut labels) {
        if !(label.is_valid() && (all_finite || row.iter().all(|value| value.is_finite()))) {
            row.fill(f32::NAN);
            *label = Av::NAN;
        }
    }
    Blended::new(values, width, labels)
}

fn mix_features(
    source: ArrayView2<'_, f32>,
    target: ArrayView2<'_, f32>,
    weights: &[f32],
) -> (Vec<f32>, bool) {
    let (source, target) = (source.as_standard_layout(), target.as_standard_layout());
    let [source, target] =
        [&source, &target].map(|values| values.as_slice().expect("the layout is standard"));
    // Several rows of weights make runs that are long enough to fill vectors.
    mix_runs(
        source,
        target,
        &weights.repeat(1024usize.div_ceil(weights.len()).next_multiple_of(16)),
    )
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn mix_runs(source: &[f32], target: &[f32], weights: &[f32]) -> (Vec<f32>, bool) {
    let (mut mixed, mut all_finite) = (Vec::with_capacity(source.len()), true);
    for (source, target) in source.chunks(weights.len()).zip(target.chunks(weights.len())) {
        let start = mixed.len();
        mixed.extend(
            source
                .iter()
                .zip(target)
                .zip(weights)
                .map(|((a, b), weight)| weight * a + (1.0 - weight) * b),
        );
        all_finite &= mixed[start..].iter().fold(true, |all, value: &f32| all & value.is_finite());
    }
    (mixed, all_finite)
}
