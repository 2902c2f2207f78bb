//! Runs a face network's layers one after another.

use std::sync::{Mutex, PoisonError};

use multiversion::multiversion;
use rten_gemm::PackedBMatrix;

use super::convolution::{self, Square};
use super::{Operation, Plan};
use crate::Error;

/// A layer's weights, in the form that its kernel reads fastest.
enum Prepared {
    Packed(PackedBMatrix<f32>),
    Spread(Vec<f32>),
}

pub(crate) struct Direct {
    plan: Plan,
    prepared: Vec<Prepared>,
    /// Where each value lies in a run's memory.
    slots: Vec<usize>,
    /// The memory of earlier runs, one for each that was in flight at once.
    spare: Mutex<Vec<Vec<Vec<f32>>>>,
}

impl std::fmt::Debug for Direct {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Direct")
    }
}

/// The slot for a convolution's patches. The image is in slot 0.
const PATCHES: usize = 1;

impl Direct {
    pub(super) fn new(plan: Plan) -> Self {
        let prepared = plan.layers.iter().zip(&plan.shapes[1..]).map(|(layer, shape)| match &layer
            .operation
        {
            Operation::Convolution { is_depthwise: false, weights, bias, .. } => {
                Prepared::Packed(convolution::pack(weights, bias.len()))
            }
            Operation::Convolution { weights, bias, .. } => {
                Prepared::Spread(convolution::spread(weights, bias, shape[1]))
            }
            Operation::Prelu(slopes) => Prepared::Spread(slopes.repeat(shape[1])),
            _ => Prepared::Spread(Vec::new()),
        });
        // Reusing the slots of spent values keeps a run in the cache.
        let mut slots = vec![0];
        for index in 0..plan.layers.len() {
            let is_needed = |value: &usize| {
                plan.outputs.contains(value)
                    || plan.layers[index..].iter().any(|layer| layer.inputs.contains(value))
            };
            let taken: Vec<usize> =
                (0..=index).filter(is_needed).map(|value| slots[value]).collect();
            slots.extend((PATCHES + 1..).find(|slot| !taken.contains(slot)));
        }
        Self { prepared: prepared.collect(), slots, plan, spare: Mutex::default() }
    }

