use std::collections::{BTreeMap, BTreeSet};

use crate::survey::Survey;
use crate::{AsClip, AugmenterBuilder, Clip, Error, Lengths, Origin};

/// How to make one blend. Clips are named by their index.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BlendRecipe {
    pub(crate) source: usize,
    pub(crate) target: Option<usize>,
    pub(crate) weight: f32,
    /// The source's share in the features that are not kept.
    pub(crate) feature_weight: f32,
    /// The features that come from the source alone, in rising order.
    pub(crate) kept: Vec<usize>,
}

impl BlendRecipe {
    pub(crate) fn copy_of(source: usize) -> Self {
        Self { source, target: Some(source), weight: 1.0, feature_weight: 1.0, kept: Vec::new() }
    }

    /// The source clip.
    pub fn source(&self) -> usize {
        self.source
    }

    /// The target clip. A frame-based blend has many: see [`Plan::parents`].
    pub fn target(&self) -> Option<usize> {
        self.target
    }

    /// The source's share in the labels.
    pub fn weight(&self) -> f32 {
        self.weight
    }
}

/// The version of a serialised plan. Reading any other fails.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Format {
    #[cfg_attr(feature = "serde", serde(rename = "avc-plan-1"))]
    One,
}

/// Recipes for blends, which are rendered on demand from the clips that it was made for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plan {
    format: Format,
    pub(crate) width: usize,
    pub(crate) frames: Vec<usize>,
    pub(crate) lengths: Lengths,
    pub(crate) cells_per_axis: usize,
    requested: usize,
    pub(crate) recipes: Vec<BlendRecipe>,
    /// For each frame of each frame-based source, its partner's (clip, frame).
    pub(crate) partners: BTreeMap<usize, Vec<Option<(usize, usize)>>>,
}

impl Plan {
    pub(crate) fn empty(survey: &Survey, settings: &AugmenterBuilder, requested: usize) -> Self {
        Self {
            format: Format::One,
            width: survey.width,
            frames: survey.labels.iter().map(Vec::len).collect(),
            lengths: settings.lengths,
            cells_per_axis: settings.cells_per_axis(),
            requested,
            recipes: Vec::new(),
            partners: BTreeMap::new(),
        }
    }

    /// A recipe for each blend.
    pub fn recipes(&self) -> &[BlendRecipe] {
        &self.recipes
    }

    /// How many of the sources x targets blends are missing, for want of clips.
    pub fn shortfall(&self) -> usize {
        self.requested.saturating_sub(self.recipes.len())
    }

    /// Every clip that a recipe draws on: the source, then the others in rising order.
    pub fn parents(&self, recipe: &BlendRecipe) -> Vec<usize> {
        let partners = self.partners.get(&recipe.source).into_iter().flatten().flatten();
        let others: BTreeSet<usize> =
            partners.map(|&(clip, _)| clip).chain(recipe.target).collect();
        [recipe.source].into_iter().chain(others).collect()
    }

    /// For each frame of a blend, the frame of a parent that goes into it, given the lengths of both.
    pub fn parent_frames(&self, blend_frames: usize, parent_frames: usize) -> Vec<usize> {
        self.lengths.target_frames(blend_frames, parent_frames).collect()
    }

    /// Renders one blend as a clip named `blend-0000` and so on. It has its source's subject, and
    /// knows all its parents.
    ///
    /// # Errors
    /// If the plan has no such blend, or was made for other clips.
    pub fn clip(&self, index: usize, clips: &[Clip]) -> Result<Clip, Error> {
        self.clip_in(Vec::new(), index, clips)
    }

    /// The number of a blend's features, in all its frames.
    pub(crate) fn values_in(&self, index: usize) -> usize {
        let BlendRecipe { source, target, .. } = self.recipes[index];
        let shorter = target
            .filter(|_| self.lengths == Lengths::Cut)
            .map_or(usize::MAX, |target| self.frames[target]);
        self.width * self.frames[source].min(shorter)
    }

    pub(crate) fn clip_in(
        &self,
        memory: Vec<f32>,
        index: usize,
        clips: &[Clip],
    ) -> Result<Clip, Error> {
        let blended = self.render_in(memory, index, clips)?;
        let mut parents = Vec::new();
        for parent in self.parents(&self.recipes[index]) {
            parents.push(clips.get(parent).ok_or(Error::OtherClips)?.origin().clone());
        }
        let origin = Origin::new(format!("blend-{index:04}"), parents[0].subject());
        Clip::new(origin.blended_from(parents), blended.features, blended.labels)
            .map_err(|_| Error::OtherClips)
    }

    /// Each [`clip`](Self::clip), rendered when it is asked for.
    pub fn clips<'a>(
        &'a self,
        clips: &'a [Clip],
    ) -> impl ExactSizeIterator<Item = Result<Clip, Error>> + 'a {
        (0..self.recipes.len()).map(move |index| self.clip(index, clips))
    }

    /// The clip at `index`, if it has the shape that it had when the plan was made.
    pub(crate) fn parent<'a>(
        &self,
        index: usize,
        clips: &'a [impl AsClip],
    ) -> Result<crate::ClipView<'a>, Error> {
        if clips.len() != self.frames.len() {
            return Err(Error::OtherClips);
        }
        let clip = clips.get(index).ok_or(Error::OtherClips)?.as_clip();
        if clip.width() != self.width || clip.frames() != self.frames[index] {
            return Err(Error::OtherClips);
        }
        Ok(clip)
    }
}
