//! The augmentation paper's bidirectional GRU.

mod twin;

use std::cell::Cell;
use std::num::NonZeroUsize;

use avc_core::LabelScale;
use avc_kernels::{BiGru, GruShape, GruTape, Isa, ShapeError, TensorSpec};
use candle_core::Tensor;

use super::{Architecture, Kind, matrix_size};
use crate::engine::{Batch, Fused, OutputGradients, Pair, Plain, with_tape};
use crate::file::container::Tensors;
use crate::network::Shape;
use crate::{Aggregation, Network, Optimizer, Output, Training};

impl Network {
    /// The paper's: 2 layers of 128, on windows of 100 frames.
    pub fn bigru() -> Self {
        Self {
            architecture: Architecture::BiGru,
            hidden: 128,
            layers: 2,
            output: Output::Frame,
            aggregation: Aggregation::Attention,
            window: NonZeroUsize::new(100),
            leading_features: None,
        }
    }
}

impl Training {
    /// The augmentation paper's recipe.
    pub fn bigru() -> Self {
        Self {
            seed: 0,
            epochs: 25,
            steps_per_epoch: None,
            batch: 4,
            optimizer: Optimizer::Adam,
            rate: 1e-3,
            decay: 1e-4,
            restart_epochs: NonZeroUsize::new(20),
            dropout: 0.5,
            shake_shake: false,
            standardise: false,
            random_offsets: false,
            change_weight: 0.0,
            averaging: 0.0,
        }
    }
}

pub(super) struct Description;

fn kernel_shape(shape: Shape) -> GruShape {
    GruShape::new(shape.inputs, shape.hidden, shape.layers)
}

impl Kind for Description {
    fn name(&self) -> &'static str {
        "bigru"
    }

    fn keeps_time(&self) -> bool {
        true
    }

    fn scale(&self) -> LabelScale {
        LabelScale::SIGNED
    }

    fn paper(&self) -> (Network, Training) {
        (Network::bigru(), Training::bigru())
    }

    fn recommended(&self) -> Option<(Network, Training)> {
        let training = Training {
            epochs: 20,
            dropout: 0.0,
            decay: 1e-5,
            standardise: true,
            random_offsets: true,
            averaging: 0.999,
            change_weight: 20.0,
            ..Training::bigru()
        };
        Some((Network { hidden: 64, ..Network::bigru() }, training))
    }

    fn labels_frames(&self, network: &Network) -> bool {
        network.output == Output::Frame
    }

    fn unused_settings(&self, network: &Network) -> Vec<&'static str> {
        let mut unused = vec!["aggregation"];
        if network.layers == 1 {
            unused.push("dropout");
        }
        if !self.labels_frames(network) {
            unused.push("change_weight");
        }
        unused
    }

    fn tensors(&self, shape: Shape) -> Vec<TensorSpec> {
        kernel_shape(shape).tensors()
    }

    fn dropout_width(&self, shape: Shape) -> usize {
        kernel_shape(shape).dropout_width()
    }

    fn of_state_dict(&self, tensors: &Tensors) -> Option<(Network, usize)> {
        let [gates, width] = matrix_size(tensors, "gru.weight_ih_l0")?;
        let has_layer = |layer: &usize| tensors.contains_key(&format!("gru.weight_ih_l{layer}"));
        let layers = (0..).take_while(has_layer).count();
        Some((Network { hidden: gates / 3, layers, ..Network::bigru() }, width))
    }

    fn fused(&self, isa: Isa, shape: Shape, weights: &[f32]) -> Result<Box<dyn Fused>, ShapeError> {
        Ok(Box::new(BiGru::new(isa, kernel_shape(shape), weights)?))
    }

    fn twin(
        &self,
        plain: &Plain,
        frames: Tensor,
        lengths: &[usize],
        dropout: &[f32],
    ) -> candle_core::Result<(Tensor, Vec<f32>)> {
        Ok((twin::forward(plain, frames, lengths, dropout)?, Vec::new()))
    }
}

thread_local!(static TAPE: Cell<Option<Box<GruTape>>> = const { Cell::new(None) });

impl Fused for BiGru {
    fn load(&mut self, weights: &[f32]) -> Result<(), ShapeError> {
        BiGru::load(self, weights)
    }

    fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>), ShapeError> {
        let outputs =
            with_tape(&TAPE, |tape| BiGru::predict(self, &batch.frames, &batch.lengths, tape))?;
        Ok((outputs, Vec::new()))
    }

    fn gradients(
        &self,
        batch: &Batch,
        dropout: &[f32],
        of_outputs: OutputGradients<'_>,
        gradients: &mut [f32],
    ) -> Result<(), ShapeError> {
        with_tape(&TAPE, |tape| {
            let outputs = self.forward(&batch.frames, &batch.lengths, dropout, tape)?;
            self.backward(&of_outputs(&outputs), dropout, tape, gradients)
        })
    }
}
