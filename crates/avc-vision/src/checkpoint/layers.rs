//! PyTorch's layers, from a checkpoint into a plan.

use avc_core::ndarray::ArrayD;
use avc_kernels::frozen::{ByteWeights, Operation, Plan, Shape, Value, Window};
use sha2::{Digest, Sha256};

use super::Checkpoint;
use super::known_input::{Divided, InFloats, KnownInput};
use crate::network::Network;
use crate::{Error, Runtime, weights};

const BATCH_NORM_EPSILON: f32 = 1e-5;

/// A layer's weights, with a row for each output, and its bias.
#[derive(Default)]
pub(crate) struct Linear {
    pub(crate) weights: Vec<f32>,
    pub(crate) bias: Vec<f32>,
}

impl Linear {
    /// Folds in a gain for each output.
    pub(crate) fn scale(&mut self, gains: &[f32]) {
        let terms = self.weights.len() / self.bias.len();
        for ((row, bias), gain) in self.weights.chunks_mut(terms).zip(&mut self.bias).zip(gains) {
            for weight in row {
                *weight *= gain;
            }
            *bias *= gain;
        }
    }
}

/// A batch norm as `gain * value + shift`.
struct BatchNorm {
    gains: Vec<f32>,
    shifts: Vec<f32>,
}

pub(crate) struct Layers<'a> {
    plan: Plan,
    checkpoint: &'a Checkpoint,
    prefix: &'a str,
    /// A hash of the tensors in the order of their reading, so that it does not depend on how they
    /// were saved. Models and datasets record it, so that order must stay.
    digest: Sha256,
    /// The tensor that was read last, for messages.
    last: String,
    /// Whether the layers that are added next are in 8-bit integers, where that pays.
    pub(crate) in_bytes: bool,
    /// What is known of the next dense layer's input.
    pub(crate) next_input: Option<KnownInput>,
}

impl<'a> Layers<'a> {
    /// The input is an RGB image of this side.
    pub(crate) fn new(checkpoint: &'a Checkpoint, prefix: &'a str, side: usize) -> Self {
        Self::taking(checkpoint, prefix, Shape::Image { side, channels: 3 })
    }

    pub(crate) fn taking(checkpoint: &'a Checkpoint, prefix: &'a str, input: Shape) -> Self {
        let plan = Plan::new(input);
        Self {
            plan,
            checkpoint,
            prefix,
            digest: Sha256::new(),
            last: String::new(),
            in_bytes: false,
            next_input: None,
        }
    }

    pub(crate) fn has(&self, layer: &str) -> bool {
        self.checkpoint.has(&format!("{}{layer}.weight", self.prefix))
    }

    pub(crate) fn add(&mut self, operation: Operation, inputs: &[Value]) -> Result<Value, Error> {
        self.plan.add(operation, inputs).map_err(|cause| {
            self.checkpoint.error(format!("`{}` has the wrong shape: {cause}", self.last))
        })
    }

    pub(crate) fn relu(&mut self, input: Value) -> Result<Value, Error> {
        self.add(Operation::Relu, &[input])
    }

    /// Adds two values of the same shape.
    pub(crate) fn sum(&mut self, first: Value, second: Value) -> Result<Value, Error> {
        if self.plan.shape(first) != self.plan.shape(second) {
            return Err(self.checkpoint.error(format!(
                "`{}` has the wrong shape: its block's result does not fit the skip connection",
                self.last
            )));
        }
        self.add(Operation::Add, &[first, second])
    }

    pub(crate) fn tensor<const RANK: usize>(
        &mut self,
        layer: &str,
        name: &str,
        first_size: Option<usize>,
    ) -> Result<([usize; RANK], Vec<f32>), Error> {
        self.last = format!("{}{layer}.{name}", self.prefix);
        let (shape, values) = self.checkpoint.tensor(&self.last)?;
        let bytes: Vec<[u8; 4]> = values.iter().map(|value| value.to_le_bytes()).collect();
        self.digest.update(bytes.as_flattened());
        match <[usize; RANK]>::try_from(&shape[..]) {
            Ok(shape) if !values.is_empty() && first_size.is_none_or(|size| shape[0] == size) => {
                Ok((shape, values))
            }
            _ => Err(self.wrong_shape(&shape)),
        }
    }

