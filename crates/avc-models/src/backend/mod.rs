//! The forward and backward pass: on the fused kernels, or on their twin of plain candle ops.

mod plain;
#[cfg(test)]
mod tests;

use avc_jobs::Message;
use avc_kernels::{GruState, Isa, ShapeError};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::kinds::{Batch, Fused, OutputGradients, Pair};
use crate::network::Shape;
use plain::Plain;

/// Where a network runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Device {
    /// The fused kernels, on rayon's current pool.
    #[default]
    Cpu,
    /// Plain candle ops on the CPU: slow, and there to check the others.
    Plain,
    /// Plain candle ops on the first NVIDIA GPU. It needs the `cuda` feature, and is untested.
    Cuda,
    /// Plain candle ops on an Apple GPU. It needs the `metal` feature, and is untested.
    Metal,
}

/// What a network that carries a state remembers, on either backend.
#[derive(Debug, Default)]
pub(crate) struct State {
    fused: GruState,
    plain: Vec<candle_core::Tensor>,
}

impl State {
    pub(crate) fn reset(&mut self) {
        self.fused.reset();
        self.plain.clear();
    }
}

#[derive(Debug)]
pub(crate) enum Backend {
    Fused(Box<dyn Fused>),
    Plain(Plain),
}

fn misfit(error: ShapeError) -> Error {
    Error::Data(Message::of(error))
}

impl Backend {
    pub(crate) fn new(device: Device, shape: Shape, weights: &[f32]) -> Result<Self, Error> {
        let device = match device {
            Device::Cpu => return Self::fused(Isa::best(), shape, weights),
            Device::Plain => Ok(candle_core::Device::Cpu),
            Device::Cuda => candle_core::Device::new_cuda(0),
            Device::Metal => candle_core::Device::new_metal(0),
        };
        let device = device.map_err(plain::failed)?;
        Ok(Self::Plain(Plain::new(device, shape, weights)?))
    }

    pub(crate) fn fused(isa: Isa, shape: Shape, weights: &[f32]) -> Result<Self, Error> {
        let network = shape.kind().fused(isa, shape, weights).map_err(misfit)?;
        Ok(Self::Fused(network))
    }

    pub(crate) fn load(&mut self, weights: &[f32]) -> Result<(), Error> {
        match self {
            Self::Fused(network) => network.load(weights).map_err(misfit),
            Self::Plain(network) => network.load(weights),
        }
    }

    /// The outputs for each frame or bag, and each frame's attention if the network has any.
    pub(crate) fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>), Error> {
        match self {
            Self::Fused(network) => network.predict(batch).map_err(misfit),
            Self::Plain(network) => network.predict(batch),
        }
    }

    /// The outputs for the next frame, of a network that carries a state.
    pub(crate) fn step(&self, frame: &[f32], state: &mut State) -> Result<Pair, Error> {
        match self {
            Self::Fused(network) => match network.step(frame, &mut state.fused) {
                Some(outputs) => outputs.map_err(misfit),
                None => Err(Error::Data("this network carries no state".into())),
            },
            Self::Plain(network) => network.step(frame, &mut state.plain).map_err(plain::failed),
        }
    }

    /// Writes each weight's gradient.
    pub(crate) fn gradients(
        &self,
        batch: &Batch,
        dropout: &[f32],
        of_outputs: OutputGradients<'_>,
        gradients: &mut [f32],
    ) -> Result<(), Error> {
        match self {
            Self::Fused(network) => {
                network.gradients(batch, dropout, of_outputs, gradients).map_err(misfit)
            }
            Self::Plain(network) => network.gradients(batch, dropout, of_outputs, gradients),
        }
    }
}
