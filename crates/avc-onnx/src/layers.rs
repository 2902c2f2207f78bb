//! The usual layers, each as one call.

use crate::{Attribute, Graph, Value};

impl Graph {
    /// The rectifier.
    pub fn relu(&mut self, input: Value) -> Value {
        self.op("Relu", &[input], &[])
    }

    /// Puts the axes in this order.
    pub fn transpose(&mut self, input: Value, order: &[usize]) -> Value {
        self.op("Transpose", &[input], &[("perm", Attribute::Ints(order))])
    }

    /// A size of 0 keeps the input's.
    pub fn reshape(&mut self, input: Value, shape: &[usize]) -> Value {
        let shape = self.integers(shape);
        self.op("Reshape", &[input, shape], &[])
    }

    /// A linear layer along the last axis. `weights` has a row for each output, as in PyTorch.
    pub fn dense(&mut self, input: Value, weights: &[f32], bias: &[f32]) -> Value {
        let outputs = bias.len();
        let inputs = weights.len() / outputs;
        // Runtimes pack a plain product's constant once, and a transposed one in each run.
        let columns: Vec<f32> = (0..inputs)
            .flat_map(|input| weights[input..].iter().step_by(inputs))
            .copied()
            .collect();
        let columns = self.floats(&[inputs, outputs], &columns);
        let product = self.op("MatMul", &[input, columns], &[]);
        let bias = self.floats(&[outputs], bias);
        self.op("Add", &[product, bias], &[])
    }

    /// Standardises along the last axis, then scales and shifts.
    pub fn layer_norm(
        &mut self,
        input: Value,
        gains: &[f32],
        shifts: &[f32],
        epsilon: f32,
    ) -> Value {
        let gains = self.floats(&[gains.len()], gains);
        let shifts = self.floats(&[shifts.len()], shifts);
        self.op(
            "LayerNormalization",
            &[input, gains, shifts],
            &[("epsilon", Attribute::Float(epsilon))],
        )
    }

    /// Enlarges by `factor`, with half-pixel centres. `mode` is `nearest` or `linear`.
    pub fn enlarge(&mut self, input: Value, factor: f32, mode: &str) -> Value {
        let scales = self.floats(&[4], &[1.0, 1.0, factor, factor]);
        self.op("Resize", &[input, Value::ABSENT, scales], &[("mode", Attribute::Text(mode))])
    }

    /// An operator of two inputs, the second of which is a constant along the last axis.
    pub fn with_constant(&mut self, kind: &str, input: Value, constant: &[f32]) -> Value {
        let constant = self.floats(&[constant.len()], constant);
        self.op(kind, &[input, constant], &[])
    }

    /// Holds values within a range.
    pub fn clip(&mut self, input: Value, low: f32, high: f32) -> Value {
        let [low, high] = [low, high].map(|end| self.floats(&[], &[end]));
        self.op("Clip", &[input, low, high], &[])
    }

    /// The sum along an axis, which stays with the size 1.
    pub fn sum(&mut self, input: Value, axis: usize) -> Value {
        let axes = self.integers(&[axis]);
        self.op("ReduceSum", &[input, axes], &[])
    }

    /// A range of one axis.
    pub fn slice(&mut self, input: Value, axis: usize, range: std::ops::Range<usize>) -> Value {
        let [start, end, axis] =
            [range.start, range.end, axis].map(|number| self.integers(&[number]));
        self.op("Slice", &[input, start, end, axis], &[])
    }

    /// A number where the condition holds, and the input elsewhere.
    pub fn replace(&mut self, condition: Value, number: f32, input: Value) -> Value {
        let number = self.floats(&[], &[number]);
        self.op("Where", &[condition, number, input], &[])
    }
}
