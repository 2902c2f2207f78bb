use std::num::NonZeroUsize;

use anyhow::ensure;
use avc_augment::{
    Augmenter, AugmenterBuilder, Blend, Clustering, Granularity, Lengths, Selection, Target,
};

use super::one_of;

fn range(text: &str) -> Result<(f32, f32), &'static str> {
    if let Some((low, high)) = text.split_once("..")
        && let Ok(low) = low.parse()
        && let Ok(high) = high.parse()
    {
        return Ok((low, high));
    }
    Err("write LO..HI, such as 0.25..0.75")
}

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Blending")]
pub struct AugmentArgs {
    /// Cut the clips to this length before blending them
    #[arg(long, value_name = "N")]
    pub clip_frames: Option<NonZeroUsize>,
    /// How sources, targets and weights are chosen [default: paper]
    #[arg(long, value_parser = one_of::<Selection>(&["paper", "balanced", "repeat"]))]
    selection: Option<Selection>,
    /// Pair whole clips or single frames [default: video]
    #[arg(long, value_parser = one_of::<Granularity>(&["video", "frame"]))]
    granularity: Option<Granularity>,
    /// How the rare clips are found [default: kmeans]
    #[arg(long, value_parser = ["kmeans", "bins"])]
    clustering: Option<String>,
    /// The number of clusters, or of bins in a square grid [default: 16]
    #[arg(long, value_name = "K")]
    clusters: Option<usize>,
    /// What a source is blended with [default: similar]
    #[arg(
        long,
        value_parser = one_of::<Target>(&["similar", "similar-in-cluster", "near", "random"])
    )]
    target: Option<Target>,
    /// How features are mixed [default: full-weighted]
    #[arg(long, value_parser = one_of::<Blend>(&["full-weighted", "selective-weighted", "random"]))]
    blend: Option<Blend>,
    /// How clips of unequal length are matched [default: cut]
    #[arg(long, value_parser = one_of::<Lengths>(&["cut", "resample"]))]
    lengths: Option<Lengths>,
    /// The number of sources [default: 100 for each 430 clips]
    #[arg(long, value_name = "N")]
    sources: Option<usize>,
    /// Blends for each source [default: 6]
    #[arg(long, value_name = "N")]
    targets: Option<usize>,
    /// Similar clips among which `balanced` chooses [default: 24]
    #[arg(long, value_name = "N")]
    neighbours: Option<usize>,
    /// The range of the source's weight [default: 0.25..0.75]
    #[arg(long, value_name = "LO..HI", value_parser = range)]
    blend_weights: Option<(f32, f32)>,
    /// The share of features that random and selective blending keep [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    kept_share: Option<f32>,
}

impl AugmentArgs {
    /// Whether any flag but `--clip-frames` was given, at its default or not.
    pub fn asks_for_blends(&self) -> bool {
        *self != Self { clip_frames: self.clip_frames, ..Self::default() }
    }

    pub fn builder(&self) -> anyhow::Result<AugmenterBuilder> {
        let clusters = self.clusters.unwrap_or(16);
        let has_bins = self.clustering.as_deref() == Some("bins");
        ensure!(
            !has_bins || clusters.isqrt().pow(2) == clusters,
            "bins make a square grid, so --clusters must be a square, such as 16"
        );
        let clustering = if has_bins {
            Clustering::Bins { per_axis: clusters.isqrt() }
        } else {
            Clustering::KMeans { clusters }
        };
        let mut builder = Augmenter::builder().clustering(clustering);
        if let Some(selection) = self.selection {
            builder = builder.selection(selection);
        }
        if let Some(granularity) = self.granularity {
            builder = builder.granularity(granularity);
        }
        if let Some(target) = self.target {
            builder = builder.target(target);
        }
        if let Some(blend) = self.blend {
            builder = builder.blend(blend);
        }
        if let Some(lengths) = self.lengths {
            builder = builder.lengths(lengths);
        }
        if let Some(sources) = self.sources {
            builder = builder.sources(sources);
        }
        if let Some(targets) = self.targets {
            builder = builder.targets(targets);
        }
        if let Some(neighbours) = self.neighbours {
            builder = builder.neighbours(neighbours);
        }
        if let Some(kept_share) = self.kept_share {
            builder = builder.kept_share(kept_share);
        }
        if let Some((low, high)) = self.blend_weights {
            builder = builder.weights(low, high);
        }
        Ok(builder)
    }
}
