//! PyTorch's layers, from a checkpoint into a graph.

use sha2::{Digest, Sha256};

use super::Checkpoint;
use crate::network::Network;
use crate::{Error, Runtime, weights};
use avc_onnx::{Attribute, Graph, Value};

const EPSILON: f32 = 1e-5;

pub(crate) struct Layers<'a> {
    pub(crate) graph: Graph,
    checkpoint: &'a Checkpoint,
    prefix: &'a str,
    /// Of the tensors that are used, so that it does not depend on how they were saved.
    digest: Sha256,
}

impl<'a> Layers<'a> {
    pub(crate) fn new(checkpoint: &'a Checkpoint, prefix: &'a str, side: usize) -> (Self, Value) {
        let (graph, image) = Graph::new(side);
        (Self { graph, checkpoint, prefix, digest: Sha256::new() }, image)
    }

    pub(crate) fn has(&self, layer: &str) -> bool {
        self.checkpoint.has(&format!("{}{layer}.weight", self.prefix))
    }

    pub(crate) fn tensor<const RANK: usize>(
        &mut self,
        layer: &str,
        name: &str,
        first: Option<usize>,
    ) -> Result<([usize; RANK], Vec<f32>), Error> {
        let name = format!("{}{layer}.{name}", self.prefix);
        let (shape, values) = self.checkpoint.tensor(&name)?;
        self.digest.update(
            values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        );
        let fitting = <[usize; RANK]>::try_from(&shape[..])
            .ok()
            .filter(|shape| first.is_none_or(|first| shape[0] == first));
        Ok((
            fitting.ok_or_else(|| {
                self.checkpoint.error(format!("`{name}` has the wrong shape, {shape:?}"))
            })?,
            values,
        ))
    }

    /// A layer's weights and bias, with the batch norm after it folded in.
    fn folded<const RANK: usize>(
        &mut self,
        layer: &str,
        norm: Option<&str>,
    ) -> Result<([usize; RANK], [Value; 2]), Error> {
        let (shape, mut weights) = self.tensor::<RANK>(layer, "weight", None)?;
        let has_bias = self.checkpoint.has(&format!("{}{layer}.bias", self.prefix));
        let mut bias = if has_bias {
            self.tensor::<1>(layer, "bias", Some(shape[0]))?.1
        } else {
            vec![0.0; shape[0]]
        };
        if let Some(norm) = norm {
            let ([gains, shifts, means, variances], length) =
                (self.statistics(norm, Some(shape[0]))?, weights.len() / shape[0]);
            for (channel, row) in weights.chunks_mut(length).enumerate() {
                let factor = gains[channel] / (variances[channel] + EPSILON).sqrt();
                row.iter_mut().for_each(|weight| *weight *= factor);
                bias[channel] = (bias[channel] - means[channel]) * factor + shifts[channel];
            }
        }
        Ok((shape, [self.graph.floats(&shape, &weights), self.graph.floats(&[shape[0]], &bias)]))
    }

    fn statistics(&mut self, norm: &str, channels: Option<usize>) -> Result<[Vec<f32>; 4], Error> {
        let ([channels], gains) = self.tensor(norm, "weight", channels)?;
        let [shifts, means, variances] = ["bias", "running_mean", "running_var"]
            .map(|name| self.tensor::<1>(norm, name, Some(channels)));
        Ok([gains, shifts?.1, means?.1, variances?.1])
    }

    /// A convolution that is padded by half its kernel, and perhaps the batch norm after it.
    pub(crate) fn convolution(
        &mut self,
        input: Value,
        layer: &str,
        stride: usize,
        norm: Option<&str>,
    ) -> Result<Value, Error> {
        let ([_, _, kernel, _], [weights, bias]) = self.folded(layer, norm)?;
        Ok(self.graph.windowed(
            "Conv",
            &[input, weights, bias],
            (kernel, stride),
            [kernel / 2; 4],
            None,
        ))
    }

    pub(crate) fn linear(
        &mut self,
        input: Value,
        layer: &str,
        norm: Option<&str>,
    ) -> Result<Value, Error> {
        let (_, [weights, bias]) = self.folded::<2>(layer, norm)?;
        Ok(self.graph.op("Gemm", &[input, weights, bias], &[("transB", Attribute::Int(1))]))
    }

    pub(crate) fn norm(&mut self, input: Value, norm: &str) -> Result<Value, Error> {
        let [gains, shifts, means, variances] =
            self.statistics(norm, None)?.map(|values| self.graph.floats(&[values.len()], &values));
        Ok(self.graph.op("BatchNormalization", &[input, gains, shifts, means, variances], &[]))
    }

    /// A linear layer on each token, perhaps with a gain for each output folded in.
    pub(crate) fn dense(
        &mut self,
        input: Value,
        layer: &str,
        gains: Option<&[f32]>,
    ) -> Result<Value, Error> {
        let ([outputs, inputs], mut weights) =
            self.tensor(layer, "weight", gains.map(<[f32]>::len))?;
        let (_, mut bias) = self.tensor::<1>(layer, "bias", Some(outputs))?;
        for (output, gain) in gains.into_iter().flatten().enumerate() {
            weights[output * inputs..][..inputs].iter_mut().for_each(|weight| *weight *= gain);
            bias[output] *= gain;
        }
        Ok(self.graph.dense(input, &weights, &bias))
    }

    pub(crate) fn layer_norm(
        &mut self,
        input: Value,
        norm: &str,
        epsilon: f32,
    ) -> Result<Value, Error> {
        let ([width], gains) = self.tensor(norm, "weight", None)?;
        let (_, shifts) = self.tensor::<1>(norm, "bias", Some(width))?;
        Ok(self.graph.layer_norm(input, &gains, &shifts, epsilon))
    }

    /// The mean of each channel, as a row.
    pub(crate) fn pooled(&mut self, input: Value) -> Value {
        let means = self.graph.op("GlobalAveragePool", &[input], &[]);
        self.graph.op("Flatten", &[means], &[])
    }

    /// The network, and the extractor's name with a hash of its weights.
    pub(crate) fn finish(
        self,
        name: &str,
        outputs: &[Value],
        runtime: Runtime,
    ) -> Result<(Network, String), Error> {
        let network = Network::load(self.graph.finish(outputs), runtime)
            .map_err(|cause| self.checkpoint.error(cause))?;
        Ok((network, format!("{name}:{:.12}", weights::sha256(&self.digest.finalize()))))
    }
}
