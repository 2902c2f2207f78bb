//! A network's twin of ordinary candle ops, with candle's own gradients.

use std::collections::HashMap;

use candle_core::{Device, Result, Tensor, Var};

use super::{AROUSAL, Architecture, Batch, OutputGradients, Pair, VALENCE, aggregator, gru};
use crate::network::Shape;

/// A network's weights as candle's tensors, by PyTorch's names.
#[derive(Debug)]
pub(crate) struct Twin {
    pub(super) device: Device,
    pub(crate) shape: Shape,
    pub(super) tensors: HashMap<String, Tensor>,
}

impl Twin {
    pub(crate) fn new(device: Device, shape: Shape, weights: &[f32]) -> Result<Self> {
        let mut twin = Self { device, shape, tensors: HashMap::new() };
        twin.load(weights)?;
        Ok(twin)
    }

    pub(crate) fn load(&mut self, weights: &[f32]) -> Result<()> {
        for (tensor, place) in self.shape.places() {
            let variable = Var::from_slice(&weights[place], tensor.shape, &self.device)?;
            self.tensors.insert(tensor.name, variable.into_inner());
        }
        Ok(())
    }

    pub(crate) fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>)> {
        let (outputs, attention) = self.forward(batch, &[])?;
        Ok((pairs(&outputs)?, attention))
    }

    /// One frame of a one-way GRU that carries these `states`.
    pub(crate) fn step(&self, frame: &[f32], states: &mut Vec<Tensor>) -> Result<Pair> {
        let frame = Tensor::from_slice(frame, (1, ()), &self.device)?;
        let outputs = gru::twin::step(self, frame, states)?;
        Ok(pairs(&outputs)?[0])
    }

    pub(crate) fn gradients(
        &self,
        batch: &Batch,
        dropout: &[f32],
        of_outputs: OutputGradients<'_>,
        gradients: &mut [f32],
    ) -> Result<()> {
        let (outputs, _) = self.forward(batch, dropout)?;
        let output_gradients = of_outputs(&pairs(&outputs)?).into_flattened();
        let output_gradients = Tensor::from_vec(output_gradients, outputs.shape(), &self.device)?;
        // By the chain rule, this sum has the same gradients as the loss.
        let weighted_sum = (outputs * output_gradients)?.sum_all()?;
        let found = weighted_sum.backward()?;
        for (tensor, place) in self.shape.places() {
            let Some(gradient) = found.get(&self.tensors[&tensor.name]) else {
                candle_core::bail!("{} got no gradient", tensor.name)
            };
            gradients[place].copy_from_slice(&gradient.flatten_all()?.to_vec1::<f32>()?);
        }
        Ok(())
    }

    /// The outputs, and each frame's attention if the network has any.
    fn forward(&self, batch: &Batch, dropout: &[f32]) -> Result<(Tensor, Vec<f32>)> {
        let rows: usize = batch.lengths.iter().sum();
        let frames = Tensor::from_slice(&batch.frames, (rows, ()), &self.device)?;
        match self.shape.architecture {
            Architecture::BiGru | Architecture::Causal => {
                Ok((gru::twin::forward(self, frames, &batch.lengths, dropout)?, Vec::new()))
            }
            Architecture::Aggregator => aggregator::twin::forward(self, &frames, &batch.lengths),
        }
    }

    pub(super) fn affine(&self, input: &Tensor, weight: &str, bias: &str) -> Result<Tensor> {
        input.matmul(&self.tensors[weight].t()?)?.broadcast_add(&self.tensors[bias])
    }

    pub(super) fn linear(&self, input: &Tensor, name: &str) -> Result<Tensor> {
        self.affine(input, &format!("{name}.weight"), &format!("{name}.bias"))
    }
}

fn pairs(outputs: &Tensor) -> Result<Vec<Pair>> {
    let rows = outputs.to_vec2::<f32>()?;
    Ok(rows.into_iter().map(|row| [row[AROUSAL], row[VALENCE]]).collect())
}
