use super::{Consensus, Ratings, mean};
use crate::{Accumulator, Sample};

/// How the raters' values become one. Each uses those who rated the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fusion {
    /// The plain mean.
    #[default]
    Mean,
    /// The median, which one wild rater cannot move far.
    Median,
    /// Grimm and Kroschel's evaluator-weighted estimator (2005): each rater weighs as much as their PCC with the
    /// plain mean, and nothing if it is negative. A moment whose raters all weigh nothing gets their plain mean.
    Weighted,
    /// The mean after each rater is shifted to the raters' mean delay. The delay that they share remains.
    Aligned {
        /// The largest shift that is tried, in samples.
        max_shift: usize,
    },
}

impl<T: Sample> Ratings<'_, T> {
    /// A value for each moment; NaN where nobody rated.
    pub fn fuse(&self, fusion: Fusion) -> Vec<f64> {
        match fusion {
            Fusion::Mean => (0..self.length()).map(|moment| mean(self.at(moment))).collect(),
            Fusion::Median => self.medians(),
            Fusion::Weighted => self.weighted_means(),
            Fusion::Aligned { max_shift } => self.aligned_means(max_shift),
        }
    }

    fn medians(&self) -> Vec<f64> {
        let mut values = Vec::new();
        let median = |moment| {
            values.clear();
            values.extend(self.at(moment));
            values.sort_by(f64::total_cmp);
            match values.len() {
                0 => f64::NAN,
                count => values[(count - 1) / 2].midpoint(values[count / 2]),
            }
        };
        (0..self.length()).map(median).collect()
    }

    fn weighted_means(&self) -> Vec<f64> {
        let plain = self.fuse(Fusion::Mean);
        let mut weighted = Consensus::new(self.length());
        for rater in 0..self.raters() {
            let own = self.advanced(rater, 0);
            let pcc = Accumulator::of_known(&plain, &own).ok().and_then(|sums| sums.scores().pcc());
            weighted.add(&own, pcc.unwrap_or(0.0).max(0.0));
        }
        let pairs = weighted.means().into_iter().zip(plain);
        pairs.map(|(weighted, plain)| if weighted.is_nan() { plain } else { weighted }).collect()
    }

    fn aligned_means(&self, max_shift: usize) -> Vec<f64> {
        let delays = self.delays(max_shift);
        let shared = mean(delays.iter().flatten().map(|&delay| delay as f64)).round() as isize;
        let mut aligned = Consensus::new(self.length());
        for (rater, delay) in delays.into_iter().enumerate() {
            let shift = delay.map_or(0, |delay| delay - shared);
            aligned.add(&self.advanced(rater, shift), 1.0);
        }
        aligned.means()
    }
}
