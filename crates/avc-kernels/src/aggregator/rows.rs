//! The aggregator's element-wise passes over the frames of a bag.

use std::ops::Range;

use crate::grid::Grid;
use crate::simd::math::{gelu, tanh};
use crate::simd::{Kernel, Line, Vector, sum_lanes};

#[inline(always)]
fn dot<V: Vector>(left: &[Line], right: &[Line]) -> f32 {
    let mut sum = V::splat(0.0);
    for (left, right) in left.iter().zip(right) {
        sum = V::load(left).mul_add(V::load(right), sum);
    }
    sum_lanes(sum)
}

#[inline(always)]
fn add_scaled<V: Vector>(sums: &mut [Line], factor: f32, lines: &[Line]) {
    for (sum, line) in sums.iter_mut().zip(lines) {
        V::splat(factor).mul_add(V::load(line), V::load(sum)).store(sum);
    }
}

/// Equation 1's tanh, in place, and each frame's score `gᵀs`.
pub(super) struct Score<'a> {
    pub(super) rows: Range<usize>,
    pub(super) keys: &'a mut Grid,
    pub(super) direction: &'a [Line],
    pub(super) scores: &'a mut [f32],
}

impl Kernel for Score<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for row in self.rows {
            let key = self.keys.lines_mut(row);
            for line in key.iter_mut() {
                tanh(V::load(line)).store(line);
            }
            self.scores[row] = dot::<V>(key, self.direction);
        }
    }
}

/// Equation 3's GeLU, in place, with its derivative, and the weighted sum of equation 4.
pub(super) struct Pool<'a> {
    pub(super) rows: Range<usize>,
    pub(super) values: &'a mut Grid,
    pub(super) derivatives: &'a mut Grid,
    pub(super) attention: &'a [f32],
    pub(super) context: &'a mut [Line],
}

impl Kernel for Pool<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for row in self.rows {
            let values = self.values.lines_mut(row);
            for (line, derivative_line) in values.iter_mut().zip(self.derivatives.lines_mut(row)) {
                let (value, derivative) = gelu(V::load(line));
                value.store(line);
                derivative.store(derivative_line);
            }
            add_scaled::<V>(self.context, self.attention[row], values);
        }
    }
}

/// The gradient of [`Pool`] and the softmax: derivatives become the gradients before GeLU, and values
/// become the part of the keys' gradient that flows through the scores.
pub(super) struct Unpool<'a> {
    pub(super) rows: Range<usize>,
    pub(super) keys: &'a Grid,
    pub(super) values: &'a mut Grid,
    pub(super) derivatives: &'a mut Grid,
    pub(super) attention: &'a [f32],
    pub(super) context: &'a [Line],
    pub(super) context_gradient: &'a [Line],
    pub(super) direction: &'a [Line],
    pub(super) direction_gradient: &'a mut [Line],
}

impl Kernel for Unpool<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let mean = dot::<V>(self.context, self.context_gradient);
        for row in self.rows {
            let weight = self.attention[row];
            let values = self.values.lines_mut(row);
            let score_gradient = weight * (dot::<V>(values, self.context_gradient) - mean);
            add_scaled::<V>(self.direction_gradient, score_gradient, self.keys.lines(row));
            for (line, direction) in values.iter_mut().zip(self.direction) {
                (V::splat(score_gradient) * V::load(direction)).store(line);
            }
            for (derivative, gradient) in
                self.derivatives.lines_mut(row).iter_mut().zip(self.context_gradient)
            {
                (V::splat(weight) * V::load(gradient) * V::load(derivative)).store(derivative);
            }
        }
    }
}

/// Multiplies gradients by the derivative of tanh, given its outputs.
pub(super) struct ThroughTanh<'a> {
    pub(super) outputs: &'a Grid,
    pub(super) gradients: &'a mut Grid,
}

impl Kernel for ThroughTanh<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for row in 0..self.outputs.rows() {
            for (line, output) in
                self.gradients.lines_mut(row).iter_mut().zip(self.outputs.lines(row))
            {
                let output = V::load(output);
                (V::load(line) * (V::splat(1.0) - output * output)).store(line);
            }
        }
    }
}
