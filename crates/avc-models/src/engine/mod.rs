//! The forward and backward pass: on the fused kernels, or on their twin of plain candle ops.

mod plain;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use avc_kernels::{Aggregator, AggregatorTape, BiGru, GruTape, Isa, ShapeError};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::network::Shape;
use plain::Plain;

/// Arousal, then valence: the rows of the head.
pub(crate) type Pair = [f32; 2];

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

/// Sequences or bags, joined frame after frame.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) frames: Vec<f32>,
    pub(crate) lengths: Vec<usize>,
}

#[derive(Debug)]
pub(crate) enum Engine {
    Gru(Box<BiGru>),
    Aggregator(Box<Aggregator>),
    Plain(Plain),
}

#[derive(Default)]
struct Tapes {
    gru: GruTape,
    aggregator: AggregatorTape,
}

/// Taken out while in use, since a waiting rayon thread may start another prediction.
fn with_tapes<T>(work: impl FnOnce(&mut Tapes) -> T) -> T {
    thread_local!(static TAPES: Cell<Option<Box<Tapes>>> = const { Cell::new(None) });
    let mut tapes = TAPES.take().unwrap_or_default();
    let result = work(&mut tapes);
    TAPES.set(Some(tapes));
    result
}

fn misfit(error: ShapeError) -> Error {
    Error::Data(error.to_string())
}

impl Engine {
    pub(crate) fn new(device: Device, shape: Shape, weights: &[f32]) -> Result<Self, Error> {
        let device = match device {
            Device::Cpu => return Self::fused(Isa::best(), shape, weights),
            Device::Plain => Ok(candle_core::Device::Cpu),
            Device::Cuda => candle_core::Device::new_cuda(0),
            Device::Metal => candle_core::Device::new_metal(0),
        };
        Plain::new(device.map_err(plain::failed)?, shape, weights).map(Self::Plain)
    }

    pub(crate) fn fused(isa: Isa, shape: Shape, weights: &[f32]) -> Result<Self, Error> {
        match shape {
            Shape::Gru(shape) => BiGru::new(isa, shape, weights).map(Box::new).map(Self::Gru),
            Shape::Aggregator(shape) => {
                Aggregator::new(isa, shape, weights).map(Box::new).map(Self::Aggregator)
            }
        }
        .map_err(misfit)
    }

    pub(crate) fn load(&mut self, weights: &[f32]) -> Result<(), Error> {
        match self {
            Self::Gru(network) => network.load(weights).map_err(misfit),
            Self::Aggregator(network) => network.load(weights).map_err(misfit),
            Self::Plain(network) => network.load(weights),
        }
    }

    /// The bi-GRU's outputs for each frame; or the aggregator's for each bag, with each frame's attention.
    pub(crate) fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>), Error> {
        with_tapes(|tapes| match self {
            Self::Gru(network) => Ok((
                network.predict(&batch.frames, &batch.lengths, &mut tapes.gru).map_err(misfit)?,
                Vec::new(),
            )),
            Self::Aggregator(network) => {
                let outputs = network
                    .forward(&batch.frames, &batch.lengths, &mut tapes.aggregator)
                    .map_err(misfit)?;
                Ok((outputs, tapes.aggregator.attention().to_vec()))
            }
            Self::Plain(network) => network.predict(batch),
        })
    }

    /// Writes each weight's gradient. `slopes` turns the outputs into the loss's derivative by each.
    pub(crate) fn gradients(
        &self,
        batch: &Batch,
        dropout: &[f32],
        slopes: impl FnOnce(&[Pair]) -> Result<Vec<Pair>, Error>,
        gradients: &mut [f32],
    ) -> Result<(), Error> {
        with_tapes(|tapes| match self {
            Self::Gru(network) => {
                let outputs = network
                    .forward(&batch.frames, &batch.lengths, dropout, &mut tapes.gru)
                    .map_err(misfit)?;
                network
                    .backward(&slopes(&outputs)?, dropout, &mut tapes.gru, gradients)
                    .map_err(misfit)
            }
            Self::Aggregator(network) => {
                let outputs = network
                    .forward(&batch.frames, &batch.lengths, &mut tapes.aggregator)
                    .map_err(misfit)?;
                network
                    .backward(&slopes(&outputs)?, &mut tapes.aggregator, gradients)
                    .map_err(misfit)
            }
            Self::Plain(network) => network.gradients(batch, dropout, slopes, gradients),
        })
    }
}
