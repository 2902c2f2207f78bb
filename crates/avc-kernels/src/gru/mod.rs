//! A stack of bidirectional GRU layers with a linear head on each frame.

mod direction;
mod gates;
mod order;

use std::num::NonZeroUsize;

use crate::gemm::Start;
use crate::grid::Grid;
use crate::layout::{OUTPUTS, ShapeError, TensorSpec, product, take, take_mut, total};
use crate::linear::{Adjoint, Linear, sum_rows, weight_gradient};
use crate::simd::Isa;
use direction::{Direction, DirectionTape};
use order::Order;

/// The sizes of a [`BiGru`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GruShape {
    inputs: usize,
    hidden: usize,
    layers: usize,
}

impl GruShape {
    /// Features in a frame, units in each direction, and layers.
    pub fn new(inputs: NonZeroUsize, hidden: NonZeroUsize, layers: NonZeroUsize) -> Self {
        Self { inputs: inputs.get(), hidden: hidden.get(), layers: layers.get() }
    }

    fn layer_inputs(&self, layer: usize) -> usize {
        if layer == 0 { self.inputs } else { product([2, self.hidden]) }
    }

    /// The number of weights, without a list as long as the layers.
    fn size(&self) -> usize {
        let layer = |inputs| product([2, 3, self.hidden, total([inputs, self.hidden, 2])]);
        let upper_layers = product([self.layers - 1, layer(self.layer_inputs(1))]);
        let head = product([OUTPUTS, total([self.layer_inputs(1), 1])]);
        total([layer(self.inputs), upper_layers, head])
    }

    /// The tensors of a module with a `torch.nn.GRU` named `gru` and a `Linear` named `head`.
    pub fn tensors(&self) -> Vec<TensorSpec> {
        let (hidden, gates) = (self.hidden, product([3, self.hidden]));
        let mut tensors = Vec::new();
        for layer in 0..self.layers {
            for suffix in ["", "_reverse"] {
                let tensor = |name, shape| {
                    TensorSpec::new(format!("gru.{name}_l{layer}{suffix}"), shape, hidden)
                };
                let (w_ih, w_hh, bias) =
                    ([gates, self.layer_inputs(layer)], [gates, hidden], [gates]);
                tensors.extend([
                    tensor("weight_ih", &w_ih[..]),
                    tensor("weight_hh", &w_hh),
                    tensor("bias_ih", &bias),
                    tensor("bias_hh", &bias),
                ]);
            }
        }
        tensors.extend(TensorSpec::linear("head", product([2, hidden]), OUTPUTS));
        tensors
    }

    /// Dropout factors for each frame: one for each output of each layer but the last.
    pub fn dropout_width(&self) -> usize {
        product([self.layers - 1, 2, self.hidden])
    }
}

/// Packed weights. The two directions of a layer run side by side on rayon's current pool.
#[derive(Debug)]
pub struct BiGru {
    isa: Isa,
    shape: GruShape,
    size: usize,
    layers: Vec<[Direction; 2]>,
    head: Linear,
    from_head: Adjoint,
}

/// Working memory for a [`BiGru`]. Reusing one saves every allocation.
#[derive(Debug, Default)]
pub struct GruTape {
    order: Order,
    /// The input of each layer, and then of the head.
    inputs: Vec<Grid>,
    layers: Vec<[DirectionTape; 2]>,
    head: Grid,
    /// What each direction of the layer above sends down, and room for this layer's.
    from_above: [Grid; 2],
    to_below: [Grid; 2],
    bias_gradient: Grid,
    /// The network whose training pass it holds, until `backward` uses that up.
    recorded: Option<GruShape>,
}

