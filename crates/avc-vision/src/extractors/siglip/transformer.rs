//! SigLIP's vision transformer, from the tensors of `transformers`' `SiglipModel`.

use avc_core::ndarray::{Axis, aview1};
use avc_kernels::frozen::{Operation, Plan, Shape, Value};

use super::inputs::BlockInputs;
use super::{GRID, PATCH, WIDTH};
use crate::Error;
use crate::checkpoint::Checkpoint;
use crate::checkpoint::known_input::KnownInput;
use crate::checkpoint::layers::{Layers, Linear};
use crate::extractors::positions::resized;

const BLOCKS: usize = 12;
const HEADS: usize = 12;
/// Patches along a side of the pictures that it learned from.
const LEARNED_GRID: usize = 14;
const EPSILON: f32 = 1e-6;

/// The network from a row for each grey patch to the pooled embedding, and its name with a hash of its weights.
pub(super) fn plan(
    checkpoint: &Checkpoint,
    in_bytes: bool,
) -> Result<((Plan, Value), String), Error> {
    let patches = Shape::Rows { rows: GRID * GRID, channels: PATCH * PATCH };
    let mut layers = Layers::taking(checkpoint, "vision_model.", patches);
    let mut tokens = embed(&mut layers)?;
    layers.in_bytes = in_bytes;
    for (index, inputs) in BlockInputs::all(BLOCKS).into_iter().enumerate() {
        let block = format!("encoder.layers.{index}");
        tokens = attend(&mut layers, tokens, &block, inputs.attention)?;
        tokens =
            feed_forward(&mut layers, tokens, &block, "layer_norm2", Some(inputs.feed_forward))?;
    }
    let tokens = layers.layer_norm(tokens, "post_layernorm", EPSILON)?;
    let pooled = pool(&mut layers, tokens)?;
    let embedding = feed_forward(&mut layers, pooled, "head", "layernorm", None)?;
    let (plan, name) = layers.into_plan("siglip");
    Ok(((plan, embedding), name))
}

fn embed(layers: &mut Layers) -> Result<Value, Error> {
    let layer = "embeddings.patch_embedding";
    let filters = layers.shaped(layer, "weight", [WIDTH, 3, PATCH, PATCH])?;
    // A grey pixel meets the filters of all three colours.
    let weights = filters.sum_axis(Axis(1)).into_iter().collect();
    let bias = layers.vector(layer, "bias", WIDTH)?;
    let patches = layers.dense(Value::INPUT, Linear { weights, bias })?;
    let learned = layers.shaped(
        "embeddings.position_embedding",
        "weight",
        [LEARNED_GRID * LEARNED_GRID, WIDTH],
    )?;
    let learned: Vec<f32> = learned.into_iter().collect();
    layers.add(Operation::AddConstant(resized(&learned, LEARNED_GRID, GRID)), &[patches])
}

fn query_gain() -> f32 {
    ((WIDTH / HEADS) as f32).sqrt().recip()
}

fn attend(
    layers: &mut Layers,
    tokens: Value,
    block: &str,
    [of_normed, of_attended]: [KnownInput; 2],
) -> Result<Value, Error> {
    let normed = layers.layer_norm(tokens, &format!("{block}.layer_norm1"), EPSILON)?;
    let projections =
        ["q_proj", "k_proj", "v_proj"].map(|name| format!("{block}.self_attn.{name}"));
    layers.next_input = Some(of_normed);
    let attended = layers.self_attention(normed, projections, WIDTH, HEADS)?;
    layers.next_input = Some(of_attended);
    let change = layers.linear(attended, &format!("{block}.self_attn.out_proj"), None)?;
    layers.sum(tokens, change)
}

fn feed_forward(
    layers: &mut Layers,
    tokens: Value,
    block: &str,
    norm: &str,
    inputs: Option<[KnownInput; 2]>,
) -> Result<Value, Error> {
    let (of_normed, of_hidden) = inputs.map(|[first, second]| (first, second)).unzip();
    let normed = layers.layer_norm(tokens, &format!("{block}.{norm}"), EPSILON)?;
    layers.next_input = of_normed;
    let hidden = layers.linear(normed, &format!("{block}.mlp.fc1"), None)?;
    let hidden = layers.add(Operation::TanhGelu, &[hidden])?;
    layers.next_input = of_hidden;
    let change = layers.linear(hidden, &format!("{block}.mlp.fc2"), None)?;
    layers.sum(tokens, change)
}

/// One learned probe attends to all tokens. As self-attention, every token asks the probe's query, and so all
/// get the same answer.
fn pool(layers: &mut Layers, tokens: Value) -> Result<Value, Error> {
    let probe = layers.shaped("head", "probe", [1, 1, WIDTH])?;
    let probe: Vec<f32> = probe.into_iter().collect();
    let mut weights = layers.shaped("head.attention", "in_proj_weight", [3 * WIDTH, WIDTH])?;
    let mut bias = layers.vector("head.attention", "in_proj_bias", 3 * WIDTH)?;
    for (mut row, bias) in weights.axis_iter_mut(Axis(0)).zip(&mut bias).take(WIDTH) {
        let asked: f32 = row.iter().zip(aview1(&probe)).map(|(weight, value)| weight * value).sum();
        *bias = query_gain() * (asked + *bias);
        row.fill(0.0);
    }
    let projected =
        layers.dense(tokens, Linear { weights: weights.into_iter().collect(), bias })?;
    let answers = layers.add(Operation::Attention { heads: HEADS }, &[projected])?;
    let answer = layers.add(Operation::MeanPool, &[answers])?;
    layers.linear(answer, "head.attention.out_proj", None)
}
