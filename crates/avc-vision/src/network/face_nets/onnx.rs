//! A face network as an ONNX graph, whose images have their channels first.

use avc_core::ndarray::aview1;

use super::{Operation, Plan, Window};
use avc_onnx::{Attribute, Graph, Value};

pub(super) fn write(plan: &Plan) -> Vec<u8> {
    let (mut graph, image) = Graph::new(plan.shapes[0][1]);
    let mut values = vec![image];
    for (layer, shape) in plan.layers.iter().zip(&plan.shapes[1..]) {
        let inputs = layer.inputs.iter().map(|&input| values[input]).collect();
        values.push(add(
            &mut graph,
            &layer.operation,
            inputs,
            &plan.shapes[layer.inputs[0]],
            shape,
        ));
    }
    graph.finish(&plan.outputs.map(|output| values[output]))
}

fn add(
    graph: &mut Graph,
    operation: &Operation,
    mut inputs: Vec<Value>,
    from: &[usize],
    to: &[usize],
) -> Value {
    let windowed = |graph: &mut Graph,
                    kind,
                    inputs: &[Value],
                    Window { side, stride, before, after },
                    groups| {
        graph.windowed(kind, inputs, (side, stride), [before, before, after, after], groups)
    };
    match operation {
        Operation::Convolution { is_depthwise, window, weights, bias } => {
            let shape = [if *is_depthwise { 1 } else { to[3] }, window.side, window.side, from[3]];
            let filters =
                aview1(weights).into_shape_with_order(shape).expect("the model's hash was checked");
            let filters =
                filters.permuted_axes(if *is_depthwise { [3, 0, 1, 2] } else { [0, 3, 1, 2] });
            inputs
                .push(graph.floats(filters.shape(), &filters.iter().copied().collect::<Vec<_>>()));
            inputs.push(graph.floats(&[bias.len()], bias));
            windowed(graph, "Conv", &inputs, *window, is_depthwise.then_some(from[3]))
        }
        Operation::Add => graph.op("Add", &inputs, &[]),
        Operation::Relu => graph.relu(inputs[0]),
        Operation::Prelu(slopes) => {
            inputs.push(graph.floats(&[slopes.len(), 1, 1], slopes));
            graph.op("PRelu", &inputs, &[])
        }
        Operation::MaxPool(window) => windowed(graph, "MaxPool", &inputs, *window, None),
        &Operation::Pad([[top, bottom], [left, right], [front, back]]) => {
            inputs.push(graph.integers(&[0, front, top, left, 0, back, bottom, right]));
            graph.op("Pad", &inputs, &[])
        }
        Operation::Reshape => {
            let channels_last = graph.transpose(inputs[0], &[0, 2, 3, 1]);
            graph.reshape(channels_last, to)
        }
        &Operation::Concatenate { axis } => {
            graph.op("Concat", &inputs, &[("axis", Attribute::Int(axis))])
        }
        Operation::Resize => graph.enlarge(inputs[0], to[1] as f32 / from[1] as f32, "linear"),
        &Operation::DepthToSpace { block } => graph.op(
            "DepthToSpace",
            &inputs,
            &[("blocksize", Attribute::Int(block)), ("mode", Attribute::Text("DCR"))],
        ),
    }
}
