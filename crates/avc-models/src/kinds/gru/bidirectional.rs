//! The settings of the augmentation paper's bidirectional GRU.

use std::num::NonZeroUsize;

use crate::{Aggregation, Architecture, Network, Optimizer, Output, Training};

impl Network {
    /// The augmentation paper's (section III-C): 2 layers of 128, on windows of 100 frames.
    pub fn bigru() -> Self {
        Self {
            architecture: Architecture::BiGru,
            hidden: 128,
            layers: 2,
            output: Output::Frame,
            aggregation: Aggregation::Attention,
            window: NonZeroUsize::new(100),
            leading_features: None,
        }
    }
}

impl Training {
    /// The augmentation paper's recipe (section III-C).
    pub fn bigru() -> Self {
        Self {
            seed: 0,
            epochs: 25,
            steps_per_epoch: None,
            batch: 4,
            optimizer: Optimizer::Adam,
            rate: 1e-3,
            decay: 1e-4,
            restart_epochs: NonZeroUsize::new(20),
            dropout: 0.5,
            shake_shake: false,
            standardise: false,
            random_offsets: false,
            change_weight: 0.0,
            averaging: 0.0,
        }
    }
}

pub(super) fn recommended() -> (Network, Training) {
    let training = Training {
        epochs: 20,
        dropout: 0.0,
        decay: 1e-5,
        standardise: true,
        random_offsets: true,
        averaging: 0.999,
        change_weight: 20.0,
        ..Training::bigru()
    };
    (Network { hidden: 64, ..Network::bigru() }, training)
}
