use avc_core::SeededRng;

use crate::error::check_lengths;
use crate::{Accumulator, Av, Error, Sample};

/// Keeps the loss and its gradient finite at zero error and zero variance.
pub(crate) const EPSILON: f64 = 1e-12;

/// `(a E + b P + c K) / (a + b + c)`, with `E` the sum of the two axes' RMSE, `P` = 1 - their mean
/// PCC and `K` = 1 - their mean CCC. The default has equal weights.
///
/// Section III-C of the augmentation paper names the three terms and gives no equation, so the way
/// that they are combined is our reading.
///
/// ```
/// # use avc_metrics::{Av, CombinedLoss};
/// let truth = Av { arousal: &[0.1, 0.3, -0.2, 0.4][..], valence: &[-0.5, 0.0, 0.25, 0.75] };
/// let predicted = Av { arousal: &[0.0, 0.2, 0.1, 0.3][..], valence: &[-0.25, 0.25, 0.0, 0.5] };
/// let (loss, gradient) = CombinedLoss::default().with_gradient(truth, predicted)?;
/// assert!((loss - 0.3298).abs() < 1e-6 && gradient.arousal[2] > 0.0);
/// # Ok::<(), avc_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CombinedLoss {
    pub(crate) rmse: f64,
    pub(crate) pcc: f64,
    pub(crate) ccc: f64,
    pub(crate) skips_unlabelled: bool,
}

impl Default for CombinedLoss {
    fn default() -> Self {
        Self::normalised([1.0; 3])
    }
}

impl CombinedLoss {
    /// Fixed weights `a`, `b` and `c`.
    ///
    /// # Errors
    /// If a weight is negative or not finite, or all are 0.
    pub fn weighted(rmse: f64, pcc: f64, ccc: f64) -> Result<Self, Error> {
        let is_valid = rmse.min(pcc).min(ccc) >= 0.0 && (rmse + pcc + ccc).is_normal();
        if !is_valid {
            return Err(Error::Weights);
        }
        Ok(Self::normalised([rmse, pcc, ccc]))
    }

    /// Weights drawn from 0..1 for one training step. Validate with fixed weights.
    pub fn shake_shake(seed: u64, step: u64) -> Self {
        let mut rng = SeededRng::new(seed, "shake-shake", step);
        let mut draw = || 1.0 - rng.uniform(0.0, 1.0);
        Self::normalised([draw(), draw(), draw()])
    }

    /// Leaves out each value whose truth is NaN; its gradient is 0. A NaN prediction for a
    /// labelled frame stays an error.
    #[must_use]
    pub fn skip_unlabelled(self) -> Self {
        Self { skips_unlabelled: true, ..self }
    }

    /// The loss alone.
    ///
    /// # Errors
    /// If an axis's series differ in length or have no pair to score, or if a value that is not
    /// skipped is NaN or infinite.
    pub fn value<T: Sample>(&self, truth: Av<&[T]>, predicted: Av<&[T]>) -> Result<f64, Error> {
        let axes =
            truth.zip(predicted).try_map(|(truth, predicted)| self.axis(truth, predicted))?;
        Ok(axes.arousal.loss + axes.valence.loss)
    }

    /// The loss and its derivative by each prediction, in closed form, for any framework.
    ///
    /// # Errors
    /// If [`value`](Self::value) refuses the series.
    pub fn with_gradient<T: Sample>(
        &self,
        truth: Av<&[T]>,
        predicted: Av<&[T]>,
    ) -> Result<(f64, Av<Vec<T>>), Error> {
        let mut loss = 0.0;
        let gradient = truth.zip(predicted).try_map(|(truth, predicted)| {
            let axis = self.axis(truth, predicted)?;
            loss += axis.loss;
            let gradients =
                truth.iter().zip(predicted).map(|(&t, &p)| axis.derivative(t.into(), p.into()));
            Ok::<_, Error>(gradients.map(T::rounded).collect())
        })?;
        Ok((loss, gradient))
    }

    fn normalised(weights: [f64; 3]) -> Self {
        let total: f64 = weights.iter().sum();
        let [rmse, pcc, ccc] = weights.map(|weight| weight / total);
        Self { rmse, pcc, ccc, skips_unlabelled: false }
    }

    fn axis<T: Sample>(&self, truth: &[T], predicted: &[T]) -> Result<Axis, Error> {
        check_lengths(truth.len(), predicted.len())?;
        let keep: Vec<bool> =
            truth.iter().map(|&t| !(self.skips_unlabelled && t.into().is_nan())).collect();
        let mut pairs = Accumulator::new();
        pairs.add_masked(truth, predicted, &keep)?;
        let moments = pairs.moments;
        if moments.count == 0 {
            return Err(Error::Empty);
        }
        let n = moments.count as f64;
        let truth_variance = moments.truth_squares / n;
        let predicted_variance = moments.predicted_squares / n;
        let covariance = moments.products / n;
        let bias = moments.predicted_mean - moments.truth_mean;

        let rmse = (moments.squared_errors / n + EPSILON).sqrt();
        let pcc_denominator = (truth_variance * predicted_variance + EPSILON).sqrt();
        let pcc = covariance / pcc_denominator;
        let ccc_denominator = truth_variance + predicted_variance + bias * bias + EPSILON;
        let ccc = 2.0 * covariance / ccc_denominator;

        let through_covariance = self.pcc / (2.0 * pcc_denominator) + self.ccc / ccc_denominator;
        let through_pcc_denominator =
            self.pcc * pcc * truth_variance / (2.0 * pcc_denominator * pcc_denominator);
        let through_ccc_denominator = self.ccc * ccc / ccc_denominator;
        Ok(Axis {
            loss: self.rmse * rmse + (self.pcc * (1.0 - pcc) + self.ccc * (1.0 - ccc)) / 2.0,
            truth_mean: moments.truth_mean,
            predicted_mean: moments.predicted_mean,
            by_error: self.rmse / rmse / n,
            by_truth: -through_covariance / n,
            by_predicted: (through_pcc_denominator + through_ccc_denominator) / n,
            constant: through_ccc_denominator * bias / n,
        })
    }
}

/// One axis's share of the loss. Its derivative is linear in a pair's values.
struct Axis {
    loss: f64,
    truth_mean: f64,
    predicted_mean: f64,
    by_error: f64,
    by_truth: f64,
    by_predicted: f64,
    constant: f64,
}

impl Axis {
    fn derivative(&self, truth: f64, predicted: f64) -> f64 {
        if truth.is_nan() {
            return 0.0;
        }
        self.by_error * (predicted - truth)
            + self.by_truth * (truth - self.truth_mean)
            + self.by_predicted * (predicted - self.predicted_mean)
            + self.constant
    }
}
