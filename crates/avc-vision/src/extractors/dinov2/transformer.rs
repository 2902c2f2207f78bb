//! DINOv2's vision transformer, from the tensors of `transformers`' `Dinov2Model`.

use super::{GRID, PATCH, SIZE};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::layers::Layers;
use crate::network::Network;
use crate::{Error, Runtime};
use avc_onnx::{Attribute, Value};

const TOKENS: usize = 1 + GRID * GRID;
/// In every size of DINOv2.
const HEAD_WIDTH: usize = 64;
const EPSILON: f32 = 1e-6;

/// The network from a standardised image to its last tokens, and its name with a hash of its weights.
pub(super) fn load(checkpoint: &Checkpoint, runtime: Runtime) -> Result<(Network, String), Error> {
    if checkpoint.has("embeddings.register_tokens") {
        return Err(checkpoint.error("DINOv2 with registers is not supported"));
    }
    let (mut layers, image) = Layers::new(checkpoint, "", SIZE);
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
    let mut embeddings =
        [&embeddings[..width], &resized(&embeddings[width..], side, width)].concat();
    embeddings.iter_mut().zip(class_token).for_each(|(sum, value)| *sum += value);
    let mut tokens = embed(&mut layers, image, &embeddings)?;
    for block in (0..).map(|index| format!("encoder.layer.{index}")) {
        if !layers.has(&format!("{block}.norm1")) {
            break;
        }
        tokens = attend(&mut layers, tokens, &block, width)?;
        tokens = feed_forward(&mut layers, tokens, &block, width)?;
    }
    let tokens = layers.layer_norm(tokens, "layernorm", EPSILON)?;
    layers.finish("dinov2", &[tokens], runtime)
}

/// A row for the class token and one for each patch. `embeddings` holds what is added to each.
fn embed(layers: &mut Layers, image: Value, embeddings: &[f32]) -> Result<Value, Error> {
    let width = embeddings.len() / TOKENS;
    let layer = "embeddings.patch_embeddings.projection";
    let (_, weights) = layers.tensor::<4>(layer, "weight", Some(width))?;
    let (_, bias) = layers.tensor::<1>(layer, "bias", Some(width))?;
    let graph = &mut layers.graph;
    let patches = graph.reshape(image, &[3, GRID, PATCH, GRID, PATCH]);
    let patches = graph.transpose(patches, &[1, 3, 0, 2, 4]);
    let patches = graph.reshape(patches, &[GRID * GRID, 3 * PATCH * PATCH]);
    let patches = graph.dense(patches, &weights, &bias);
    let class = graph.floats(&[1, width], &vec![0.0; width]);
    let tokens = graph.op("Concat", &[class, patches], &[("axis", Attribute::Int(0))]);
    let embeddings = graph.floats(&[TOKENS, width], embeddings);
    Ok(graph.op("Add", &[tokens, embeddings], &[]))
}

fn attend(layers: &mut Layers, tokens: Value, block: &str, width: usize) -> Result<Value, Error> {
    let normed = layers.layer_norm(tokens, &format!("{block}.norm1"), EPSILON)?;
    let mut in_heads = |name: &str, gains: Option<&[f32]>, order: &[usize]| {
        let rows = layers.dense(normed, &format!("{block}.attention.attention.{name}"), gains)?;
        let heads = layers.graph.reshape(rows, &[TOKENS, width / HEAD_WIDTH, HEAD_WIDTH]);
        Ok::<_, Error>(layers.graph.transpose(heads, order))
    };
    let scale = vec![1.0 / (HEAD_WIDTH as f32).sqrt(); width];
    let queries = in_heads("query", Some(&scale), &[1, 0, 2])?;
    let keys = in_heads("key", None, &[1, 2, 0])?;
    let values = in_heads("value", None, &[1, 0, 2])?;
    let graph = &mut layers.graph;
    let scores = graph.op("MatMul", &[queries, keys], &[]);
    let weights = graph.op("Softmax", &[scores], &[]);
    let heads = graph.op("MatMul", &[weights, values], &[]);
    let heads = graph.transpose(heads, &[1, 0, 2]);
    let rows = graph.reshape(heads, &[TOKENS, width]);
    let (_, gains) =
        layers.tensor::<1>(&format!("{block}.layer_scale1"), "lambda1", Some(width))?;
    let change = layers.dense(rows, &format!("{block}.attention.output.dense"), Some(&gains))?;
    Ok(layers.graph.op("Add", &[tokens, change], &[]))
}

fn feed_forward(
    layers: &mut Layers,
    tokens: Value,
    block: &str,
    width: usize,
) -> Result<Value, Error> {
    let normed = layers.layer_norm(tokens, &format!("{block}.norm2"), EPSILON)?;
    let hidden = layers.dense(normed, &format!("{block}.mlp.fc1"), None)?;
    let hidden = layers.graph.op("Gelu", &[hidden], &[]);
    let (_, gains) =
        layers.tensor::<1>(&format!("{block}.layer_scale2"), "lambda1", Some(width))?;
    let change = layers.dense(hidden, &format!("{block}.mlp.fc2"), Some(&gains))?;
    Ok(layers.graph.op("Add", &[tokens, change], &[]))
}

/// Position embeddings of `side` x `side` patches on our grid, by PyTorch's bicubic interpolation.
fn resized(embeddings: &[f32], side: usize, width: usize) -> Vec<f32> {
    let mut resized = vec![0.0; GRID * GRID * width];
    for (patch, sums) in resized.chunks_mut(width).enumerate() {
        for (row, row_weight) in taps(patch / GRID, side) {
            for (column, column_weight) in taps(patch % GRID, side) {
                for (sum, value) in
                    sums.iter_mut().zip(&embeddings[(row * side + column) * width..])
                {
                    *sum += row_weight * column_weight * value;
                }
            }
        }
    }
    resized
}

/// The four places along a `side` that one place of our grid is made of, and their weights.
fn taps(place: usize, side: usize) -> [(usize, f32); 4] {
    const A: f32 = -0.75;
    let centre = (place as f32 + 0.5) * side as f32 / GRID as f32 - 0.5;
    [-1.0, 0.0, 1.0, 2.0].map(|offset| {
        let tap = centre.floor() + offset;
        let distance = (tap - centre).abs();
        let weight = if distance <= 1.0 {
            ((A + 2.0) * distance - (A + 3.0)) * distance * distance + 1.0
        } else {
            A * (((distance - 5.0) * distance + 8.0) * distance - 4.0)
        };
        (tap.clamp(0.0, (side - 1) as f32) as usize, weight)
    })
}
