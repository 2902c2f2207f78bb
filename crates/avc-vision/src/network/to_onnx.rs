//! A plan as an ONNX graph. Inside it, images have their channels first.

use avc_core::ndarray::aview1;
use avc_kernels::frozen::{self, Operation, Plan, Shape, Window};
use avc_onnx::{Attribute, Graph, Value};

use super::failed;
use crate::Error;

const CHANNELS_FIRST: [usize; 4] = [0, 3, 1, 2];
const CHANNELS_LAST: [usize; 4] = [0, 2, 3, 1];
/// The axis of the channels, in images and in rows alike.
const CHANNEL_AXIS: usize = 1;

/// The dimensions of a graph's input or output.
pub(super) fn dimensions(shape: Shape) -> Vec<usize> {
    match shape {
        Shape::Image { side, channels } => vec![1, side, side, channels],
        Shape::Rows { rows, channels } => vec![rows, channels],
    }
}

pub(super) fn write(plan: &Plan, outputs: &[frozen::Value]) -> Result<Vec<u8>, Error> {
    let input_shape = plan.shape(frozen::Value::INPUT);
    let (mut graph, mut input) = Graph::taking(&dimensions(input_shape));
    if input_shape.side().is_some() {
        input = graph.transpose(input, &CHANNELS_FIRST);
    }
    let mut values = vec![input];
    for layer in plan.layers() {
        let inputs: Vec<Value> = layer.inputs.iter().map(|input| values[input.index()]).collect();
        let shapes: Vec<Shape> = layer.inputs.iter().map(|&input| plan.shape(input)).collect();
        values.push(add(&mut graph, &layer.operation, &inputs, &shapes)?);
    }
    let outputs: Vec<Value> = outputs
        .iter()
        .map(|&output| as_rows(&mut graph, values[output.index()], plan.shape(output)))
        .collect();
    Ok(graph.finish(&outputs))
}

fn as_rows(graph: &mut Graph, value: Value, shape: Shape) -> Value {
    if shape.side().is_none() {
        return value;
    }
    let pixels = graph.transpose(value, &CHANNELS_LAST);
    graph.reshape(pixels, &[shape.rows(), shape.channels()])
}

