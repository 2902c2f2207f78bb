//! The two GRUs: the augmentation paper's bidirectional one, and our one-way one.

pub(super) mod onnx;
pub(super) mod twin;

use avc_kernels::GruShape;

use super::{Tensors, matrix_size};
use crate::Network;
use crate::network::Shape;

pub(crate) fn kernel_shape(shape: Shape) -> GruShape {
    let both_ways = GruShape::new(shape.inputs, shape.hidden, shape.layers);
    if shape.architecture.carries_state() { both_ways.one_way() } else { both_ways }
}

pub(super) fn of_state_dict(tensors: &Tensors) -> Option<(Network, usize)> {
    let [gates, width] = matrix_size(tensors, "gru.weight_ih_l0")?;
    let is_bidirectional = tensors.keys().any(|name| name.ends_with("_reverse"));
    let network = if is_bidirectional { Network::bigru() } else { Network::causal() };
    let has_layer = |layer: &usize| tensors.contains_key(&format!("gru.weight_ih_l{layer}"));
    let layers = (0..).take_while(has_layer).count();
    Some((Network { hidden: gates / 3, layers, ..network }, width))
}
