//! The GRUs in ordinary candle ops.

use candle_core::{D, Result, Tensor};
use candle_nn::ops::sigmoid;

use crate::kinds::Twin;

// The order of the gates in PyTorch's tensors.
const RESET: usize = 0;
const UPDATE: usize = 1;
const NEW: usize = 2;

pub(crate) fn forward(
    twin: &Twin,
    mut input: Tensor,
    lengths: &[usize],
    dropout: &[f32],
) -> Result<Tensor> {
    let layers = twin.shape.layers.get();
    for layer in 0..layers {
        let mut states = vec![direction(twin, &input, lengths, &format!("l{layer}"), false)?];
        if !twin.shape.architecture.carries_state() {
            states.push(direction(twin, &input, lengths, &format!("l{layer}_reverse"), true)?);
        }
        input = Tensor::cat(&states, 1)?;
        if layer + 1 < layers && !dropout.is_empty() {
            let (rows, width) = input.dims2()?;
            let factors = Tensor::from_slice(dropout, (rows, ()), &twin.device)?;
            input = (input * factors.narrow(1, layer * width, width)?)?;
        }
    }
    twin.linear(&input, "head")
}

/// One frame of a one-way GRU. `states` has each layer's, or is empty before the first frame.
pub(crate) fn step(twin: &Twin, mut input: Tensor, states: &mut Vec<Tensor>) -> Result<Tensor> {
    let zeros = Tensor::zeros((1, twin.shape.hidden.get()), input.dtype(), &twin.device)?;
    states.resize(twin.shape.layers.get(), zeros);
    for (layer, state) in states.iter_mut().enumerate() {
        // Detached, it does not keep every earlier frame for a gradient.
        *state = next_state(twin, &input, state, &format!("l{layer}"))?.detach();
        input = state.clone();
    }
    twin.linear(&input, "head")
}

/// One step of a GRU, from the input `x` and the state `h`:
///
/// ```text
/// r  = sigmoid(W_ir x + b_ir + W_hr h + b_hr)
/// z  = sigmoid(W_iz x + b_iz + W_hz h + b_hz)
/// n  = tanh(W_in x + b_in + r * (W_hn h + b_hn))
/// h' = n + z * (h - n)
/// ```
fn next_state(twin: &Twin, input: &Tensor, state: &Tensor, suffix: &str) -> Result<Tensor> {
    let gates = |input: &Tensor, kind: &str| {
        let weight = format!("gru.weight_{kind}_{suffix}");
        let bias = format!("gru.bias_{kind}_{suffix}");
        twin.affine(input, &weight, &bias)?.chunk(3, D::Minus1)
    };
    let from_input = gates(input, "ih")?;
    let from_state = gates(state, "hh")?;
    let reset = sigmoid(&(&from_input[RESET] + &from_state[RESET])?)?;
    let update = sigmoid(&(&from_input[UPDATE] + &from_state[UPDATE])?)?;
    let remembered = (reset * &from_state[NEW])?;
    let candidate = (&from_input[NEW] + remembered)?.tanh()?;
    &candidate + (update * (state - &candidate)?)?
}

/// All sequences step together. One that has ended repeats its last frame, and those states are dropped.
fn direction(
    twin: &Twin,
    input: &Tensor,
    lengths: &[usize],
    suffix: &str,
    reverse: bool,
) -> Result<Tensor> {
    let hidden = twin.shape.hidden.get();
    let mut state = Tensor::zeros((lengths.len(), hidden), input.dtype(), &twin.device)?;
    let mut states = Vec::new();
    let mut state_of_frames = vec![0u32; input.dim(0)?];
    for step in 0..lengths.iter().copied().max().unwrap_or(0) {
        let mut start = 0;
        let mut frames = Vec::new();
        for (sequence, &length) in lengths.iter().enumerate() {
            let taken = step.min(length - 1);
            let frame = start + if reverse { length - 1 - taken } else { taken };
            if step < length {
                state_of_frames[frame] = (step * lengths.len() + sequence) as u32;
            }
            frames.push(frame as u32);
            start += length;
        }
        let present = input.index_select(&Tensor::new(frames, &twin.device)?, 0)?;
        state = next_state(twin, &present, &state, suffix)?;
        states.push(state.clone());
    }
    let state_of_frames = Tensor::new(state_of_frames, &twin.device)?;
    Tensor::cat(&states, 0)?.index_select(&state_of_frames, 0)
}
