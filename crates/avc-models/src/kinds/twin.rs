//! What a kind of model gets to run in ordinary candle ops.

use std::collections::HashMap;

use candle_core::{Device, Result, Tensor};

use crate::network::Shape;

/// A network's weights as candle's tensors, by PyTorch's names.
#[derive(Debug)]
pub(crate) struct Twin {
    pub(crate) device: Device,
    pub(crate) shape: Shape,
    pub(crate) tensors: HashMap<String, Tensor>,
}

impl Twin {
    pub(crate) fn tensor(&self, name: &str) -> &Tensor {
        &self.tensors[name]
    }

    pub(crate) fn affine(&self, input: &Tensor, weight: &str, bias: &str) -> Result<Tensor> {
        input.matmul(&self.tensor(weight).t()?)?.broadcast_add(self.tensor(bias))
    }

    pub(crate) fn linear(&self, input: &Tensor, name: &str) -> Result<Tensor> {
        self.affine(input, &format!("{name}.weight"), &format!("{name}.bias"))
    }
}
