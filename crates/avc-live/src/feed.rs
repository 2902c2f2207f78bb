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
    fn when<T>(&self, ready: impl Fn(&Slot) -> bool, act: impl FnOnce(&mut Slot) -> T) -> T {
        let slot = self.slot.lock().unwrap_or_else(PoisonError::into_inner);
        let result = act(&mut self
            .changed
            .wait_while(slot, |slot| !ready(slot))
            .unwrap_or_else(PoisonError::into_inner));
        self.changed.notify_all();
        result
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
    pub fn open(source: &Source, pace: Pace) -> Result<Self, Error> {
        Self::open_with(source, pace, &Capture::default())
    }

    /// Likewise, with what a camera or a stream is asked for.
    pub fn open_with(source: &Source, pace: Pace, capture: &Capture) -> Result<Self, Error> {
        let mut video = Video::open_with(source, capture)?;
        let mailbox = Arc::new(Mailbox::default());
        let feed = Self { mailbox: mailbox.clone(), stopper: video.stopper() };
        let plays = pace == Pace::Live && matches!(source, Source::File(_));
        std::thread::spawn(move || {
            let failure = deliver(&mut video, &mailbox, pace, plays).err();
            mailbox.when(
                |_| true,
                |slot| {
                    slot.failure = failure;
                    slot.warning = video.take_warning();
                    slot.closed = true;
                },
            );
        });
        Ok(feed)
    }

    /// After the last frame: what was amiss with a source that could still be read to its end.
    pub fn take_warning(&mut self) -> Option<Error> {
        self.mailbox.when(|_| true, |slot| slot.warning.take().map(Error::from))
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
    let (stopper, mut start) = (video.stopper(), None);
    for frame in video {
        let frame = frame?;
        let (start, first_time) = *start.get_or_insert_with(|| (Instant::now(), frame.time));
        // In short naps, so that a stop is heard during a long pause between two frames.
        while let Some(early) = Some(frame.time - first_time - start.elapsed().as_secs_f64())
            .filter(|&early| plays && early > 0.0 && !stopper.is_stopped())
        {
            std::thread::sleep(Duration::from_secs_f64(early.min(0.1)));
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

impl Iterator for Feed {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.mailbox.when(
            |slot| slot.frame.is_some() || slot.closed,
            |slot| slot.frame.take().map(Ok).or_else(|| Some(Err(slot.failure.take()?.into()))),
        )
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.stopper.stop();
        self.mailbox.when(|_| true, |slot| slot.closed = true);
    }
}
