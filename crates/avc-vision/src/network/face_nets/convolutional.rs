//! The detectors and the mesh networks, from TFLite's operators to a plan.

use std::collections::HashMap;

use avc_kernels::frozen::{Operation, Plan, Shape, Value, Window};

use super::tflite::{Model, Operator, code};

/// Fields of the operators' options.
const STRIDE: usize = 1;
const POOL_SIDE: usize = 3;
const BLOCK_SIDE: usize = 0;
const ADD_ACTIVATION: usize = 0;
const CONV_ACTIVATION: usize = 3;
const DEPTHWISE_ACTIVATION: usize = 4;

const NO_ACTIVATION: u8 = 0;
const RELU_ACTIVATION: u8 = 1;

pub(super) struct Converted {
    pub(super) plan: Plan,
    /// The first two outputs, each as the values that it joins.
    pub(super) outputs: [Vec<Value>; 2],
}

/// What stands for one of the file's tensors.
#[derive(Clone)]
enum Tensor {
    /// With the pixels of padding before and after, which the next window takes on.
    Image { value: Value, before: usize, after: usize },
    /// Flattened values, one after another, on their way to an output.
    Flat(Vec<Value>),
}

impl Tensor {
    fn of(value: Value) -> Self {
        Self::Image { value, before: 0, after: 0 }
    }

    fn unpadded(&self) -> Option<Value> {
        match *self {
            Self::Image { value, before: 0, after: 0 } => Some(value),
            _ => None,
        }
    }

    fn flattened(&self) -> Option<Vec<Value>> {
        match self {
            Self::Image { .. } => Some(vec![self.unpadded()?]),
            Self::Flat(values) => Some(values.clone()),
        }
    }
}

pub(super) fn read(file: &[u8]) -> Option<Converted> {
    let model = Model::read(file)?;
    let image = *model.inputs.first()?;
    let [_, side, _, channels] = model.shape(image)?.try_into().ok()?;
    let mut converter = Converter {
        model: &model,
        plan: Plan::new(Shape::Image { side, channels }),
        tensors: HashMap::from([(image, Tensor::of(Value::INPUT))]),
    };
    for operator in &model.operators {
        // The mesh with irises has a third output, which starts with a sigmoid and is not used.
        let is_needed = operator.code != code::LOGISTIC && converter.input(operator, 0).is_some();
        if is_needed {
            let result = converter.convert(operator)?;
            converter.tensors.insert(operator.output, result);
        }
    }
    let output = |place: usize| converter.tensors.get(model.outputs.get(place)?)?.flattened();
    let outputs = [output(0)?, output(1)?];
    Some(Converted { plan: converter.plan, outputs })
}

struct Converter<'a> {
    model: &'a Model<'a>,
    plan: Plan,
    tensors: HashMap<usize, Tensor>,
}

impl Converter<'_> {
    fn input(&self, operator: &Operator, place: usize) -> Option<&Tensor> {
        self.tensors.get(operator.inputs.get(place)?)
    }

    fn constant(&self, operator: &Operator, place: usize) -> Option<Vec<f32>> {
        self.model.floats(*operator.inputs.get(place)?)
    }

    fn convert(&mut self, operator: &Operator) -> Option<Tensor> {
        let input = self.input(operator, 0)?.clone();
        let (operation, inputs) = match operator.code {
            code::PAD => return self.padded(operator, input.unpadded()?),
            code::RESHAPE => return Some(Tensor::Flat(input.flattened()?)),
            code::CONCATENATION => {
                let second = self.input(operator, 1)?.flattened()?;
                return Some(Tensor::Flat([input.flattened()?, second].concat()));
            }
            code::CONV_2D | code::DEPTHWISE_CONV_2D => {
                let [_, side, _, _] =
                    self.model.shape(*operator.inputs.get(1)?)?.try_into().ok()?;
                let (value, window) = self.window(operator, side)?;
                let weights = self.constant(operator, 1)?;
                let bias = self.constant(operator, 2)?;
                if operator.code == code::CONV_2D {
                    (Operation::Convolution { window, weights, bias }, vec![value])
                } else {
                    (Operation::Depthwise { window, weights, bias }, vec![value])
                }
            }
            code::MAX_POOL_2D => {
                let (_, window) = self.window(operator, operator.options?.number(POOL_SIDE))?;
                (Operation::MaxPool(window), vec![input.unpadded()?])
            }
            code::ADD => {
                let mut terms = vec![input.unpadded()?, self.input(operator, 1)?.unpadded()?];
                terms.sort_by_key(|&term| std::cmp::Reverse(self.plan.shape(term).channels()));
                (Operation::Add, terms)
            }
            code::RELU => (Operation::Relu, vec![input.unpadded()?]),
            code::PRELU => (Operation::Prelu(self.constant(operator, 1)?), vec![input.unpadded()?]),
            code::RESIZE_BILINEAR => (Operation::EnlargeBilinear, vec![input.unpadded()?]),
            code::DEPTH_TO_SPACE => {
                let block = operator.options?.number(BLOCK_SIDE);
                (Operation::DepthToSpace(block), vec![input.unpadded()?])
            }
            _ => return None,
        };
        let result = self.plan.add(operation, &inputs).ok()?;
        if dimensions(self.plan.shape(result))? != self.model.shape(operator.output)?[..] {
            return None;
        }
        match activation(operator) {
            NO_ACTIVATION => Some(Tensor::of(result)),
            RELU_ACTIVATION => self.plan.add(Operation::Relu, &[result]).ok().map(Tensor::of),
            _ => None,
        }
    }

    /// More channels of zeros need no layer, since they only lead to an addition.
    fn padded(&self, operator: &Operator, value: Value) -> Option<Tensor> {
        match self.model.integers(*operator.inputs.get(1)?)?[..] {
            [0, 0, top, bottom, left, right, 0, _] if top == left && bottom == right => {
                Some(Tensor::Image { value, before: top, after: bottom })
            }
            _ => None,
        }
    }

    /// What the window slides over, and the window.
    fn window(&self, operator: &Operator, side: usize) -> Option<(Value, Window)> {
        let &Tensor::Image { value, before, after } = self.input(operator, 0)? else { return None };
        let stride = operator.options?.number(STRIDE);
        let input_side = *self.model.shape(*operator.inputs.first()?)?.get(1)?;
        let output_side = *self.model.shape(operator.output)?.get(1)?;
        // SAME padding puts the odd pixel at the bottom and the right.
        let own = ((output_side - 1) * stride + side).saturating_sub(input_side);
        let window =
            Window { side, stride, before: before + own / 2, after: after + own.div_ceil(2) };
        Some((value, window))
    }
}

fn dimensions(shape: Shape) -> Option<[usize; 4]> {
    Some([1, shape.side()?, shape.side()?, shape.channels()])
}

fn activation(operator: &Operator) -> u8 {
    let field = match operator.code {
        code::ADD => ADD_ACTIVATION,
        code::CONV_2D => CONV_ACTIVATION,
        code::DEPTHWISE_CONV_2D => DEPTHWISE_ACTIVATION,
        _ => return NO_ACTIVATION,
    };
    operator.options.map_or(NO_ACTIVATION, |options| options.byte(field))
}
