//! A dense layer in 8 bits, for an input of which we know how it usually lies.

use avc_core::ndarray::{Array1, Array2, ArrayView2, Axis};
use avc_kernels::frozen::{Balance, ByteWeights};

use super::layers::Linear;

pub(crate) struct KnownInput {
    pub(crate) means: Array1<f32>,
    pub(crate) gains: Array1<f32>,
    /// A row for each direction in which the input varies most after its gains. They may be rough, and there may be none.
    pub(crate) directions: Array2<f32>,
}

/// `layer(x) = rounded(x + removal(z)) + addition(z)`, with `z = along(x)`. What is rounded is then short.
pub(super) struct Divided {
    pub(super) rounded: ByteWeights,
    pub(super) in_floats: Option<InFloats>,
}

/// The part of a layer that is about its input's main directions.
pub(super) struct InFloats {
    pub(super) along: Linear,
    pub(super) removal: Linear,
    pub(super) addition: Linear,
}

impl KnownInput {
    /// `None` if the layer takes another input.
    pub(super) fn divide(&self, layer: &Linear) -> Option<Divided> {
        let weights =
            ArrayView2::from_shape((layer.bias.len(), self.means.len()), &layer.weights).ok()?;
        if weights.len() != layer.weights.len() {
            return None;
        }
        let lengths = self.directions.pow2().sum_axis(Axis(1)).sqrt();
        let directions = &self.directions / &lengths.insert_axis(Axis(1));
        let along = &directions * &self.gains;
        let back = (&directions / &self.gains).reversed_axes();

        let of_directions = weights.dot(&back);
        let of_the_rest = &weights - &of_directions.dot(&along);
        // The second term makes up for directions that are not quite at right angles.
        let addition = of_directions + of_the_rest.dot(&back);
        let means = &self.means - &back.dot(&along.dot(&self.means));
        let balance = Balance { means: means.to_vec(), gains: self.gains.to_vec() };
        let rounded = ByteWeights::balanced(
            of_the_rest.as_standard_layout().as_slice()?,
            &layer.bias,
            balance,
        )?;
        let in_floats = (!directions.is_empty()).then(|| InFloats {
            along: without_bias(along),
            removal: without_bias(-back),
            addition: without_bias(addition),
        });
        Some(Divided { rounded, in_floats })
    }
}

fn without_bias(weights: Array2<f32>) -> Linear {
    Linear { bias: vec![0.0; weights.nrows()], weights: weights.into_iter().collect() }
}
