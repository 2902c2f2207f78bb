use candle_core::{Result, Tensor};

use crate::loss::EPSILON;
use crate::{Av, CombinedLoss};

impl CombinedLoss {
    /// The loss as a scalar tensor that candle can differentiate. On each axis, truth and
    /// prediction have the same shape. Values stay on their device, so NaN is not checked: it
    /// gives a NaN loss, as does an axis without labels.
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
        let (truth, predicted) = (kept(truth)?, kept(predicted)?);
        let (truth_mean, predicted_mean) = (mean(&truth)?, mean(&predicted)?);
        let t = kept(&truth.broadcast_sub(&truth_mean)?)?;
        let p = kept(&predicted.broadcast_sub(&predicted_mean)?)?;
        let (truth_variance, variance) = (mean(&t.sqr()?)?, mean(&p.sqr()?)?);
        let covariance = mean(&(t * p)?)?;

        let rmse = (mean(&(predicted - truth)?.sqr()?)? + EPSILON)?.sqrt()?;
        let pcc = (&covariance / ((&truth_variance * &variance)? + EPSILON)?.sqrt()?)?;
        let bias = (predicted_mean - truth_mean)?.sqr()?;
        let ccc = ((covariance * 2.0)? / (((truth_variance + variance)? + bias)? + EPSILON)?)?;
        let shortfall = |score: Tensor, weight: f64| score.affine(-weight / 2.0, weight / 2.0);
        ((rmse * self.rmse)? + shortfall(pcc, self.pcc)?)? + shortfall(ccc, self.ccc)?
    }
}
