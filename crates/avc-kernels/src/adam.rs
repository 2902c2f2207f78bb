//! Adam and AdamW in one pass over the weights.

use crate::layout::ShapeError;
use crate::simd::{Isa, Kernel, Vector};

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
        let half = (weights.len() / 2).next_multiple_of(crate::simd::LANES).min(weights.len());
        let (weights, gradients) = (weights.split_at_mut(half), gradients.split_at(half));
        let (means, squares) = (means.split_at_mut(half), squares.split_at_mut(half));
        rayon::join(
            || isa.run(Update(self, weights.0, gradients.0, means.0, squares.0)),
            || isa.run(Update(self, weights.1, gradients.1, means.1, squares.1)),
        );
        Ok(())
    }
}

struct Update<'a>(AdamStep, &'a mut [f32], &'a [f32], &'a mut [f32], &'a mut [f32]);

#[inline(always)]
fn flush(value: f32, negligible: f32) -> f32 {
    if value.abs() < negligible { 0.0 } else { value }
}

impl Kernel for Update<'_> {
    /// The compiler vectorises this loop for the instruction set that it is inlined into.
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Update(step, weights, gradients, means, squares) = self;
        let count = weights.len();
        let (gradients, means, squares) =
            (&gradients[..count], &mut means[..count], &mut squares[..count]);
        for index in 0..count {
            let gradient = flush(gradients[index] + step.gradient_decay * weights[index], 1e-17);
            let mean = flush(BETA1 * means[index] + 0.1 * gradient, 1e-25);
            let square = flush(BETA2 * squares[index] + 0.001 * gradient * gradient, 1e-36);
            let change = step.step_size * mean / (square.sqrt() * step.root_correction + EPSILON);
            weights[index] = flush(weights[index] * step.weight_factor - change, 1e-15);
            (means[index], squares[index]) = (mean, square);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unused_weights_never_turn_subnormal() {
        let (mut weights, mut means, mut squares) = ([0.05, -1e-3], [0.0; 2], [0.0; 2]);
        for step in 1..20_000 {
            let update = AdamStep::adam(step, 1e-3, 1e-4);
            update.apply(Isa::best(), &mut weights, &[0.0; 2], &mut means, &mut squares).unwrap();
            assert!(![weights, means, squares].as_flattened().iter().any(|v| v.is_subnormal()));
        }
        assert!(weights.iter().all(|weight| weight.abs() < 1e-6), "{weights:?}");
    }
}
