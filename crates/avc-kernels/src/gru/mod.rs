//! A stack of GRU layers, one-way or bidirectional, with a linear head on each frame.

mod direction;
mod gates;
mod order;
mod shape;
mod step;

use crate::gemm::Start;
use crate::grid::Grid;
use crate::layout::{OUTPUTS, ShapeError, take, take_mut};
use crate::linear::{Adjoint, Linear, sum_rows, weight_gradient};
use crate::simd::Isa;
use direction::{Direction, DirectionTape};
use order::Order;
pub use shape::GruShape;
pub use step::GruState;

/// Packed weights. The two directions of a layer run side by side on rayon's current pool.
///
/// ```
/// use avc_kernels::{Gru, GruShape, GruTape, Isa, TensorSpec};
///
/// // 3 features, 8 units, 2 layers.
/// let shape = GruShape::new(3.try_into()?, 8.try_into()?, 2.try_into()?);
/// let weights = vec![0.1; shape.tensors().iter().map(TensorSpec::size).sum()];
/// let gru = Gru::new(Isa::best(), shape, &weights)?;
/// // Sequences of 4 and 6 frames.
/// let outputs = gru.forward(&[0.5; 30], &[4, 6], None, &mut GruTape::default())?;
/// assert_eq!(outputs.len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Gru {
    isa: Isa,
    shape: GruShape,
    size: usize,
    /// Each layer's directions, the one that runs forward in time first.
    layers: Vec<Vec<Direction>>,
    head: Linear,
    from_head: Adjoint,
}

/// Working memory for a [`Gru`]. Reusing one saves every allocation.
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

/// Does the work for each of one or two directions.
fn side_by_side<T: Send>(directions: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    let mut directions = directions.into_iter();
    let Some(first) = directions.next() else { return };
    match directions.next() {
        Some(second) => {
            rayon::join(|| work(first), || work(second));
        }
        None => work(first),
    }
}

impl Gru {
    /// Packs `weights`, which are laid out as [`GruShape::tensors`] lists them.
    ///
    /// # Errors
    /// If their number is not that of the shape.
    pub fn new(isa: Isa, shape: GruShape, weights: &[f32]) -> Result<Self, ShapeError> {
        let layer = |layer| {
            let direction =
                |side| Direction::new(isa, shape.layer_inputs(layer), shape.hidden, side == 1);
            (0..shape.directions).map(direction).collect()
        };
        let size = shape.size();
        ShapeError::check("weights", size, weights.len())?;
        let mut network = Self {
            isa,
            shape,
            size,
            layers: (0..shape.layers).map(layer).collect(),
            head: Linear::default(),
            from_head: Adjoint::default(),
        };
        network.load(weights)?;
        Ok(network)
    }

    /// Replaces the weights.
    ///
    /// # Errors
    /// If their number is not that of the shape.
    pub fn load(&mut self, mut weights: &[f32]) -> Result<(), ShapeError> {
        ShapeError::check("weights", self.size, weights.len())?;
        for (layer, directions) in self.layers.iter_mut().enumerate() {
            let with_tensors = directions.iter_mut().map(|direction| {
                let tensors = take(&mut weights, direction.sizes());
                (direction, tensors)
            });
            side_by_side(with_tensors, |(direction, tensors)| direction.load(tensors, layer == 0));
        }
        let width = self.shape.layer_outputs();
        let [weight, bias] = take(&mut weights, [OUTPUTS * width, OUTPUTS]);
        self.head.load(self.isa, weight, bias, OUTPUTS);
        self.from_head.load(&[weight], width);
        Ok(())
    }