fn add(
    graph: &mut Graph,
    operation: &Operation,
    inputs: &[Value],
    shapes: &[Shape],
) -> Result<Value, Error> {
    let input = inputs[0];
    let shape = shapes[0];
    let channels = shape.channels();
    Ok(match operation {
        Operation::Convolution { window, weights, bias } => {
            let stored = [bias.len(), window.side, window.side, channels];
            let filters = permuted(graph, weights, stored, CHANNELS_FIRST)?;
            let bias = graph.floats(&[bias.len()], bias);
            windowed(graph, "Conv", &[input, filters, bias], *window, None)
        }
        Operation::Depthwise { window, weights, bias } => {
            let stored = [1, window.side, window.side, channels];
            let filters = permuted(graph, weights, stored, [3, 0, 1, 2])?;
            let bias = graph.floats(&[bias.len()], bias);
            windowed(graph, "Conv", &[input, filters, bias], *window, Some(channels))
        }
        Operation::Dense { weights, bias } => graph.dense(input, weights, bias),
        Operation::Affine { gains, shifts } => {
            let gains = graph.floats(&[channels], gains);
            let shifts = graph.floats(&[channels], shifts);
            let means = graph.floats(&[channels], &vec![0.0; channels]);
            let variances = graph.floats(&[channels], &vec![1.0; channels]);
            let epsilon = [("epsilon", Attribute::Float(0.0))];
            graph.op("BatchNormalization", &[input, gains, shifts, means, variances], &epsilon)
        }
        Operation::LayerNorm { gains, shifts, epsilon } => {
            graph.layer_norm(input, gains, shifts, *epsilon)
        }
        Operation::Relu => graph.relu(input),
        Operation::Prelu(slopes) => {
            let slopes = graph.floats(&[channels, 1, 1], slopes);
            graph.op("PRelu", &[input, slopes], &[])
        }
        Operation::Gelu => graph.op("Gelu", inputs, &[]),
        Operation::TanhGelu => {
            graph.op("Gelu", inputs, &[("approximate", Attribute::Text("tanh"))])
        }
        Operation::Bytes { .. } => return Err(failed("only our own kernels have 8-bit layers")),
        Operation::Add => {
            let mut other = inputs[1];
            let missing = channels - shapes[1].channels();
            if missing > 0 {
                let pads = graph.integers(&[0, 0, 0, 0, 0, missing, 0, 0]);
                other = graph.op("Pad", &[other, pads], &[]);
            }
            graph.op("Add", &[input, other], &[])
        }
        Operation::AddConstant(values) => {
            let constant = graph.floats(&[shape.rows(), channels], values);
            graph.op("Add", &[input, constant], &[])
        }
        Operation::ScaleBySum => {
            let factors = graph.sum(inputs[1], CHANNEL_AXIS);
            graph.op("Mul", &[input, factors], &[])
        }
        Operation::MaxPool(window) => windowed(graph, "MaxPool", inputs, *window, None),
        Operation::MeanPool if shape.side().is_none() => {
            let rows = shape.rows();
            let shares = graph.floats(&[1, rows], &vec![1.0 / rows as f32; rows]);
            graph.op("MatMul", &[shares, input], &[])
        }
        Operation::MeanPool => {
            let means = graph.op("GlobalAveragePool", inputs, &[]);
            graph.op("Flatten", &[means], &[])
        }
        Operation::Join => graph.op("Concat", inputs, &[("axis", Attribute::Int(CHANNEL_AXIS))]),
        Operation::Prepend(row) => {
            let first = graph.floats(&[1, channels], row);
            let rows = as_rows(graph, input, shape);
            graph.op("Concat", &[first, rows], &[("axis", Attribute::Int(0))])
        }
        Operation::Transpose => graph.transpose(input, &[1, 0]),
        Operation::EnlargeNearest => graph.enlarge(input, 2.0, "nearest"),
        Operation::EnlargeBilinear => graph.enlarge(input, 2.0, "linear"),
        &Operation::DepthToSpace(block) => {
            let settings = [("blocksize", Attribute::Int(block)), ("mode", Attribute::Text("DCR"))];
            graph.op("DepthToSpace", inputs, &settings)
        }
        &Operation::Attention { heads } => attention(graph, input, shape, heads),
    })
}

fn permuted(
    graph: &mut Graph,
    values: &[f32],
    shape: [usize; 4],
    order: [usize; 4],
) -> Result<Value, Error> {
    let view = aview1(values).into_shape_with_order(shape).map_err(failed)?.permuted_axes(order);
    let values: Vec<f32> = view.iter().copied().collect();
    Ok(graph.floats(view.shape(), &values))
}

fn windowed(
    graph: &mut Graph,
    kind: &str,
    inputs: &[Value],
    Window { side, stride, before, after }: Window,
    groups: Option<usize>,
) -> Value {
    let kernel = [side; 2];
    let strides = [stride; 2];
    let pads = [before, before, after, after];
    let mut attributes = vec![
        ("kernel_shape", Attribute::Ints(&kernel)),
        ("strides", Attribute::Ints(&strides)),
        ("pads", Attribute::Ints(&pads)),
    ];
    if let Some(groups) = groups {
        attributes.push(("group", Attribute::Int(groups)));
    }
    graph.op(kind, inputs, &attributes)
}

fn attention(graph: &mut Graph, input: Value, shape: Shape, heads: usize) -> Value {
    let width = shape.channels() / 3;
    let mut in_heads = |third: usize, order: &[usize]| {
        let rows = graph.slice(input, CHANNEL_AXIS, third * width..(third + 1) * width);
        let split = graph.reshape(rows, &[shape.rows(), heads, width / heads]);
        graph.transpose(split, order)
    };
    let queries = in_heads(0, &[1, 0, 2]);
    let keys = in_heads(1, &[1, 2, 0]);
    let values = in_heads(2, &[1, 0, 2]);
    let scores = graph.op("MatMul", &[queries, keys], &[]);
    let weights = graph.op("Softmax", &[scores], &[]);
    let results = graph.op("MatMul", &[weights, values], &[]);
    let by_token = graph.transpose(results, &[1, 0, 2]);
    graph.reshape(by_token, &[shape.rows(), width])
}
