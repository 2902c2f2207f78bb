//! Runs a network's twin of ordinary candle ops, with candle's own gradients.

use std::collections::HashMap;

use candle_core::{Device, Result, Tensor, Var};

use crate::Error;
use crate::kinds::{AROUSAL, Batch, OutputGradients, Pair, Twin, VALENCE};
use crate::network::Shape;

#[derive(Debug)]
pub(crate) struct Plain {
    twin: Twin,
}

pub(super) fn failed(error: candle_core::Error) -> Error {
    Error::Device(error.to_string())
}

fn pairs(outputs: &Tensor) -> Result<Vec<Pair>> {
    let rows = outputs.to_vec2::<f32>()?;
    Ok(rows.into_iter().map(|row| [row[AROUSAL], row[VALENCE]]).collect())
}

impl Plain {
    pub(super) fn new(
        device: Device,
        shape: Shape,
        weights: &[f32],
    ) -> std::result::Result<Self, Error> {
        let mut network = Self { twin: Twin { device, shape, tensors: HashMap::new() } };
        network.load(weights)?;
        Ok(network)
    }

    pub(super) fn load(&mut self, weights: &[f32]) -> std::result::Result<(), Error> {
        for (tensor, place) in self.twin.shape.places() {
            let variable = Var::from_slice(&weights[place], tensor.shape, &self.twin.device)
                .map_err(failed)?;
            self.twin.tensors.insert(tensor.name, variable.into_inner());
        }
        Ok(())
    }

    pub(super) fn predict(
        &self,
        batch: &Batch,
    ) -> std::result::Result<(Vec<Pair>, Vec<f32>), Error> {
        let (outputs, attention) = self.forward(batch, &[]).map_err(failed)?;
        let outputs = pairs(&outputs).map_err(failed)?;
        Ok((outputs, attention))
    }

    pub(super) fn step(&self, frame: &[f32], states: &mut Vec<Tensor>) -> Result<Pair> {
        let frame = Tensor::from_slice(frame, (1, ()), &self.twin.device)?;
        let outputs = self.twin.shape.kind().twin_step(&self.twin, frame, states)?;
        Ok(pairs(&outputs)?[0])
    }

    pub(super) fn gradients(
        &self,
        batch: &Batch,
        dropout: &[f32],
        of_outputs: OutputGradients<'_>,
        gradients: &mut [f32],
    ) -> std::result::Result<(), Error> {
        let (outputs, _) = self.forward(batch, dropout).map_err(failed)?;
        let output_gradients = of_outputs(&pairs(&outputs).map_err(failed)?);
        self.backward(&outputs, &output_gradients, gradients).map_err(failed)
    }

    fn backward(
        &self,
        outputs: &Tensor,
        output_gradients: &[Pair],
        gradients: &mut [f32],
    ) -> Result<()> {
        let output_gradients = Tensor::from_slice(
            output_gradients.as_flattened(),
            outputs.shape(),
            &self.twin.device,
        )?;
        // By the chain rule, this sum has the same gradients as the loss.
        let weighted_sum = (outputs * output_gradients)?.sum_all()?;
        let found = weighted_sum.backward()?;
        for (tensor, place) in self.twin.shape.places() {
            let Some(gradient) = found.get(&self.twin.tensors[&tensor.name]) else {
                candle_core::bail!("{} got no gradient", tensor.name)
            };
            gradients[place].copy_from_slice(&gradient.flatten_all()?.to_vec1::<f32>()?);
        }
        Ok(())
    }

    fn forward(&self, batch: &Batch, dropout: &[f32]) -> Result<(Tensor, Vec<f32>)> {
        let rows: usize = batch.lengths.iter().sum();
        let frames = Tensor::from_slice(&batch.frames, (rows, ()), &self.twin.device)?;
        self.twin.shape.kind().twin(&self.twin, frames, &batch.lengths, dropout)
    }
}
