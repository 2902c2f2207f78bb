//! Labels that hold until the next, as those of a log of changes do.

use avc_core::Av;
use avc_jobs::{Message, message, set, set_to};

use super::Labels;
use crate::Problem;
use crate::change_log::{gaps, is_steady, looks_like_a_log};

/// Two logs are compared at this many moments a second.
const RATE_OF_LOGS: f64 = 25.0;

impl Labels {
    /// Decides whether its rows, which are at these times, hold: as the user `asked`, or else by their look.
    pub(crate) fn settle_holding(&mut self, times: &[f64], asked: Option<bool>) {
        let bits = |label: &Av| {
            u64::from(label.arousal.to_bits()) << 32 | u64::from(label.valence.to_bits())
        };
        let values: Vec<u64> = self.values.iter().map(bits).collect();
        let gaps = gaps(times).len();
        self.holds =
            asked.unwrap_or_else(|| looks_like_a_log(&values, gaps, is_steady(gaps, times.len())));
        if self.holds {
            hold_the_unchanged(&mut self.values);
        }
        if self.holds && asked.is_none() {
            self.warnings.push(message!(
                "{}: it has a row only where a value changes, so each holds until the next; if its \
                 gaps are unrated, {}",
                self.path.display(),
                set_to("hold_labels", false)
            ));
        }
    }

    /// These true labels at the moments at which `predicted` is scored against them. A log's own rows would weigh
    /// each change alike, however long it held.
    ///
    /// # Errors
    /// If two logs span more time than the limits allow.
    pub fn for_scoring(self, predicted: &Self) -> Result<Self, Problem> {
        let Some((own, other)) = self.times().zip(predicted.times()).filter(|_| self.holds) else {
            return Ok(self);
        };
        let times = if !predicted.holds {
            other.to_vec()
        } else if gaps(own).is_empty() {
            own.to_vec()
        } else {
            let start = own[0].max(other[0]);
            let end = own[own.len() - 1].max(other[other.len() - 1]);
            let moments = ((end - start) * RATE_OF_LOGS) as usize + 1;
            avc_features::limits::check_spread(&self.path, own.len() + other.len(), moments, 2)?;
            (0..moments).map(|moment| start + moment as f64 / RATE_OF_LOGS).collect()
        };
        self.at_times(times)
    }

    /// A warning of the gaps between its rows, which get no label.
    pub fn uneven_rows(&self) -> Option<Message> {
        let gaps = gaps(self.times().filter(|_| !self.holds)?);
        let longest = gaps.last()?;
        Some(message!(
            "{}: its rows have {} gaps of up to {longest:.2} s, {:.2} s in all, which get no \
             value; if it has a row only when a value changes, {}",
            self.path.display(),
            gaps.len(),
            gaps.iter().sum::<f64>(),
            set("hold_labels")
        ))
    }
}

/// A log may write only the dimension that changed.
fn hold_the_unchanged(values: &mut [Av]) {
    let mut before = Av::NAN;
    for label in values {
        if label.arousal.is_nan() != label.valence.is_nan() {
            *label = label.zip(before).map(|(now, before)| if now.is_nan() { before } else { now });
        }
        before = *label;
    }
}
