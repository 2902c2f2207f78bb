//! Frames with their true times, through the `ffmpeg` program.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{ChildStderr, ChildStdout};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use avc_jobs::{Message, message, set};

use super::damage::{Damage, Input};
use super::log::{Heading, Log};
use super::seek::Seek;
use super::{Capture, Frame, Source, Stopper, command, container};
use crate::input::image::MOST_PIXELS;
use crate::input::is_one_of;
use crate::{Error, Image, Media};

/// A camera, a stream or a pipe that sends no frame for this long has failed.
const PATIENCE: Duration = Duration::from_secs(20);
/// A first frame within these seconds of the start is late only by the delay of an encoder.
const ENCODER_DELAY: f64 = 0.1;
/// The frames may end this many seconds before the length that their container states.
const SLACK: f64 = 1.0;

#[derive(Debug)]
pub(super) struct Decoder {
    name: PathBuf,
    is_stored: bool,
    /// Whether its times are the source's own, and do not count from its first frame.
    keeps_clock: bool,
    /// Whether frames that have no timestamps get the times of their arrival.
    times_arrivals: bool,
    seek: Option<Seek>,
    stopper: Stopper,
    pixels: Option<ChildStdout>,
    /// Why we gave up on it.
    refusal: Option<String>,
    headings: Receiver<Heading>,
    log: Option<JoinHandle<Log>>,
    first: Option<Heading>,
    frames: usize,
    damaged_frames: usize,
    latest_time: f64,
    pub(super) warning: Option<Error>,
}

impl Decoder {
    pub(super) fn open(
        source: &Source,
        capture: &Capture,
        seek: Option<Seek>,
    ) -> Result<Self, Error> {
        let name = source.name().to_owned();
        let marker = format!("{:x}", RandomState::new().hash_one(&name));
        let mut ffmpeg = command::decoding(source, capture, seek.as_ref(), &marker)?
            .spawn()
            .map_err(Error::Ffmpeg)?;
        let (Some(pixels), Some(lines)) = (ffmpeg.stdout.take(), ffmpeg.stderr.take()) else {
            return Err(Error::media(&name, "ffmpeg has no pipes"));
        };
        let log = Log::new(&marker, &name.to_string_lossy(), Damage::of(kind_of(source)));
        let (sender, headings) = channel();
        let times_arrivals = *source == Source::StandardInput && capture.camera_fps.is_none();
        Ok(Self {
            name,
            is_stored: source.is_stored(),
            keeps_clock: *source == Source::StandardInput,
            times_arrivals,
            seek,
            stopper: Stopper::of(ffmpeg),
            pixels: Some(pixels),
            refusal: None,
            headings,
            log: Some(std::thread::spawn(move || read_log(lines, log, times_arrivals, &sender))),
            first: None,
            frames: 0,
            damaged_frames: 0,
            latest_time: 0.0,
            warning: None,
        })
    }

    pub(super) fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    pub(super) fn take_warning(&mut self) -> Option<Error> {
        self.warning.take()
    }

    pub(super) fn first_frame_delay(&self) -> f64 {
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
        if heading.is_damaged {
            pixels.fill(0);
            self.damaged_frames += 1;
        }
        let first_time = first.time.unwrap_or(0.0);
        let origin = match &self.seek {
            Some(seek) => seek.origin,
            None if self.is_stored => origin_of_stored(first_time),
            None if self.keeps_clock => first_time.min(0.0),
            None => first_time,
        };
        let time = heading.time.unwrap_or(origin);
        self.latest_time = self.latest_time.max(time - origin);
        let index = self.seek.as_ref().map_or(self.frames, |seek| seek.frame_at(time));
        self.frames += 1;
        let image = Image::from_rgb(width, height, pixels)?;
        Some(Frame::new(index, self.latest_time, image))
    }

    /// Judges the end by ffmpeg's status and by the frames that came.
    fn failure(&mut self) -> Option<Error> {
        // With the pipe closed, an ffmpeg that still has frames to write ends too.
        drop(self.pixels.take()?);
        let log = self.log.take()?;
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
        let is_whole = if self.is_stored { container::is_whole(&self.name) } else { None };
        let skips_frames = self.seek.is_some();
        let ends_early = self.is_stored
            && !skips_frames
            && log.duration.is_some_and(|stated| stated - end > SLACK);
        let mut complaint = log.cut_off();
        if is_whole == Some(false) {
            complaint = complaint.or(Some("the file ends before its container does"));
        }
        if ends_early {
            complaint = complaint.or(log.late_complaint());
        }
        // The sound may go on after the frames, and a whole file may hold its last one.
        if ends_early && !log.has_sound && is_whole.is_none() {
            complaint = complaint.or(Some("its frames end before its stated length"));
        }
        if !succeeded {
            complaint = complaint.or(Some(said));
        }
        let Some(said) = complaint else {
            let mut warning = self.damage(&log);
            if self.damaged_frames == frames {
                return warning.map(|cause| Error::media(&self.name, cause));
            }
            if warning.is_none() && self.times_arrivals && log.has_no_clock {
                warning = Some(message!(
                    "it has no timestamps, so a frame's time is that of its arrival; for a \
                     recording's own rate, {}",
                    set("camera_fps")
                ));
            }
            self.warning =
                warning.map(|warning| Error::media(&self.name, warning)).or(self.warning.take());
            return None;
        };
        let cause = if self.is_stored {
            format!(
                "it is cut off or damaged, and gave {frames} frames ({said}); \
                 `ffmpeg -i IN OUT.mp4` saves what is readable"
            )
        } else {
            format!("it failed after {frames} frames: {said}")
        };
        Some(Error::media(&self.name, cause))
    }

    fn damage(&self, log: &Log) -> Option<Message> {
        let cause = log.damage.cause.as_ref().filter(|_| self.damaged_frames > 0)?;
        Some(message!(
            "{} of its {} frames may be damaged, and get no value ({cause}); if they look whole, \
             `ffmpeg -i IN OUT.mp4` makes a copy that is taken as it is",
            self.damaged_frames,
            self.frames
        ))
    }
}

fn kind_of(source: &Source) -> Input {
    let name = source.name();
    match source {
        Source::Camera(_) => Input::Camera,
        _ if !source.is_stored() => Input::Stream,
        _ if Media::is_bare_stream(name) || is_one_of(name, &["ogg", "ogv"]) => {
            Input::FileWithoutStamps
        }
        _ => Input::File,
    }
}

/// The container's time of a file's time 0, given that of its first frame.
pub(super) fn origin_of_stored(first_time: f64) -> f64 {
    if first_time > ENCODER_DELAY { 0.0 } else { first_time }
}

impl Iterator for Decoder {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.frame() {
            Some(frame) => Some(Ok(frame)),
            None => self.failure().map(Err),
        }
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        self.stopper.stop();
    }
}

fn read_log(
    lines: ChildStderr,
    mut log: Log,
    times_arrivals: bool,
    headings: &Sender<Heading>,
) -> Log {
    let mut first_arrival = None;
    for line in BufReader::new(lines).split(b'\n').map_while(Result::ok) {
        if let Some(mut heading) = log.read(&String::from_utf8_lossy(&line)) {
            if times_arrivals && log.has_no_clock {
                let first = first_arrival.get_or_insert_with(Instant::now);
                heading.time = Some(first.elapsed().as_secs_f64());
            }
            // Nobody listens once the video is dropped.
            _ = headings.send(heading);
        }
    }
    log
}
