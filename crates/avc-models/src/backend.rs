//! The forward and backward pass: on the fused kernels, or on their twin of plain candle ops.

use std::cell::Cell;
use std::thread::LocalKey;

use avc_jobs::Message;
use avc_kernels::{Aggregator, AggregatorTape, Gru, GruState, GruTape, Isa, ShapeError};
use serde::{Deserialize, Serialize};

use crate::kinds::{Batch, OutputGradients, Pair, Twin, aggregator, gru};
use crate::network::Shape;
use crate::{Architecture, Error};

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
    Gru(Box<Gru>),
    Aggregator(Box<Aggregator>),
    Plain(Twin),
}

impl Backend {
    pub(crate) fn new(device: Device, shape: Shape, weights: &[f32]) -> Result<Self, Error> {
        let device = match device {
            Device::Cpu => return Self::fused(Isa::best(), shape, weights).map_err(misfit),
            Device::Plain => candle_core::Device::Cpu,
            Device::Cuda => candle_core::Device::new_cuda(0).map_err(failed)?,
            Device::Metal => candle_core::Device::new_metal(0).map_err(failed)?,
        };
        Twin::new(device, shape, weights).map(Self::Plain).map_err(failed)
    }

    pub(crate) fn fused(isa: Isa, shape: Shape, weights: &[f32]) -> Result<Self, ShapeError> {
        Ok(match shape.architecture {
            Architecture::BiGru | Architecture::Causal => {
                Self::Gru(Gru::new(isa, gru::kernel_shape(shape), weights)?.into())
            }
            Architecture::Aggregator => {
                let shape = aggregator::kernel_shape(shape);
                Self::Aggregator(Aggregator::new(isa, shape, weights)?.into())
            }
        })
    }

    pub(crate) fn load(&mut self, weights: &[f32]) -> Result<(), Error> {
        match self {
            Self::Gru(gru) => gru.load(weights).map_err(misfit),
            Self::Aggregator(aggregator) => aggregator.load(weights).map_err(misfit),
            Self::Plain(twin) => twin.load(weights).map_err(failed),
        }
    }

    /// The outputs for each frame or bag, and each frame's attention if the network has any.
    pub(crate) fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>), Error> {
        let Batch { frames, lengths } = batch;
        match self {
            Self::Gru(gru) => with_tape(&GRU_TAPE, |tape| {
                let outputs = gru.forward(frames, lengths, None, tape)?;
                Ok((outputs, Vec::new()))
            }),
            Self::Aggregator(aggregator) => with_tape(&AGGREGATOR_TAPE, |tape| {
                let outputs = aggregator.forward(frames, lengths, tape)?;
                Ok((outputs, tape.attention().to_vec()))
            }),
            Self::Plain(twin) => twin.predict(batch).map_err(failed),
        }
    }

    /// The outputs for the next frame, of a network that carries a state.
    pub(crate) fn step(&self, frame: &[f32], state: &mut State) -> Result<Pair, Error> {
        match self {
            Self::Gru(gru) => gru.step(frame, &mut state.fused).map_err(misfit),
            Self::Plain(twin) if twin.shape.architecture.carries_state() => {
                twin.step(frame, &mut state.plain).map_err(failed)
            }
            _ => Err(Error::Data("this network carries no state".into())),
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
        let Batch { frames, lengths } = batch;
        match self {
            Self::Gru(gru) => with_tape(&GRU_TAPE, |tape| {
                let outputs = gru.forward(frames, lengths, Some(dropout), tape)?;
                gru.backward(&of_outputs(&outputs), dropout, tape, gradients)
            }),
            Self::Aggregator(aggregator) => with_tape(&AGGREGATOR_TAPE, |tape| {
                let outputs = aggregator.forward(frames, lengths, tape)?;
                aggregator.backward(&of_outputs(&outputs), tape, gradients)
            }),
            Self::Plain(twin) => {
                twin.gradients(batch, dropout, of_outputs, gradients).map_err(failed)
            }
        }
    }
}

thread_local! {
    static GRU_TAPE: Cell<Option<Box<GruTape>>> = const { Cell::new(None) };
    static AGGREGATOR_TAPE: Cell<Option<Box<AggregatorTape>>> = const { Cell::new(None) };
}

/// Lends this thread's working memory. It is taken out while in use, since a waiting rayon thread may
/// start another prediction.
fn with_tape<Tape: Default, T>(
    store: &'static LocalKey<Cell<Option<Box<Tape>>>>,
    work: impl FnOnce(&mut Tape) -> Result<T, ShapeError>,
) -> Result<T, Error> {
    let mut tape = store.take().unwrap_or_default();
    let result = work(&mut tape);
    store.set(Some(tape));
    result.map_err(misfit)
}

pub(crate) fn misfit(error: ShapeError) -> Error {
    Error::Data(Message::of(error))
}

fn failed(error: candle_core::Error) -> Error {
    Error::Device(error.to_string())
}
