//! Frames with their true times, through the `ffmpeg` program.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use avc_core::FileError;

use super::Image;
use super::image::MOST_PIXELS;
use crate::Error;

/// Square RGB pixels, and each frame's time in microseconds to the log.
const FILTERS: &str = "scale=trunc(iw*sar):ih,format=rgb24,settb=AVTB,showinfo=checksum=0";
/// A camera or a stream that sends no frame for this long has failed.
const PATIENCE: Duration = Duration::from_secs(20);

/// The flag with which no frame is repeated or dropped. ffmpeg 5.1 renamed it.
static PASSTHROUGH: LazyLock<&str> = LazyLock::new(|| {
    let help = Command::new("ffmpeg").args(["-h", "long"]).stdin(Stdio::null()).output();
    if help.is_ok_and(|help| String::from_utf8_lossy(&help.stdout).contains("-fps_mode")) {
        "-fps_mode"
    } else {
        "-vsync"
    }
});

/// Where video comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A file.
    File(PathBuf),
    /// A camera, by its name for ffmpeg: `/dev/video0` on Linux, `0` on macOS, `video=NAME` on Windows.
    Camera(String),
    /// A URL that ffmpeg reads, such as `rtsp://...`.
    Stream(String),
}

impl Source {
    /// A number or a camera's name, a URL, or else a file.
    pub fn named(name: impl Into<OsString>) -> Self {
        let name = name.into();
        match name.to_str().unwrap_or_default() {
            url if url.contains("://") => Self::Stream(url.into()),
            number if number.parse::<u8>().is_ok() => Self::Camera(if cfg!(target_os = "linux") {
                format!("/dev/video{number}")
            } else {
                number.into()
            }),
            camera
                if camera.starts_with("/dev/video")
                    || camera.starts_with("/dev/v4l/")
                    || camera.starts_with("video=") =>
            {
                Self::Camera(camera.into())
            }
            _ => Self::File(name.into()),
        }
    }
}

/// One frame of a video.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Its number, from 0.
    pub index: usize,
    /// Seconds since the first frame. They never run backwards.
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
pub struct Stopper(Arc<(Mutex<Child>, AtomicBool)>);

impl Stopper {
    /// Stops ffmpeg. The video then ends without an error.
    pub fn stop(&self) {
        self.0.1.store(true, Ordering::Relaxed);
        let mut ffmpeg = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Both fail only if it has already gone.
        _ = ffmpeg.kill().and_then(|()| ffmpeg.wait());
    }

    /// Whether it was asked to stop.
    pub fn is_stopped(&self) -> bool {
        self.0.1.load(Ordering::Relaxed)
    }
}

/// A frame's time in seconds, width and height.
type Heading = (Option<f64>, u32, u32);

/// An iterator over the frames of a source. Its last item is an error if ffmpeg failed, or if a file
/// is damaged. Dropping it stops ffmpeg.
#[derive(Debug)]
pub struct Video {
    name: PathBuf,
    is_file: bool,
    stopper: Stopper,
    pixels: Option<ChildStdout>,
    stalled: bool,
    headings: Receiver<Heading>,
    /// Gives the first complaint in the log.
    log: Option<JoinHandle<Option<String>>>,
    first: Option<Heading>,
    latest: Option<(usize, f64)>,
}

impl Video {
    /// Starts ffmpeg.
    pub fn open(source: &Source) -> Result<Self, Error> {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args([
            "-nostdin",
            "-hide_banner",
            "-nostats",
            "-loglevel",
            "level+info",
            "-max_pixels",
            &MOST_PIXELS.to_string(),
        ]);
        let name: PathBuf = match source {
            Source::File(path) => {
                std::fs::metadata(path).map_err(FileError::at(path))?;
                // The prefix keeps a name with a colon from being read as a protocol.
                ffmpeg.arg("-i").arg(OsString::from_iter(["file:".as_ref(), path.as_os_str()]));
                path.into()
            }
            Source::Camera(name) => {
                ffmpeg
                    .args(if cfg!(target_os = "macos") {
                        &["-f", "avfoundation", "-framerate", "30"][..]
                    } else if cfg!(windows) {
                        &["-f", "dshow"]
                    } else {
                        &["-f", "v4l2"]
                    })
                    .args(["-i", name]);
                name.into()
            }
            Source::Stream(url) => {
                ffmpeg.args(["-flags", "low_delay", "-analyzeduration", "500000", "-i", url]);
                url.into()
            }
        };
        ffmpeg
            .args([
                "-map",
                "0:v:0",
                "-vf",
                FILTERS,
                *PASSTHROUGH,
                "passthrough",
                "-threads",
                "1",
                "-f",
                "rawvideo",
                "pipe:1",
            ])
            .env("AV_LOG_FORCE_NOCOLOR", "1");
        let mut child = ffmpeg
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(Error::Ffmpeg)?;
        let (pixels, log) = child
            .stdout
            .take()
            .zip(child.stderr.take())
            .ok_or_else(|| Error::media(&name, "ffmpeg has no pipes"))?;
        let (sender, headings) = channel();
        let log = Some(std::thread::spawn(move || read_log(log, &sender)));
        let stopper = Stopper(Arc::new((Mutex::new(child), AtomicBool::new(false))));
        Ok(Self {
            name,
            is_file: matches!(source, Source::File(_)),
            stopper,
            pixels: Some(pixels),
            stalled: false,
            headings,
            log,
            first: None,
            latest: None,
        })
    }

