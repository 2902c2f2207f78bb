//! DINOv2's vision transformer, from the tensors of `transformers`' `Dinov2Model`.

use crate::extractors::positions::resized;
use avc_kernels::frozen::{Operation, Value, Window};

use super::{GRID, PATCH, SIZE};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::layers::Layers;
use crate::network::Network;
use crate::{Error, Runtime};

/// The width of an attention head, in every size of DINOv2.
const HEAD_WIDTH: usize = 64;
/// The largest size has 40.
const MOST_BLOCKS: usize = 64;
const EPSILON: f32 = 1e-6;

/// The network from a standardised image to its last tokens, and its name with a hash of its weights.
pub(super) fn load(checkpoint: &Checkpoint, runtime: Runtime) -> Result<(Network, String), Error> {
    if checkpoint.has("embeddings.register_tokens") {
        return Err(checkpoint.error("DINOv2 with registers is not supported"));
    }
    let mut layers = Layers::new(checkpoint, "", SIZE);
    let ([_, _, width], class_token) = layers.tensor("embeddings", "cls_token", Some(1))?;
    let ([_, positions, position_width], embeddings) =
        layers.tensor("embeddings", "position_embeddings", Some(1))?;
    let side = (positions - 1).isqrt();
    if side == 0
        || side * side + 1 != positions
        || position_width != width
        || width % HEAD_WIDTH != 0
    {
        return Err(checkpoint.error("its embeddings do not have the shapes of DINOv2's"));
    }
    let embeddings = [&embeddings[..width], &resized(&embeddings[width..], side, GRID)].concat();
    let mut tokens = embed(&mut layers, class_token)?;
    tokens = layers.add(Operation::AddConstant(embeddings), &[tokens])?;
    for index in 0..=last_block(&layers) {
        let block = format!("encoder.layer.{index}");
        tokens = attend(&mut layers, tokens, &block, width)?;
        tokens = feed_forward(&mut layers, tokens, &block, width)?;
    }
    let tokens = layers.layer_norm(tokens, "layernorm", EPSILON)?;
    layers.finish("dinov2", &[tokens], runtime)
}

/// The last block of which the file has a norm, so that one that lacks a tensor is noticed.
fn last_block(layers: &Layers) -> usize {
    let has = |index: usize, norm: &str| layers.has(&format!("encoder.layer.{index}.{norm}"));
    (0..MOST_BLOCKS).rfind(|&index| has(index, "norm1") || has(index, "norm2")).unwrap_or(0)
}

/// A row for the class token and one for each patch.
fn embed(layers: &mut Layers, class_token: Vec<f32>) -> Result<Value, Error> {
    let layer = "embeddings.patch_embeddings.projection";
    layers.require_bias(layer)?;
    let (shape, filters) = layers.folded(layer, Some(class_token.len()), None)?;
    let patches = layers.windowed(Value::INPUT, Window::tiling(PATCH), shape, filters)?;
    layers.add(Operation::Prepend(class_token), &[patches])
}

fn attend(layers: &mut Layers, tokens: Value, block: &str, width: usize) -> Result<Value, Error> {
    let normed = layers.layer_norm(tokens, &format!("{block}.norm1"), EPSILON)?;
    let projections =
        ["query", "key", "value"].map(|name| format!("{block}.attention.attention.{name}"));
    let attended = layers.self_attention(normed, projections, width, width / HEAD_WIDTH)?;
    let gains = layers.vector(&format!("{block}.layer_scale1"), "lambda1", width)?;
    let change = scaled(layers, attended, &format!("{block}.attention.output.dense"), &gains)?;
    layers.sum(tokens, change)
}

fn feed_forward(
    layers: &mut Layers,
    tokens: Value,
    block: &str,
    width: usize,
) -> Result<Value, Error> {
    let normed = layers.layer_norm(tokens, &format!("{block}.norm2"), EPSILON)?;
    let hidden = layers.linear(normed, &format!("{block}.mlp.fc1"), None)?;
    let hidden = layers.add(Operation::Gelu, &[hidden])?;
    let gains = layers.vector(&format!("{block}.layer_scale2"), "lambda1", width)?;
    let change = scaled(layers, hidden, &format!("{block}.mlp.fc2"), &gains)?;
    layers.sum(tokens, change)
}

/// A linear layer, with a gain for each output folded in.
fn scaled(layers: &mut Layers, input: Value, layer: &str, gains: &[f32]) -> Result<Value, Error> {
    let ([_, _], mut linear) = layers.folded(layer, Some(gains.len()), None)?;
    linear.scale(gains);
    layers.dense(input, linear)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::path::Path;

    use safetensors::Dtype;
    use safetensors::tensor::TensorView;

    use super::*;
    use crate::Dinov2;

    const PROJECTION: &str = "embeddings.patch_embeddings.projection";

    /// Each tensor's shape, for two blocks of one head.
    fn shapes() -> BTreeMap<String, Vec<usize>> {
        let mut shapes = BTreeMap::new();
        shapes.insert("embeddings.cls_token".to_owned(), vec![1, 1, 64]);
        shapes.insert("embeddings.position_embeddings".to_owned(), vec![1, 5, 64]);
        let mut layers = vec![(PROJECTION.to_owned(), vec![64, 3, 14, 14])];
        layers.push(("layernorm".to_owned(), vec![64]));
        for block in ["encoder.layer.0", "encoder.layer.1"] {
            for number in [1, 2] {
                shapes.insert(format!("{block}.layer_scale{number}.lambda1"), vec![64]);
                layers.push((format!("{block}.norm{number}"), vec![64]));
                layers.push((format!("{block}.mlp.fc{number}"), vec![64, 64]));
            }
            for part in ["attention.query", "attention.key", "attention.value", "output.dense"] {
                layers.push((format!("{block}.attention.{part}"), vec![64, 64]));
            }
        }
        for (layer, shape) in layers {
            shapes.insert(format!("{layer}.weight"), shape);
            shapes.insert(format!("{layer}.bias"), vec![64]);
        }
        shapes
    }

    fn load_with(shapes: &BTreeMap<String, Vec<usize>>, value: f32) -> Result<Dinov2, String> {
        let bytes = value.to_le_bytes().repeat(64 * 3 * 14 * 14);
        let tensors = shapes.iter().map(|(name, shape)| {
            let own = &bytes[..4 * shape.iter().product::<usize>()];
            (name, TensorView::new(Dtype::F32, shape.clone(), own).unwrap())
        });
        let file = safetensors::serialize(tensors, None).unwrap();
        Dinov2::of_file(Path::new("dinov2"), file, Runtime::default())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn any_missing_tensor_is_named() {
        load_with(&shapes(), 0.01).unwrap();
        for name in shapes().keys() {
            let mut others = shapes();
            others.remove(name);
            let message = load_with(&others, 0.01).unwrap_err();
            assert!(message.contains(&format!("no tensor `{name}`")), "{name}: {message}");
        }
    }

    #[test]
    fn filters_with_their_channels_last_are_refused() {
        let mut shapes = shapes();
        shapes.insert(format!("{PROJECTION}.weight"), vec![64, 14, 14, 3]);
        assert!(load_with(&shapes, 0.01).unwrap_err().contains("wrong shape, [64, 14, 14, 3]"));
    }

    #[test]
    fn weights_that_overflow_are_refused() {
        assert!(load_with(&shapes(), 1e38).unwrap_err().contains("not finite"));
    }
}
