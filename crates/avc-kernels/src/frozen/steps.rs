//! From a plan's layers to fewer, fused steps.

use super::bytes::ByteLayer;
use super::convolution::{Convolution, Rows};
use super::depthwise::Depthwise;
use super::finish::Activation;
use super::rows::RowLayer;
use super::tensor::lines_of;
use super::winograd::{LargeTiles, SmallTiles};
use super::{Layer, Operation, Shape, Value, Window};
use crate::simd::Isa;

pub(super) enum Work {
    Convolution(Convolution),
    Bytes(ByteLayer),
    SmallTiles(SmallTiles),
    LargeTiles(LargeTiles),
    Depthwise(Depthwise),
    Attention { heads: usize },
    Rows(RowLayer),
}

/// `result = activation(work(inputs) + skip)`.
pub(super) struct Step {
    pub(super) work: Work,
    pub(super) inputs: Vec<Value>,
    pub(super) skip: Option<Value>,
    pub(super) activation: Option<Activation>,
}

impl Step {
    fn new(work: Work, inputs: &[Value]) -> Self {
        Self { work, inputs: inputs.to_vec(), skip: None, activation: None }
    }

    pub(super) fn reads(&self) -> impl Iterator<Item = Value> {
        self.inputs.iter().copied().chain(self.skip)
    }

    fn can_activate(&self) -> bool {
        self.activation.is_none() && !matches!(self.work, Work::Attention { .. })
    }

    fn can_add(&self) -> bool {
        self.can_activate() && self.skip.is_none()
    }
}

/// The steps in their order, each with the value that it makes.
pub(super) fn fuse(
    isa: Isa,
    layers: Vec<Layer>,
    shapes: &[Shape],
    outputs: &[Value],
) -> Vec<(Value, Step)> {
    let mut uses = vec![0; shapes.len()];
    for value in layers.iter().flat_map(|layer| &layer.inputs).chain(outputs) {
        uses[value.0] += 1;
    }
    let mut fuser = Fuser { isa, shapes, uses, steps: vec![None] };
    for layer in layers {
        let step = fuser.step(layer);
        fuser.steps.push(Some(step));
    }
    let steps = fuser.steps.into_iter().enumerate();
    steps.filter_map(|(index, step)| Some((Value(index), step?))).collect()
}

struct Fuser<'a> {
    isa: Isa,
    shapes: &'a [Shape],
    uses: Vec<usize>,
    /// What makes each value so far. A step that is fused moves to the later value.
    steps: Vec<Option<Step>>,
}

impl Fuser<'_> {
    fn step(&mut self, Layer { operation, inputs }: Layer) -> Step {
        let result = self.shapes[self.steps.len()];
        let side = result.side().unwrap_or(1);
        let work = match operation {
            Operation::Add => return self.added(inputs[0], inputs[1]),
            Operation::Relu => return self.activated(inputs[0], Activation::Relu),
            Operation::Prelu(slopes) => {
                return self.activated(inputs[0], Activation::Prelu(lines_of(&slopes)));
            }
            Operation::Convolution { window: Window::PIXEL, weights, bias }
            | Operation::Dense { weights, bias } => {
                let (rows, inputs) = self.rows_of_product(inputs[0]);
                let layer = Convolution::new(self.isa, rows, side, &weights, &bias);
                return Step::new(Work::Convolution(layer), &inputs);
            }
            Operation::Convolution { window, weights, bias } => {
                let input = self.shapes[inputs[0].0];
                if LargeTiles::suit(window, input) {
                    Work::LargeTiles(LargeTiles::new(self.isa, &weights, &bias))
                } else if SmallTiles::suit(self.isa, window, input) {
                    Work::SmallTiles(SmallTiles::new(self.isa, &weights, &bias))
                } else {
                    let rows = Rows::Patches(window);
                    Work::Convolution(Convolution::new(self.isa, rows, side, &weights, &bias))
                }
            }
            Operation::Depthwise { window, weights, bias } => {
                Work::Depthwise(Depthwise::new(window, side, &weights, &bias))
            }
            Operation::Bytes { window, weights } => {
                Work::Bytes(ByteLayer::new(window, side, weights))
            }
            Operation::Attention { heads } => Work::Attention { heads },
            Operation::Affine { gains, shifts } => {
                Work::Rows(RowLayer::Affine { gains: lines_of(&gains), shifts: lines_of(&shifts) })
            }
            Operation::LayerNorm { gains, shifts, epsilon } => Work::Rows(RowLayer::LayerNorm {
                gains: lines_of(&gains),
                shifts: lines_of(&shifts),
                epsilon,
            }),
            Operation::AddConstant(values) => {
                let rows = values.chunks(result.channels()).map(lines_of).collect();
                Work::Rows(RowLayer::AddConstant(rows))
            }
            Operation::Gelu => Work::Rows(RowLayer::Gelu),
            Operation::TanhGelu => Work::Rows(RowLayer::TanhGelu),
            Operation::ScaleBySum => Work::Rows(RowLayer::ScaleBySum),
            Operation::MaxPool(window) => Work::Rows(RowLayer::MaxPool(window)),
            Operation::MeanPool => Work::Rows(RowLayer::MeanPool),
            Operation::Join => Work::Rows(RowLayer::Join),
            Operation::Prepend(row) => Work::Rows(RowLayer::Prepend(lines_of(&row))),
            Operation::Transpose => Work::Rows(RowLayer::Transpose),
            Operation::EnlargeNearest => Work::Rows(RowLayer::EnlargeNearest),
            Operation::EnlargeBilinear => Work::Rows(RowLayer::EnlargeBilinear),
            Operation::DepthToSpace(block) => Work::Rows(RowLayer::DepthToSpace(block)),
        };
        Step::new(work, &inputs)
    }

    /// Takes the step that makes `value`, if nothing else needs that and the step suits.
    fn take(&mut self, value: Value, suits: impl Fn(&Step) -> bool) -> Option<Step> {
        let is_used_once = self.uses[value.0] == 1;
        self.steps[value.0].take_if(|step| is_used_once && suits(step))
    }

    fn added(&mut self, wider: Value, other: Value) -> Step {
        // The later of the two is the one to fuse, since the other is ready by then.
        let can_swap = other.0 > wider.0 && self.shapes[other.0] == self.shapes[wider.0];
        if can_swap && let Some(step) = self.take(other, Step::can_add) {
            return Step { skip: Some(wider), ..step };
        }
        let step = self.take(wider, Step::can_add).unwrap_or_else(|| copy_of(wider));
        Step { skip: Some(other), ..step }
    }

    fn activated(&mut self, input: Value, activation: Activation) -> Step {
        let step = self.take(input, Step::can_activate).unwrap_or_else(|| copy_of(input));
        Step { activation: Some(activation), ..step }
    }

    /// A product on single pixels can compute a depthwise layer before it as it goes.
    fn rows_of_product(&mut self, input: Value) -> (Rows, Vec<Value>) {
        let is_depthwise = |step: &Step| matches!(step.work, Work::Depthwise(_)) && step.can_add();
        match self.take(input, is_depthwise) {
            Some(Step { work: Work::Depthwise(layer), inputs, .. }) => {
                (Rows::Depthwise(layer), inputs)
            }
            _ => (Rows::Input, vec![input]),
        }
    }
}

fn copy_of(value: Value) -> Step {
    Step::new(Work::Rows(RowLayer::Copy), &[value])
}
