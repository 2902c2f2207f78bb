//! The sizes of a GRU, and the order of its weights.

use std::num::NonZeroUsize;

use crate::layout::{OUTPUTS, TensorSpec, product, total};

/// The sizes of a [`Gru`](super::Gru).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GruShape {
    pub(super) inputs: usize,
    pub(super) hidden: usize,
    pub(super) layers: usize,
    pub(super) directions: usize,
}

impl GruShape {
    /// A bidirectional one: features in a frame, units in each direction, and layers.
    pub fn new(inputs: NonZeroUsize, hidden: NonZeroUsize, layers: NonZeroUsize) -> Self {
        Self { inputs: inputs.get(), hidden: hidden.get(), layers: layers.get(), directions: 2 }
    }

    /// Without the direction that runs back in time.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { directions: 1, ..self }
    }

    pub(super) fn layer_outputs(&self) -> usize {
        product([self.directions, self.hidden])
    }

    pub(super) fn layer_inputs(&self, layer: usize) -> usize {
        if layer == 0 { self.inputs } else { self.layer_outputs() }
    }

    /// The number of weights, without a list as long as the layers.
    pub(super) fn size(&self) -> usize {
        let layer =
            |inputs| product([self.directions, 3, self.hidden, total([inputs, self.hidden, 2])]);
        let upper_layers = product([self.layers - 1, layer(self.layer_outputs())]);
        let head = product([OUTPUTS, total([self.layer_outputs(), 1])]);
        total([layer(self.inputs), upper_layers, head])
    }

    /// The tensors of a module with a `torch.nn.GRU` named `gru` and a `Linear` named `head`.
    pub fn tensors(&self) -> Vec<TensorSpec> {
        let gates = product([3, self.hidden]);
        let mut tensors = Vec::new();
        for layer in 0..self.layers {
            for suffix in &["", "_reverse"][..self.directions] {
                let tensor = |name, shape: &[usize]| {
                    TensorSpec::new(format!("gru.{name}_l{layer}{suffix}"), shape, self.hidden)
                };
                tensors.extend([
                    tensor("weight_ih", &[gates, self.layer_inputs(layer)]),
                    tensor("weight_hh", &[gates, self.hidden]),
                    tensor("bias_ih", &[gates]),
                    tensor("bias_hh", &[gates]),
                ]);
            }
        }
        tensors.extend(TensorSpec::linear("head", self.layer_outputs(), OUTPUTS));
        tensors
    }

    /// Dropout factors for each frame: one for each output of each layer but the last.
    pub fn dropout_width(&self) -> usize {
        product([self.layers - 1, self.layer_outputs()])
    }
}
