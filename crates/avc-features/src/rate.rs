//! Squares a track's own times with the rate that it is said to have.

use avc_jobs::{Message, message, set_to, setting};

use crate::columns::clock::{CAMERA_RATES, LATE_START, WALL_CLOCK};
use crate::front_end::interpolation::usual_step;
use crate::{Column, Error, ErrorKind, Reason, Role, TimeUnit, Track};

/// Faces are filmed and analysed at between these many frames a second.
const SLOWEST: f64 = 0.2;
const FASTEST: f64 = 500.0;

fn are_alike(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 0.1
}

fn is_a_cameras(fps: f64) -> bool {
    // 29.97 is a thousandth below 30.
    CAMERA_RATES.iter().any(|rate| (fps / rate - 1.0).abs() < 0.002)
}

fn clock_among(columns: &[Column]) -> Option<&Column> {
    columns.iter().find(|column| matches!(column.role, Role::Time(_)))
}

impl Track {
    /// Gives a track that was just read its rate. `stated` is what its dataset or its user says: that holds
    /// where it has no times, and where they are implausible or the clock of the processing.
    ///
    /// # Errors
    /// If its times are implausible and `stated` does not explain them, or if `stated` is needed
    /// and is no possible rate.
    pub fn settle_rate(&mut self, stated: Option<f64>) -> Result<(), Error> {
        let Some(own) = self.fps else {
            if let Some(fps) = stated {
                self.set_fps(fps)?;
            }
            return Ok(());
        };
        let may_be_of_processing = self.clock_may_be_of_processing();
        let Some(times) = &mut self.times else { return Ok(()) };
        if stated.is_some_and(|stated| are_alike(stated, own)) {
            return Ok(());
        }
        let Some(clock) = clock_among(&self.columns) else { return Ok(()) };
        let name = &clock.name;
        let is_too_slow = own < SLOWEST && clock.role == Role::Time(TimeUnit::Unstated);

        // A rate is rounded to thousandths, which is too coarse here.
        let own_exactly = usual_step(times).map_or(own, f64::recip);
        let refusal = |cause: Message| Err(Error::new(ErrorKind::Value, &self.path, cause));
        match stated {
            Some(fps) if is_too_slow && are_alike(fps, 1000.0 * own_exactly) => {
                for time in times.iter_mut() {
                    *time /= 1000.0;
                }
                self.warnings.push(message!(
                    "at {fps} fps, `{name}` must be in milliseconds, and is read so"
                ));
                self.set_fps(fps)
            }
            _ if is_too_slow => refusal(message!(
                "in seconds, `{name}` gives an implausible {own} fps; if it is in milliseconds, \
                 {}, and if not, to {name}=time-s",
                set_to("roles", format!("{name}=time-ms"))
            )),
            Some(fps) if own > FASTEST || may_be_of_processing => {
                self.warnings.push(message!(
                    "`{name}` gives {own} fps, so its times are not used, and its frames are \
                     taken to be at {fps} fps"
                ));
                self.times = None;
                self.set_fps(fps)
            }
            None if own > FASTEST => refusal(message!(
                "`{name}` gives an implausible {own} fps; give the true rate with {}",
                setting("fps")
            )),
            _ => Ok(()),
        }
    }

    /// Checks that its times are those of the filming, for a job that has nothing else to tell by.
    /// Call it after [`settle_rate`](Self::settle_rate), with the same `stated` rate.
    ///
    /// # Errors
    /// If they are the time of day beside frame numbers, and neither stated nor at a camera's rate.
    pub fn check_clock(&self, stated: Option<f64>) -> Result<(), Error> {
        let (Some(own), Some(clock)) = (self.fps, clock_among(&self.columns)) else {
            return Ok(());
        };
        if stated.is_some() || is_a_cameras(own) || !self.clock_may_be_of_processing() {
            return Ok(());
        }
        let name = &clock.name;
        let cause = message!(
            "`{name}` is the time of day, and gives {own} fps; if it is when the frames were \
             processed, give the video's rate with {}, and if it is when they were filmed, {}",
            setting("fps"),
            set_to("roles", format!("{name}={}", clock.role))
        );
        Err(Error::new(ErrorKind::Value, &self.path, cause))
    }

    /// Tools that work through a video write the time of day beside each frame's number, as cameras do.
    fn clock_may_be_of_processing(&self) -> bool {
        let first_time =
            self.times.as_ref().and_then(|times| times.first().copied()).unwrap_or(0.0);
        // Without a date, it shows only by how late the first frame is.
        let is_late = first_time >= LATE_START && !self.fps.is_some_and(is_a_cameras);
        (first_time >= WALL_CLOCK || is_late)
            && self.columns.iter().any(|column| column.role == Role::Frame)
            && clock_among(&self.columns).is_some_and(|clock| clock.reason != Reason::Given)
    }
}
