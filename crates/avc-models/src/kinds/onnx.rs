//! What a kind of model gets to describe itself in ONNX.

use avc_onnx::{Graph, Size, Value};

use super::{Architecture, aggregator, gru};
use crate::Network;
use crate::network::Shape;

pub(crate) const BATCH: Size = Size::Free("batch");
pub(crate) const FRAMES_AXIS: usize = 1;

/// A graph that a kind of model adds its network to.
pub(crate) struct Export<'a> {
    pub(crate) network: &'a Network,
    pub(crate) shape: Shape,
    pub(crate) weights: &'a [f32],
    pub(crate) graph: Graph,
    /// (batch, frames, 1): whether a frame has a value that is not finite.
    pub(crate) is_invalid: Value,
    /// The state after the last frame, of a network that carries one.
    pub(crate) state: Option<(Value, [Size; 3])>,
}

impl<'a> Export<'a> {
    /// Adds the forward pass, from (batch, frames, inputs) to (batch, frames or 1, 2).
    pub(crate) fn forward(&mut self, frames: Value) -> Value {
        match self.network.architecture {
            Architecture::BiGru | Architecture::Causal => gru::onnx::forward(self, frames),
            Architecture::Aggregator => aggregator::onnx::forward(self, frames),
        }
    }

    /// A tensor's values, by PyTorch's name.
    pub(crate) fn tensor(&self, name: &str) -> &'a [f32] {
        let found = self.shape.places().find(|(tensor, _)| tensor.name == name);
        let (_, place) = found.expect("a kind asks only for its own tensors");
        &self.weights[place]
    }

    pub(crate) fn linear(&mut self, input: Value, name: &str) -> Value {
        let weights = self.tensor(&format!("{name}.weight"));
        let bias = self.tensor(&format!("{name}.bias"));
        self.graph.dense(input, weights, bias)
    }
}
