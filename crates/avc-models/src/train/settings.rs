use std::num::NonZeroUsize;

use avc_jobs::{message, setting};
use serde::{Deserialize, Serialize};

use crate::Error;

/// How weight decay is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Optimizer {
    /// Added to the gradient, as in PyTorch's `Adam`.
    Adam,
    /// Taken from the weights directly.
    AdamW,
}

/// How a model is trained. Start from a constructor and set fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// Fixes the order of the data, the dropout and all else that is drawn.
    pub seed: u64,
    /// Passes over the data.
    pub epochs: usize,
    /// Steps in an epoch, in place of one pass: a budget that does not grow with the data.
    pub steps_per_epoch: Option<NonZeroUsize>,
    /// Windows or bags in a step.
    pub batch: usize,
    /// Adam or AdamW.
    pub optimizer: Optimizer,
    /// The learning rate.
    pub rate: f64,
    /// The weight decay.
    pub decay: f64,
    /// Cosine annealing to 0, with a warm restart after this many epochs; `None` for a constant rate.
    /// With the period `T`, epoch `t` from 0 gets `rate * (1 + cos(pi * (t mod T) / T)) / 2`.
    pub restart_epochs: Option<NonZeroUsize>,
    /// The share of values dropped between a GRU's layers.
    pub dropout: f64,
    /// Draws the weights of the loss's three terms anew for each step.
    pub shake_shake: bool,
    /// Standardises each feature over the training data. A fine-tuned model keeps its scaling.
    pub standardise: bool,
    /// Moves the windows' borders at random in each epoch.
    pub random_offsets: bool,
    /// The weight of a further loss, for a GRU that labels frames: the RMSE that is left when each
    /// run of 16 frames loses its mean error. It rewards following movement over knowing a face.
    pub change_weight: f64,
    /// Keeps a moving average of the weights, which decays by this factor in each step; 0 for none.
    pub averaging: f64,
}

impl Training {
    /// The rate in an epoch that counts from 0.
    pub(crate) fn rate_in(&self, epoch: usize) -> f64 {
        let phase = match self.restart_epochs {
            Some(period) => (epoch % period) as f64 / period.get() as f64,
            None => 0.0,
        };
        self.rate * (1.0 + (std::f64::consts::PI * phase).cos()) / 2.0
    }

    /// Checks that each setting is in its range.
    ///
    /// # Errors
    /// [`Error::Setting`], which names the first one that is not.
    pub fn check(&self) -> Result<(), Error> {
        Error::check(self.epochs >= 1, "`epochs` must be at least 1")?;
        Error::check((1..=1 << 16).contains(&self.batch), "`batch` must be from 1 to 65536")?;
        Error::check(self.rate > 0.0 && self.rate.is_finite(), "`rate` must be above 0")?;
        Error::check(self.decay >= 0.0 && self.decay.is_finite(), "`decay` must be at least 0")?;
        Error::check(
            self.change_weight >= 0.0 && self.change_weight.is_finite(),
            message!("{} must be at least 0", setting("change_weight")),
        )?;
        Error::check(
            (0.0..1.0).contains(&self.dropout),
            "`dropout` must be at least 0 and below 1",
        )?;
        Error::check(
            (0.0..1.0).contains(&self.averaging),
            "`averaging` must be at least 0 and below 1",
        )
    }
}
