//! Frames with their true times, through the `ffmpeg` program.

mod command;
mod encoder;
mod log;
mod source;

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, ChildStdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use super::Image;
use super::image::MOST_PIXELS;
use crate::Error;
pub(crate) use encoder::Encoder;
use log::{Heading, Log};
pub use source::{Capture, RtspTransport, Source};

/// A camera, a stream or a pipe that sends no frame for this long has failed.
const PATIENCE: Duration = Duration::from_secs(20);
/// A first frame within these seconds of the start is late only by the delay of an encoder.
const ENCODER_DELAY: f64 = 0.1;
/// The frames may end this many seconds before the length that their container states.
const SLACK: f64 = 1.0;

/// One frame of a video.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Its number, from 0.
    pub index: usize,
    /// Seconds on a file's own clock, as a player shows them, or since the first frame of a camera or
    /// a stream. They never run backwards.
    pub time: f64,
    /// Its pixels, upright.
    pub image: Image,
}

impl Frame {
    /// A frame from a camera of your own.
    pub fn new(index: usize, time: f64, image: Image) -> Self {
        Self { index, time, image }
    }
}

/// Ends a [`Video`] from another thread.
#[derive(Clone, Debug)]
pub struct Stopper(Arc<Process>);

#[derive(Debug)]
struct Process {
    ffmpeg: Mutex<Child>,
    is_stopped: AtomicBool,
}

impl Stopper {
    /// Stops ffmpeg. The video then ends without an error.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Ordering::Relaxed);
        self.end(true);
    }

    /// Whether it was asked to stop.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Ordering::Relaxed)
    }

    /// Waits for ffmpeg, and says whether it succeeded. All steps fail only if it has already gone.
    fn end(&self, kill: bool) -> bool {
        let mut ffmpeg = self.0.ffmpeg.lock().unwrap_or_else(PoisonError::into_inner);
        // This line dismisses the shell that watches over it.
        if let Some(mut watcher) = ffmpeg.stdin.take() {
            _ = watcher.write_all(b"\n");
        }
        if kill {
            _ = ffmpeg.kill();
        }
        ffmpeg.wait().is_ok_and(|status| status.success())
    }
}

/// An iterator over the frames of a source. Its last item is an error if ffmpeg failed, or if the source
/// was cut off. Dropping it stops ffmpeg.
#[derive(Debug)]
pub struct Video {
    name: PathBuf,
    is_stored: bool,
    stopper: Stopper,
    pixels: Option<ChildStdout>,
    /// Why we gave up on it.
    refusal: Option<String>,
    headings: Receiver<Heading>,
    log: Option<JoinHandle<Log>>,
    first: Option<Heading>,
    frames: usize,
    latest_time: f64,
    warning: Option<Error>,
}

impl Video {
    /// Starts ffmpeg.
    pub fn open(source: &Source) -> Result<Self, Error> {
        Self::open_with(source, &Capture::default())
    }

    /// Likewise, with what a camera or a stream is asked for.
    pub fn open_with(source: &Source, capture: &Capture) -> Result<Self, Error> {
        let name = source.name().to_owned();
        let marker = format!("{:x}", RandomState::new().hash_one(&name));
        let mut ffmpeg =
            command::decoding(source, capture, &marker)?.spawn().map_err(Error::Ffmpeg)?;
        let (Some(pixels), Some(lines)) = (ffmpeg.stdout.take(), ffmpeg.stderr.take()) else {
            return Err(Error::media(&name, "ffmpeg has no pipes"));
        };
        let log = Log::new(&marker, &name.to_string_lossy());
        let (sender, headings) = channel();
        let process = Process { ffmpeg: Mutex::new(ffmpeg), is_stopped: AtomicBool::new(false) };
        Ok(Self {
            name,
            is_stored: source.is_stored(),
            stopper: Stopper(Arc::new(process)),
            pixels: Some(pixels),
            refusal: None,
            headings,
            log: Some(std::thread::spawn(move || read_log(lines, log, &sender))),
            first: None,
            frames: 0,
            latest_time: 0.0,
            warning: None,
        })
    }

    /// A handle that ends it.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// After the last frame: what was amiss with a source that could still be read to its end.
    pub fn take_warning(&mut self) -> Option<Error> {
        self.warning.take()
    }

