//! The aggregator in ONNX.

use std::f32::consts::FRAC_1_SQRT_2;

use avc_onnx::{Attribute, Graph, Value};

use crate::kinds::{Export, FRAMES_AXIS};

/// A score that leaves a frame no attention.
const IGNORED: f32 = -1e30;

pub(crate) fn forward(export: &mut Export, frames: Value) -> Value {
    let projected = export.linear(frames, "project");
    let keys = export.linear(projected, "key");
    let keys = export.graph.op("Tanh", &[keys], &[]);
    let values = export.linear(keys, "value");
    let mut context = gelu(&mut export.graph, values);
    if !export.network.labels_frames() {
        let scoring = export.tensor("score.weight");
        let graph = &mut export.graph;
        let scores = graph.dense(keys, scoring, &[0.0]);
        let scores = graph.replace(export.is_invalid, IGNORED, scores);
        let attention = graph.op("Softmax", &[scores], &[("axis", Attribute::Int(FRAMES_AXIS))]);
        let weighted = graph.op("Mul", &[context, attention], &[]);
        context = graph.sum(weighted, FRAMES_AXIS);
    }
    let logits = export.linear(context, "head");
    export.graph.op("Sigmoid", &[logits], &[])
}

/// `x (1 + erf(x / sqrt 2)) / 2`. Older runtimes have no operator for it.
fn gelu(graph: &mut Graph, input: Value) -> Value {
    let scaled = graph.with_constant("Mul", input, &[FRAC_1_SQRT_2]);
    let error = graph.op("Erf", &[scaled], &[]);
    let gate = graph.with_constant("Add", error, &[1.0]);
    let gated = graph.op("Mul", &[input, gate], &[]);
    graph.with_constant("Mul", gated, &[0.5])
}
