//! The aggregator in ordinary candle ops: a projection, then the paper's equations 1 to 4.

use candle_core::{Result, Tensor};
use candle_nn::ops::{sigmoid, softmax};

use crate::kinds::Twin;

pub(crate) fn forward(
    twin: &Twin,
    frames: &Tensor,
    lengths: &[usize],
) -> Result<(Tensor, Vec<f32>)> {
    let mut contexts = Vec::new();
    let mut attention = Vec::new();
    for &length in lengths {
        let bag = frames.narrow(0, attention.len(), length)?;
        let projected = twin.linear(&bag, "project")?;
        let keys = twin.linear(&projected, "key")?.tanh()?;
        let scores = keys.matmul(&twin.tensors["score.weight"].t()?)?;
        let weights = softmax(&scores, 0)?;
        let values = twin.linear(&keys, "value")?.gelu_erf()?;
        contexts.push(values.broadcast_mul(&weights)?.sum_keepdim(0)?);
        attention.extend(weights.flatten_all()?.to_vec1::<f32>()?);
    }
    let logits = twin.linear(&Tensor::cat(&contexts, 0)?, "head")?;
    Ok((sigmoid(&logits)?, attention))
}
