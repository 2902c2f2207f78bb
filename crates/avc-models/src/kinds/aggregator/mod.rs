//! The HRI-AVC paper's attention over a bag of frames.

mod onnx;
mod twin;

use std::cell::Cell;

use avc_core::LabelScale;
use avc_kernels::{Aggregator, AggregatorShape, AggregatorTape, Isa, ShapeError, TensorSpec};
use avc_onnx::Value;
use candle_core::Tensor;

use super::{Architecture, Kind, matrix_size};
use crate::kinds::{Batch, Export, Fused, OutputGradients, Pair, Tensors, Twin, with_tape};

use crate::network::Shape;
use crate::{Aggregation, Network, Optimizer, Training};

impl Network {
    /// Attention, 128 wide, over a whole bag.
    ///
    /// Each frame `j` is projected linearly to `h_j`. Then come equations 1 to 4 of the HRI-AVC paper:
    ///
    /// ```text
    /// s_j    = tanh(b_1 + W_1 h_j)                      (1)
    /// a_j    = exp(g . s_j) / sum_i exp(g . s_i)        (2)
    /// f(h_j) = GeLU(b_2 + W_2 s_j)                      (3)
    /// y      = sigmoid(b_k + W_k^T sum_j a_j f(h_j))    (4)
    /// ```
    ///
    /// ```
    /// use avc_models::{Model, Network, Schema, ndarray::array};
    ///
    /// let model = Model::new(Network::aggregator(), Schema::new(2), 0)?;
    /// let bag = array![[0.1, 0.4], [0.9, -0.2], [0.0, 0.3]];
    /// let attention = model.predict_bag(bag.view())?.attention;
    /// assert_eq!(attention.len(), 3);
    /// assert!((attention.iter().sum::<f32>() - 1.0).abs() < 1e-5);
    /// # Ok::<(), avc_models::Error>(())
    /// ```
    pub fn aggregator() -> Self {
        Self { architecture: Architecture::Aggregator, layers: 1, window: None, ..Self::bigru() }
    }
}

impl Training {
    /// The HRI-AVC paper's recipe for an individual model.
    pub fn aggregator() -> Self {
        Self {
            epochs: 50,
            batch: 8,
            optimizer: Optimizer::AdamW,
            decay: 0.01,
            restart_epochs: None,
            dropout: 0.0,
            ..Self::bigru()
        }
    }
}

pub(super) struct Description;

fn kernel_shape(shape: Shape) -> AggregatorShape {
    AggregatorShape::new(shape.inputs, shape.hidden)
}

impl Kind for Description {
    fn name(&self) -> &'static str {
        "aggregator"
    }

    fn keeps_time(&self) -> bool {
        false
    }

    fn scale(&self) -> LabelScale {
        LabelScale::UNIT
    }

    fn paper(&self) -> (Network, Training) {
        (Network::aggregator(), Training::aggregator())
    }

    fn labels_frames(&self, network: &Network) -> bool {
        network.aggregation == Aggregation::PerFrame
    }

    fn unused_settings(&self, _network: &Network) -> Vec<&'static str> {
        vec!["layers", "output", "dropout", "random_offsets", "change_weight"]
    }

    fn tensors(&self, shape: Shape) -> Vec<TensorSpec> {
        kernel_shape(shape).tensors()
    }

    /// Scores that stay 0 weigh all frames alike.
    fn is_frozen(&self, network: &Network, tensor: &str) -> bool {
        tensor == "score.weight" && network.aggregation != Aggregation::Attention
    }

    fn of_state_dict(&self, tensors: &Tensors) -> Option<(Network, usize)> {
        let [hidden, width] = matrix_size(tensors, "project.weight")?;
        Some((Network { hidden, ..Network::aggregator() }, width))
    }

    fn fused(&self, isa: Isa, shape: Shape, weights: &[f32]) -> Result<Box<dyn Fused>, ShapeError> {
        Ok(Box::new(Aggregator::new(isa, kernel_shape(shape), weights)?))
    }

    fn onnx(&self, export: &mut Export, frames: Value) -> Value {
        onnx::forward(export, frames)
    }

    fn twin(
        &self,
        twin: &Twin,
        frames: Tensor,
        lengths: &[usize],
        _dropout: &[f32],
    ) -> candle_core::Result<(Tensor, Vec<f32>)> {
        twin::forward(twin, &frames, lengths)
    }
}

thread_local!(static TAPE: Cell<Option<Box<AggregatorTape>>> = const { Cell::new(None) });

impl Fused for Aggregator {
    fn load(&mut self, weights: &[f32]) -> Result<(), ShapeError> {
        Aggregator::load(self, weights)
    }

    fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>), ShapeError> {
        with_tape(&TAPE, |tape| {
            let outputs = self.forward(&batch.frames, &batch.lengths, tape)?;
            Ok((outputs, tape.attention().to_vec()))
        })
    }

    fn gradients(
        &self,
        batch: &Batch,
        _dropout: &[f32],
        of_outputs: OutputGradients<'_>,
        gradients: &mut [f32],
    ) -> Result<(), ShapeError> {
        with_tape(&TAPE, |tape| {
            let outputs = self.forward(&batch.frames, &batch.lengths, tape)?;
            self.backward(&of_outputs(&outputs), tape, gradients)
        })
    }
}