    /// A tensor that must have this shape.
    pub(crate) fn shaped<const RANK: usize>(
        &mut self,
        layer: &str,
        name: &str,
        shape: [usize; RANK],
    ) -> Result<ArrayD<f32>, Error> {
        let (found, values) = self.tensor::<RANK>(layer, name, None)?;
        let array = ArrayD::from_shape_vec(&shape[..], values).ok().filter(|_| found == shape);
        array.ok_or_else(|| self.wrong_shape(&found))
    }

    fn wrong_shape(&self, shape: &[usize]) -> Error {
        self.checkpoint.error(format!("`{}` has the wrong shape, {shape:?}", self.last))
    }

    pub(crate) fn vector(
        &mut self,
        layer: &str,
        name: &str,
        size: usize,
    ) -> Result<Vec<f32>, Error> {
        let ([_], values) = self.tensor(layer, name, Some(size))?;
        Ok(values)
    }

    /// Refuses a convolution that lacks the bias of its authors' network. Elsewhere a bias is optional.
    pub(crate) fn require_bias(&self, layer: &str) -> Result<(), Error> {
        self.checkpoint.tensor(&format!("{}{layer}.bias", self.prefix))?;
        Ok(())
    }

    /// A layer's shape and values, with the batch norm after it folded in.
    pub(crate) fn folded<const RANK: usize>(
        &mut self,
        layer: &str,
        outputs: Option<usize>,
        norm: Option<&str>,
    ) -> Result<([usize; RANK], Linear), Error> {
        let (shape, weights) = self.tensor::<RANK>(layer, "weight", outputs)?;
        let outputs = shape[0];
        let mut linear = Linear { weights, bias: vec![0.0; outputs] };
        let is_dense = RANK == 2;
        if is_dense || self.checkpoint.has(&format!("{}{layer}.bias", self.prefix)) {
            linear.bias = self.vector(layer, "bias", outputs)?;
        }
        if let Some(norm) = norm {
            let BatchNorm { gains, shifts } = self.batch_norm(norm, Some(outputs))?;
            linear.scale(&gains);
            for (bias, shift) in linear.bias.iter_mut().zip(shifts) {
                *bias += shift;
            }
        }
        self.last = format!("{}{layer}.weight", self.prefix);
        Ok((shape, linear))
    }

    fn batch_norm(&mut self, norm: &str, channels: Option<usize>) -> Result<BatchNorm, Error> {
        let ([channels], mut gains) = self.tensor(norm, "weight", channels)?;
        let mut shifts = self.vector(norm, "bias", channels)?;
        let means = self.vector(norm, "running_mean", channels)?;
        let variances = self.vector(norm, "running_var", channels)?;
        if variances.iter().any(|&variance| variance < 0.0) {
            return Err(self.checkpoint.error(format!("`{}` has a negative variance", self.last)));
        }
        for channel in 0..channels {
            gains[channel] /= (variances[channel] + BATCH_NORM_EPSILON).sqrt();
            shifts[channel] -= means[channel] * gains[channel];
        }
        Ok(BatchNorm { gains, shifts })
    }

    /// A convolution that is padded by half its kernel, and perhaps the batch norm after it.
    pub(crate) fn convolution(
        &mut self,
        input: Value,
        layer: &str,
        stride: usize,
        norm: Option<&str>,
    ) -> Result<Value, Error> {
        let (shape, linear) = self.folded(layer, None, norm)?;
        let [_, _, side, _] = shape;
        self.windowed(input, Window::padded(side, stride), shape, linear)
    }

    /// A convolution whose filters have their channels first, as PyTorch's do.
    pub(crate) fn windowed(
        &mut self,
        input: Value,
        window: Window,
        shape: [usize; 4],
        Linear { mut weights, bias }: Linear,
    ) -> Result<Value, Error> {
        let channels = self.plan.shape(input).channels();
        if shape != [bias.len(), channels, window.side, window.side] {
            return Err(self.wrong_shape(&shape));
        }
        let terms = weights.len() / bias.len();
        let taps = terms / channels;
        if taps > 1 {
            for filter in weights.chunks_mut(terms) {
                for (channel, plane) in filter.to_vec().chunks(taps).enumerate() {
                    for (tap, &weight) in plane.iter().enumerate() {
                        filter[tap * channels + channel] = weight;
                    }
                }
            }
        }
        // On larger images, Winograd's method in floats is faster.
        let has_winograd =
            window == Window::padded(3, 1) && self.plan.shape(input).side() > Some(14);
        if self.in_bytes
            && !has_winograd
            && let Some(weights) = ByteWeights::new(&weights, &bias)
        {
            return self.add(Operation::Bytes { window, weights }, &[input]);
        }
        self.add(Operation::Convolution { window, weights, bias }, &[input])
    }

