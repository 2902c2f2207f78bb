//! Attention pooling of a bag of frames: a projection, then equations 1 to 4 of the HRI-AVC paper.
//!
//! Nothing non-linear stands between the projection and equation 1, so the two are multiplied into
//! one matrix, once for each update instead of once for each frame.

mod rows;

use std::num::NonZeroUsize;
use std::ops::Range;

use crate::gemm::{Matrix, Output, Start, multiply};
use crate::grid::Grid;
use crate::layout::{OUTPUTS, ShapeError, TensorSpec, product, take, take_mut, total};
use crate::linear::{Adjoint, Linear, sum_rows, weight_gradient};
use crate::simd::Isa;
use rows::{Pool, Score, ThroughTanh, Unpool};

/// Frames that go through both layers at once, so that they stay in the cache.
const BLOCK_ROWS: usize = 96;

/// The sizes of an [`Aggregator`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AggregatorShape {
    inputs: usize,
    hidden: usize,
}

impl AggregatorShape {
    /// Features in a frame, and the width after the projection.
    pub fn new(inputs: NonZeroUsize, hidden: NonZeroUsize) -> Self {
        Self { inputs: inputs.get(), hidden: hidden.get() }
    }

    /// The tensors of the `torch.nn.Linear` layers `project`, `key` (W1), `score` (g, without a
    /// bias), `value` (W2) and `head` (Wk).
    pub fn tensors(&self) -> Vec<TensorSpec> {
        let Self { inputs, hidden } = *self;
        let mut tensors = Vec::from(TensorSpec::linear("project", inputs, hidden));
        tensors.extend(TensorSpec::linear("key", hidden, hidden));
        tensors.push(TensorSpec::new("score.weight".into(), &[1, hidden], hidden));
        tensors.extend(TensorSpec::linear("value", hidden, hidden));
        tensors.extend(TensorSpec::linear("head", hidden, OUTPUTS));
        tensors
    }

    fn sizes(&self) -> [usize; 9] {
        let hidden = self.hidden;
        let projection = product([hidden, self.inputs]);
        let square = product([hidden, hidden]);
        let head = product([OUTPUTS, hidden]);
        [projection, hidden, square, hidden, hidden, square, hidden, head, OUTPUTS]
    }
}

/// Packed weights. With `score.weight` all zero, it is mean pooling.
///
/// ```
/// use avc_kernels::{Aggregator, AggregatorShape, AggregatorTape, Isa, TensorSpec};
///
/// let shape = AggregatorShape::new(3.try_into()?, 8.try_into()?);
/// let weights = vec![0.1; shape.tensors().iter().map(TensorSpec::size).sum()];
/// let mut tape = AggregatorTape::default();
/// // One bag of four equal frames.
/// Aggregator::new(Isa::best(), shape, &weights)?.forward(&[0.5; 12], &[4], &mut tape)?;
/// assert_eq!(tape.attention(), [0.25; 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Aggregator {
    isa: Isa,
    shape: AggregatorShape,
    projection: Grid,
    projection_transposed: Linear,
    key_weight: Vec<f32>,
    projection_bias: Vec<f32>,
    key: Linear,
    direction: Grid,
    value: Linear,
    from_value: Adjoint,
    head: Linear,
    from_head: Adjoint,
}

/// Working memory for an [`Aggregator`]. Reusing one saves most allocations.
#[derive(Debug, Default)]
pub struct AggregatorTape {
    bags: Vec<Range<usize>>,
    frames: Grid,
    keys: Grid,
    values: Grid,
    derivatives: Grid,
    attention: Vec<f32>,
    contexts: Grid,
    context_gradients: Grid,
    outputs: Grid,
    folded_gradient: Grid,
    sums: Grid,
    recorded: Option<AggregatorShape>,
}

impl AggregatorTape {
    /// Each frame's weight in the last pass. A bag's weights sum to 1.
    pub fn attention(&self) -> &[f32] {
        &self.attention
    }
}

