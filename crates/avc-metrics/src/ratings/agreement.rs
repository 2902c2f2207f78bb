use super::{Ratings, mean};
use crate::scores::finite;
use crate::{Sample, Scores};

/// How well raters agree. An undefined figure is `None`.
///
/// Below, k is the number of raters. The ICCs are Shrout and Fleiss's (1979), from the mean squares of the moments
/// (MSR), the raters (MSC) and the residue (MSE), over the n moments that everybody rated.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Agreement {
    /// The mean of the CCCs of every two raters.
    pub mean_ccc: Option<f64>,
    /// The mean of the PCCs of every two raters.
    pub mean_pcc: Option<f64>,
    /// One rater's absolute agreement: `(MSR - MSE) / (MSR + (k - 1) MSE + k (MSC - MSE) / n)`.
    pub icc_2_1: Option<f64>,
    /// The absolute agreement of the raters' mean: `(MSR - MSE) / (MSR + (MSC - MSE) / n)`.
    pub icc_2_k: Option<f64>,
    /// The consistency of the raters' mean, which forgives offsets: `(MSR - MSE) / MSR`.
    pub icc_3_k: Option<f64>,
    /// `k / (k - 1) (1 - trace C / sum C)`, where each covariance in C is over the moments that both rated.
    pub cronbach_alpha: Option<f64>,
    /// Krippendorff's alpha for interval data, over the moments with at least two values: 1 - observed / expected disagreement.
    pub krippendorff_alpha: Option<f64>,
    /// The n of the ICCs.
    pub complete_moments: usize,
    /// The CCC of each rater with each, over the moments that both rated.
    pub pairwise_ccc: Vec<Vec<Option<f64>>>,
    /// The PCC of each rater with each, over the moments that both rated.
    pub pairwise_pcc: Vec<Vec<Option<f64>>>,
}

struct MeanSquares {
    moments: f64,
    raters: f64,
    residue: f64,
    count: usize,
}

impl<T: Sample> Ratings<'_, T> {
    /// The usual coefficients, as pingouin and krippendorff give them.
    pub fn agreement(&self) -> Agreement {
        let raters = 0..self.raters();
        let matrix = |score: fn(&Scores) -> Option<f64>| -> Vec<Vec<Option<f64>>> {
            let row =
                |one| raters.clone().map(|other| score(&self.pair(one, other).scores())).collect();
            raters.clone().map(row).collect()
        };
        let below_diagonal = |matrix: &[Vec<Option<f64>>]| {
            let cells = matrix.iter().enumerate().flat_map(|(one, row)| &row[..one]);
            finite(mean(cells.flatten().copied()))
        };
        let pairwise_ccc = matrix(Scores::ccc);
        let pairwise_pcc = matrix(Scores::pcc);
        let squares = self.mean_squares();
        let k = self.raters() as f64;
        let signal = squares.moments - squares.residue;
        let offsets = (squares.raters - squares.residue) / squares.count as f64;
        let one_raters_variance = squares.moments + (k - 1.0) * squares.residue + k * offsets;
        Agreement {
            mean_ccc: below_diagonal(&pairwise_ccc),
            mean_pcc: below_diagonal(&pairwise_pcc),
            icc_2_1: finite(signal / one_raters_variance),
            icc_2_k: finite(signal / (squares.moments + offsets)),
            icc_3_k: finite(signal / squares.moments),
            cronbach_alpha: self.cronbach_alpha(),
            krippendorff_alpha: self.krippendorff_alpha(),
            complete_moments: squares.count,
            pairwise_ccc,
            pairwise_pcc,
        }
    }

    fn mean_squares(&self) -> MeanSquares {
        let is_complete = |&moment: &usize| self.at(moment).count() == self.raters();
        let complete: Vec<usize> = (0..self.length()).filter(is_complete).collect();
        // Around each rater's first value, so that constant raters leave sums of exactly 0.
        let rater_mean = |own: &&[T]| {
            let first: f64 = complete.first().map_or(f64::NAN, |&moment| own[moment].into());
            first + mean(complete.iter().map(|&moment| own[moment].into() - first))
        };
        let rater_means: Vec<f64> = self.series.iter().map(rater_mean).collect();
        let offsets = || rater_means.iter().map(|own| own - rater_means[0]);
        let mean_offset = mean(offsets());
        let of_raters: f64 = offsets().map(|offset| (offset - mean_offset).powi(2)).sum();
        let mut of_moments = 0.0;
        let mut residue = 0.0;
        for &moment in &complete {
            let centred = self.at(moment).zip(&rater_means).map(|(value, own)| value - own);
            let shared = mean(centred.clone());
            of_moments += shared * shared;
            residue += centred.map(|value| (value - shared).powi(2)).sum::<f64>();
        }
        let n = complete.len() as f64;
        let k = self.raters() as f64;
        MeanSquares {
            moments: k * of_moments / (n - 1.0),
            raters: n * of_raters / (k - 1.0),
            residue: residue / (n - 1.0) / (k - 1.0),
            count: complete.len(),
        }
    }

    fn cronbach_alpha(&self) -> Option<f64> {
        let covariance = |one, other| {
            let sums = self.pair(one, other).moments;
            (sums.count > 1).then(|| sums.products / (sums.count - 1) as f64)
        };
        let mut trace = 0.0;
        let mut total = 0.0;
        for one in 0..self.raters() {
            trace += covariance(one, one)?;
            total += (0..self.raters()).map(|other| covariance(one, other)).sum::<Option<f64>>()?;
        }
        let k = self.raters() as f64;
        finite(k / (k - 1.0) * (1.0 - trace / total))
    }

    fn krippendorff_alpha(&self) -> Option<f64> {
        let pairable = || {
            (0..self.length())
                .map(|moment| self.at(moment))
                .filter(|values| values.clone().count() > 1)
        };
        let first = pairable().flatten().next()?;
        let grand_mean = mean(pairable().flatten().map(|value| value - first));
        let mut within = 0.0;
        let mut overall = 0.0;
        let mut count = 0.0;
        for values in pairable() {
            let values = values.map(|value| value - first);
            let squares_around =
                |centre: f64| values.clone().map(|value| (value - centre).powi(2)).sum::<f64>();
            let raters = values.clone().count() as f64;
            within += squares_around(mean(values.clone())) * raters / (raters - 1.0);
            overall += squares_around(grand_mean);
            count += raters;
        }
        finite(1.0 - (count - 1.0) / count * within / overall)
    }
}