    /// Gives `visit` each frame, while the next is being read.
    pub(crate) fn for_each_ahead(
        &mut self,
        mut visit: impl FnMut(Frame) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (sender, frames) = sync_channel(0);
        std::thread::scope(|scope| {
            scope.spawn(move || self.try_for_each(|frame| sender.send(frame)).is_ok());
            frames.into_iter().try_for_each(|frame| visit(frame?))
        })
    }

    /// Seconds from the start of the file, and so of its sound, to the first frame, once that was read.
    pub(crate) fn first_frame_delay(&self) -> f64 {
        self.first.and_then(|first| first.time).unwrap_or(0.0)
    }

    fn frame(&mut self) -> Option<Frame> {
        let pipe = self.pixels.as_mut()?;
        let patience = if self.is_stored { Duration::MAX } else { PATIENCE };
        let heading = self.headings.recv_timeout(patience);
        if heading == Err(RecvTimeoutError::Timeout) {
            self.refusal = Some(format!("it has sent no frame for {PATIENCE:?}"));
        }
        let heading = heading.ok()?;
        let first = *self.first.get_or_insert(heading);
        let Heading { width, height, .. } = heading;
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            self.refusal = Some(format!("its frames are past the limit of {MOST_PIXELS} pixels"));
            return None;
        }
        if (width, height) != (first.width, first.height) && !command::keeps_sizes() {
            self.refusal =
                Some("its frames change their size, which needs ffmpeg 4.4 or later".into());
            return None;
        }
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        pipe.read_exact(&mut pixels).ok()?;
        let first_time = first.time.unwrap_or(0.0);
        let start = if self.is_stored && first_time > ENCODER_DELAY { 0.0 } else { first_time };
        self.latest_time = self.latest_time.max(heading.time.unwrap_or(start) - start);
        self.frames += 1;
        Some(Frame {
            index: self.frames - 1,
            time: self.latest_time,
            image: Image::from_rgb(width, height, pixels)?,
        })
    }

    /// Judges the end by ffmpeg's status and by the frames that came.
    fn failure(&mut self) -> Option<Error> {
        // With the pipe closed, an ffmpeg that still has frames to write ends too.
        let log = self.pixels.take().and(self.log.take())?;
        if let Some(cause) = self.refusal.take() {
            self.stopper.stop();
            return Some(Error::media(&self.name, cause));
        }
        let log = log.join().unwrap_or_default();
        let succeeded = self.stopper.end(false);
        if self.stopper.is_stopped() {
            return None;
        }
        let frames = self.frames;
        let said = log.first_complaint.as_deref().unwrap_or("it gave no cause");
        if frames == 0 {
            return Some(Error::media(&self.name, format!("ffmpeg finds no video in it: {said}")));
        }
        let end = self.latest_time * (frames + 1) as f64 / frames as f64;
        let missing = log
            .duration
            .map(|stated| stated - end)
            .filter(|&missing| self.is_stored && missing > SLACK);
        let sign = log.cut_off().or(missing.and(log.late_complaint()));
        let cause = match sign.or((!succeeded).then_some(said)) {
            Some(said) if self.is_stored => format!(
                "it is cut off or damaged, and gave {frames} frames ({said}); `ffmpeg -i IN OUT.mp4` saves what is readable"
            ),
            Some(said) => format!("it failed after {frames} frames: {said}"),
            None => {
                self.warning = doubt(&log, missing).map(|doubt| Error::media(&self.name, doubt));
                return None;
            }
        };
        Some(Error::media(&self.name, cause))
    }
}

/// `missing` is the seconds by which the frames end early, as they may where the sound goes on.
fn doubt(log: &Log, missing: Option<f64>) -> Option<String> {
    if let Some(missing) = missing.filter(|_| !log.has_sound) {
        return Some(format!(
            "its frames end {missing:.1} s before its stated length, so it may be cut off"
        ));
    }
    let said = log.first_complaint.as_deref()?;
    Some(format!(
        "it was read to its end, but may be cut off or have damaged frames; ffmpeg said: {said}"
    ))
}

impl Iterator for Video {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.frame().map(Ok).or_else(|| self.failure().map(Err))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        self.stopper.stop();
    }
}

fn read_log(lines: ChildStderr, mut log: Log, headings: &Sender<Heading>) -> Log {
    for line in BufReader::new(lines).split(b'\n').map_while(Result::ok) {
        if let Some(heading) = log.read(&String::from_utf8_lossy(&line)) {
            // Nobody listens once the video is dropped.
            _ = headings.send(heading);
        }
    }
    log
}
