//! Google's network from landmarks to blendshapes, which is an MLP-Mixer.

use avc_kernels::frozen::{Operation, Plan, Shape, Value};

use super::tflite::{Model, Operator, code};
use super::unconvertible;
use crate::network::Network;
use crate::{Error, Runtime};

const POINTS: usize = 146;
const EPSILON: f32 = 1.0133e-6;

#[derive(Debug)]
pub(crate) struct Mixer {
    network: Network,
    scores: usize,
}

impl Mixer {
    pub(crate) fn load(tflite: &[u8], runtime: Runtime) -> Result<Self, Error> {
        let (plan, logits) = plan(tflite).ok_or_else(unconvertible)?;
        let scores = plan.shape(logits).channels();
        Ok(Self { network: Network::new(plan, &[logits], runtime)?, scores })
    }

    /// The scores of these points. Their place and size do not matter, but their tilt does.
    pub(crate) fn run(&self, points: [[f32; 2]; POINTS]) -> Result<Vec<f32>, Error> {
        let mean = |values: [f32; POINTS]| values.iter().sum::<f32>() / POINTS as f32;
        let centre = [0, 1].map(|axis| mean(points.map(|point| point[axis])));
        let radius = mean(points.map(|[x, y]| (x - centre[0]).hypot(y - centre[1])));
        let axes =
            [0, 1].map(|axis| points.map(|point| 0.5 * (point[axis] - centre[axis]) / radius));
        let logits = self.network.run_here(axes.as_flattened())?.concat();
        // The first token gathers the result.
        Ok(logits.iter().take(self.scores).map(|logit| 1.0 / (1.0 + (-logit).exp())).collect())
    }
}

/// The plan, and each token's logits.
fn plan(tflite: &[u8]) -> Option<(Plan, Value)> {
    // The file gives only the weights, each kind in the order of its use.
    let model = Model::read(tflite)?;
    let mut dense = Vec::new();
    let mut norm_gains = Vec::new();
    let mut first_token = Vec::new();
    let mut inverse_deviation = None;
    for Operator { code, inputs, output, .. } in &model.operators {
        let constant = |place: usize| model.floats(*inputs.get(place)?);
        match *code {
            code::CONV_2D => {
                dense.push(Operation::Dense { weights: constant(1)?, bias: constant(2)? });
            }
            code::CONCATENATION => first_token = constant(0)?,
            code::RSQRT => inverse_deviation = Some(output),
            code::MUL if inputs.first() == inverse_deviation => norm_gains.push(constant(1)?),
            _ => {}
        }
    }

    let mut plan = Plan::new(Shape::Rows { rows: 2, channels: POINTS });
    let mut add = |operation: Operation, inputs: &[Value]| plan.add(operation, inputs).ok();
    let mut dense = dense.into_iter();
    let mixed = add(dense.next()?, &[Value::INPUT])?;
    let mixed = add(Operation::Transpose, &[mixed])?;
    let embedded = add(dense.next()?, &[mixed])?;
    let mut tokens = add(Operation::Prepend(first_token), &[embedded])?;

    // Steps mix the tokens and the channels in turn.
    for (step, gains) in norm_gains.into_iter().enumerate() {
        let mixes_tokens = step % 2 == 0;
        let shifts = vec![0.0; gains.len()];
        let mut change = add(Operation::LayerNorm { gains, shifts, epsilon: EPSILON }, &[tokens])?;
        if mixes_tokens {
            change = add(Operation::Transpose, &[change])?;
        }
        change = add(dense.next()?, &[change])?;
        change = add(Operation::Relu, &[change])?;
        change = add(dense.next()?, &[change])?;
        if mixes_tokens {
            change = add(Operation::Transpose, &[change])?;
        }
        tokens = add(Operation::Add, &[tokens, change])?;
    }
    let logits = add(dense.next()?, &[tokens])?;
    Some((plan, logits))
}