    /// Gives the outputs for each frame. `frames` joins sequences of these `lengths`.
    ///
    /// Training gives `dropout`, with [`GruShape::dropout_width`] factors for each frame. The tape
    /// then records what [`backward`](Self::backward) needs.
    ///
    /// # Errors
    /// If `frames` or `dropout` has another length than `lengths` asks for.
    pub fn forward(
        &self,
        frames: &[f32],
        lengths: &[usize],
        dropout: Option<&[f32]>,
        tape: &mut GruTape,
    ) -> Result<Vec<[f32; OUTPUTS]>, ShapeError> {
        let GruShape { inputs, hidden, layers, .. } = self.shape;
        let rows = ShapeError::rows(frames, inputs, lengths)?;
        if let Some(dropout) = dropout {
            self.check_dropout(dropout, rows)?;
        }
        tape.recorded = dropout.map(|_| self.shape);
        tape.order.arrange(lengths);
        tape.inputs.resize_with(layers + 1, Grid::default);
        tape.layers.resize_with(layers, Default::default);
        let order = &tape.order;

        tape.inputs[0].resize(rows, inputs);
        for (row, frame) in order.frames().iter().enumerate() {
            tape.inputs[0].row_mut(row).copy_from_slice(&frames[frame * inputs..][..inputs]);
        }
        for (layer, (directions, tapes)) in self.layers.iter().zip(&mut tape.layers).enumerate() {
            let input = &tape.inputs[layer];
            side_by_side(directions.iter().zip(&mut *tapes), |(direction, own)| {
                direction.forward(input, order, dropout.is_some(), own);
            });
            let joined = &mut tape.inputs[layer + 1];
            joined.resize(rows, self.shape.layer_outputs());
            for (row, &frame) in order.frames().iter().enumerate() {
                let values = joined.row_mut(row);
                for (part, own) in values.chunks_mut(hidden).zip(&*tapes) {
                    part.copy_from_slice(own.output.row(row));
                }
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
    ///
    /// # Errors
    /// If the tape holds no such pass, or a slice has the wrong length.
    pub fn backward(
        &self,
        output_gradients: &[[f32; OUTPUTS]],
        dropout: &[f32],
        tape: &mut GruTape,
        mut gradients: &mut [f32],
    ) -> Result<(), ShapeError> {
        let GruShape { hidden, layers, directions, .. } = self.shape;
        let width = self.shape.layer_outputs();
        let order = &tape.order;
        let rows = order.frames().len();
        let is_recorded = tape.recorded.take() == Some(self.shape);
        ShapeError::check("recorded pass", 1, usize::from(is_recorded))?;
        ShapeError::check("output gradients", rows, output_gradients.len())?;
        ShapeError::check("gradients", self.size, gradients.len())?;
        self.check_dropout(dropout, rows)?;
        let mut of_layers = Vec::new();
        for layer in &self.layers {
            let size: usize = layer[0].sizes().iter().sum();
            let [of_layer] = take_mut(&mut gradients, [directions * size]);
            of_layers.push(of_layer.chunks_mut(size));
        }

        let [weight, bias] = take_mut(&mut gradients, [OUTPUTS * width, OUTPUTS]);
        for (row, &frame) in order.frames().iter().enumerate() {
            tape.head.row_mut(row).copy_from_slice(&output_gradients[frame]);
        }
        weight_gradient(self.isa, &tape.head, 0..OUTPUTS, &tape.inputs[layers], weight);
        sum_rows(self.isa, &tape.head, OUTPUTS, &mut tape.bias_gradient);
        bias.copy_from_slice(tape.bias_gradient.row(0));
        tape.from_above[0].resize(rows, width);
        self.from_head.apply(
            self.isa,
            tape.head.matrix(),
            Start::Zero,
            tape.from_above[0].output(0),
        );

        for (layer, gradients) in of_layers.into_iter().enumerate().rev() {
            let input = &tape.inputs[layer];
            let above = &tape.from_above;
            let is_below_head = layer + 1 == layers;
            let sides = gradients.zip(&mut tape.layers[layer]).zip(&mut tape.to_below).enumerate();
            side_by_side(sides, |(side, ((gradients, own), below))| {
                own.output_gradient.resize(rows, hidden);
                for (row, &frame) in order.frames().iter().enumerate() {
                    let sum = own.output_gradient.row_mut(row);
                    let columns = side * hidden..(side + 1) * hidden;
                    sum.copy_from_slice(&above[0].row(row)[columns.clone()]);
                    if is_below_head {
                        continue;
                    }
                    if directions == 2 {
                        let other = &above[1].row(row)[columns.clone()];
                        sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
                    }
                    scale(sum, &self.factors(dropout, layer, frame)[columns]);
                }
                let below = (layer > 0).then_some(below);
                self.layers[layer][side].backward(input, order, own, gradients, below);
            });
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
        let width = self.shape.layer_outputs();
        &dropout[frame * self.shape.dropout_width() + layer * width..][..width]
    }
}

fn scale(values: &mut [f32], factors: &[f32]) {
    values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}
