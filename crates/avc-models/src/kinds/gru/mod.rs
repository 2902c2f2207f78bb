//! The two GRUs: the augmentation paper's bidirectional one, and our one-way one.

mod bidirectional;
mod causal;
mod onnx;
mod twin;

use std::cell::Cell;

use avc_core::LabelScale;
use avc_kernels::{Gru, GruShape, GruState, GruTape, Isa, ShapeError, TensorSpec};
use avc_onnx::Value;
use candle_core::Tensor;

use super::{Kind, matrix_size};
use crate::kinds::{Batch, Export, Fused, OutputGradients, Pair, Tensors, Twin, with_tape};

use crate::network::Shape;
use crate::{Network, Output, Training};

#[derive(PartialEq)]
pub(super) enum Description {
    Bidirectional,
    Causal,
}

impl Description {
    fn kernel_shape(&self, shape: Shape) -> GruShape {
        let both_ways = GruShape::new(shape.inputs, shape.hidden, shape.layers);
        if self.carries_state() { both_ways.one_way() } else { both_ways }
    }
}

impl Kind for Description {
    fn name(&self) -> &'static str {
        match self {
            Self::Bidirectional => "bigru",
            Self::Causal => "causal",
        }
    }

    fn keeps_time(&self) -> bool {
        true
    }

    fn carries_state(&self) -> bool {
        *self == Self::Causal
    }

    fn scale(&self) -> LabelScale {
        LabelScale::SIGNED
    }

    fn paper(&self) -> (Network, Training) {
        match self {
            Self::Bidirectional => (Network::bigru(), Training::bigru()),
            Self::Causal => (Network::causal(), Training::causal()),
        }
    }

    fn recommended(&self) -> Option<(Network, Training)> {
        (*self == Self::Bidirectional).then(bidirectional::recommended)
    }

    fn labels_frames(&self, network: &Network) -> bool {
        self.carries_state() || network.output == Output::Frame
    }

    fn unused_settings(&self, network: &Network) -> Vec<&'static str> {
        let mut unused = vec!["aggregation"];
        if self.carries_state() {
            unused.push("output");
        }
        if network.layers == 1 {
            unused.push("dropout");
        }
        if !self.labels_frames(network) {
            unused.push("change_weight");
        }
        unused
    }

    fn tensors(&self, shape: Shape) -> Vec<TensorSpec> {
        self.kernel_shape(shape).tensors()
    }

    fn dropout_width(&self, shape: Shape) -> usize {
        self.kernel_shape(shape).dropout_width()
    }

    fn of_state_dict(&self, tensors: &Tensors) -> Option<(Network, usize)> {
        let [gates, width] = matrix_size(tensors, "gru.weight_ih_l0")?;
        let is_one_way = !tensors.keys().any(|name| name.ends_with("_reverse"));
        if is_one_way != self.carries_state() {
            return None;
        }
        let has_layer = |layer: &usize| tensors.contains_key(&format!("gru.weight_ih_l{layer}"));
        let layers = (0..).take_while(has_layer).count();
        let (network, _) = self.paper();
        Some((Network { hidden: gates / 3, layers, ..network }, width))
    }

    fn fused(&self, isa: Isa, shape: Shape, weights: &[f32]) -> Result<Box<dyn Fused>, ShapeError> {
        Ok(Box::new(Gru::new(isa, self.kernel_shape(shape), weights)?))
    }

    fn onnx(&self, export: &mut Export, frames: Value) -> Value {
        onnx::forward(export, frames)
    }

    fn twin(
        &self,
        twin: &Twin,
        frames: Tensor,
        lengths: &[usize],
        dropout: &[f32],
    ) -> candle_core::Result<(Tensor, Vec<f32>)> {
        Ok((twin::forward(twin, frames, lengths, dropout)?, Vec::new()))
    }

    fn twin_step(
        &self,
        twin: &Twin,
        frame: Tensor,
        states: &mut Vec<Tensor>,
    ) -> candle_core::Result<Tensor> {
        twin::step(twin, frame, states)
    }
}

thread_local!(static TAPE: Cell<Option<Box<GruTape>>> = const { Cell::new(None) });

impl Fused for Gru {
    fn load(&mut self, weights: &[f32]) -> Result<(), ShapeError> {
        Gru::load(self, weights)
    }

    fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>), ShapeError> {
        let outputs =
            with_tape(&TAPE, |tape| Gru::predict(self, &batch.frames, &batch.lengths, tape))?;
        Ok((outputs, Vec::new()))
    }

    fn step(&self, frame: &[f32], state: &mut GruState) -> Option<Result<Pair, ShapeError>> {
        Some(Gru::step(self, frame, state))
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
