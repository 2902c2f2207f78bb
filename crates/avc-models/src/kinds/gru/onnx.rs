//! The GRUs in ONNX.

use avc_onnx::{Attribute, Size, Value};

use crate::kinds::{BATCH, Export};

/// An input of this size to the update gate shuts it, and the state stays as it is.
const SHUT: f32 = 1e4;
/// ONNX's number for `f32`.
const FLOAT: usize = 1;

pub(crate) fn forward(export: &mut Export, frames: Value) -> Value {
    let shape = export.shape;
    let layers = shape.layers.get();
    let hidden = shape.hidden.get();
    let state_shape = [Size::Fixed(layers), BATCH, Size::Fixed(hidden)];
    let state =
        shape.architecture.carries_state().then(|| export.graph.input("state", &state_shape));
    let direction = if state.is_some() { "forward" } else { "bidirectional" };
    let output_width = if state.is_some() { hidden } else { 2 * hidden };
    let is_gap = export.graph.op("Cast", &[export.is_invalid], &[("to", Attribute::Int(FLOAT))]);
    let is_gap = export.graph.transpose(is_gap, &[1, 0, 2]);

    // The operator takes (frames, batch, inputs), and gives (frames, directions, batch, hidden).
    let mut input = export.graph.transpose(frames, &[1, 0, 2]);
    let mut last_states = Vec::new();
    for layer in 0..layers {
        let [input_weights, state_weights, biases] = weights(export, layer);
        let graph = &mut export.graph;
        let mut first_state = Value::ABSENT;
        if let Some(state) = state {
            first_state = graph.slice(state, 0, layer..layer + 1);
            input = graph.op("Concat", &[input, is_gap], &[("axis", Attribute::Int(2))]);
        }
        let attributes = [
            ("hidden_size", Attribute::Int(hidden)),
            ("direction", Attribute::Text(direction)),
            ("linear_before_reset", Attribute::Int(1)),
        ];
        let inputs = [input, input_weights, state_weights, biases, Value::ABSENT, first_state];
        let [states, last_state] = graph.ops("GRU", &inputs, &attributes);
        last_states.push(last_state);
        let states = graph.transpose(states, &[0, 2, 1, 3]);
        input = graph.reshape(states, &[0, 0, output_width]);
    }
    if state.is_some() {
        let next = export.graph.op("Concat", &last_states, &[("axis", Attribute::Int(0))]);
        export.state = Some((next, state_shape));
    }
    let states = export.graph.transpose(input, &[1, 0, 2]);
    export.linear(states, "head")
}

/// A layer's weights of the input and of the state, and its biases. The causal model gets one more input, which
/// is 1 in a gap.
fn weights(export: &mut Export, layer: usize) -> [Value; 3] {
    let hidden = export.shape.hidden.get();
    let is_causal = export.shape.architecture.carries_state();
    let suffixes: &[&str] = if is_causal { &[""] } else { &["", "_reverse"] };
    let gates = 3 * hidden;
    let mut of_input = Vec::new();
    let mut of_state = Vec::new();
    let mut biases = Vec::new();
    for suffix in suffixes {
        let tensor =
            |name: &str| update_gate_first(export.tensor(&format!("gru.{name}_l{layer}{suffix}")));
        let rows = tensor("weight_ih");
        for (gate, row) in rows.chunks(rows.len() / gates).enumerate() {
            of_input.extend_from_slice(row);
            if is_causal {
                let is_update_gate = gate < hidden;
                of_input.push(if is_update_gate { SHUT } else { 0.0 });
            }
        }
        of_state.extend(tensor("weight_hh"));
        biases.extend([tensor("bias_ih"), tensor("bias_hh")].concat());
    }
    let directions = suffixes.len();
    let inputs = of_input.len() / directions / gates;
    [
        export.graph.floats(&[directions, gates, inputs], &of_input),
        export.graph.floats(&[directions, gates, hidden], &of_state),
        export.graph.floats(&[directions, 2 * gates], &biases),
    ]
}

/// PyTorch orders the gates reset, update, new; ONNX update, reset, new.
fn update_gate_first(tensor: &[f32]) -> Vec<f32> {
    let (reset, rest) = tensor.split_at(tensor.len() / 3);
    let (update, new) = rest.split_at(reset.len());
    [update, reset, new].concat()
}
