//! One direction of one GRU layer, over a whole batch.

use super::gates::{GatesBackward, GatesForward};
use super::order::Order;
use crate::gemm::Start;
use crate::grid::{Grid, padded};
use crate::layout::take_mut;
use crate::linear::{Adjoint, Linear, sum_rows, weight_gradient};
use crate::simd::Isa;

/// Rows whose input terms are computed at once: enough to fill tiles, few enough to stay in cache.
const BLOCK_ROWS: usize = 48;

#[derive(Debug)]
pub(super) struct Direction {
    isa: Isa,
    inputs: usize,
    hidden: usize,
    reverse: bool,
    from_input: Linear,
    from_state: Linear,
    to_input: Adjoint,
    to_state: Adjoint,
}

#[derive(Debug, Default)]
pub(super) struct DirectionTape {
    pub(super) output: Grid,
    pub(super) output_gradient: Grid,
    gates: Grid,
    previous: Grid,
    recurrent: Grid,
    state: Grid,
    bias_gradient: Grid,
}

impl DirectionTape {
    pub(super) fn forget(&mut self) {
        self.state.zero();
    }
}

impl Direction {
    pub(super) fn new(isa: Isa, inputs: usize, hidden: usize, reverse: bool) -> Self {
        Self {
            isa,
            inputs,
            hidden,
            reverse,
            from_input: Linear::default(),
            from_state: Linear::default(),
            to_input: Adjoint::default(),
            to_state: Adjoint::default(),
        }
    }

    /// The sizes of `weight_ih`, `weight_hh`, `bias_ih` and `bias_hh`.
    pub(super) fn sizes(&self) -> [usize; 4] {
        [self.inputs, self.hidden, 1, 1].map(|columns| 3 * self.hidden * columns)
    }

    pub(super) fn load(&mut self, [w_ih, w_hh, b_ih, b_hh]: [&[f32]; 4], first_layer: bool) {
        self.from_input.load(self.isa, w_ih, b_ih, self.hidden);
        self.from_state.load(self.isa, w_hh, b_hh, self.hidden);
        let [r, z, n] = gates(w_hh);
        self.to_state.load(&[n, r, z], self.hidden);
        if !first_layer {
            self.to_input.load(&gates(w_ih), self.inputs);
        }
    }

    pub(super) fn forward(
        &self,
        input: &Grid,
        order: &Order,
        training: bool,
        tape: &mut DirectionTape,
    ) {
        let rows = input.rows();
        let group = padded(self.hidden);
        tape.output.resize(rows, self.hidden);
        tape.state.resize_zeroed(order.batch(), self.hidden);
        tape.recurrent.resize(order.batch(), 3 * group);
        tape.gates.resize(if training { rows } else { BLOCK_ROWS.max(order.batch()) }, 4 * group);
        if training {
            tape.previous.resize(rows, self.hidden);
        }
        let mut block = 0..0;
        for (index, step) in order.steps(self.reverse).enumerate() {
            if step.start < block.start || step.end > block.end {
                let size = (BLOCK_ROWS / step.len()).max(1) * step.len();
                block = if self.reverse {
                    step.end.saturating_sub(size)..step.end
                } else {
                    step.start..rows.min(step.start + size)
                };
                let first = if training { block.start } else { 0 };
                let terms = tape.gates.output(first).first_columns(3 * group);
                self.from_input.apply(self.isa, input.block(block.clone(), 0..self.inputs), terms);
            }
            let state = tape.state.block(0..step.len(), 0..self.hidden);
            // Going to and fro, a step starts on the weights that the last one left in cache.
            let backwards = index % 2 == 1;
            self.from_state.apply_in_order(self.isa, state, backwards, tape.recurrent.output(0));
            self.isa.run(GatesForward {
                rows: step,
                gates: &mut tape.gates,
                gates_start: if training { 0 } else { block.start },
                recurrent: &mut tape.recurrent,
                state: &mut tape.state,
                output: &mut tape.output,
                previous: training.then_some(&mut tape.previous),
            });
        }
    }

    /// One time step of one sequence, from the state that the tape holds.
    pub(super) fn step(&self, input: &Grid, tape: &mut DirectionTape) {
        let group = padded(self.hidden);
        tape.output.resize(1, self.hidden);
        tape.state.resize(1, self.hidden);
        tape.recurrent.resize(1, 3 * group);
        tape.gates.resize(1, 4 * group);
        let terms = tape.gates.output(0).first_columns(3 * group);
        self.from_input.apply(self.isa, input.matrix(), terms);
        self.from_state.apply(self.isa, tape.state.matrix(), tape.recurrent.output(0));
        self.isa.run(GatesForward {
            rows: 0..1,
            gates: &mut tape.gates,
            gates_start: 0,
            recurrent: &mut tape.recurrent,
            state: &mut tape.state,
            output: &mut tape.output,
            previous: None,
        });
    }

    /// Turns `tape.output_gradient` into the gradients of the weights and, if asked, of the input.
    pub(super) fn backward(
        &self,
        input: &Grid,
        order: &Order,
        tape: &mut DirectionTape,
        mut gradients: &mut [f32],
        input_gradient: Option<&mut Grid>,
    ) {
        let Self { isa, hidden, .. } = *self;
        let group = padded(hidden);
        tape.state.resize_zeroed(order.batch(), hidden);
        let mut steps = order.steps(!self.reverse).peekable();
        while let Some(step) = steps.next() {
            isa.run(GatesBackward {
                rows: step.clone(),
                gates: &mut tape.gates,
                previous: &tape.previous,
                output_gradient: &tape.output_gradient,
                carried: &mut tape.state,
            });
            // The forward pass's rows have left the cache, and come back during the product.
            for row in steps.peek().cloned().unwrap_or_default() {
                for grid in [&tape.gates, &tape.previous, &tape.output_gradient] {
                    grid.prefetch(row);
                }
            }
            let terms = tape.gates.block(step, 0..3 * group);
            self.to_state.apply(isa, terms, Start::Output, tape.state.output(0));
        }

        sum_rows(isa, &tape.gates, 4 * group, &mut tape.bias_gradient);
        let [w_ih, w_hh, b_ih, b_hh] = take_mut(&mut gradients, self.sizes());
        // Where `GatesBackward` left the gradients of PyTorch's gates r, z and n.
        for (weight, bias, source, groups) in
            [(w_hh, b_hh, &tape.previous, [1, 2, 0]), (w_ih, b_ih, input, [1, 2, 3])]
        {
            let gates = weight.chunks_mut(weight.len() / 3).zip(bias.chunks_mut(hidden));
            for ((weight, bias), index) in gates.zip(groups) {
                let columns = index * group..index * group + hidden;
                bias.copy_from_slice(&tape.bias_gradient.row(0)[columns.clone()]);
                weight_gradient(isa, &tape.gates, columns, source, weight);
            }
        }
        if let Some(gradient) = input_gradient {
            gradient.resize(input.rows(), self.inputs);
            let terms = tape.gates.block(0..input.rows(), group..4 * group);
            self.to_input.apply(isa, terms, Start::Zero, gradient.output(0));
        }
    }
}

fn gates(weight: &[f32]) -> [&[f32]; 3] {
    let size = weight.len() / 3;
    [0, 1, 2].map(|gate| &weight[gate * size..][..size])
}