    /// A linear layer, and perhaps the batch norm after it.
    pub(crate) fn linear(
        &mut self,
        input: Value,
        layer: &str,
        norm: Option<&str>,
    ) -> Result<Value, Error> {
        let ([_, _], linear) = self.folded(layer, None, norm)?;
        self.dense(input, linear)
    }

    pub(crate) fn dense(&mut self, input: Value, linear: Linear) -> Result<Value, Error> {
        let divided = match self.next_input.take() {
            _ if !self.in_bytes => None,
            Some(known) => known.divide(&linear),
            None => ByteWeights::new(&linear.weights, &linear.bias)
                .map(|rounded| Divided { rounded, in_floats: None }),
        };
        let Some(Divided { rounded, in_floats }) = divided else {
            return self.in_floats(input, linear);
        };
        let in_bytes = Operation::Bytes { window: Window::PIXEL, weights: rounded };
        let Some(InFloats { along, removal, addition }) = in_floats else {
            return self.add(in_bytes, &[input]);
        };
        let main_part = self.in_floats(input, along)?;
        let removed = self.in_floats(main_part, removal)?;
        let rest = self.sum(input, removed)?;
        let of_main_part = self.in_floats(main_part, addition)?;
        let of_rest = self.add(in_bytes, &[rest])?;
        self.sum(of_main_part, of_rest)
    }

    fn in_floats(
        &mut self,
        input: Value,
        Linear { weights, bias }: Linear,
    ) -> Result<Value, Error> {
        self.add(Operation::Dense { weights, bias }, &[input])
    }

    /// With the linear layers for the queries, the keys and the values, each of `width` outputs.
    pub(crate) fn self_attention(
        &mut self,
        input: Value,
        projections: [String; 3],
        width: usize,
        heads: usize,
    ) -> Result<Value, Error> {
        let mut all_three = Linear::default();
        let query_gain = ((width / heads) as f32).sqrt().recip();
        for (layer, gain) in projections.iter().zip([query_gain, 1.0, 1.0]) {
            let ([_, _], mut linear) = self.folded(layer, Some(width), None)?;
            linear.scale(&vec![gain; width]);
            all_three.weights.extend(linear.weights);
            all_three.bias.extend(linear.bias);
        }
        let projected = self.dense(input, all_three)?;
        self.add(Operation::Attention { heads }, &[projected])
    }

    /// A batch norm that has no layer before it to be folded into.
    pub(crate) fn norm(&mut self, input: Value, norm: &str) -> Result<Value, Error> {
        let BatchNorm { gains, shifts } = self.batch_norm(norm, None)?;
        self.add(Operation::Affine { gains, shifts }, &[input])
    }

    pub(crate) fn layer_norm(
        &mut self,
        input: Value,
        norm: &str,
        epsilon: f32,
    ) -> Result<Value, Error> {
        let ([width], gains) = self.tensor(norm, "weight", None)?;
        let shifts = self.vector(norm, "bias", width)?;
        self.add(Operation::LayerNorm { gains, shifts, epsilon }, &[input])
    }

    /// The network, and the extractor's name with a hash of its weights.
    pub(crate) fn finish(
        self,
        name: &str,
        outputs: &[Value],
        runtime: Runtime,
    ) -> Result<(Network, String), Error> {
        let checkpoint = self.checkpoint;
        let (plan, name) = self.into_plan(name);
        Ok((Network::new(plan, outputs, runtime).map_err(|cause| checkpoint.error(cause))?, name))
    }

    /// Like [`finish`](Self::finish), without a runtime.
    pub(crate) fn into_plan(self, name: &str) -> (Plan, String) {
        (self.plan, format!("{name}:{:.12}", weights::sha256(&self.digest.finalize())))
    }
}
