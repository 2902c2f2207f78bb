//! What a kind of model gets to describe itself in ONNX.

use avc_onnx::{Graph, Size, Value};

use crate::Model;

pub(crate) const BATCH: Size = Size::Free("batch");
pub(crate) const FRAMES_AXIS: usize = 1;

/// A graph that a kind of model adds its network to.
pub(crate) struct Export<'a> {
    pub(crate) model: &'a Model,
    pub(crate) graph: Graph,
    /// (batch, frames, 1): whether a frame has a value that is not finite.
    pub(crate) is_invalid: Value,
    /// The state after the last frame, of a network that carries one.
    pub(crate) state: Option<(Value, [Size; 3])>,
}

impl<'a> Export<'a> {
    /// By PyTorch's name.
    pub(crate) fn tensor(&self, name: &str) -> &'a [f32] {
        let found = self.model.shape.places().find(|(tensor, _)| tensor.name == name);
        let (_, place) = found.expect("a kind asks only for its own tensors");
        &self.model.weights[place]
    }

    pub(crate) fn linear(&mut self, input: Value, name: &str) -> Value {
        let weights = self.tensor(&format!("{name}.weight"));
        let bias = self.tensor(&format!("{name}.bias"));
        self.graph.dense(input, weights, bias)
    }
}
