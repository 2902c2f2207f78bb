//! A network as a list of layers whose shapes are known to fit.

use std::ops::Range;

use super::ByteWeights;
use crate::grid::padded;
use crate::layout::product;
use crate::simd::LANES;

/// Far more than any face network needs, in one tensor and in the terms of one sum.
const MOST_VALUES: usize = 1 << 25;
const MOST_TERMS: usize = 1 << 16;

/// The size of a tensor. Its channels come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Shape {
    Image { side: usize, channels: usize },
    Rows { rows: usize, channels: usize },
}

impl Shape {
    /// Its pixels or tokens.
    pub fn rows(self) -> usize {
        match self {
            Self::Image { side, .. } => product([side, side]),
            Self::Rows { rows, .. } => rows,
        }
    }

    /// The values in each row.
    pub fn channels(self) -> usize {
        match self {
            Self::Image { channels, .. } | Self::Rows { channels, .. } => channels,
        }
    }

    /// The side of an image.
    pub fn side(self) -> Option<usize> {
        match self {
            Self::Image { side, .. } => Some(side),
            Self::Rows { .. } => None,
        }
    }

    /// All of its values.
    pub fn size(self) -> usize {
        product([self.rows(), self.channels()])
    }

    fn with_channels(self, channels: usize) -> Self {
        match self {
            Self::Image { side, .. } => Self::Image { side, channels },
            Self::Rows { rows, .. } => Self::Rows { rows, channels },
        }
    }
}

/// A square window that slides over an image, and the padding at each end of both axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Window {
    pub side: usize,
    pub stride: usize,
    pub before: usize,
    pub after: usize,
}

impl Window {
    /// Each pixel alone.
    pub const PIXEL: Self = Self::padded(1, 1);

    /// Padded by half its side.
    pub const fn padded(side: usize, stride: usize) -> Self {
        Self { side, stride, before: side / 2, after: side / 2 }
    }

    /// Side by side, with no padding.
    pub const fn tiling(side: usize) -> Self {
        Self { side, stride: side, before: 0, after: 0 }
    }

    /// For an output's row or column: the taps that fall inside the input, and where the first falls.
    #[inline(always)]
    pub(super) fn taps(self, output: usize, input_side: usize) -> (Range<usize>, usize) {
        let start = output * self.stride;
        let first = self.before.saturating_sub(start);
        let end = self.side.min(input_side + self.before - start);
        (first..end, start.saturating_sub(self.before))
    }

    fn output(self, input: Shape, channels: usize) -> Option<Shape> {
        if self.before.max(self.after) >= self.side || self.side > MOST_TERMS {
            return None;
        }
        let room = (input.side()? + self.before + self.after).checked_sub(self.side)?;
        Some(Shape::Image { side: room.checked_div(self.stride)? + 1, channels })
    }
}

/// What a layer does.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Operation {
    /// Weights are `[output, row, column, input]`.
    Convolution {
        window: Window,
        weights: Vec<f32>,
        bias: Vec<f32>,
    },
    /// A 3 x 3 convolution of each channel alone. Weights are `[row, column, channel]`.
    Depthwise {
        window: Window,
        weights: Vec<f32>,
        bias: Vec<f32>,
    },
    /// A linear layer on each row. Weights are `[output, input]`.
    Dense {
        weights: Vec<f32>,
        bias: Vec<f32>,
    },
    /// A convolution in 8-bit integers, or with a window of one pixel a dense layer.
    Bytes {
        window: Window,
        weights: ByteWeights,
    },
    /// A gain and a shift for each channel, such as a batch norm.
    Affine {
        gains: Vec<f32>,
        shifts: Vec<f32>,
    },
    LayerNorm {
        gains: Vec<f32>,
        shifts: Vec<f32>,
        epsilon: f32,
    },
    Relu,
    /// With each channel's factor for negative values.
    Prelu(Vec<f32>),
    Gelu,
    /// GeLU in its approximation by tanh.
    TanhGelu,
    /// The sum of two inputs. The second may have fewer channels, and adds nothing to the others.
    Add,
    AddConstant(Vec<f32>),
    /// Each row of the first input, times the sum of that row of the second.
    ScaleBySum,
    MaxPool(Window),
    /// The mean of all pixels, as one row.
    MeanPool,
    /// The inputs' channels, one after another.
    Join,
    /// This row, and then the input's pixels or rows.
    Prepend(Vec<f32>),
    Transpose,
    /// To twice the side.
    EnlargeNearest,
    /// To twice the side, with half-pixel centres.
    EnlargeBilinear,
    /// Spreads each pixel's channels over a square of this side, row by row.
    DepthToSpace(usize),
    /// Self-attention. Each row holds the scaled queries of all heads, then the keys, then the values.
    Attention {
        heads: usize,
    },
}

