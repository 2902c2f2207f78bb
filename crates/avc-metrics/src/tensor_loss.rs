use candle_core::{Result, Tensor};

use crate::loss::EPSILON;
use crate::{Av, CombinedLoss};

impl CombinedLoss {
    /// The loss as a scalar tensor that candle can differentiate. On each axis, truth and
    /// prediction have the same shape. Values stay on their device, so NaN is not checked: it
    /// gives a NaN loss, as does an axis without labels.
    ///
    /// # Errors
    /// If the tensors of an axis differ in shape, type or device.
    pub fn on_tensors(&self, truth: Av<&Tensor>, predicted: Av<&Tensor>) -> Result<Tensor> {
        let axes =
            truth.zip(predicted).try_map(|(truth, predicted)| self.on_axis(truth, predicted))?;
        axes.arousal + axes.valence
    }

    fn on_axis(&self, truth: &Tensor, predicted: &Tensor) -> Result<Tensor> {
        let zeros = truth.zeros_like()?;
        // Only NaN differs from itself.
        let keep = if self.skips_unlabelled { truth.eq(truth)? } else { zeros.eq(&zeros)? };
        let count = keep.to_dtype(truth.dtype())?.sum_all()?;
        let kept = |values: &Tensor| keep.where_cond(values, &zeros);
        let mean = |values: &Tensor| values.sum_all()? / &count;
        let truth = kept(truth)?;
        let predicted = kept(predicted)?;
        let truth_mean = mean(&truth)?;
        let predicted_mean = mean(&predicted)?;
        let centred_truth = kept(&truth.broadcast_sub(&truth_mean)?)?;
        let centred_predicted = kept(&predicted.broadcast_sub(&predicted_mean)?)?;
        let truth_variance = mean(&centred_truth.sqr()?)?;
        let predicted_variance = mean(&centred_predicted.sqr()?)?;
        let covariance = mean(&(centred_truth * centred_predicted)?)?;

        let squared_errors = (predicted - truth)?.sqr()?;
        let rmse = (mean(&squared_errors)? + EPSILON)?.sqrt()?;

        let variance_product = (&truth_variance * &predicted_variance)?;
        let pcc_denominator = (variance_product + EPSILON)?.sqrt()?;
        let pcc = (&covariance / pcc_denominator)?;

        let squared_bias = (predicted_mean - truth_mean)?.sqr()?;
        let ccc_numerator = (covariance * 2.0)?;
        let variance_sum = (truth_variance + predicted_variance)?;
        let ccc_denominator = ((variance_sum + squared_bias)? + EPSILON)?;
        let ccc = (ccc_numerator / ccc_denominator)?;

        // `weight * (1 - score) / 2`, since each axis is half of the mean score.
        let shortfall = |score: Tensor, weight: f64| score.affine(-weight / 2.0, weight / 2.0);
        let loss = ((rmse * self.rmse)? + shortfall(pcc, self.pcc)?)?;
        loss + shortfall(ccc, self.ccc)?
    }
}