impl Aggregator {
    /// Packs `weights`, which are laid out as [`AggregatorShape::tensors`] lists them.
    ///
    /// # Errors
    /// If their number is not that of the shape.
    pub fn new(isa: Isa, shape: AggregatorShape, weights: &[f32]) -> Result<Self, ShapeError> {
        let mut network = Self {
            isa,
            shape,
            projection: Grid::default(),
            projection_transposed: Linear::default(),
            key_weight: Vec::new(),
            projection_bias: Vec::new(),
            key: Linear::default(),
            direction: Grid::default(),
            value: Linear::default(),
            from_value: Adjoint::default(),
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
        let AggregatorShape { inputs, hidden } = self.shape;
        ShapeError::check("weights", total(self.shape.sizes()), weights.len())?;
        let [w_p, b_p, w_1, b_1, g, w_2, b_2, w_k, b_k] = take(&mut weights, self.shape.sizes());

        self.projection.resize(hidden, inputs);
        for (unit, row) in w_p.chunks(inputs).enumerate() {
            self.projection.row_mut(unit).copy_from_slice(row);
        }
        let mut folded = vec![0.0; hidden * inputs];
        let output = Output::new(&mut folded, inputs);
        multiply(self.isa, Matrix::new(w_1, hidden), self.projection.strips(), Start::Zero, output);
        let bias = |(row, bias): (&[f32], &f32)| {
            row.iter().zip(b_p).fold(*bias, |sum, (w, b)| sum + w * b)
        };
        let folded_bias: Vec<f32> = w_1.chunks(hidden).zip(b_1).map(bias).collect();
        self.key.load(self.isa, &folded, &folded_bias, hidden);
        self.projection_transposed.load(self.isa, w_p, &vec![0.0; hidden], hidden);
        w_1.clone_into(&mut self.key_weight);
        b_p.clone_into(&mut self.projection_bias);

        self.direction.resize(1, hidden);
        self.direction.row_mut(0).copy_from_slice(g);
        self.value.load(self.isa, w_2, b_2, hidden);
        self.from_value.load(&[w_2], hidden);
        self.head.load(self.isa, w_k, b_k, OUTPUTS);
        self.from_head.load(&[w_k], hidden);
        Ok(())
    }

    /// Gives each bag's outputs, in 0..1. `frames` joins bags of these `lengths`.
    ///
    /// # Errors
    /// If `frames` does not hold that many frames of the network's width.
    pub fn forward(
        &self,
        frames: &[f32],
        lengths: &[usize],
        tape: &mut AggregatorTape,
    ) -> Result<Vec<[f32; OUTPUTS]>, ShapeError> {
        let isa = self.isa;
        let AggregatorShape { inputs, hidden } = self.shape;
        let count = ShapeError::rows(frames, inputs, lengths)?;
        tape.recorded = Some(self.shape);
        tape.frames.resize(count, inputs);
        for grid in [&mut tape.keys, &mut tape.values, &mut tape.derivatives] {
            grid.resize(count, hidden);
        }
        tape.attention.resize(count, 0.0);
        tape.contexts.resize_zeroed(lengths.len(), hidden);

        for (block, frames) in frames.chunks(BLOCK_ROWS * inputs).enumerate() {
            self.keys_and_values(block * BLOCK_ROWS, frames, tape);
        }
        tape.bags.clear();
        for (bag, length) in lengths.iter().enumerate() {
            let start = tape.bags.last().map_or(0, |rows| rows.end);
            tape.bags.push(start..start + length);
            softmax(&mut tape.attention[start..start + length]);
            isa.run(Pool {
                rows: start..start + length,
                values: &mut tape.values,
                derivatives: &mut tape.derivatives,
                attention: &tape.attention,
                context: tape.contexts.lines_mut(bag),
            });
        }

        tape.outputs.resize(lengths.len(), OUTPUTS);
        self.head.apply(isa, tape.contexts.matrix(), tape.outputs.output(0));
        let squash = |bag| {
            let outputs = tape.outputs.row_mut(bag);
            outputs.iter_mut().for_each(|logit| *logit = 1.0 / (1.0 + (-*logit).exp()));
            std::array::from_fn(|output| outputs[output])
        };
        Ok((0..lengths.len()).map(squash).collect())
    }

    /// Equation 1, the scores, and equation 3 up to its GeLU, for the frames from `first` on.
    fn keys_and_values(&self, first: usize, frames: &[f32], tape: &mut AggregatorTape) {
        let AggregatorShape { inputs, hidden } = self.shape;
        let rows = first..first + frames.len() / inputs;
        for (row, frame) in rows.clone().zip(frames.chunks(inputs)) {
            tape.frames.row_mut(row).copy_from_slice(frame);
        }
        self.key.apply(
            self.isa,
            tape.frames.block(rows.clone(), 0..inputs),
            tape.keys.output(first),
        );
        self.isa.run(Score {
            rows: rows.clone(),
            keys: &mut tape.keys,
            direction: self.direction.lines(0),
            scores: &mut tape.attention,
        });
        self.value.apply(self.isa, tape.keys.block(rows, 0..hidden), tape.values.output(first));
    }

    /// Writes each weight's gradient, given the gradient of each output of the last
    /// [`forward`](Self::forward) on this tape.
    ///
    /// # Errors
    /// If the tape holds no such pass, or a slice has the wrong length.
    pub fn backward(
        &self,
        output_gradients: &[[f32; OUTPUTS]],
        tape: &mut AggregatorTape,
        mut gradients: &mut [f32],
    ) -> Result<(), ShapeError> {
        let isa = self.isa;
        let hidden = self.shape.hidden;
        let is_recorded = tape.recorded.take() == Some(self.shape);
        ShapeError::check("recorded pass", 1, usize::from(is_recorded))?;
        ShapeError::check("output gradients", tape.bags.len(), output_gradients.len())?;
        ShapeError::check("gradients", total(self.shape.sizes()), gradients.len())?;
        let [w_p, b_p, w_1, b_1, g, w_2, b_2, w_k, b_k] =
            take_mut(&mut gradients, self.shape.sizes());
        let layer = |outputs: &Grid,
                     inputs: &Grid,
                     sums: &mut Grid,
                     weight: &mut [f32],
                     bias: &mut [f32]| {
            weight_gradient(isa, outputs, 0..bias.len(), inputs, weight);
            sum_rows(isa, outputs, bias.len(), sums);
            bias.copy_from_slice(sums.row(0));
        };

        for (bag, gradients) in output_gradients.iter().enumerate() {
            for (output, gradient) in tape.outputs.row_mut(bag).iter_mut().zip(gradients) {
                *output *= (1.0 - *output) * gradient;
            }
        }
        layer(&tape.outputs, &tape.contexts, &mut tape.sums, w_k, b_k);
        tape.context_gradients.resize(tape.bags.len(), hidden);
        self.from_head.apply(
            isa,
            tape.outputs.matrix(),
            Start::Zero,
            tape.context_gradients.output(0),
        );

        tape.sums.resize_zeroed(1, hidden);
        for (bag, rows) in tape.bags.iter().enumerate() {
            isa.run(Unpool {
                rows: rows.clone(),
                keys: &tape.keys,
                values: &mut tape.values,
                derivatives: &mut tape.derivatives,
                attention: &tape.attention,
                context: tape.contexts.lines(bag),
                context_gradient: tape.context_gradients.lines(bag),
                direction: self.direction.lines(0),
                direction_gradient: tape.sums.lines_mut(0),
            });
        }
        g.copy_from_slice(tape.sums.row(0));
        layer(&tape.derivatives, &tape.keys, &mut tape.sums, w_2, b_2);
        self.from_value.apply(isa, tape.derivatives.matrix(), Start::Output, tape.values.output(0));
        isa.run(ThroughTanh { outputs: &tape.keys, gradients: &mut tape.values });

        // `w_p` holds the folded matrix's gradient until `unfold` replaces it.
        layer(&tape.values, &tape.frames, &mut tape.sums, w_p, b_1);
        self.unfold(&mut tape.folded_gradient, b_1, [w_p, b_p, w_1]);
        Ok(())
    }

    /// The chain rule through `W = W1 Wp` and `b = W1 bp + b1`.
    fn unfold(&self, folded: &mut Grid, bias_gradient: &[f32], [w_p, b_p, w_1]: [&mut [f32]; 3]) {
        let AggregatorShape { inputs, hidden } = self.shape;
        let Self { key_weight, projection_bias, .. } = self;
        folded.resize(hidden, inputs);
        for (unit, row) in w_p.chunks(inputs).enumerate() {
            folded.row_mut(unit).copy_from_slice(row);
        }
        let transposed = Matrix::new(key_weight, hidden).transposed();
        multiply(self.isa, transposed, folded.strips(), Start::Zero, Output::new(w_p, inputs));
        self.projection_transposed.apply(self.isa, folded.matrix(), Output::new(w_1, hidden));
        b_p.fill(0.0);
        for ((row, weights), gradient) in
            w_1.chunks_mut(hidden).zip(key_weight.chunks(hidden)).zip(bias_gradient)
        {
            row.iter_mut().zip(projection_bias).for_each(|(sum, bias)| *sum += gradient * bias);
            b_p.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += gradient * weight);
        }
    }
}

fn softmax(scores: &mut [f32]) {
    let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    // A frame this far down adds nothing, and its products would be subnormal.
    let weight = |gap: f32| if gap < -40.0 { 0.0 } else { gap.exp() };
    scores.iter_mut().for_each(|score| *score = weight(*score - highest));
    let total = scores.iter().copied().map(f64::from).sum::<f64>() as f32;
    scores.iter_mut().for_each(|score| *score /= total);
}
