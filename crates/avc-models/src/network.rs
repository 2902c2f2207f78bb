use std::num::NonZeroUsize;
use std::ops::Range;

use avc_jobs::{Message, message, setting};
use avc_kernels::TensorSpec;
use serde::{Deserialize, Serialize};

use crate::kinds::{aggregator, gru};
use crate::{Architecture, Error};

/// A gigabyte of weights.
const MOST_WEIGHTS: usize = 1 << 28;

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
///
/// ```
/// use avc_models::Network;
///
/// let mut network = Network::bigru();
/// network.hidden = 32;
/// assert!(network.check(50).is_ok());
/// network.layers = 0;
/// assert!(network.check(50).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Network {
    /// The kind of network.
    pub architecture: Architecture,
    /// Units in each direction of a GRU, or the aggregator's width after its projection.
    pub hidden: usize,
    /// A GRU's layers.
    pub layers: usize,
    /// The bi-GRU's output.
    pub output: Output,
    /// The aggregator's pooling.
    pub aggregation: Aggregation,
    /// Frames that it sees at once; `None` for a whole input. The causal model learns from windows of
    /// this length, and starts anew after a longer gap.
    pub window: Option<NonZeroUsize>,
    /// Uses only this many of the first features.
    pub leading_features: Option<NonZeroUsize>,
}

/// A network's checked sizes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) architecture: Architecture,
    pub(crate) inputs: NonZeroUsize,
    pub(crate) hidden: NonZeroUsize,
    pub(crate) layers: NonZeroUsize,
}

impl Network {
    /// Checks that its sizes are in their ranges, for frames of `width` features.
    ///
    /// # Errors
    /// If `width`, `hidden` or `layers` is 0 or too large, or if there would be more than 2^28 weights.
    pub fn check(&self, width: usize) -> Result<(), Error> {
        self.shape(width).map(drop)
    }

    pub(crate) fn inputs(&self, width: usize) -> usize {
        self.leading_features.map_or(width, |leading| leading.get().min(width))
    }

    pub(crate) fn shape(&self, width: usize) -> Result<Shape, Error> {
        let within = |size: usize, most: usize, what: Message| match NonZeroUsize::new(size) {
            Some(checked) if size <= most => Ok(checked),
            _ => Err(Error::Setting(message!("{what} must be from 1 to {most}, not {size}"))),
        };
        within(width, avc_features::limits::WIDTH, "the number of features".into())?;
        let has_layers = !self.unused_settings().contains(&"layers");
        let layers = if has_layers { self.layers } else { 1 };
        let shape = Shape {
            architecture: self.architecture,
            inputs: within(self.inputs(width), width, "the number of features".into())?,
            hidden: within(self.hidden, 4096, Message::of(setting("hidden")))?,
            layers: within(layers, 16, Message::of(setting("layers")))?,
        };
        let weights: usize = shape.tensors().iter().map(TensorSpec::size).sum();
        Error::check(
            weights <= MOST_WEIGHTS,
            "the network has more than 2^28 weights; lower `hidden` or `layers`",
        )?;
        Ok(shape)
    }
}

impl Shape {
    /// The tensors, in the order of the flat weights.
    pub(crate) fn tensors(&self) -> Vec<TensorSpec> {
        match self.architecture {
            Architecture::BiGru | Architecture::Causal => gru::kernel_shape(*self).tensors(),
            Architecture::Aggregator => aggregator::kernel_shape(*self).tensors(),
        }
    }

    /// Each tensor with its place in the flat weights.
    pub(crate) fn places(&self) -> impl Iterator<Item = (TensorSpec, Range<usize>)> + use<> {
        let mut end = 0;
        self.tensors().into_iter().map(move |tensor| {
            let start = end;
            end += tensor.size();
            (tensor, start..end)
        })
    }

    /// Dropout factors for each frame.
    pub(crate) fn dropout_width(&self) -> usize {
        match self.architecture {
            Architecture::BiGru | Architecture::Causal => gru::kernel_shape(*self).dropout_width(),
            Architecture::Aggregator => 0,
        }
    }
}
