//! Both networks in ordinary candle ops, with candle's own gradients.

use std::collections::HashMap;

use candle_core::{D, Device, Result, Tensor, Var};
use candle_nn::ops::{sigmoid, softmax};

use super::{Batch, Pair};
use crate::Error;
use crate::network::Shape;

#[derive(Debug)]
pub(crate) struct Plain {
    device: Device,
    shape: Shape,
    tensors: HashMap<String, Tensor>,
}

pub(super) fn failed(error: candle_core::Error) -> Error {
    Error::Device(error.to_string())
}

fn pairs(outputs: &Tensor) -> Result<Vec<Pair>> {
    Ok(outputs.to_vec2::<f32>()?.into_iter().map(|row| [row[0], row[1]]).collect())
}

impl Plain {
    pub(super) fn new(
        device: Device,
        shape: Shape,
        weights: &[f32],
    ) -> std::result::Result<Self, Error> {
        let mut network = Self { device, shape, tensors: HashMap::new() };
        network.load(weights).map(|()| network)
    }

    pub(super) fn load(&mut self, weights: &[f32]) -> std::result::Result<(), Error> {
        for (tensor, place) in self.shape.places() {
            let variable =
                Var::from_slice(&weights[place], tensor.shape, &self.device).map_err(failed)?;
            self.tensors.insert(tensor.name, variable.into_inner());
        }
        Ok(())
    }

    pub(super) fn predict(
        &self,
        batch: &Batch,
    ) -> std::result::Result<(Vec<Pair>, Vec<f32>), Error> {
        self.forward(batch, &[])
            .and_then(|(outputs, attention)| Ok((pairs(&outputs)?, attention)))
            .map_err(failed)
    }

    pub(super) fn gradients(
        &self,
        batch: &Batch,
        dropout: &[f32],
        slopes: impl FnOnce(&[Pair]) -> std::result::Result<Vec<Pair>, Error>,
        gradients: &mut [f32],
    ) -> std::result::Result<(), Error> {
        let (outputs, _) = self.forward(batch, dropout).map_err(failed)?;
        let slopes = slopes(&pairs(&outputs).map_err(failed)?)?;
        let mut backward = || {
            let slopes = Tensor::from_slice(slopes.as_flattened(), outputs.shape(), &self.device)?;
            let found = (&outputs * slopes)?.sum_all()?.backward()?;
            for (tensor, place) in self.shape.places() {
                let Some(gradient) = found.get(&self.tensors[&tensor.name]) else {
                    candle_core::bail!("{} got no gradient", tensor.name)
                };
                gradients[place].copy_from_slice(&gradient.flatten_all()?.to_vec1::<f32>()?);
            }
            Ok(())
        };
        backward().map_err(failed)
    }

    fn affine(&self, input: &Tensor, weight: &str, bias: &str) -> Result<Tensor> {
        input.matmul(&self.tensors[weight].t()?)?.broadcast_add(&self.tensors[bias])
    }

    fn linear(&self, input: &Tensor, name: &str) -> Result<Tensor> {
        self.affine(input, &format!("{name}.weight"), &format!("{name}.bias"))
    }

    fn forward(&self, batch: &Batch, dropout: &[f32]) -> Result<(Tensor, Vec<f32>)> {
        let rows: usize = batch.lengths.iter().sum();
        let frames = Tensor::from_slice(&batch.frames, (rows, ()), &self.device)?;
        match self.shape {
            Shape::Gru(_) => Ok((self.bigru(frames, &batch.lengths, dropout)?, Vec::new())),
            Shape::Aggregator(_) => self.aggregator(&frames, &batch.lengths),
        }
    }

    fn aggregator(&self, frames: &Tensor, lengths: &[usize]) -> Result<(Tensor, Vec<f32>)> {
        let (mut contexts, mut attention) = (Vec::new(), Vec::new());
        for &length in lengths {
            let keys = self
                .linear(
                    &self.linear(&frames.narrow(0, attention.len(), length)?, "project")?,
                    "key",
                )?
                .tanh()?;
            let weights = softmax(&keys.matmul(&self.tensors["score.weight"].t()?)?, 0)?;
            contexts.push(
                self.linear(&keys, "value")?.gelu_erf()?.broadcast_mul(&weights)?.sum_keepdim(0)?,
            );
            attention.extend(weights.flatten_all()?.to_vec1::<f32>()?);
        }
        Ok((sigmoid(&self.linear(&Tensor::cat(&contexts, 0)?, "head")?)?, attention))
    }

    fn bigru(&self, mut input: Tensor, lengths: &[usize], dropout: &[f32]) -> Result<Tensor> {
        let layers = (0..)
            .take_while(|layer| self.tensors.contains_key(&format!("gru.bias_hh_l{layer}")))
            .count();
        for layer in 0..layers {
            let ahead = self.direction(&input, lengths, &format!("l{layer}"), false)?;
            input = Tensor::cat(
                &[ahead, self.direction(&input, lengths, &format!("l{layer}_reverse"), true)?],
                1,
            )?;
            if layer + 1 < layers && !dropout.is_empty() {
                let (rows, width) = input.dims2()?;
                input = (input
                    * Tensor::from_slice(dropout, (rows, ()), &self.device)?.narrow(
                        1,
                        layer * width,
                        width,
                    )?)?;
            }
        }
        self.linear(&input, "head")
    }

    /// All sequences step together. One that has ended repeats its last frame, and those states are dropped.
    fn direction(
        &self,
        input: &Tensor,
        lengths: &[usize],
        suffix: &str,
        reverse: bool,
    ) -> Result<Tensor> {
        let gates = |input: &Tensor, kind: &str| {
            self.affine(
                input,
                &format!("gru.weight_{kind}_{suffix}"),
                &format!("gru.bias_{kind}_{suffix}"),
            )?
            .chunk(3, D::Minus1)
        };
        let hidden = self.tensors[&format!("gru.weight_hh_{suffix}")].dim(1)?;
        let mut state = Tensor::zeros((lengths.len(), hidden), input.dtype(), &self.device)?;
        let (mut states, mut state_of_frames) = (Vec::new(), vec![0u32; input.dim(0)?]);
        for step in 0..lengths.iter().copied().max().unwrap_or(0) {
            let (mut start, mut frames) = (0, Vec::new());
            for (sequence, &length) in lengths.iter().enumerate() {
                let taken = step.min(length - 1);
                let frame = start + if reverse { length - 1 - taken } else { taken };
                if step < length {
                    state_of_frames[frame] = (step * lengths.len() + sequence) as u32;
                }
                frames.push(frame as u32);
                start += length;
            }
            let (x, h) = (
                gates(&input.index_select(&Tensor::new(frames, &self.device)?, 0)?, "ih")?,
                gates(&state, "hh")?,
            );
            let (reset, update) = (sigmoid(&(&x[0] + &h[0])?)?, sigmoid(&(&x[1] + &h[1])?)?);
            let candidate = (&x[2] + (reset * &h[2])?)?.tanh()?;
            state = (&candidate + (update * (state - &candidate)?)?)?;
            states.push(state.clone());
        }
        Tensor::cat(&states, 0)?.index_select(&Tensor::new(state_of_frames, &self.device)?, 0)
    }
}
