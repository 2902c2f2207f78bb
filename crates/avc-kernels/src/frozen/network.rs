//! Runs a network's steps, in memory that is reused.

use super::attention::attend;
use super::bytes::ByteRows;
use super::finish::Finish;
use super::steps::{Step, Work, fuse};
use super::tensor::{Spares, Tensor, stride};
use super::{Misfit, Plan, Shape, Value};
use crate::buffer::Buffer;
use crate::gemm::Output;
use crate::grid::padded;
use crate::simd::Isa;

/// A [`Plan`] that is ready to run, from any number of threads at once. Large layers are shared on
/// rayon's current pool. Tests hold each layer within 1e-4 of a plain twin, on values near 1.
pub struct Network {
    isa: Isa,
    steps: Vec<(Value, Step)>,
    shapes: Vec<Shape>,
    outputs: Vec<Value>,
    /// Which of a run's buffers holds each value.
    slots: Vec<usize>,
    memory: Spares<Vec<Buffer>>,
    scratch: Spares<Buffer>,
    byte_rows: Spares<(ByteRows, Buffer)>,
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Network").field("steps", &self.steps.len()).finish_non_exhaustive()
    }
}

impl Network {
    /// Packs the weights. `outputs` are values of this plan.
    pub fn new(isa: Isa, plan: Plan, outputs: &[Value]) -> Self {
        let Plan { layers, shapes } = plan;
        let steps = fuse(isa, layers, &shapes, outputs);
        Self {
            isa,
            slots: assign_slots(&steps, shapes.len(), outputs),
            steps,
            shapes,
            outputs: outputs.to_vec(),
            memory: Spares::default(),
            scratch: Spares::default(),
            byte_rows: Spares::default(),
        }
    }

    /// Gives each output. Like the input, they have the channels last, and no padding.
    ///
    /// # Errors
    /// If the input has another size than the plan's.
    pub fn run(&self, input: &[f32]) -> Result<Vec<Vec<f32>>, Misfit> {
        let size = self.shapes[Value::INPUT.0].size();
        if input.len() != size {
            return Err(Misfit(format!("it takes {size} values, not {}", input.len())));
        }
        Ok(self.memory.lend(|memory| {
            memory.resize_with(self.slots.iter().max().map_or(0, |last| last + 1), Buffer::default);
            for (result, step) in &self.steps {
                let slot = self.slots[result.0];
                let mut buffer = std::mem::take(&mut memory[slot]);
                self.run_step(step, self.shapes[result.0], input, memory, &mut buffer);
                memory[slot] = buffer;
            }
            self.outputs.iter().map(|&value| unpadded(self.tensor(value, input, memory))).collect()
        }))
    }

    fn tensor<'a>(&self, value: Value, input: &'a [f32], memory: &'a [Buffer]) -> Tensor<'a> {
        let shape = self.shapes[value.0];
        if value == Value::INPUT {
            return Tensor::new(input, shape, shape.channels());
        }
        let stride = stride(shape.channels());
        Tensor::new(memory[self.slots[value.0]].range(0, shape.rows() * stride), shape, stride)
    }

    fn run_step(
        &self,
        step: &Step,
        shape: Shape,
        input: &[f32],
        memory: &[Buffer],
        result: &mut Buffer,
    ) {
        let tensor = |value: Value| self.tensor(value, input, memory);
        let inputs: Vec<Tensor> = step.inputs.iter().copied().map(tensor).collect();
        let finish = Finish::new(step.skip.map(tensor), step.activation.as_ref());
        let stride = stride(shape.channels());
        let values = result.at_least(shape.rows() * stride);
        let output = Output::with_stride(values, shape.rows(), padded(shape.channels()), stride);
        match &step.work {
            Work::Convolution(layer) => layer.run(inputs[0], finish, output, &self.scratch),
            Work::Bytes(layer) => layer.run(self.isa, inputs[0], finish, output, &self.byte_rows),
            Work::SmallTiles(layer) => layer.run(inputs[0], finish, output, &self.scratch),
            Work::LargeTiles(layer) => layer.run(inputs[0], finish, output, &self.scratch),
            Work::Depthwise(layer) => {
                layer.run(self.isa, inputs[0], 0..shape.rows(), finish, output)
            }
            Work::Attention { heads } => attend(self.isa, *heads, inputs[0], output, &self.scratch),
            Work::Rows(layer) => layer.run(self.isa, &inputs, finish, output),
        }
    }
}

fn unpadded(tensor: Tensor) -> Vec<f32> {
    let mut values = Vec::with_capacity(tensor.rows * tensor.channels);
    for row in 0..tensor.rows {
        values.extend_from_slice(tensor.row(row));
    }
    values
}

/// Each result takes the buffer that was given up last, which is the most likely to be in the cache.
fn assign_slots(steps: &[(Value, Step)], values: usize, outputs: &[Value]) -> Vec<usize> {
    let mut readers = vec![0; values];
    for value in steps.iter().flat_map(|(_, step)| step.reads()).chain(outputs.iter().copied()) {
        readers[value.0] += 1;
    }
    let mut slots = vec![0; values];
    let mut free = Vec::new();
    let mut count = 0;
    for (result, step) in steps {
        slots[result.0] = free.pop().unwrap_or(count);
        count = count.max(slots[result.0] + 1);
        for value in step.reads().filter(|&value| value != Value::INPUT) {
            readers[value.0] -= 1;
            if readers[value.0] == 0 {
                free.push(slots[value.0]);
            }
        }
    }
    slots
}
