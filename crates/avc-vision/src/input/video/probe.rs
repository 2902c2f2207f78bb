//! What ffmpeg says of a file, a camera or itself, before it is set to work.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use super::command::file_argument;
use crate::{Error, Media};

/// All that it prints.
pub(super) fn ask<A: AsRef<OsStr>>(
    arguments: impl IntoIterator<Item = A>,
) -> Result<String, Error> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg
        .arg("-hide_banner")
        .args(arguments)
        .env("AV_LOG_FORCE_NOCOLOR", "1")
        .stdin(Stdio::null());
    let output = ffmpeg.output().map_err(Error::Ffmpeg)?;
    Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// Whether a video has no rate of its own, so that ffmpeg takes any that it is offered.
pub(super) fn lacks_rate(path: &Path) -> Result<bool, Error> {
    if !Media::is_bare_stream(path) {
        return Ok(false);
    }
    let said = ask(["-framerate".into(), "17".into(), "-i".into(), file_argument(path)])?;
    Ok(streams_in(&said, "Video")
        .any(|(_, about)| about.contains(", 17 tbr") && !states_another_rate(about)))
}

fn states_another_rate(about: &str) -> bool {
    about.contains(" fps,") && !about.contains(", 17 fps,")
}

/// Whether a Linux camera can compress its frames.
pub(super) fn offers_mjpeg(camera: &str) -> Result<bool, Error> {
    if !cfg!(target_os = "linux") {
        return Ok(false);
    }
    let said = ask(["-f", "v4l2", "-list_formats", "compressed", "-i", camera])?;
    Ok(said.lines().any(|line| line.contains("Compressed") && line.contains(" mjpeg ")))
}

/// The numbers of a file's sound tracks that ffmpeg can decode. A phone's spatial audio is not among them.
pub(super) fn readable_sounds(path: &Path) -> Result<Vec<usize>, Error> {
    let codecs = ask(["-codecs"])?;
    let has_decoder = |about: &str| {
        let codec = about.split([' ', ',']).next();
        codecs.lines().any(|line| line.starts_with(" D") && line.split_whitespace().nth(1) == codec)
    };
    let said = ask(["-i".into(), file_argument(path)])?;
    Ok(streams_in(&said, "Audio")
        .filter(|(_, about)| has_decoder(about))
        .map(|(number, _)| number)
        .collect())
}

pub(super) fn has_encoder(name: &str) -> Result<bool, Error> {
    Ok(ask(["-encoders"])?.lines().any(|line| line.split_whitespace().nth(1) == Some(name)))
}

/// Reads lines such as `  Stream #0:1[0x2](und): Audio: aac (LC), 44100 Hz`.
fn streams_in<'a>(said: &'a str, kind: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    said.lines().filter_map(move |line| {
        let (name, about) =
            line.trim_start().strip_prefix("Stream #0:")?.split_once(&format!(": {kind}: "))?;
        Some((name.split(['[', '(']).next()?.parse().ok()?, about))
    })
}
