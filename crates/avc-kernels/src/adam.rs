//! Adam and AdamW in one pass over the weights.

use crate::layout::ShapeError;
use crate::simd::{Isa, Kernel, LANES, Vector};

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// One update with PyTorch's formula and its default betas and epsilon.
///
/// Decay drives unused weights towards subnormal numbers, which are slow on many processors, so
/// weights below 1e-15 in size, and moments as negligible, become 0.
#[derive(Clone, Copy, Debug)]
pub struct AdamStep {
    step_size: f32,
    root_correction: f32,
    gradient_decay: f32,
    weight_factor: f32,
}

impl AdamStep {
    /// Adam, which adds the decay to the gradient. `step` counts from 1.
    pub fn adam(step: u64, rate: f64, decay: f64) -> Self {
        Self {
            step_size: (rate / (1.0 - 0.9f64.powf(step as f64))) as f32,
            root_correction: (1.0 - 0.999f64.powf(step as f64)).sqrt().recip() as f32,
            gradient_decay: decay as f32,
            weight_factor: 1.0,
        }
    }

    /// AdamW, which shrinks the weights directly. `step` counts from 1.
    pub fn adamw(step: u64, rate: f64, decay: f64) -> Self {
        Self { weight_factor: (1.0 - rate * decay) as f32, ..Self::adam(step, rate, 0.0) }
    }

    /// Updates the weights and the running means of the gradient and of its square.
    ///
    /// # Errors
    /// If the slices differ in length.
    pub fn apply(
        self,
        isa: Isa,
        weights: &mut [f32],
        gradients: &[f32],
        means: &mut [f32],
        squares: &mut [f32],
    ) -> Result<(), ShapeError> {
        for found in [gradients.len(), means.len(), squares.len()] {
            ShapeError::check("values in each of the optimiser's slices", weights.len(), found)?;
        }
        let (first, second) = Update { step: self, weights, gradients, means, squares }.halves();
        rayon::join(|| isa.run(first), || isa.run(second));
        Ok(())
    }
}

struct Update<'a> {
    step: AdamStep,
    weights: &'a mut [f32],
    gradients: &'a [f32],
    means: &'a mut [f32],
    squares: &'a mut [f32],
}

impl Update<'_> {
    fn halves(self) -> (Self, Self) {
        let step = self.step;
        let count = self.weights.len();
        let half = (count / 2).next_multiple_of(LANES).min(count);
        let (weights, later_weights) = self.weights.split_at_mut(half);
        let (gradients, later_gradients) = self.gradients.split_at(half);
        let (means, later_means) = self.means.split_at_mut(half);
        let (squares, later_squares) = self.squares.split_at_mut(half);
        let second = Self {
            step,
            weights: later_weights,
            gradients: later_gradients,
            means: later_means,
            squares: later_squares,
        };
        (Self { step, weights, gradients, means, squares }, second)
    }
}

#[inline(always)]
fn flush(value: f32, negligible: f32) -> f32 {
    if value.abs() < negligible { 0.0 } else { value }
}

impl Kernel for Update<'_> {
    /// The compiler vectorises this loop for the instruction set that it is inlined into.
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { step, weights, .. } = self;
        let count = weights.len();
        let gradients = &self.gradients[..count];
        let means = &mut self.means[..count];
        let squares = &mut self.squares[..count];
        for index in 0..count {
            let gradient = flush(gradients[index] + step.gradient_decay * weights[index], 1e-17);
            let mean = flush(BETA1 * means[index] + 0.1 * gradient, 1e-25);
            let square = flush(BETA2 * squares[index] + 0.001 * gradient * gradient, 1e-36);
            let change = step.step_size * mean / (square.sqrt() * step.root_correction + EPSILON);
            weights[index] = flush(weights[index] * step.weight_factor - change, 1e-15);
            means[index] = mean;
            squares[index] = square;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unused_weights_never_turn_subnormal() {
        let mut weights = [0.05, -1e-3];
        let mut means = [0.0; 2];
        let mut squares = [0.0; 2];
        for step in 1..20_000 {
            let update = AdamStep::adam(step, 1e-3, 1e-4);
            update.apply(Isa::best(), &mut weights, &[0.0; 2], &mut means, &mut squares).unwrap();
            assert!(![weights, means, squares].as_flattened().iter().any(|v| v.is_subnormal()));
        }
        assert!(weights.iter().all(|weight| weight.abs() < 1e-6), "{weights:?}");
    }
}
