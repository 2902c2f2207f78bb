//! Which of a recording's frames are read.

use avc_jobs::{Message, message, setting};
use serde::{Deserialize, Serialize};

/// Times are rounded, so one that is this many seconds before a border counts as on it.
pub(super) const ROUNDING: f64 = 1e-4;

/// A part of a recording, or fewer of its frames. Start from the default, which is all of it, and set fields.
///
/// ```
/// let mut excerpt = avc_vision::Excerpt::default();
/// excerpt.start = Some(1.0);
/// excerpt.step = Some(0.5);
/// assert_eq!(excerpt.frames_among(&[0.8, 1.0, 1.2, 1.4, 1.6, 1.8, 2.0]), [1, 4, 6]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Excerpt {
    /// Leaves out the frames before this time, in seconds.
    pub start: Option<f64>,
    /// Leaves out the frames from this time on.
    pub end: Option<f64>,
    /// Takes only the first frame in each stretch of this many seconds from the start.
    pub step: Option<f64>,
}

impl Excerpt {
    /// Whether it leaves nothing out.
    pub fn is_whole(self) -> bool {
        self == Self::default()
    }

    /// What is wrong with its settings, if anything.
    pub fn fault(self) -> Option<Message> {
        let start = self.start.unwrap_or(0.0);
        if !(0.0..1e9).contains(&start) {
            Some(message!("{} must be at least 0, in seconds of the recording", setting("start")))
        } else if self.end.is_some_and(|end| end.is_nan() || end <= start) {
            Some(message!("{} must be after {} ({start} s)", setting("end"), setting("start")))
        } else if self.step.is_some_and(|step| !(1e-3..1e9).contains(&step)) {
            Some(message!("{} must be at least 0.001 seconds", setting("step")))
        } else {
            None
        }
    }

    /// The places of the frames that it takes, of those at these rising times.
    pub fn frames_among(self, times: &[f64]) -> Vec<usize> {
        let mut previous = None;
        let mut taken = Vec::new();
        for (frame, &time) in times.iter().enumerate() {
            if self.takes(time, previous) {
                previous = Some(time);
                taken.push(frame);
            }
        }
        taken
    }

    /// Why it cannot be taken of frames without times.
    pub fn needs_times() -> Message {
        let [start, end, step] = ["start", "end", "step"].map(setting);
        message!("it has no times for {start}, {end} or {step}; {}", avc_jobs::set("fps"))
    }

    /// Why there is nothing to predict, if it takes no frame.
    pub fn takes_nothing() -> Message {
        message!("it has no frame between {} and {}", setting("start"), setting("end"))
    }

    /// `previous` is the time of the last frame that it took.
    pub(super) fn takes(self, time: f64, previous: Option<f64>) -> bool {
        let since_start = |time: f64| time + ROUNDING - self.start.unwrap_or(0.0);
        let is_new_stretch = self.step.zip(previous).is_none_or(|(step, previous)| {
            (since_start(time) / step).floor() > (since_start(previous) / step).floor()
        });
        since_start(time) >= 0.0 && !self.ends_before(time) && is_new_stretch
    }

    pub(super) fn ends_before(self, time: f64) -> bool {
        self.end.is_some_and(|end| time + ROUNDING >= end)
    }
}
