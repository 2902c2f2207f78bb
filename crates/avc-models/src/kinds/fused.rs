//! What a kind of model gives to run on the fused kernels.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::thread::LocalKey;

use avc_kernels::{GruState, ShapeError};

/// Arousal, then valence: the rows of the head.
pub(crate) type Pair = [f32; 2];

/// The places in a [`Pair`].
pub(crate) const AROUSAL: usize = 0;
pub(crate) const VALENCE: usize = 1;

/// Sequences or bags, joined frame after frame.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) frames: Vec<f32>,
    pub(crate) lengths: Vec<usize>,
}

/// Turns a network's outputs into the loss's derivative by each.
pub(crate) type OutputGradients<'a> = &'a mut dyn FnMut(&[Pair]) -> Vec<Pair>;

/// A network on the fused kernels.
pub(crate) trait Fused: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn load(&mut self, weights: &[f32]) -> Result<(), ShapeError>;

    fn predict(&self, batch: &Batch) -> Result<(Vec<Pair>, Vec<f32>), ShapeError>;

    /// `None` for a network without a state.
    fn step(&self, _frame: &[f32], _state: &mut GruState) -> Option<Result<Pair, ShapeError>> {
        None
    }

    fn gradients(
        &self,
        batch: &Batch,
        dropout: &[f32],
        of_outputs: OutputGradients<'_>,
        gradients: &mut [f32],
    ) -> Result<(), ShapeError>;
}

/// Lends this thread's working memory. It is taken out while in use, since a waiting rayon thread may
/// start another prediction.
pub(crate) fn with_tape<Tape: Default, T>(
    store: &'static LocalKey<Cell<Option<Box<Tape>>>>,
    work: impl FnOnce(&mut Tape) -> T,
) -> T {
    let mut tape = store.take().unwrap_or_default();
    let result = work(&mut tape);
    store.set(Some(tape));
    result
}