impl BiGru {
    /// Packs `weights`, which are laid out as [`GruShape::tensors`] lists them.
    pub fn new(isa: Isa, shape: GruShape, weights: &[f32]) -> Result<Self, ShapeError> {
        let layer = |layer| {
            [false, true].map(|reverse| {
                Direction::new(isa, shape.layer_inputs(layer), shape.hidden, reverse)
            })
        };
        let size = shape.size();
        ShapeError::check("weights", size, weights.len())?;
        let layers = (0..shape.layers).map(layer).collect();
        let (head, from_head) = Default::default();
        let mut network = Self { isa, shape, size, layers, head, from_head };
        network.load(weights).map(|()| network)
    }

    /// Replaces the weights.
    pub fn load(&mut self, mut weights: &[f32]) -> Result<(), ShapeError> {
        ShapeError::check("weights", self.size, weights.len())?;
        for (layer, [ahead, behind]) in self.layers.iter_mut().enumerate() {
            let tensors = (take(&mut weights, ahead.sizes()), take(&mut weights, behind.sizes()));
            rayon::join(
                || ahead.load(tensors.0, layer == 0),
                || behind.load(tensors.1, layer == 0),
            );
        }
        let width = 2 * self.shape.hidden;
        let [weight, bias] = take(&mut weights, [OUTPUTS * width, OUTPUTS]);
        self.head.load(weight, bias, OUTPUTS);
        self.from_head.load(&[weight], width);
        Ok(())
    }

    /// Gives the outputs for each frame. `frames` joins sequences of these `lengths`.
    pub fn predict(
        &self,
        frames: &[f32],
        lengths: &[usize],
        tape: &mut GruTape,
    ) -> Result<Vec<[f32; OUTPUTS]>, ShapeError> {
        self.run(frames, lengths, None, tape)
    }

    /// Like [`predict`](Self::predict), but records what [`backward`](Self::backward) needs.
    /// `dropout` has [`GruShape::dropout_width`] factors for each frame.
    pub fn forward(
        &self,
        frames: &[f32],
        lengths: &[usize],
        dropout: &[f32],
        tape: &mut GruTape,
    ) -> Result<Vec<[f32; OUTPUTS]>, ShapeError> {
        self.run(frames, lengths, Some(dropout), tape)
    }

    fn run(
        &self,
        frames: &[f32],
        lengths: &[usize],
        dropout: Option<&[f32]>,
        tape: &mut GruTape,
    ) -> Result<Vec<[f32; OUTPUTS]>, ShapeError> {
        let GruShape { inputs, hidden, layers } = self.shape;
        let rows = ShapeError::rows(frames, inputs, lengths)?;
        dropout.map_or(Ok(()), |dropout| self.check_dropout(dropout, rows))?;
        tape.recorded = dropout.map(|_| self.shape);
        tape.order.arrange(lengths);
        tape.inputs.resize_with(layers + 1, Grid::default);
        tape.layers.resize_with(layers, Default::default);
        let order = &tape.order;

        tape.inputs[0].resize(rows, inputs);
        for (row, frame) in order.frames().iter().enumerate() {
            tape.inputs[0].row_mut(row).copy_from_slice(&frames[frame * inputs..][..inputs]);
        }
        for (layer, ([ahead, behind], [first, second])) in
            self.layers.iter().zip(&mut tape.layers).enumerate()
        {
            let input = &tape.inputs[layer];
            rayon::join(
                || ahead.forward(input, order, dropout.is_some(), first),
                || behind.forward(input, order, dropout.is_some(), second),
            );
            let joined = &mut tape.inputs[layer + 1];
            joined.resize(rows, 2 * hidden);
            for (row, &frame) in order.frames().iter().enumerate() {
                let values = joined.row_mut(row);
                values[..hidden].copy_from_slice(first.output.row(row));
                values[hidden..].copy_from_slice(second.output.row(row));
                scale(values, self.factors(dropout.unwrap_or(&[]), layer, frame));
            }
        }

        tape.head.resize(rows, OUTPUTS);
        self.head.apply(self.isa, tape.inputs[layers].matrix(), tape.head.output(0));
        let mut outputs = vec![[0.0; OUTPUTS]; rows];
        for (row, &frame) in order.frames().iter().enumerate() {
            outputs[frame].copy_from_slice(tape.head.row(row));
        }
        Ok(outputs)
    }

