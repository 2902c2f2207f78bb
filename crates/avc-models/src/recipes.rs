//! Each kind of model's settings: the papers', and our own.

use std::num::NonZeroUsize;

use crate::{Aggregation, Architecture, Network, Optimizer, Output, Training};

impl Architecture {
    /// Its paper's settings. The causal model has no paper, and these are its only ones.
    pub fn paper(self) -> (Network, Training) {
        match self {
            Self::BiGru => (Network::bigru(), Training::bigru()),
            Self::Aggregator => (Network::aggregator(), Training::aggregator()),
            Self::Causal => (Network::causal(), Training::causal()),
        }
    }

    /// Our own settings, if it has any beside [`paper`](Self::paper)'s.
    pub fn recommended(self) -> Option<(Network, Training)> {
        if self != Self::BiGru {
            return None;
        }

        Some((Network { hidden: 64, ..Network::bigru() }, Training::recommended()))
    }
}

impl Network {
    /// The augmentation paper's bi-GRU (section III-C): 2 layers of 128, on windows of 100 frames.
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

    /// A one-way GRU: 2 layers of 64, which learn from windows of 300 frames.
    pub fn causal() -> Self {
        let window = NonZeroUsize::new(300);
        Self { architecture: Architecture::Causal, hidden: 64, window, ..Self::bigru() }
    }

    /// Attention, 128 wide, over a whole bag.
    ///
    /// Each frame `j` is projected linearly to `h_j`. Then come equations 1 to 4 of the HRI-AVC paper:
    ///
    /// ```text
    /// s_j    = tanh(b_1 + W_1 h_j)                      (1)
    /// a_j    = exp(g . s_j) / sum_i exp(g . s_i)        (2)
    /// f(h_j) = GeLU(b_2 + W_2 s_j)                      (3)
    /// y      = sigmoid(b_k + W_k^T sum_j a_j f(h_j))    (4)
    /// ```
    ///
    /// ```
    /// use avc_models::{Model, Network, Schema, ndarray::array};
    ///
    /// let model = Model::new(Network::aggregator(), Schema::new(2), 0)?;
    /// let bag = array![[0.1, 0.4], [0.9, -0.2], [0.0, 0.3]];
    /// let attention = model.predict(bag.view())?.attention;
    /// assert_eq!(attention.len(), 3);
    /// assert!((attention.iter().sum::<f32>() - 1.0).abs() < 1e-5);
    /// # Ok::<(), avc_models::Error>(())
    /// ```
    pub fn aggregator() -> Self {
        Self { architecture: Architecture::Aggregator, layers: 1, window: None, ..Self::bigru() }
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

    /// The one-way GRU's recipe. `tools/nested_folds` shows how it was chosen.
    pub fn causal() -> Self {
        Self { steps_per_epoch: NonZeroUsize::new(150), rate: 3e-3, ..Self::recommended() }
    }

    /// Our settings for both GRUs.
    fn recommended() -> Self {
        Self {
            epochs: 20,
            dropout: 0.0,
            decay: 1e-5,
            standardise: true,
            random_offsets: true,
            averaging: 0.999,
            change_weight: 20.0,
            ..Self::bigru()
        }
    }

    /// For fine-tuning a built-in model. Larger batches and averaged weights keep a few noisy labels from spoiling it.
    pub fn tuning() -> Self {
        Self { batch: 32, averaging: 0.999, ..Self::aggregator() }
    }

    /// The HRI-AVC paper's recipe for an individual model.
    pub fn aggregator() -> Self {
        Self {
            epochs: 50,
            batch: 8,
            optimizer: Optimizer::AdamW,
            decay: 0.01,
            restart_epochs: None,
            dropout: 0.0,
            ..Self::bigru()
        }
    }
}