impl Operation {
    /// The shape of its result, if it fits these inputs.
    fn output(&self, inputs: &[Shape]) -> Option<Shape> {
        let (&input, others) = inputs.split_first()?;
        let channels = input.channels();
        let is_whole_vectors = |count: usize| count.is_multiple_of(LANES);
        let has_same_rows = |other: &Shape| other.with_channels(channels) == input;
        let are_weights = |weights: &[f32], outputs: usize, terms: usize| {
            (1..=MOST_TERMS).contains(&terms) && weights.len() == product([outputs, terms])
        };
        match (self, others) {
            (Self::Convolution { window, weights, bias }, []) => {
                let terms = product([window.side, window.side, channels]);
                window.output(input, bias.len()).filter(|_| are_weights(weights, bias.len(), terms))
            }
            (Self::Depthwise { window, weights, bias }, []) => {
                let fits =
                    window.side == 3 && bias.len() == channels && are_weights(weights, channels, 9);
                window.output(input, channels).filter(|_| fits)
            }
            (Self::Dense { weights, bias }, []) if input.side().is_none() => {
                are_weights(weights, bias.len(), channels).then(|| input.with_channels(bias.len()))
            }
            (Self::Bytes { window: Window::PIXEL, weights }, []) => {
                (weights.terms() == channels).then(|| input.with_channels(weights.outputs()))
            }
            (Self::Bytes { window, weights }, []) => {
                let terms = product([window.side, window.side, channels]);
                window.output(input, weights.outputs()).filter(|_| weights.terms() == terms)
            }
            (Self::Affine { gains, shifts }, []) => {
                (gains.len() == channels && shifts.len() == channels).then_some(input)
            }
            (Self::LayerNorm { gains, shifts, .. }, []) if is_whole_vectors(channels) => {
                (gains.len() == channels && shifts.len() == channels).then_some(input)
            }
            (Self::Relu | Self::Gelu | Self::TanhGelu, []) => Some(input),
            (Self::Prelu(slopes), []) => (slopes.len() == channels).then_some(input),
            (Self::Add, [other]) => {
                (has_same_rows(other) && other.channels() <= channels).then_some(input)
            }
            (Self::AddConstant(values), []) => (values.len() == input.size()).then_some(input),
            (Self::ScaleBySum, [other]) => has_same_rows(other).then_some(input),
            (Self::MaxPool(window), []) => window.output(input, channels),
            (Self::MeanPool, []) => Some(Shape::Rows { rows: 1, channels }),
            (Self::Join, _) if others.iter().all(has_same_rows) => {
                Some(input.with_channels(inputs.iter().map(|part| part.channels()).sum()))
            }
            (Self::Prepend(row), []) if row.len() == channels => {
                Some(Shape::Rows { rows: input.rows() + 1, channels })
            }
            (Self::Transpose, []) => Some(Shape::Rows { rows: channels, channels: input.rows() }),
            (Self::EnlargeNearest | Self::EnlargeBilinear, []) => {
                Some(Shape::Image { side: 2 * input.side()?, channels })
            }
            (&Self::DepthToSpace(block), [])
                if channels.is_multiple_of(product([block, block])) =>
            {
                let side = block * input.side()?;
                Some(Shape::Image { side, channels: channels / (block * block) })
            }
            (&Self::Attention { heads }, [])
                if channels.is_multiple_of(product([3, heads, LANES])) =>
            {
                Some(input.with_channels(channels / 3))
            }
            _ => None,
        }
    }
}

/// A tensor of a [`Plan`]: its input, or a layer's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(pub(super) usize);

impl Value {
    /// What the network is given. Only a convolution or a dense layer takes it.
    pub const INPUT: Self = Self(0);

    /// 0 for the input, and n for the result of the nth layer.
    pub fn index(self) -> usize {
        self.0
    }
}

/// An operation and what it is applied to.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Layer {
    pub operation: Operation,
    pub inputs: Vec<Value>,
}

/// Inputs that a layer, or a whole network, cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Misfit(pub(super) String);

/// Layers, each after its inputs.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) layers: Vec<Layer>,
    /// Each value's shape.
    pub(super) shapes: Vec<Shape>,
}

impl Plan {
    /// No layers yet.
    pub fn new(input: Shape) -> Self {
        Self { layers: Vec::new(), shapes: vec![input] }
    }

    /// Adds a layer, and gives its result.
    ///
    /// # Errors
    /// If its sizes do not fit its inputs', or its result is empty or huge.
    pub fn add(&mut self, operation: Operation, inputs: &[Value]) -> Result<Value, Misfit> {
        let shapes: Vec<Shape> = inputs.iter().map(|&input| self.shape(input)).collect();
        // The input's rows are not padded to whole vectors, and only products can read those.
        let is_product = matches!(
            operation,
            Operation::Convolution { .. } | Operation::Dense { .. } | Operation::Bytes { .. }
        );
        let can_read = is_product || !inputs.contains(&Value::INPUT);
        let has_sane_size = |shape: &Shape| {
            (1..=MOST_VALUES).contains(&product([shape.rows(), padded(shape.channels())]))
        };
        let Some(shape) = operation.output(&shapes).filter(has_sane_size).filter(|_| can_read)
        else {
            let sizes: Vec<String> =
                shapes.iter().map(|shape| format!("{} channels", shape.channels())).collect();
            return Err(Misfit(format!("a layer does not fit inputs of {}", sizes.join(" and "))));
        };
        self.layers.push(Layer { operation, inputs: inputs.to_vec() });
        self.shapes.push(shape);
        Ok(Value(self.layers.len()))
    }

    /// The shape of one of its values.
    pub fn shape(&self, value: Value) -> Shape {
        self.shapes[value.0]
    }

    /// The layers, in the order in which they were added.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }
}
