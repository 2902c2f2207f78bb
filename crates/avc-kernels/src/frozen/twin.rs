//! Each layer by its definition, a value at a time and in `f64`, for the tests to compare with.

use super::{Operation, Plan, Shape, Window};

struct Plain {
    values: Vec<f64>,
    shape: Shape,
}

impl Plain {
    fn row(&self, row: usize) -> &[f64] {
        self.values.chunks(self.shape.channels()).nth(row).unwrap()
    }

    fn pixel(&self, y: usize, x: usize) -> &[f64] {
        self.row(y * self.shape.side().unwrap() + x)
    }

    /// The number of each tap that is not in the padding, and its pixel.
    fn under(&self, window: Window, y: usize, x: usize) -> impl Iterator<Item = (usize, &[f64])> {
        let inside = move |output: usize, tap: usize| {
            let at = (output * window.stride + tap).checked_sub(window.before)?;
            (at < self.shape.side()?).then_some(at)
        };
        (0..window.side * window.side).filter_map(move |tap| {
            Some((tap, self.pixel(inside(y, tap / window.side)?, inside(x, tap % window.side)?)))
        })
    }
}

/// Every value of the plan.
pub(super) fn run(plan: &Plan, input: &[f32]) -> Vec<Vec<f64>> {
    let values = input.iter().copied().map(f64::from).collect();
    let mut all = vec![Plain { values, shape: plan.shapes[0] }];
    for (layer, &shape) in plan.layers.iter().zip(&plan.shapes[1..]) {
        let inputs: Vec<&Plain> = layer.inputs.iter().map(|input| &all[input.0]).collect();
        let value = |index| {
            at(&layer.operation, &inputs, shape, index / shape.channels(), index % shape.channels())
        };
        let values = (0..shape.size()).map(value).collect();
        all.push(Plain { values, shape });
    }
    all.into_iter().map(|plain| plain.values).collect()
}

fn dot(values: &[f64], weights: &[f32]) -> f64 {
    values.iter().zip(weights).map(|(value, &weight)| value * f64::from(weight)).sum()
}

fn at(operation: &Operation, inputs: &[&Plain], shape: Shape, row: usize, channel: usize) -> f64 {
    let input = inputs[0];
    let width = input.shape.channels();
    let side = shape.side().unwrap_or(1);
    let y = row / side;
    let x = row % side;
    let same = || input.row(row)[channel];
    let of = |constants: &[f32]| f64::from(constants[channel]);
    match operation {
        Operation::Convolution { window, weights, bias } => {
            let filter = &weights[channel * window.side * window.side * width..];
            let terms =
                input.under(*window, y, x).map(|(tap, pixel)| dot(pixel, &filter[tap * width..]));
            of(bias) + terms.sum::<f64>()
        }
        Operation::Depthwise { window, weights, bias } => {
            let taps = input.under(*window, y, x);
            of(bias)
                + taps.map(|(tap, pixel)| pixel[channel] * of(&weights[tap * width..])).sum::<f64>()
        }
        Operation::Dense { weights, bias } => {
            of(bias) + dot(input.row(row), &weights[channel * width..])
        }
        Operation::Affine { gains, shifts } => same() * of(gains) + of(shifts),
        Operation::LayerNorm { gains, shifts, epsilon } => {
            let mean = input.row(row).iter().sum::<f64>() / width as f64;
            let squares: f64 = input.row(row).iter().map(|value| (value - mean).powi(2)).sum();
            let deviation = (squares / width as f64 + f64::from(*epsilon)).sqrt();
            (same() - mean) / deviation * of(gains) + of(shifts)
        }
        Operation::Relu => same().max(0.0),
        Operation::Prelu(slopes) => same() * if same() < 0.0 { of(slopes) } else { 1.0 },
        Operation::Gelu => same() * normal_below(same()),
        Operation::TanhGelu => {
            let inner = std::f64::consts::FRAC_2_PI.sqrt() * (same() + 0.044_715 * same().powi(3));
            same() * (1.0 + inner.tanh()) / 2.0
        }
        Operation::Bytes { .. } => unreachable!("its own tests compare it with floats"),
        Operation::Add => same() + inputs[1].row(row).get(channel).unwrap_or(&0.0),
        Operation::AddConstant(values) => same() + of(&values[row * width..]),
        Operation::ScaleBySum => same() * inputs[1].row(row).iter().sum::<f64>(),
        Operation::MaxPool(window) => {
            input.under(*window, y, x).map(|(_, pixel)| pixel[channel]).fold(f64::MIN, f64::max)
        }
        Operation::MeanPool => {
            input.values[channel..].iter().step_by(width).sum::<f64>() / input.shape.rows() as f64
        }
        Operation::Join => *inputs.iter().flat_map(|part| part.row(row)).nth(channel).unwrap(),
        Operation::Prepend(first) if row == 0 => of(first),
        Operation::Prepend(_) => input.row(row - 1)[channel],
        Operation::Transpose => input.row(channel)[row],
        Operation::EnlargeNearest => input.pixel(y / 2, x / 2)[channel],
        Operation::EnlargeBilinear => {
            let last = (side / 2 - 1) as f64;
            let weight = |output: usize, source: usize| {
                let centre = (output as f64 / 2.0 - 0.25).clamp(0.0, last);
                (1.0 - (centre - source as f64).abs()).max(0.0)
            };
            let term = |pixel: usize| {
                weight(y, pixel / (side / 2))
                    * weight(x, pixel % (side / 2))
                    * input.row(pixel)[channel]
            };
            (0..input.shape.rows()).map(term).sum()
        }
        &Operation::DepthToSpace(block) => {
            let group = y % block * block + x % block;
            input.pixel(y / block, x / block)[group * shape.channels() + channel]
        }
        Operation::Attention { heads } => {
            let head_width = shape.channels() / heads;
            let first = channel / head_width * head_width;
            let query = &input.row(row)[first..][..head_width];
            let mut total = 0.0;
            let mut weighted = 0.0;
            for token in input.values.chunks(width) {
                let key = &token[shape.channels() + first..];
                let weight = query.iter().zip(key).map(|(a, b)| a * b).sum::<f64>().exp();
                total += weight;
                weighted += weight * token[2 * shape.channels() + channel];
            }
            weighted / total
        }
    }
}

/// The normal distribution, by the midpoint rule.
fn normal_below(x: f64) -> f64 {
    const STEPS: u32 = 400;
    let step = x / f64::from(STEPS);
    let heights = (0..STEPS).map(|index| (-0.5 * ((f64::from(index) + 0.5) * step).powi(2)).exp());
    0.5 + step * heights.sum::<f64>() / std::f64::consts::TAU.sqrt()
}
