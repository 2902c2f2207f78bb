use super::{Network, Operation, Plan, Shape, Value, Window, twin};
use crate::simd::Isa;

const UNEVEN: Window = Window { side: 3, stride: 2, before: 0, after: 1 };

/// Builds a plan whose weights are a fixed, irregular sequence.
struct Builder {
    plan: Plan,
    state: u32,
}

impl Builder {
    fn new(input: Shape) -> Self {
        Self { plan: Plan::new(input), state: 1 }
    }

    fn numbers(&mut self, count: usize, bound: f32) -> Vec<f32> {
        let mut next = || {
            self.state = self.state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            bound * (self.state as i32) as f32 / i32::MAX as f32
        };
        (0..count).map(|_| next()).collect()
    }

    fn for_each_channel(&mut self, input: Value) -> Vec<f32> {
        self.numbers(self.plan.shape(input).channels(), 1.0)
    }

    fn add(&mut self, operation: Operation, inputs: &[Value]) -> Value {
        self.plan.add(operation, inputs).unwrap()
    }

    /// A dense layer, if there is no window.
    fn product(&mut self, input: Value, window: Option<Window>, outputs: usize) -> Value {
        let taps = window.map_or(1, |window| window.side.pow(2));
        let terms = taps * self.plan.shape(input).channels();
        let weights = self.numbers(outputs * terms, (3.0 / terms as f32).sqrt());
        let bias = self.numbers(outputs, 0.5);
        match window {
            Some(window) => self.add(Operation::Convolution { window, weights, bias }, &[input]),
            None => self.add(Operation::Dense { weights, bias }, &[input]),
        }
    }

    fn depthwise(&mut self, input: Value, window: Window) -> Value {
        let bias = self.for_each_channel(input);
        let weights = self.numbers(9 * bias.len(), 0.6);
        self.add(Operation::Depthwise { window, weights, bias }, &[input])
    }

    fn assert_equals_twin(mut self, outputs: &[Value]) {
        let size = self.plan.shape(Value::INPUT).size();
        let input = self.numbers(size, 1.7);
        let expected = twin::run(&self.plan, &input);
        let [one, three] = [1, 3]
            .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        for isa in Isa::available() {
            let network = Network::new(isa, self.plan.clone(), outputs);
            // What a run leaves in the memory must not reach the next.
            one.install(|| network.run(&vec![f32::NAN; size])).unwrap();
            let found = one.install(|| network.run(&input)).unwrap();
            assert_eq!(found, three.install(|| network.run(&input)).unwrap(), "{isa:?}");
            for (found, output) in found.iter().zip(outputs) {
                assert_eq!(found.len(), expected[output.0].len());
                for (&found, expected) in found.iter().zip(&expected[output.0]) {
                    let gap = (f64::from(found) - expected).abs();
                    assert!(gap < 1e-4, "{isa:?}, {output:?}: {found} for {expected}");
                }
            }
        }
    }
}

#[test]
fn convolutions_of_every_kind_equal_the_twin() {
    for (side, channels, window, outputs) in [
        (17, 3, Window::padded(7, 2), 24),
        (8, 20, UNEVEN, 33),
        (6, 8, Window::tiling(2), 16),
        (7, 70, Window::padded(3, 1), 200),
        (5, 520, Window::padded(1, 2), 5),
        (15, 520, Window::PIXEL, 130),
        (7, 48, Window::padded(3, 1), 70),
        (14, 32, Window::padded(3, 1), 260),
        (16, 144, Window::padded(3, 1), 130),
        (18, 32, Window::padded(3, 1), 260),
        (37, 32, Window::padded(3, 1), 40),
    ] {
        let mut builder = Builder::new(Shape::Image { side, channels });
        let of_input = builder.product(Value::INPUT, Some(window), outputs.min(20));
        let padded = builder.product(Value::INPUT, Some(Window::PIXEL), channels);
        let result = builder.product(padded, Some(window), outputs);
        let sum = builder.add(Operation::Add, &[result, of_input]);
        let slopes = builder.for_each_channel(sum);
        let active = builder.add(Operation::Prelu(slopes), &[sum]);
        builder.assert_equals_twin(&[active, of_input]);
    }
}

#[test]
fn depthwise_layers_equal_the_twin_fused_and_alone() {
    for (side, window) in [(1, Window::padded(3, 1)), (11, Window::padded(3, 2)), (52, UNEVEN)] {
        let mut builder = Builder::new(Shape::Image { side, channels: 3 });
        let stem = builder.product(Value::INPUT, Some(Window::PIXEL), 70);
        let fused = builder.depthwise(stem, window);
        let mixed = builder.product(fused, Some(Window::PIXEL), 88);
        let pooled = builder.add(Operation::MaxPool(window), &[stem]);
        let sum = builder.add(Operation::Add, &[mixed, pooled]);
        let alone = builder.depthwise(sum, Window::padded(3, 1));
        let active = builder.add(Operation::Relu, &[alone]);
        let spread = builder.add(Operation::DepthToSpace(2), &[active]);
        builder.assert_equals_twin(&[spread]);
    }
}

