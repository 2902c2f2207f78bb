//! Squares a track's own times with the rate that it is said to have.

use avc_jobs::{Message, message, set_to, setting};

use crate::columns::clock::WALL_CLOCK;
use crate::front_end::interpolation::usual_step;
use crate::{Error, ErrorKind, Role, TimeUnit, Track};

/// Faces are filmed and analysed at between these many frames a second.
const SLOWEST: f64 = 0.2;
const FASTEST: f64 = 500.0;

fn are_alike(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 0.1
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
        let Some(times) = &mut self.times else { return Ok(()) };
        if stated.is_some_and(|stated| are_alike(stated, own)) {
            return Ok(());
        }
        let clock = self.columns.iter().find(|column| matches!(column.role, Role::Time(_)));
        let Some(clock) = clock else { return Ok(()) };
        let name = &clock.name;
        let is_too_slow = own < SLOWEST && clock.role == Role::Time(TimeUnit::Unstated);
        let is_wall_clock = times.first().is_some_and(|&first| first >= WALL_CLOCK);
        let has_frames = self.columns.iter().any(|column| column.role == Role::Frame);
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
            Some(fps) if own > FASTEST || (is_wall_clock && has_frames) => {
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
            None if is_wall_clock && has_frames => {
                self.warnings.push(message!(
                    "`{name}` is the time of day, and gives {own} fps; if it is when the frames \
                     were processed, give the video's rate with {}",
                    setting("fps")
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