    /// Writes each weight's gradient, given the gradient of each output of the last
    /// [`forward`](Self::forward) on this tape, and the same `dropout`.
    pub fn backward(
        &self,
        output_gradients: &[[f32; OUTPUTS]],
        dropout: &[f32],
        tape: &mut GruTape,
        mut gradients: &mut [f32],
    ) -> Result<(), ShapeError> {
        let GruShape { hidden, layers, .. } = self.shape;
        let (order, rows) = (&tape.order, tape.order.frames().len());
        ShapeError::check(
            "recorded pass",
            1,
            usize::from(tape.recorded.take() == Some(self.shape)),
        )?;
        ShapeError::check("output gradients", rows, output_gradients.len())?;
        ShapeError::check("gradients", self.size, gradients.len())?;
        self.check_dropout(dropout, rows)?;
        let mut of_layers: Vec<[&mut [f32]; 2]> = (self.layers.iter())
            .map(|[direction, _]| take_mut(&mut gradients, [direction.sizes().iter().sum(); 2]))
            .collect();

        let [weight, bias] = take_mut(&mut gradients, [OUTPUTS * 2 * hidden, OUTPUTS]);
        for (row, &frame) in order.frames().iter().enumerate() {
            tape.head.row_mut(row).copy_from_slice(&output_gradients[frame]);
        }
        weight_gradient(self.isa, &tape.head, 0..OUTPUTS, &tape.inputs[layers], weight);
        sum_rows(self.isa, &tape.head, OUTPUTS, &mut tape.bias_gradient);
        bias.copy_from_slice(tape.bias_gradient.row(0));
        tape.from_above[0].resize(rows, 2 * hidden);
        self.from_head.apply(
            self.isa,
            tape.head.matrix(),
            Start::Zero,
            tape.from_above[0].output(0),
        );

        for layer in (0..layers).rev() {
            let (input, above) = (&tape.inputs[layer], &tape.from_above);
            let run = |side: usize, own: &mut DirectionTape, gradients: &mut [f32], below| {
                own.output_gradient.resize(rows, hidden);
                for (row, &frame) in order.frames().iter().enumerate() {
                    let (sum, columns) =
                        (own.output_gradient.row_mut(row), side * hidden..(side + 1) * hidden);
                    sum.copy_from_slice(&above[0].row(row)[columns.clone()]);
                    if layer + 1 < layers {
                        let other = &above[1].row(row)[columns.clone()];
                        sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
                        scale(sum, &self.factors(dropout, layer, frame)[columns]);
                    }
                }
                self.layers[layer][side].backward(
                    input,
                    order,
                    own,
                    gradients,
                    (layer > 0).then_some(below),
                );
            };
            let ([first, second], [ahead, behind]) =
                (&mut tape.layers[layer], &mut of_layers[layer]);
            let [below_first, below_second] = &mut tape.to_below;
            rayon::join(
                || run(0, first, ahead, below_first),
                || run(1, second, behind, below_second),
            );
            if layer > 0 {
                std::mem::swap(&mut tape.from_above, &mut tape.to_below);
            }
        }
        Ok(())
    }

    fn check_dropout(&self, dropout: &[f32], rows: usize) -> Result<(), ShapeError> {
        ShapeError::check("dropout factors", rows * self.shape.dropout_width(), dropout.len())
    }

    /// The dropout factors of one layer's output; none for the last layer or in prediction.
    fn factors<'a>(&self, dropout: &'a [f32], layer: usize, frame: usize) -> &'a [f32] {
        if dropout.is_empty() || layer + 1 == self.shape.layers {
            return &[];
        }
        let width = 2 * self.shape.hidden;
        &dropout[frame * self.shape.dropout_width() + layer * width..][..width]
    }
}

fn scale(values: &mut [f32], factors: &[f32]) {
    values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}
