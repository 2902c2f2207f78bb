//! Whether the times of two files are on one clock.

use std::path::Path;

use avc_features::Track;
use avc_jobs::{Message, message, set, setting};

use crate::{ErrorKind, Labels, Problem};

/// Fewer rows than this may be as many as another file's by chance.
const MANY_ROWS: usize = 20;
/// A wrong unit makes one file at least so many times as long as the other.
const MUCH_LONGER: f64 = 4.0;
/// In seconds. Nobody rates faster, so shorter steps are of minutes.
const SHORTEST_STEP: f64 = 1.0 / 250.0;

/// What a file's times cover.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
    rows: usize,
}

impl Span {
    fn of(times: &[f64]) -> Option<Self> {
        Some(Self { start: *times.first()?, end: *times.last()?, rows: times.len() })
    }

    fn length(self) -> f64 {
        self.end - self.start
    }

    fn step(self) -> f64 {
        self.length() / (self.rows - 1).max(1) as f64
    }

    /// Whether `other` ends where this does, but for the slack of a recording's last moments.
    fn ends_like(self, other: Self) -> bool {
        (self.end - other.end).abs() <= (0.05 * self.length()).max(0.5)
    }

    /// Whether it would be this much `longer` than the other if one's times were not in seconds.
    fn has_other_unit_than(self, longer: Self) -> bool {
        let ratio = longer.length() / self.length();
        // Frames and parts of a second count up by 1 or more.
        let counts_too_fast = longer.rows >= MANY_ROWS && longer.step() >= 1.0;
        let counts_too_slowly = self.rows >= MANY_ROWS && self.step() < SHORTEST_STEP;
        let is_sixtieth = (ratio / 60.0 - 1.0).abs() < 0.1;
        self.rows > 1
            && ratio > MUCH_LONGER
            && (counts_too_fast || counts_too_slowly || is_sixtieth)
    }
}

impl Labels {
    /// Refuses two clocks that cannot be the same. Unless `trim` vouches for them, it also refuses those whose
    /// lengths differ just as a wrong unit would make them.
    pub(super) fn check_times(
        &self,
        times: &[f64],
        other_path: &Path,
        trim: bool,
        warnings: &mut Vec<Message>,
    ) -> Result<(), Problem> {
        let Some((own, other)) = self.times().and_then(Span::of).zip(Span::of(times)) else {
            return Ok(());
        };
        let doubt = || self.likely_mistake(own, other).filter(|_| !trim);
        let Some(advice) = self.certain_mistake(own, other).or_else(doubt) else {
            warnings.extend(self.uneven_rows());
            return Ok(());
        };
        let cause = message!(
            "its times run from {:.2} to {:.2} s, and those of {} from {:.2} to {:.2} s; {advice}",
            own.start,
            own.end,
            other_path.display(),
            other.start,
            other.end
        );
        Err(Problem::new(ErrorKind::Mismatch, &self.path, cause))
    }

    fn certain_mistake(&self, own: Span, other: Span) -> Option<Message> {
        let ratio = own.length().max(other.length()) / own.length().min(other.length());
        if (500.0..2000.0).contains(&ratio) && own.step().max(other.step()) > 5.0 {
            return Some(message!(
                "if one is in milliseconds, give its column the role `time-ms` with {}, or the \
                 heading `time (ms)`",
                setting("roles")
            ));
        }
        let are_apart = own.start > other.end + 0.5 || (other.start > own.end + 0.5 && !self.holds);
        are_apart
            .then(|| "they share no time, so count both from the start of the recording".into())
    }

    fn likely_mistake(&self, own: Span, other: Span) -> Option<Message> {
        let differ_in_unit = own.has_other_unit_than(other) || other.has_other_unit_than(own);
        (differ_in_unit && !self.holds_until(own, other)).then(|| {
            message!(
                "if one is not in seconds, head its column `frame`, `time (ms)`, `time (us)` or \
                 `time (min)`, and if one covers only a part of the other, {}",
                set("trim")
            )
        })
    }

    /// Refuses a rate that was only stated for a track, if the labels have a row for each of its frames at another.
    pub(super) fn check_stated_rate(&self, track: &Track) -> Result<(), Problem> {
        let stated = track.times().filter(|_| !track.has_own_times());
        let of_track = stated.as_deref().and_then(Span::of);
        let Some((own, other)) = self.times().and_then(Span::of).zip(of_track) else {
            return Ok(());
        };
        let are_as_many = own.rows.abs_diff(other.rows) <= (own.rows / 100).max(2);
        if !are_as_many || own.rows < MANY_ROWS || self.holds {
            return Ok(());
        }
        if (own.step() / other.step() - 1.0).abs() < 0.02 {
            return Ok(());
        }
        let cause = message!(
            "it has a row for each frame of {} at {:.2} fps, and those are said to be at {:.2}; \
             mend the rate or the times, or if both are right, {}",
            track.path().display(),
            own.step().recip(),
            other.step().recip(),
            set("trim")
        );
        Err(Problem::new(ErrorKind::Mismatch, &self.path, cause))
    }

    /// A log of changes has no row after its last change.
    fn holds_until(&self, own: Span, other: Span) -> bool {
        self.holds && own.end < other.end
    }

    /// Says so, if the labels cover only a part of these frames, or go on after them.
    pub(super) fn other_end(&self, times: &[f64], other_path: &Path) -> Option<Message> {
        let (own, other) = Span::of(self.times()?).zip(Span::of(times))?;
        (!other.ends_like(own) && !self.holds_until(own, other)).then(|| {
            message!(
                "{}: its labels end at {:.2} s, but {} ends at {:.2} s, so only the time that they \
                 share is used; check the frame rate, and that the times are in seconds",
                self.path.display(),
                own.end,
                other_path.display(),
                other.end
            )
        })
    }
}
