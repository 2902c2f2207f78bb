//! A model as an ONNX graph, from unscaled features to values on its labels' scale.

mod metadata;

use avc_core::Av;
use avc_features::Preparation;
use avc_onnx::{Graph, Size, Value};

use crate::Model;
use crate::kinds::{BATCH, Export, FRAMES_AXIS};

const FRAMES: Size = Size::Free("frames");
const LAST_AXIS: usize = 2;

impl Model {
    /// The bytes of an ONNX file. Its input `features` is (batch, frames, width), and its outputs `arousal` and
    /// `valence` are (batch, frames), with NaN for a frame that has one. The causal model also takes `state` and
    /// gives `next_state`. Its metadata says how to cut windows, and what must be done to the features first.
    pub fn to_onnx(&self) -> Vec<u8> {
        let mut graph = Graph::default();
        let features = graph.input("features", &[BATCH, FRAMES, Size::Fixed(self.schema().width)]);
        // A value less itself is 0, unless it is not finite.
        let zeros = graph.op("Sub", &[features, features], &[]);
        let nan_if_invalid = graph.sum(zeros, LAST_AXIS);
        let is_invalid = graph.op("IsNaN", &[nan_if_invalid], &[]);
        let scaled = scaled(self, &mut graph, features);
        let frames = graph.replace(is_invalid, 0.0, scaled);

        let network = self.network();
        let shape = self.shape;
        let weights = &self.weights;
        let mut export = Export { network, shape, weights, graph, is_invalid, state: None };
        let outputs = export.forward(frames);
        let Export { mut graph, state, .. } = export;

        let mut labels = on_label_scale(self, &mut graph, outputs);
        if network.architecture.keeps_time() && !network.labels_frames() {
            labels = mean_over_valid_frames(&mut graph, labels, is_invalid, nan_if_invalid);
        }
        // This also gives each frame its window's pair.
        let mut labels = graph.op("Add", &[labels, nan_if_invalid], &[]);
        if let Some(only) = self.schema().only {
            let Av { arousal, valence } = only.alone(Av::default());
            labels = graph.with_constant("Add", labels, &[arousal, valence]);
        }
        let last_axis = graph.integers(&[LAST_AXIS]);
        for (column, name) in ["arousal", "valence"].into_iter().enumerate() {
            let own = graph.slice(labels, LAST_AXIS, column..column + 1);
            let own = graph.op("Squeeze", &[own, last_axis], &[]);
            graph.output(name, own, &[BATCH, FRAMES]);
        }
        if let Some((state, shape)) = state {
            graph.output("next_state", state, &shape);
        }
        graph.publish(&metadata::of(self))
    }
}

/// The features as the network takes them.
fn scaled(model: &Model, graph: &mut Graph, features: Value) -> Value {
    let inputs = model.inputs();
    let mut values = graph.slice(features, LAST_AXIS, 0..inputs);
    if metadata::clips_inside(model) {
        values = graph.clip(values, -Preparation::OUTLIER, Preparation::OUTLIER);
    }
    if let Some(scaling) = &model.record.scaling {
        if scaling.roots() > 0 {
            let has_root: Vec<f32> =
                (0..inputs).map(|feature| f32::from(feature < scaling.roots())).collect();
            values = signed_roots(graph, values, &has_root);
        }
        let padded = |leading: &[f32], padding: f32| {
            let mut constants = leading.to_vec();
            constants.resize(inputs, padding);
            constants
        };
        values = graph.with_constant("Sub", values, &padded(scaling.means(), 0.0));
        values = graph.with_constant("Div", values, &padded(scaling.deviations(), 1.0));
    }
    values
}

fn on_label_scale(model: &Model, graph: &mut Graph, outputs: Value) -> Value {
    let own = model.network().scale();
    let scale = model.schema().scale;
    let factor = (scale.high() - scale.low()) / (own.high() - own.low());
    let stretched = graph.with_constant("Mul", outputs, &[factor]);
    let moved = graph.with_constant("Add", stretched, &[own.convert(0.0, scale)]);
    graph.clip(moved, scale.low(), scale.high())
}

fn mean_over_valid_frames(
    graph: &mut Graph,
    labels: Value,
    is_invalid: Value,
    nan_if_invalid: Value,
) -> Value {
    let ones = graph.with_constant("Add", nan_if_invalid, &[1.0]);
    let valid_labels = graph.replace(is_invalid, 0.0, labels);
    let total = graph.sum(valid_labels, FRAMES_AXIS);
    let valid_ones = graph.replace(is_invalid, 0.0, ones);
    let count = graph.sum(valid_ones, FRAMES_AXIS);
    graph.op("Div", &[total, count], &[])
}

/// Takes the signed square root of the features where `has_root` is 1.
fn signed_roots(graph: &mut Graph, values: Value, has_root: &[f32]) -> Value {
    let sizes = graph.op("Abs", &[values], &[]);
    let roots = graph.op("Sqrt", &[sizes], &[]);
    let signs = graph.op("Sign", &[values], &[]);
    let roots = graph.op("Mul", &[roots, signs], &[]);
    let roots = graph.with_constant("Mul", roots, has_root);
    let has_no_root: Vec<f32> = has_root.iter().map(|has| 1.0 - has).collect();
    let others = graph.with_constant("Mul", values, &has_no_root);
    graph.op("Add", &[roots, others], &[])
}