    /// A handle that ends it.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    fn frame(&mut self) -> Option<Frame> {
        let heading =
            self.headings.recv_timeout(if self.is_file { Duration::MAX } else { PATIENCE });
        self.stalled = heading == Err(RecvTimeoutError::Timeout);
        let heading = heading.ok()?;
        // If the size changes later, ffmpeg scales back to the first.
        let (start, width, height) = *self.first.get_or_insert(heading);
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        self.pixels.as_mut()?.read_exact(&mut pixels).ok()?;
        let time = heading.0.map_or(0.0, |time| time - start.unwrap_or(0.0));
        let (index, time) = *self
            .latest
            .insert(self.latest.map_or((0, 0.0), |(index, before)| (index + 1, time.max(before))));
        Some(Frame { index, time, image: Image::from_rgb(width, height, pixels)? })
    }

    fn failure(&mut self) -> Option<Error> {
        // With the pipe closed, an ffmpeg that still has frames to write ends too.
        let log = self.pixels.take().and(self.log.take())?;
        if self.stalled {
            self.stopper.stop();
            return Some(Error::media(
                &self.name,
                format!("it has sent no frame for {PATIENCE:?}"),
            ));
        }
        let complaint = log.join().ok().flatten();
        let status = self.stopper.0.0.lock().unwrap_or_else(PoisonError::into_inner).wait();
        let failed =
            !status.is_ok_and(|status| status.success()) || (self.is_file && complaint.is_some());
        let said = complaint.unwrap_or_else(|| "it gave no cause".into());
        let cause = match self.latest {
            _ if self.stopper.is_stopped() => return None,
            None => format!("ffmpeg finds no video in it: {said}"),
            Some((index, _)) if failed && self.is_file => format!(
                "it is cut off or damaged, and gave {} frames ({said}); `ffmpeg -i IN OUT.mp4` saves what is readable",
                index + 1
            ),
            Some((index, _)) if failed => format!("it failed after {} frames: {said}", index + 1),
            Some(_) => return None,
        };
        Some(Error::media(&self.name, cause))
    }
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

fn read_log(log: ChildStderr, headings: &Sender<Heading>) -> Option<String> {
    let mut complaint = None;
    for line in BufReader::new(log).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        let field = |name: &str| line.split_once(name)?.1.split_whitespace().next();
        let size = field(" s:")
            .and_then(|size| size.split_once('x'))
            .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
        match size.filter(|_| line.starts_with("[Parsed_showinfo")) {
            Some((width, height)) if u64::from(width) * u64::from(height) <= MOST_PIXELS => {
                _ = headings.send((
                    field(" pts:").and_then(|time| time.parse().ok()).map(|time: f64| time / 1e6),
                    width,
                    height,
                ))
            }
            Some(_) => {
                return Some(format!("its frames are past the limit of {MOST_PIXELS} pixels"));
            }
            // Of the output's timestamps, which nothing reads.
            None if line.contains("non monotonically increasing dts") => {}
            None => {
                let corrupt =
                    line.split_once("[warning] ").filter(|(_, text)| text.contains("corrupt"));
                complaint = complaint.or(line
                    .split_once("[error] ")
                    .or(line.split_once("[fatal] "))
                    .or(corrupt)
                    .map(|(_, text)| text.trim().to_owned()));
            }
        }
    }
    complaint
}
