//! The settings of our one-way GRU. `examples/nested_folds` shows how they were chosen.

use std::num::NonZeroUsize;

use crate::{Architecture, Network, Training};

impl Network {
    /// A one-way GRU: 2 layers of 64, which learn from windows of 300 frames.
    pub fn causal() -> Self {
        let window = NonZeroUsize::new(300);
        Self { architecture: Architecture::Causal, hidden: 64, window, ..Self::bigru() }
    }
}

impl Training {
    /// The one-way GRU's recipe.
    pub fn causal() -> Self {
        Self {
            epochs: 20,
            steps_per_epoch: NonZeroUsize::new(150),
            rate: 3e-3,
            dropout: 0.0,
            decay: 1e-5,
            standardise: true,
            random_offsets: true,
            averaging: 0.999,
            change_weight: 20.0,
            ..Self::bigru()
        }
    }
}
