use std::num::NonZeroUsize;

use avc_core::LabelScale;
use avc_kernels::{AggregatorShape, GruShape, TensorSpec};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A gigabyte of weights.
const MOST_WEIGHTS: usize = 1 << 28;

/// Which of the two papers' networks it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Architecture {
    /// Stacked bidirectional GRU layers and a linear head. It learns from clips.
    BiGru,
    /// Attention over a set of frames, in any order. It learns from bags.
    Aggregator,
}

/// What the bi-GRU gives a label pair for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Output {
    /// Each frame.
    Frame,
    /// Each window: the head on the mean of its frames' states.
    Window,
}

/// How the aggregator joins a bag's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Aggregation {
    /// By learned weights, as in the paper.
    Attention,
    /// By equal weights: a baseline.
    Mean,
    /// Each frame learns its bag's label alone, and a bag gets the mean of its frames' outputs.
    PerFrame,
}

/// A network's form, fixed for the life of a model. Start from a constructor and set fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Network {
    /// Which network.
    pub architecture: Architecture,
    /// Units in each direction of the bi-GRU, or the aggregator's width after its projection.
    pub hidden: usize,
    /// The bi-GRU's layers.
    pub layers: usize,
    /// The bi-GRU's output.
    pub output: Output,
    /// The aggregator's pooling.
    pub aggregation: Aggregation,
    /// Frames that it sees at once; `None` for a whole input.
    pub window: Option<NonZeroUsize>,
    /// Uses only this many of the first features.
    pub leading_features: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Gru(GruShape),
    Aggregator(AggregatorShape),
}

impl Network {
    /// The paper's: 2 layers of 128, on windows of 100 frames.
    pub fn bigru() -> Self {
        Self {
            architecture: Architecture::BiGru,
            hidden: 128,
            layers: 2,
            output: Output::Frame,
            aggregation: Aggregation::Attention,
            window: NonZeroUsize::new(100),
            leading_features: None,
        }
    }

    /// Attention, 128 wide, over a whole bag.
    pub fn aggregator() -> Self {
        Self { architecture: Architecture::Aggregator, layers: 1, window: None, ..Self::bigru() }
    }

    /// The range of the network's own outputs, to which labels are mapped.
    pub(crate) fn scale(&self) -> LabelScale {
        match self.architecture {
            Architecture::BiGru => LabelScale::SIGNED,
            Architecture::Aggregator => LabelScale::UNIT,
        }
    }

    /// Whether it has an output of its own for each frame.
    pub(crate) fn labels_frames(&self) -> bool {
        match self.architecture {
            Architecture::BiGru => self.output == Output::Frame,
            Architecture::Aggregator => self.aggregation == Aggregation::PerFrame,
        }
    }

    pub(crate) fn inputs(&self, width: usize) -> usize {
        self.leading_features.map_or(width, |leading| leading.get().min(width))
    }

    pub(crate) fn shape(&self, width: usize) -> Result<Shape, Error> {
        let within = |size: usize, most: usize, what: &str| {
            NonZeroUsize::new(size).filter(|_| size <= most).ok_or_else(|| {
                Error::Setting(format!("{what} must be from 1 to {most}, not {size}"))
            })
        };
        within(width, avc_features::limits::WIDTH, "the number of features")?;
        let (inputs, hidden) = (
            within(self.inputs(width), width, "the number of features")?,
            within(self.hidden, 4096, "`hidden`")?,
        );
        let shape = match self.architecture {
            Architecture::BiGru => {
                Shape::Gru(GruShape::new(inputs, hidden, within(self.layers, 16, "`layers`")?))
            }
            Architecture::Aggregator => Shape::Aggregator(AggregatorShape::new(inputs, hidden)),
        };
        Error::check(
            shape.size() <= MOST_WEIGHTS,
            "the network has more than 2^28 weights; lower `hidden` or `layers`",
        )
        .map(|()| shape)
    }
}

impl Shape {
    pub(crate) fn tensors(&self) -> Vec<TensorSpec> {
        match self {
            Self::Gru(shape) => shape.tensors(),
            Self::Aggregator(shape) => shape.tensors(),
        }
    }

    /// Each tensor with its place in the flat weights.
    pub(crate) fn places(
        &self,
    ) -> impl Iterator<Item = (TensorSpec, std::ops::Range<usize>)> + use<> {
        self.tensors().into_iter().scan(0, |end, tensor| {
            let start = std::mem::replace(end, *end + tensor.size());
            Some((tensor, start..*end))
        })
    }

    pub(crate) fn size(&self) -> usize {
        self.tensors().iter().map(TensorSpec::size).sum()
    }

    pub(crate) fn dropout_width(&self) -> usize {
        if let Self::Gru(shape) = self { shape.dropout_width() } else { 0 }
    }
}
