use super::{Consensus, Ratings, mean};
use crate::scores::finite;
use crate::{Accumulator, Delay, Sample, Scores};

/// A rater whose deviation is below this share of the usual one is flat.
const FLAT: f64 = 0.1;
/// A PCC of less, of either sign, shows too little in common to say more.
const RELATED: f64 = 0.3;
/// A rater is far off by this many usual deviations, or with a deviation this many times the usual one.
const FAR_OFFSET: f64 = 2.0;
const FAR_SPREAD: f64 = 4.0;
/// Each rater is moved towards the others so many times, or until nobody moves.
const ALIGNING_ROUNDS: usize = 3;

/// How one rater differs from the others. An undefined figure is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaterProfile {
    /// The number of moments that they rated.
    pub rated: u64,
    /// How well they predict the mean of the others, unshifted.
    pub against_others: Scores,
    /// Their mean less that of the others.
    pub offset: Option<f64>,
    /// Samples by which they are later than the others are on average. `None` if no shift makes them alike.
    pub delay: Option<f64>,
    /// Their deviation is below a tenth of the median rater's.
    pub is_flat: bool,
    /// Their PCC with most of the others is below -0.3.
    pub is_inverted: bool,
    /// They are two of the median rater's deviations away from most of the others, or vary four times as
    /// much, or no shift gives them a PCC of 0.3 with the others.
    pub is_far_off: bool,
}

impl<T: Sample> Ratings<'_, T> {
    /// Each rater against the others. Delays are searched up to `max_shift` samples each way.
    pub fn profiles(&self, max_shift: usize) -> Vec<RaterProfile> {
        let delays = self.delays(max_shift);
        let usual = self.usual_deviation();
        let mut everyone = Consensus::new(self.length());
        for own in &self.series {
            everyone.add(own, 1.0);
        }
        let mut profiles = Vec::new();
        for rater in 0..self.raters() {
            let own = self.advanced(rater, 0);
            everyone.add(&own, -1.0);
            // Only values whose sum overflows could make this fail.
            let sums = Accumulator::of_known(&everyone.means(), &own).unwrap_or_default();
            everyone.add(&own, 1.0);

            let others = self.others(rater).filter_map(|other| delays[other]);
            let usual_delay = mean(others.map(|delay| delay as f64));
            let distances = self.others(rater).map(|other| self.pair(rater, other).moments);
            let distances = distances
                .filter(|sums| sums.count > 0)
                .map(|sums| (sums.truth_mean - sums.predicted_mean).abs());
            let is_apart =
                lower_median(distances).is_some_and(|distance| distance > FAR_OFFSET * usual);
            let is_unrelated = delays[rater].is_none()
                && self.follows(rater)
                && sums.scores().pcc().is_some_and(|pcc| pcc < RELATED);
            let is_too_wide = self.deviation(rater) > FAR_SPREAD * usual;
            let offset = sums.moments.predicted_mean - sums.moments.truth_mean;
            profiles.push(RaterProfile {
                rated: self.own(rater).count,
                against_others: sums.scores(),
                offset: (sums.moments.count > 0).then_some(offset),
                delay: delays[rater].and_then(|delay| finite(delay as f64 - usual_delay)),
                is_flat: self.is_flat(rater),
                is_inverted: self.is_inverted(rater),
                is_far_off: usual > 0.0 && (is_apart || is_unrelated || is_too_wide),
            });
        }
        profiles
    }

    /// The shifts that bring the raters together; only their differences mean anything.
    pub(super) fn delays(&self, max_shift: usize) -> Vec<Option<isize>> {
        let followers: Vec<usize> =
            (0..self.raters()).filter(|&rater| self.follows(rater)).collect();
        // Each counts alike, whatever their level and range.
        let standardised = |rater: usize, delay: Option<isize>| {
            let centre = self.own(rater).truth_mean;
            let deviation = self.deviation(rater);
            let mut values = self.advanced(rater, delay.unwrap_or(0));
            for value in &mut values {
                *value = (*value - centre) / deviation;
            }
            values
        };
        let mut aligned = Consensus::new(self.length());
        for &rater in &followers {
            aligned.add(&standardised(rater, None), 1.0);
        }
        let mut delays = vec![None; self.raters()];
        for _ in 0..ALIGNING_ROUNDS {
            let before = delays.clone();
            for &rater in &followers {
                aligned.add(&standardised(rater, delays[rater]), -1.0);
                let found = Delay::between(&aligned.means(), &self.advanced(rater, 0), max_shift);
                let is_sound =
                    |found: &Delay| !found.is_at_limit && found.scores.pcc() >= Some(RELATED);
                delays[rater] = match found {
                    Ok(Some(found)) if is_sound(&found) => Some(found.samples),
                    _ => None,
                };
                aligned.add(&standardised(rater, delays[rater]), 1.0);
            }
            if delays == before {
                break;
            }
        }
        delays
    }

    fn others(&self, rater: usize) -> impl Iterator<Item = usize> {
        (0..self.raters()).filter(move |&other| other != rater)
    }

    fn deviation(&self, rater: usize) -> f64 {
        let sums = self.own(rater);
        (sums.truth_squares / sums.count as f64).sqrt()
    }

    /// The median of those who vary, or 0.
    fn usual_deviation(&self) -> f64 {
        let deviations = (0..self.raters()).map(|rater| self.deviation(rater));
        upper_median(deviations.filter(|&deviation| deviation > 0.0)).unwrap_or(0.0)
    }

    fn follows(&self, rater: usize) -> bool {
        self.own(rater).count > 0 && !self.is_flat(rater) && !self.is_inverted(rater)
    }

    fn is_flat(&self, rater: usize) -> bool {
        self.deviation(rater) <= FLAT * self.usual_deviation()
    }

    fn is_inverted(&self, rater: usize) -> bool {
        let correlations =
            self.others(rater).filter_map(|other| self.pair(rater, other).scores().pcc());
        upper_median(correlations).is_some_and(|pcc| pcc < -RELATED)
    }
}

fn upper_median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

fn lower_median(values: impl Iterator<Item = f64>) -> Option<f64> {
    upper_median(values.map(|value| -value)).map(|value| -value)
}