    pub(super) fn run(&self, image: Vec<f32>) -> Result<[Vec<f32>; 2], Error> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut memory = spare().pop().unwrap_or_else(|| {
            vec![Vec::new(); self.slots.iter().max().map_or(0, |last| last + 1)]
        });
        memory[0] = image;
        for index in 0..self.plan.layers.len() {
            let [mut output, mut patches] =
                [self.slots[index + 1], PATCHES].map(|slot| std::mem::take(&mut memory[slot]));
            self.run_layer(
                index,
                &memory,
                &mut patches,
                at_least(&mut output, self.plan.shapes[index + 1].iter().product()),
            )?;
            (memory[self.slots[index + 1]], memory[PATCHES]) = (output, patches);
        }
        let outputs = self.plan.outputs.map(|output| self.value(output, &memory).to_vec());
        spare().push(memory);
        Ok(outputs)
    }

    fn value<'a>(&self, value: usize, memory: &'a [Vec<f32>]) -> &'a [f32] {
        &memory[self.slots[value]][..self.plan.shapes[value].iter().product()]
    }

    fn run_layer(
        &self,
        index: usize,
        memory: &[Vec<f32>],
        patches: &mut Vec<f32>,
        output: &mut [f32],
    ) -> Result<(), Error> {
        let (layer, to) = (&self.plan.layers[index], &self.plan.shapes[index + 1]);
        let (from, side) = (&self.plan.shapes[layer.inputs[0]], to[1]);
        let input = Square {
            values: self.value(layer.inputs[0], memory),
            side: from[1],
            channels: from[from.len() - 1],
        };
        match (&layer.operation, &self.prepared[index]) {
            (Operation::Convolution { window, bias, .. }, Prepared::Packed(weights))
                if (window.side, window.stride) == (1, 1) =>
            {
                convolution::product(input.values, weights, bias, output)?
            }
            (Operation::Convolution { window, bias, .. }, Prepared::Packed(weights)) => {
                let patches = at_least(patches, (side * window.side).pow(2) * input.channels);
                convolution::patches(input, *window, side, patches);
                convolution::product(patches, weights, bias, output)?;
            }
            (Operation::Convolution { window, .. }, Prepared::Spread(weights)) => {
                convolution::depthwise(input, *window, side, weights, output)
            }
            (Operation::Prelu(_), Prepared::Spread(slopes)) => prelu(input.values, slopes, output),
            (Operation::Add, _) => output
                .iter_mut()
                .zip(input.values)
                .zip(self.value(layer.inputs[1], memory))
                .for_each(|((sum, a), b)| *sum = a + b),
            (Operation::Relu, _) => output
                .iter_mut()
                .zip(input.values)
                .for_each(|(to, &value)| *to = if value > 0.0 { value } else { 0.0 }),
            (Operation::MaxPool(window), _) => convolution::max_pool(input, *window, side, output),
            (&Operation::Pad([[top, _], [left, _], [front, _]]), _) => {
                output.fill(0.0);
                for (row, values) in
                    input.values.chunks_exact(input.side * input.channels).enumerate()
                {
                    let pixels =
                        output[((row + top) * side + left) * to[3]..].chunks_exact_mut(to[3]);
                    pixels.zip(values.chunks_exact(input.channels)).for_each(|(to, values)| {
                        to[front..][..values.len()].copy_from_slice(values)
                    });
                }
            }
            (&Operation::Concatenate { axis }, _) => {
                let runs: usize = to[..axis].iter().product();
                let parts = (0..runs).flat_map(|run| {
                    layer.inputs.iter().filter_map(move |&input| {
                        Some(self.value(input, memory))
                            .and_then(|values| values.chunks(values.len() / runs).nth(run))
                    })
                });
                output.iter_mut().zip(parts.flatten()).for_each(|(to, value)| *to = *value);
            }
            (Operation::Resize, _) => enlarge(input, side, output),
            (&Operation::DepthToSpace { block }, _) => {
                for (pixel, values) in output.chunks_exact_mut(to[3]).enumerate() {
                    let (row, column) = (pixel / side, pixel % side);
                    values.copy_from_slice(
                        &input.from(row / block, column / block)
                            [(row % block * block + column % block) * to[3]..][..to[3]],
                    );
                }
            }
            (Operation::Reshape | Operation::Prelu(_), _) => output.copy_from_slice(input.values),
        }
        Ok(())
    }
}

/// The first `length` values, which may be left from an earlier layer.
fn at_least(buffer: &mut Vec<f32>, length: usize) -> &mut [f32] {
    buffer.resize(length.max(buffer.len()), 0.0);
    &mut buffer[..length]
}

#[multiversion(targets("x86_64+avx2"))]
fn prelu(input: &[f32], slopes: &[f32], output: &mut [f32]) {
    for (output, input) in
        output.chunks_exact_mut(slopes.len()).zip(input.chunks_exact(slopes.len()))
    {
        for ((to, &value), &slope) in output.iter_mut().zip(input).zip(slopes) {
            *to = value * if value > 0.0 { 1.0 } else { slope };
        }
    }
}

/// Bilinear, with half-pixel centres.
fn enlarge(input: Square, side: usize, output: &mut [f32]) {
    for (pixel, values) in output.chunks_exact_mut(input.channels).enumerate() {
        let [(top, bottom, down), (left, right, across)] = [pixel / side, pixel % side].map(|at| {
            let at = ((at as f32 + 0.5) * input.side as f32 / side as f32 - 0.5).max(0.0);
            (at as usize, (at as usize + 1).min(input.side - 1), at.fract())
        });
        let row = |y: usize| {
            input
                .from(y, left)
                .iter()
                .zip(input.from(y, right))
                .map(move |(a, b)| a + across * (b - a))
        };
        values
            .iter_mut()
            .zip(row(top).zip(row(bottom)))
            .for_each(|(value, (upper, lower))| *value = upper + down * (lower - upper));
    }
}
