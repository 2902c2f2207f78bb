//! The kinds of model. A new one is a variant of [`Architecture`], and a folder with its twin and
//! its ONNX form. The compiler then lists each `match` that needs an arm for it.

pub(crate) mod aggregator;
pub(crate) mod gru;
mod onnx;
mod twin;

use std::collections::BTreeMap;

use avc_core::LabelScale;
use serde::{Deserialize, Serialize};

use crate::{Aggregation, Network, Output};
pub(crate) use onnx::{BATCH, Export, FRAMES_AXIS};
pub(crate) use twin::Twin;

/// Arousal, then valence: the rows of the head.
pub(crate) type Pair = [f32; 2];

/// The places in a [`Pair`].
pub(crate) const AROUSAL: usize = 0;
pub(crate) const VALENCE: usize = 1;

/// Sequences or bags, joined frame after frame.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) frames: Vec<f32>,
    pub(crate) lengths: Vec<usize>,
}

/// Turns a network's outputs into the loss's derivative by each.
pub(crate) type OutputGradients<'a> = &'a mut dyn FnMut(&[Pair]) -> Vec<Pair>;

/// A state dict: each tensor's shape and values, by its name.
pub(crate) type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

/// Which network it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Architecture {
    /// Stacked bidirectional GRU layers and a linear head. It learns from clips.
    BiGru,
    /// Attention over a set of frames, in any order. It learns from bags.
    Aggregator,
    /// Stacked one-way GRU layers and a linear head, for live use. It learns from windows of clips, and
    /// then carries its state through a whole recording.
    Causal,
}

impl Architecture {
    /// What model files call it, such as `bigru`.
    pub fn name(self) -> &'static str {
        match self {
            Self::BiGru => "bigru",
            Self::Aggregator => "aggregator",
            Self::Causal => "causal",
        }
    }

    /// Whether it learns from bags, and not from clips.
    pub fn learns_from_bags(self) -> bool {
        !self.keeps_time()
    }

    /// Whether the order of frames matters. Then it learns from clips, and has an output for each frame.
    /// Otherwise it learns from bags, and pools their valid frames.
    pub(crate) fn keeps_time(self) -> bool {
        match self {
            Self::BiGru | Self::Causal => true,
            Self::Aggregator => false,
        }
    }

    /// Whether it never looks ahead, and predicts by steps that carry a state.
    pub(crate) fn carries_state(self) -> bool {
        self == Self::Causal
    }

    /// Whether it gets zeros for an invalid frame, and not just the valid ones.
    pub(crate) fn sees_gaps(self) -> bool {
        self.keeps_time() && !self.carries_state()
    }

    /// Whether this tensor stays at zero. Scores that stay 0 weigh all of a bag's frames alike.
    pub(crate) fn is_frozen(self, network: &Network, tensor: &str) -> bool {
        self == Self::Aggregator
            && tensor == "score.weight"
            && network.aggregation != Aggregation::Attention
    }
}

impl Network {
    /// Whether each frame gets a pair of its own, and not that of its window or bag.
    pub fn labels_frames(&self) -> bool {
        match self.architecture {
            Architecture::BiGru => self.output == Output::Frame,
            Architecture::Aggregator => self.aggregation == Aggregation::PerFrame,
            Architecture::Causal => true,
        }
    }

    /// The fields of this and of [`Training`](crate::Training) that have no effect on it.
    pub fn unused_settings(&self) -> Vec<&'static str> {
        let mut unused = match self.architecture {
            Architecture::BiGru => vec!["aggregation"],
            Architecture::Causal => vec!["aggregation", "output"],
            Architecture::Aggregator => {
                return vec!["layers", "output", "dropout", "random_offsets", "change_weight"];
            }
        };
        if self.layers == 1 {
            unused.push("dropout");
        }
        if !self.labels_frames() {
            unused.push("change_weight");
        }
        unused
    }

    /// The range of the network's own outputs, to which labels are mapped.
    pub(crate) fn scale(&self) -> LabelScale {
        match self.architecture {
            Architecture::BiGru | Architecture::Causal => LabelScale::SIGNED,
            Architecture::Aggregator => LabelScale::UNIT,
        }
    }
}

/// The network of a PyTorch state dict, and its number of features.
pub(crate) fn of_state_dict(tensors: &Tensors) -> Option<(Network, usize)> {
    gru::of_state_dict(tensors).or_else(|| aggregator::of_state_dict(tensors))
}

fn matrix_size(tensors: &Tensors, name: &str) -> Option<[usize; 2]> {
    let (shape, _) = tensors.get(name)?;
    shape.as_slice().try_into().ok()
}
