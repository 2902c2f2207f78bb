//! How a network's tensors lie in one flat slice.

/// Values that a network gives for each frame or bag.
pub const OUTPUTS: usize = 2;

/// One named tensor of a network.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TensorSpec {
    /// Its name in PyTorch's state dict.
    pub name: String,
    /// Its dimensions.
    pub shape: Vec<usize>,
    /// PyTorch draws its initial values uniformly from `-bound..bound`.
    pub bound: f64,
}

impl TensorSpec {
    pub(crate) fn new(name: String, shape: &[usize], fan: usize) -> Self {
        Self { name, shape: shape.to_vec(), bound: (fan as f64).sqrt().recip() }
    }

    pub(crate) fn linear(name: &str, inputs: usize, outputs: usize) -> [Self; 2] {
        [
            Self::new(format!("{name}.weight"), &[outputs, inputs], inputs),
            Self::new(format!("{name}.bias"), &[outputs], inputs),
        ]
    }

    /// The number of values in it, or `usize::MAX` if there are more.
    pub fn size(&self) -> usize {
        product(self.shape.iter().copied())
    }
}

/// Stops at `usize::MAX`, which is the length of no slice. A wrapped size could pass for a right one.
pub(crate) fn product(factors: impl IntoIterator<Item = usize>) -> usize {
    factors.into_iter().fold(1, usize::saturating_mul)
}

/// Stops at `usize::MAX`, like [`product`].
pub(crate) fn total(terms: impl IntoIterator<Item = usize>) -> usize {
    terms.into_iter().fold(0, usize::saturating_add)
}

/// A slice whose length does not fit the network or the batch.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} {what}, found {found}")]
pub struct ShapeError {
    what: &'static str,
    expected: usize,
    found: usize,
}

impl ShapeError {
    pub(crate) fn check(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self { what, expected, found }) }
    }

    /// The total of `lengths`, if `frames` holds that many rows of `width`.
    pub(crate) fn rows(frames: &[f32], width: usize, lengths: &[usize]) -> Result<usize, Self> {
        let rows = total(lengths.iter().copied());
        Self::check("feature values", rows.saturating_mul(width), frames.len())?;
        Ok(rows)
    }
}

/// Splits the leading tensors of these sizes off `flat`.
pub(crate) fn take<'a, const N: usize>(flat: &mut &'a [f32], sizes: [usize; N]) -> [&'a [f32]; N] {
    sizes.map(|size| flat.split_off(..size).expect("the total size was checked"))
}

pub(crate) fn take_mut<'a, const N: usize>(
    flat: &mut &'a mut [f32],
    sizes: [usize; N],
) -> [&'a mut [f32]; N] {
    sizes.map(|size| flat.split_off_mut(..size).expect("the total size was checked"))
}
