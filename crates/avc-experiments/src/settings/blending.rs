//! The settings of the augmentation, one by one.

use std::num::NonZeroUsize;
use std::str::FromStr;

use avc_augment::{
    Augmenter, AugmenterBuilder, Blend, Clustering, Granularity, Lengths, Selection, Target,
};
use avc_jobs::{message, setting, text_or_value};
use serde::{Deserialize, Serialize};

use crate::Error;

/// How clips are blended. Each setting is named as in [`AugmenterBuilder`], and is the paper's if it is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is documented where it lands")]
pub struct BlendSettings {
    /// Cuts the clips to this length before blending them.
    pub clip_frames: Option<NonZeroUsize>,
    pub selection: Option<Selection>,
    pub granularity: Option<Granularity>,
    clustering: Option<ClusteringName>,
    /// The number of clusters, or of bins in a square grid.
    pub clusters: Option<usize>,
    pub target: Option<Target>,
    pub blend: Option<Blend>,
    pub lengths: Option<Lengths>,
    pub sources: Option<usize>,
    pub targets: Option<usize>,
    pub neighbours: Option<usize>,
    #[serde(deserialize_with = "text_or_value")]
    blend_weights: Option<Weights>,
    pub kept_share: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ClusteringName {
    KMeans,
    Bins,
}

/// The lowest and the highest weight of a source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Weights(f32, f32);

impl FromStr for Weights {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ends =
            text.split_once("..").and_then(|(low, high)| low.parse().ok().zip(high.parse().ok()));
        ends.map(|(low, high)| Self(low, high)).ok_or("write LO..HI, such as 0.25..0.75")
    }
}

impl BlendSettings {
    /// Whether any setting but `clip_frames` is given, at its default or not.
    pub(super) fn asks_for_blends(&self) -> bool {
        *self != Self { clip_frames: self.clip_frames, ..Self::default() }
    }

    /// The paper's augmenter with these settings.
    ///
    /// # Errors
    /// If the number of bins is no square.
    pub fn builder(&self) -> Result<AugmenterBuilder, Error> {
        let clusters = self.clusters.unwrap_or(16);
        let per_axis = clusters.isqrt();
        let mut builder = Augmenter::builder().clustering(match self.clustering {
            None | Some(ClusteringName::KMeans) => Clustering::KMeans { clusters },
            Some(ClusteringName::Bins) if per_axis * per_axis == clusters => {
                Clustering::Bins { per_axis }
            }
            Some(ClusteringName::Bins) => {
                let cause = message!(
                    "bins make a square grid, so {} must be a square, such as 16",
                    setting("clusters")
                );
                return Err(Error::Unsuitable(cause));
            }
        });
        builder = with(builder, AugmenterBuilder::selection, self.selection);
        builder = with(builder, AugmenterBuilder::granularity, self.granularity);
        builder = with(builder, AugmenterBuilder::target, self.target);
        builder = with(builder, AugmenterBuilder::blend, self.blend);
        builder = with(builder, AugmenterBuilder::lengths, self.lengths);
        builder = with(builder, AugmenterBuilder::sources, self.sources);
        builder = with(builder, AugmenterBuilder::targets, self.targets);
        builder = with(builder, AugmenterBuilder::neighbours, self.neighbours);
        builder = with(builder, AugmenterBuilder::kept_share, self.kept_share);
        if let Some(Weights(low, high)) = self.blend_weights {
            builder = builder.weights(low, high);
        }
        Ok(builder)
    }
}

/// Calls a setter, if its value is given.
fn with<T>(
    builder: AugmenterBuilder,
    setter: fn(AugmenterBuilder, T) -> AugmenterBuilder,
    value: Option<T>,
) -> AugmenterBuilder {
    match value {
        Some(value) => setter(builder, value),
        None => builder,
    }
}
