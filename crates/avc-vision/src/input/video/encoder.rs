//! A new video from frames at their own times, with the sound of the file that they came from.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use avc_jobs::{FileError, Unfinished};
use image::imageops;

use super::{Frame, command, probe};
use crate::{Error, Media};

/// Ticks in a second. The usual frame rates divide it, and MPEG-4 takes at most 65,535.
const CLOCK: u32 = 60_000;

/// H.264 needs even sides, and players take untagged colours for BT.601 or BT.709 as they please.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";

/// Dropping it stops ffmpeg, and leaves no file.
pub(crate) struct Encoder {
    ffmpeg: Child,
    log: File,
    draft: Unfinished,
    out: PathBuf,
    size: [u16; 2],
    start: f64,
    next_tick: u64,
}

impl Encoder {
    /// The video gets the size of its `first` frame, which comes `delay` seconds after the start of the sound.
    pub(crate) fn start(
        first: &Frame,
        source: &Media,
        has_sound: bool,
        delay: f64,
        out: &Path,
    ) -> Result<Self, Error> {
        let sides = [first.image.width(), first.image.height()].map(u16::try_from);
        let [Ok(width), Ok(height)] = sides else {
            let cause = "its frames have a side of over 65,535 pixels";
            return Err(Error::media(source.name(), cause));
        };
        let draft = Unfinished::beside(out)?;
        let log = tempfile::tempfile().map_err(FileError::at(&std::env::temp_dir()))?;

        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-hide_banner", "-loglevel", "error", "-itsoffset", &format!("{delay:.6}")]);
        ffmpeg.args(["-f", "ivf", "-c:v", "rawvideo", "-i", "pipe:0"]);
        if let Media::Video(path) = source
            && has_sound
        {
            ffmpeg.arg("-i").arg(command::file_argument(path));
            ffmpeg.args(["-map", "0:v"]);
            for sound in probe::readable_sounds(path)? {
                ffmpeg.args(["-map", &format!("1:{sound}")]);
            }
        }
        ffmpeg.args(["-vf", FILTERS, "-colorspace", "bt709"]);
        ffmpeg.args(command::keep_times()?).args(["-enc_time_base:v", &format!("1:{CLOCK}")]);
        // Only builds under the GPL have x264.
        if probe::has_encoder("libx264")? {
            ffmpeg.args(["-c:v", "libx264", "-preset", "veryfast", "-crf", "20"]);
        } else {
            ffmpeg.args(["-c:v", "mpeg4", "-q:v", "2"]);
        }
        ffmpeg.args(["-c:a", "aac", "-b:a", "192k"]);
        ffmpeg.args(["-y", "-f", container_of(out)?]).arg(command::file_argument(draft.path()));
        ffmpeg
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone().map_err(FileError::at(out))?);
        let mut encoder = Self {
            ffmpeg: ffmpeg.spawn().map_err(Error::Ffmpeg)?,
            log,
            draft,
            out: out.to_owned(),
            size: [width, height],
            start: first.time,
            next_tick: 0,
        };
        encoder.send(&ivf_header([width, height]))?;
        Ok(encoder)
    }

    pub(crate) fn push(&mut self, frame: Frame) -> Result<(), Error> {
        let [width, height] = self.size.map(u32::from);
        let mut image = frame.image.0;
        if image.dimensions() != (width, height) {
            image = imageops::resize(&image, width, height, imageops::FilterType::Triangle);
        }
        let seconds = frame.time - self.start;
        let tick = (seconds * f64::from(CLOCK)).round() as u64;
        let tick = tick.max(self.next_tick);
        self.next_tick = tick + 1;
        self.send(&(image.len() as u32).to_le_bytes())?;
        self.send(&tick.to_le_bytes())?;
        self.send(&image)
    }

    /// Puts the video in its place.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        if !self.ffmpeg.wait().is_ok_and(|status| status.success()) {
            return Err(self.failure());
        }
        Ok(self.draft.finish()?)
    }

    fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let is_sent = self.ffmpeg.stdin.as_mut().is_some_and(|pipe| pipe.write_all(bytes).is_ok());
        if is_sent { Ok(()) } else { Err(self.failure()) }
    }

    fn failure(&mut self) -> Error {
        _ = self.ffmpeg.wait();
        let log =
            self.log.rewind().and_then(|()| io::read_to_string(&self.log)).unwrap_or_default();
        let said = log.lines().next().unwrap_or("it gave no cause");
        Error::media(&self.out, format!("ffmpeg cannot write it: {said}"))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // Both fail only if it has already gone.
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}

/// ffmpeg's name for the container of a video that is to be written.
///
/// # Errors
/// If its name does not end in `.mp4`, `.mov` or `.mkv`.
pub fn container_of(out: &Path) -> Result<&'static str, Error> {
    match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("mp4") => Ok("mp4"),
        Some("mov") => Ok("mov"),
        Some("mkv") => Ok("matroska"),
        _ => Err(Error::media(out, "an annotated video's name must end in .mp4, .mov or .mkv")),
    }
}

/// IVF is the plainest container that gives each frame a time: this, then each frame after its length and tick.
fn ivf_header([width, height]: [u16; 2]) -> Vec<u8> {
    let signature_version_and_length = b"DKIF\0\0\x20\0";
    let pixel_format = b"RGB\x18";
    let unknown_duration = [0; 8];
    [
        &signature_version_and_length[..],
        pixel_format,
        &width.to_le_bytes(),
        &height.to_le_bytes(),
        &CLOCK.to_le_bytes(),
        &1u32.to_le_bytes(),
        &unknown_duration,
    ]
    .concat()
}
