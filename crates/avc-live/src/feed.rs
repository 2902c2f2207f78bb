//! Frames from a source, decoded beside the work on them.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use avc_vision::{Capture, Frame, Source, Stopper, Video};

use crate::Error;

/// What happens when frames come faster than they are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// Only the newest is kept, so nothing falls behind. A file plays at its own speed.
    Live,
    /// The source waits, and a file is read as fast as its frames are taken.
    EveryFrame,
}

#[derive(Debug, Default)]
struct Slot {
    frame: Option<Frame>,
    failure: Option<avc_vision::Error>,
    warning: Option<avc_vision::Error>,
    closed: bool,
}

#[derive(Debug, Default)]
struct Mailbox {
    slot: Mutex<Slot>,
    changed: Condvar,
}

impl Mailbox {
    /// Waits until the slot is `ready`, and then acts on it.
    fn when<T>(&self, ready: impl Fn(&Slot) -> bool, act: impl FnOnce(&mut Slot) -> T) -> T {
        let slot = self.slot.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.changed.wait_while(slot, |slot| !ready(slot));
        let mut slot = waited.unwrap_or_else(PoisonError::into_inner);
        let result = act(&mut slot);
        drop(slot);
        self.changed.notify_all();
        result
    }

    fn now<T>(&self, act: impl FnOnce(&mut Slot) -> T) -> T {
        self.when(|_| true, act)
    }
}

/// An iterator over a source's frames. Its last item is an error if the source failed. Dropping it stops ffmpeg.
#[derive(Debug)]
pub struct Feed {
    mailbox: Arc<Mailbox>,
    stopper: Stopper,
}

impl Feed {
    /// Starts decoding.
    ///
    /// # Errors
    /// If the source cannot be opened.
    pub fn open(source: &Source, pace: Pace) -> Result<Self, Error> {
        Self::capturing(source, pace, &Capture::default())
    }

    pub(crate) fn capturing(source: &Source, pace: Pace, capture: &Capture) -> Result<Self, Error> {
        let mut video = Video::open(source, capture)?;
        let mailbox = Arc::new(Mailbox::default());
        let feed = Self { mailbox: mailbox.clone(), stopper: video.stopper() };
        let plays = pace == Pace::Live && matches!(source, Source::File(_));
        std::thread::spawn(move || {
            let failure = deliver(&mut video, &mailbox, pace, plays).err();
            mailbox.now(|slot| {
                slot.failure = failure;
                slot.warning = video.take_warning();
                slot.closed = true;
            });
        });
        Ok(feed)
    }

    /// After the last frame: what was amiss with a source that could still be read to its end.
    pub fn take_warning(&mut self) -> Option<Error> {
        self.mailbox.now(|slot| slot.warning.take().map(Error::from))
    }

    /// A handle that ends it from another thread.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }
}

fn deliver(
    video: &mut Video,
    mailbox: &Mailbox,
    pace: Pace,
    plays: bool,
) -> Result<(), avc_vision::Error> {
    let stopper = video.stopper();
    let mut start = None;
    for frame in video {
        let frame = frame?;
        let (start, first_time) = *start.get_or_insert_with(|| (Instant::now(), frame.time));
        if plays {
            wait_until(start, frame.time - first_time, &stopper);
        }
        mailbox.when(
            |slot| pace == Pace::Live || slot.frame.is_none() || slot.closed,
            |slot| slot.frame = Some(frame),
        );
        if stopper.is_stopped() {
            break;
        }
    }
    Ok(())
}

/// Until so many seconds after `start`. It takes short naps, so that a stop is heard during a long pause.
fn wait_until(start: Instant, seconds: f64, stopper: &Stopper) {
    let seconds_left = || seconds - start.elapsed().as_secs_f64();
    let mut left = seconds_left();
    while left > 0.0 && !stopper.is_stopped() {
        std::thread::sleep(Duration::from_secs_f64(left.min(0.1)));
        left = seconds_left();
    }
}

impl Iterator for Feed {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.mailbox.when(
            |slot| slot.frame.is_some() || slot.closed,
            |slot| match slot.frame.take() {
                Some(frame) => Some(Ok(frame)),
                None => slot.failure.take().map(|failure| Err(failure.into())),
            },
        )
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.stopper.stop();
        self.mailbox.now(|slot| slot.closed = true);
    }
}
