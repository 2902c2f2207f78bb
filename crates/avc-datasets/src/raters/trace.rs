//! One rater's rows for one recording, and their value at any time.

use std::path::{Path, PathBuf};

use crate::change_log::{FEW_ROWS, is_steady, looks_like_a_log};
use avc_features::{Track, usual_rate};
use avc_jobs::{Message, message, set};

/// Rows that are more seconds apart are no samples, unless they are even and not so few.
const SPARSE_STEP: f64 = 1.5;

#[derive(Debug)]
pub(super) struct Trace {
    pub(super) source: PathBuf,
    /// They rise, and there is at least one.
    times: Vec<f64>,
    /// NaN for an empty cell.
    values: Vec<f32>,
    pub(super) rate: Option<f64>,
    pub(super) is_even: bool,
    /// Whether it has a row only where the value changed.
    pub(super) is_log: bool,
}

impl Trace {
    /// The rows are in order of time. Of those with one time, the last counts. `None` if none has a value.
    pub(super) fn of_rows(source: &Path, rows: &[(f64, f32)]) -> Option<Self> {
        let first = rows.iter().position(|(_, value)| !value.is_nan())?;
        let of_times = rows[first..].chunk_by(|(time, _), (next_time, _)| time == next_time);
        let last_given = |same: &[(f64, f32)]| {
            *same.iter().rfind(|(_, value)| !value.is_nan()).unwrap_or(&same[0])
        };
        let (times, values): (Vec<f64>, Vec<f32>) = of_times.map(last_given).unzip();
        let rate = usual_rate(&times);
        let mut trace =
            Self { source: source.to_owned(), times, values, rate, is_even: false, is_log: false };
        let odd =
            trace.steps().filter(|step| (step / trace.usual_step() - 1.0).abs() > 0.2).count();
        trace.is_even = is_steady(odd, trace.rows());
        trace.is_log = trace.looks_like_a_log();
        trace.is_even &= !trace.is_log;
        Some(trace)
    }

    pub(super) fn rows(&self) -> usize {
        self.times.len()
    }

    pub(super) fn is_constant(&self) -> bool {
        self.values.iter().all(|&value| value == self.values[0] || value.is_nan())
    }

    pub(super) fn span(&self) -> (f64, f64) {
        (self.times[0], self.times[self.rows() - 1])
    }

    /// Fills `samples` from `start` on. Even rows are interpolated, and uneven ones hold. A gap or an empty cell is
    /// missing, unless it is a log or `holds`.
    pub(super) fn sample(&self, start: f64, fps: f64, holds: bool, samples: &mut [f32]) {
        let usual = self.usual_step();
        // Times are often rounded to milliseconds.
        let tolerance = if self.is_even { (0.05 * usual).min(1e-3) } else { 1e-9 };
        let mut next = 0;
        let mut latest = f32::NAN;
        for (index, sample) in samples.iter_mut().enumerate() {
            let time = start + index as f64 / fps;
            while self.times.get(next).is_some_and(|&own| own <= time + tolerance) {
                if !(holds && self.values[next].is_nan()) {
                    latest = self.values[next];
                }
                next += 1;
            }
            let since = next.checked_sub(1).map_or(0.0, |row| time - self.times[row]);
            let step = self.times.get(next).map(|later| later - time + since);
            *sample = match step.filter(|&step| Track::bridges(step, usual)) {
                _ if holds || self.is_log || since <= tolerance => latest,
                Some(step) if self.is_even => {
                    latest + (self.values[next] - latest) * (since / step) as f32
                }
                Some(_) => latest,
                None if since < usual - tolerance => latest,
                None => f32::NAN,
            };
        }
    }

    /// How its gaps were understood.
    pub(super) fn warning(&self, holds: bool) -> Option<Message> {
        if holds {
            return None;
        }
        if self.is_log {
            let longest = self.steps().fold(0.0, f64::max);
            return Some(message!(
                "it seems to have a row only where the value changed, so each value holds until \
                 the next, for up to {longest:.2} s, and the last one to the end"
            ));
        }
        let missing: f64 = self.gaps().sum();
        if missing > 0.0 {
            return Some(message!(
                "{missing:.2} s without rows count as missing; if it has a row only where the \
                 value changed, {}",
                set("hold_labels")
            ));
        }
        None
    }

    fn usual_step(&self) -> f64 {
        self.rate.filter(|&rate| rate > 0.0).map_or(0.0, f64::recip)
    }

    fn steps(&self) -> impl Iterator<Item = f64> {
        self.times.windows(2).map(|pair| pair[1] - pair[0])
    }

    fn gaps(&self) -> impl Iterator<Item = f64> {
        self.steps().filter(|&step| !Track::bridges(step, self.usual_step()))
    }

    fn looks_like_a_log(&self) -> bool {
        if self.rows() == 1
            || (self.usual_step() > SPARSE_STEP && (!self.is_even || self.rows() < FEW_ROWS))
        {
            return true;
        }
        let values: Vec<u64> = self.values.iter().map(|value| value.to_bits().into()).collect();
        looks_like_a_log(&values, self.gaps().count(), self.is_even)
    }
}
