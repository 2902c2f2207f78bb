#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::{Augmenter, Error};

/// The most clusters or bins; also the most targets for a source.
const LIMIT: usize = 4096;

/// Whether whole clips or single frames are clustered and paired (the paper's section V-A1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Granularity {
    /// Clusters the clips' mean labels, and blends one clip with another.
    Video,
    /// Clusters the frames' labels; the sources are the clips whose frames lie in the smallest
    /// clusters on average. Each frame is blended with the frame of another clip that is nearest in
    /// label space, so [`Target`] does not apply.
    Frame,
}

/// How the label space is divided to find the rare clips (the paper's section V-A2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Clustering {
    /// The best of 10 runs of k-means. There are never more clusters than distinct labels.
    #[cfg_attr(feature = "serde", serde(rename = "kmeans"))]
    KMeans {
        /// K.
        clusters: usize,
    },
    /// A square grid over the observed range.
    Bins {
        /// The square root of K.
        per_axis: usize,
    },
}

/// How sources, targets and weights are chosen. All three give sources x targets blends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Selection {
    /// Sources from the smallest clusters, targets by the [`Target`] rule, random weights.
    Paper,
    /// Each next source, target and weight is chosen, among similar clips, so that the blend lands
    /// in the rarest cell that one can reach. The cells are those of [`Clustering::Bins`], or 4 x 4.
    Balanced,
    /// The paper's sources, copied without blending: a baseline.
    Repeat,
}

/// Which clips a source is blended with (the paper's section V-B). Never itself, and never one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Target {
    /// Any clips.
    Random,
    /// Random clips of the source's cluster.
    Near,
    /// The nearest by Euclidean distance between each feature's mean and variance.
    Similar,
    /// The most similar clips of the source's cluster.
    SimilarInCluster,
}

/// How the features of two frames are mixed (the paper's section V-C).
///
/// A weighted mean is `w * source + (1 - w) * target`, with one weight `w` for a whole blend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Blend {
    /// A random subset comes from the source and the rest from the target. The source's label
    /// weighs as much as the kept share.
    Random,
    /// A random subset comes from the source; the rest and the labels are a weighted mean.
    SelectiveWeighted,
    /// All features and the labels are a weighted mean.
    FullWeighted,
}

/// What happens when a source and its target differ in length. Nothing is padded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Lengths {
    /// The blend is as long as the shorter one.
    Cut,
    /// The target is stretched to the source's length, by nearest frame.
    Resample,
}

/// Settings for an [`Augmenter`]. It starts from the paper's final method.
///
/// ```
/// use avc_augment::{Augmenter, Blend, Clustering};
///
/// let settings = Augmenter::builder()
///     .clustering(Clustering::Bins { per_axis: 4 })
///     .blend(Blend::SelectiveWeighted);
/// assert!(settings.clone().build().is_ok());
/// assert!(settings.weights(0.8, 0.2).build().is_err());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default, deny_unknown_fields))]
#[must_use]
pub struct AugmenterBuilder {
    pub(crate) seed: u64,
    pub(crate) granularity: Granularity,
    pub(crate) clustering: Clustering,
    pub(crate) selection: Selection,
    pub(crate) target: Target,
    pub(crate) blend: Blend,
    pub(crate) lengths: Lengths,
    pub(crate) sources: Option<usize>,
    pub(crate) targets: usize,
    pub(crate) neighbours: usize,
    pub(crate) weights: (f32, f32),
    pub(crate) kept_share: f32,
}

impl Default for AugmenterBuilder {
    fn default() -> Self {
        Self {
            seed: 0,
            granularity: Granularity::Video,
            clustering: Clustering::KMeans { clusters: 16 },
            selection: Selection::Paper,
            target: Target::Similar,
            blend: Blend::FullWeighted,
            lengths: Lengths::Cut,
            sources: None,
            targets: 6,
            neighbours: 24,
            weights: (0.25, 0.75),
            kept_share: 0.5,
        }
    }
}

impl AugmenterBuilder {
    /// Fixes every random choice. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether clips or frames are paired. Default: video-based.
    pub fn granularity(self, granularity: Granularity) -> Self {
        Self { granularity, ..self }
    }

    /// How the rare clips are found. Default: k-means with K = 16.
    pub fn clustering(self, clustering: Clustering) -> Self {
        Self { clustering, ..self }
    }

    /// How sources, targets and weights are chosen. Default: the paper's.
    pub fn selection(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Which clips a source is blended with. Default: similar.
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// How two frames are mixed. Default: full weighted.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// What happens to parents of unequal length. Default: cut.
    pub fn lengths(self, lengths: Lengths) -> Self {
        Self { lengths, ..self }
    }

    /// The number of sources. Default: the paper's share, 100 of each 430 clips.
    pub fn sources(self, sources: usize) -> Self {
        Self { sources: Some(sources), ..self }
    }

    /// Blends for each source, up to 4,096. Default: 6.
    pub fn targets(self, targets: usize) -> Self {
        Self { targets, ..self }
    }

    /// How many of a clip's most similar clips [`Selection::Balanced`] may pair it with. Default: 24.
    pub fn neighbours(self, neighbours: usize) -> Self {
        Self { neighbours, ..self }
    }

    /// The range of the source's weight. Default: 0.25 to 0.75.
    pub fn weights(self, low: f32, high: f32) -> Self {
        Self { weights: (low, high), ..self }
    }

    /// The share of features that random and selective blending keep. Default: 0.5.
    pub fn kept_share(self, kept_share: f32) -> Self {
        Self { kept_share, ..self }
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// If a setting is out of range, or two do not go together.
    pub fn build(self) -> Result<Augmenter, Error> {
        let cells = match self.clustering {
            Clustering::KMeans { clusters } => clusters,
            Clustering::Bins { per_axis } => per_axis.saturating_mul(per_axis),
        };
        let (low, high) = self.weights;
        require(
            (1..=LIMIT).contains(&cells),
            "there must be 1 to 4096 clusters, or 1 to 64 bins on an axis",
        )?;
        require((1..=LIMIT).contains(&self.targets), "a source takes 1 to 4096 targets")?;
        require((1..=LIMIT).contains(&self.neighbours), "a clip has 1 to 4096 neighbours")?;
        require(self.sources != Some(0), "there must be at least 1 source")?;
        require(0.0 <= low && low <= high && high <= 1.0, "weights must be a range within 0..1")?;
        require((0.0..=1.0).contains(&self.kept_share), "the kept share must lie in 0..1")?;
        if self.selection == Selection::Balanced {
            require(
                self.granularity == Granularity::Video,
                "balanced selection pairs whole clips, so it cannot be frame-based",
            )?;
            require(
                self.target == Target::Similar,
                "balanced selection chooses among similar clips, so it takes no other target rule",
            )?;
        }
        Ok(Augmenter { settings: self })
    }

    /// Bins on each axis for the balance report and for balanced selection.
    pub(crate) fn cells_per_axis(&self) -> usize {
        match self.clustering {
            Clustering::Bins { per_axis } => per_axis,
            Clustering::KMeans { .. } => 4,
        }
    }
}

fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting(rule)) }
}
