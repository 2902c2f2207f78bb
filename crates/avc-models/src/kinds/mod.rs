//! The kinds of model. A new one is a variant of [`Architecture`], and a folder with its
//! description and its twin.

mod aggregator;
mod fused;
mod gru;
mod onnx;
mod twin;

use std::collections::BTreeMap;

use avc_core::LabelScale;
use avc_kernels::{Isa, ShapeError, TensorSpec};
use avc_onnx::Value;
use candle_core::Tensor;
use serde::{Deserialize, Serialize};

use crate::network::Shape;
use crate::{Network, Training};
pub(crate) use fused::{AROUSAL, Batch, Fused, OutputGradients, Pair, VALENCE, with_tape};
pub(crate) use onnx::{BATCH, Export, FRAMES_AXIS};
pub(crate) use twin::Twin;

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
    /// Every kind.
    pub const ALL: &[Self] = &[Self::BiGru, Self::Aggregator, Self::Causal];

    pub(crate) fn kind(self) -> &'static dyn Kind {
        match self {
            Self::BiGru => &gru::Description::Bidirectional,
            Self::Causal => &gru::Description::Causal,
            Self::Aggregator => &aggregator::Description,
        }
    }

    /// What model files call it, such as `bigru`.
    pub fn name(self) -> &'static str {
        self.kind().name()
    }

    /// Whether it learns from bags, and not from clips.
    pub fn learns_from_bags(self) -> bool {
        !self.kind().keeps_time()
    }

    /// Its paper's settings. The causal model has no paper, and these are its only ones.
    pub fn paper(self) -> (Network, Training) {
        self.kind().paper()
    }

    /// Our own settings, if it has any beside those.
    pub fn recommended(self) -> Option<(Network, Training)> {
        self.kind().recommended()
    }
}

/// All that sets one kind of model apart from the others.
pub(crate) trait Kind {
    fn name(&self) -> &'static str;

    /// Whether the order of frames matters. Then it learns from clips, and has an output for each frame.
    /// Otherwise it learns from bags, and pools their valid frames.
    fn keeps_time(&self) -> bool;

    /// Whether it never looks ahead, and predicts by steps that carry a state.
    fn carries_state(&self) -> bool {
        false
    }

    /// Whether it gets zeros for an invalid frame, and not just the valid ones.
    fn sees_gaps(&self) -> bool {
        self.keeps_time() && !self.carries_state()
    }

    /// The range of the network's own outputs, to which labels are mapped.
    fn scale(&self) -> LabelScale;

    fn paper(&self) -> (Network, Training);

    fn recommended(&self) -> Option<(Network, Training)> {
        None
    }

    /// Whether each frame gets a pair of its own.
    fn labels_frames(&self, network: &Network) -> bool;

    /// The fields of [`Network`] and [`Training`] that have no effect on this network.
    fn unused_settings(&self, network: &Network) -> Vec<&'static str>;

    /// The tensors, in the order of the flat weights.
    fn tensors(&self, shape: Shape) -> Vec<TensorSpec>;

    /// Whether this tensor stays at zero.
    fn is_frozen(&self, _network: &Network, _tensor: &str) -> bool {
        false
    }

    /// Dropout factors for each frame.
    fn dropout_width(&self, _shape: Shape) -> usize {
        0
    }

    /// The network and its number of features, if this PyTorch state dict is of this kind.
    fn of_state_dict(&self, tensors: &Tensors) -> Option<(Network, usize)>;

    fn fused(&self, isa: Isa, shape: Shape, weights: &[f32]) -> Result<Box<dyn Fused>, ShapeError>;

    /// The forward pass in ONNX, from (batch, frames, inputs) to (batch, frames or 1, 2).
    fn onnx(&self, export: &mut Export, frames: Value) -> Value;

    /// The forward pass in plain candle ops: the outputs, and each frame's attention if it has any.
    fn twin(
        &self,
        twin: &Twin,
        frames: Tensor,
        lengths: &[usize],
        dropout: &[f32],
    ) -> candle_core::Result<(Tensor, Vec<f32>)>;

    /// One frame in plain candle ops, of a network that carries these `states`.
    fn twin_step(
        &self,
        _twin: &Twin,
        _frame: Tensor,
        _states: &mut Vec<Tensor>,
    ) -> candle_core::Result<Tensor> {
        candle_core::bail!("this network carries no state")
    }
}

fn matrix_size(tensors: &Tensors, name: &str) -> Option<[usize; 2]> {
    let (shape, _) = tensors.get(name)?;
    shape.as_slice().try_into().ok()
}
