//! Google's network from landmarks to blendshapes, which is an MLP-Mixer.

use super::tflite::{self, MixerWeights};
use super::unconvertible;
use crate::network::Network;
use crate::{Error, Runtime};
use avc_onnx::{Attribute, Graph};

const POINTS: usize = 146;
const EPSILON: f32 = 1.0133e-6;

#[derive(Debug)]
pub(crate) struct Mixer(Network);

impl Mixer {
    pub(crate) fn load(tflite: &[u8], runtime: Runtime) -> Result<Self, Error> {
        let onnx = tflite::read_mixer(tflite).and_then(write).ok_or_else(unconvertible)?;
        Ok(Self(Network::load(onnx, runtime)?))
    }

    /// The scores of these points. Their place and size do not matter, but their tilt does.
    pub(crate) fn run(&self, points: [[f32; 2]; POINTS]) -> Result<Vec<f32>, Error> {
        let mean = |values: [f32; POINTS]| values.iter().sum::<f32>() / POINTS as f32;
        let centre = [0, 1].map(|axis| mean(points.map(|point| point[axis])));
        let radius = mean(points.map(|[x, y]| (x - centre[0]).hypot(y - centre[1])));
        let axes =
            [0, 1].map(|axis| points.map(|point| 0.5 * (point[axis] - centre[axis]) / radius));
        let [scores] = self.0.run_shaped([2, POINTS], axes.as_flattened())?;
        Ok(scores)
    }
}

fn write(weights: MixerWeights) -> Option<Vec<u8>> {
    let (mut graph, axes) = Graph::taking(&[2, POINTS]);
    let mut layers = weights.dense.iter();
    let mut dense = |graph: &mut Graph, input| {
        let [weights, bias] = layers.next()?;
        Some(graph.dense(input, weights, bias))
    };
    let mixed = dense(&mut graph, axes)?;
    let mixed = graph.transpose(mixed, &[1, 0]);
    let embedded = dense(&mut graph, mixed)?;
    let result_token = graph.floats(&[1, weights.token.len()], &weights.token);
    let mut tokens = graph.op("Concat", &[result_token, embedded], &[("axis", Attribute::Int(0))]);

    // Steps mix the tokens and the channels in turn.
    for (step, gains) in weights.gains.iter().enumerate() {
        let mixes_tokens = step % 2 == 0;
        let mut change = graph.layer_norm(tokens, gains, &vec![0.0; gains.len()], EPSILON);
        if mixes_tokens {
            change = graph.transpose(change, &[1, 0]);
        }
        change = dense(&mut graph, change)?;
        change = graph.relu(change);
        change = dense(&mut graph, change)?;
        if mixes_tokens {
            change = graph.transpose(change, &[1, 0]);
        }
        tokens = graph.op("Add", &[tokens, change], &[]);
    }
    let first = graph.integers(&[0]);
    let result = graph.op("Gather", &[tokens, first], &[]);
    let logits = dense(&mut graph, result)?;
    let scores = graph.op("Sigmoid", &[logits], &[]);
    Some(graph.finish(&[scores]))
}
