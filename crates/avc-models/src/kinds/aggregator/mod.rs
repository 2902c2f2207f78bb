//! The HRI-AVC paper's attention over a bag of frames.

mod linear;
pub(super) mod onnx;
pub(super) mod twin;

use avc_kernels::AggregatorShape;

use super::{Tensors, matrix_size};
use crate::Network;
use crate::network::Shape;

pub(crate) fn kernel_shape(shape: Shape) -> AggregatorShape {
    AggregatorShape::new(shape.inputs, shape.hidden)
}

pub(super) fn of_state_dict(tensors: &Tensors) -> Option<(Network, usize)> {
    let [hidden, width] = matrix_size(tensors, "project.weight")?;
    Some((Network { hidden, ..Network::aggregator() }, width))
}