#[test]
fn an_hourglass_equals_the_twin() {
    let mut builder = Builder::new(Shape::Image { side: 6, channels: 3 });
    let stem = builder.product(Value::INPUT, Some(Window::PIXEL), 20);
    let gains = builder.for_each_channel(stem);
    let shifts = builder.for_each_channel(stem);
    let normal = builder.add(Operation::Affine { gains, shifts }, &[stem]);
    let active = builder.add(Operation::Relu, &[normal]);
    let small = builder.add(Operation::MaxPool(Window::tiling(2)), &[active]);
    let nearest = builder.add(Operation::EnlargeNearest, &[small]);
    let bilinear = builder.add(Operation::EnlargeBilinear, &[small]);
    let sum = builder.add(Operation::Add, &[stem, nearest]);
    let twice = builder.add(Operation::Add, &[sum, sum]);
    let joined = builder.add(Operation::Join, &[twice, bilinear]);
    let masked = builder.add(Operation::ScaleBySum, &[joined, stem]);
    let mean = builder.add(Operation::MeanPool, &[masked]);
    builder.assert_equals_twin(&[masked, mean]);
}

#[test]
fn a_transformer_equals_the_twin() {
    let mut builder = Builder::new(Shape::Rows { rows: 2, channels: 40 });
    let mixed = builder.product(Value::INPUT, None, 18);
    let turned = builder.add(Operation::Transpose, &[mixed]);
    let embedded = builder.product(turned, None, 64);
    let first = builder.for_each_channel(embedded);
    let tokens = builder.add(Operation::Prepend(first), &[embedded]);
    let positions = builder.numbers(19 * 64, 1.0);
    let tokens = builder.add(Operation::AddConstant(positions), &[tokens]);
    let gains = builder.for_each_channel(tokens);
    let shifts = builder.for_each_channel(tokens);
    let normal = builder.add(Operation::LayerNorm { gains, shifts, epsilon: 1e-6 }, &[tokens]);
    let projected = builder.product(normal, None, 3 * 64);
    let attended = builder.add(Operation::Attention { heads: 2 }, &[projected]);
    let sum = builder.add(Operation::Add, &[tokens, attended]);
    let active = builder.add(Operation::Gelu, &[sum]);
    let approximate = builder.add(Operation::TanhGelu, &[sum]);
    builder.assert_equals_twin(&[active, approximate]);
}

#[test]
fn layers_and_inputs_that_do_not_fit_are_refused() {
    let mut builder = Builder::new(Shape::Image { side: 4, channels: 3 });
    let stem = builder.product(Value::INPUT, Some(Window::PIXEL), 8);
    let convolution = |window, weights, outputs| Operation::Convolution {
        window,
        weights: vec![0.0; weights],
        bias: vec![0.0; outputs],
    };
    for operation in [
        convolution(Window::PIXEL, 9, 1),
        convolution(Window::PIXEL, 0, 0),
        convolution(Window::tiling(5), 200, 1),
        convolution(Window::padded(1, 0), 8, 1),
        Operation::Prelu(vec![0.0; 7]),
        Operation::Add,
        Operation::DepthToSpace(0),
        Operation::Attention { heads: 0 },
    ] {
        assert!(builder.plan.add(operation.clone(), &[stem]).is_err(), "{operation:?}");
    }
    assert!(builder.plan.add(Operation::Relu, &[Value::INPUT]).is_err());
    let refusal = Network::new(Isa::best(), builder.plan, &[stem]).run(&[0.0; 47]).unwrap_err();
    assert_eq!(refusal.to_string(), "it takes 48 values, not 47");
}

#[test]
fn pooling_keeps_nan_from_any_place() {
    for isa in Isa::available() {
        let mut builder = Builder::new(Shape::Image { side: 2, channels: 1 });
        let stem = builder.product(Value::INPUT, Some(Window::PIXEL), 1);
        let pooled = builder.add(Operation::MaxPool(Window::tiling(2)), &[stem]);
        let network = Network::new(isa, builder.plan, &[pooled]);
        for place in 0..4 {
            let mut image = [1.0; 4];
            image[place] = f32::NAN;
            assert!(network.run(&image).unwrap()[0][0].is_nan(), "{isa:?}");
        }
    }
}
