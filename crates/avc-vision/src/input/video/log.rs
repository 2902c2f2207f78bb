//! What ffmpeg's log says: each frame's time and size, and what went wrong.
//!
//! The log also repeats the file's name and tags, which are the user's text. So a frame's line must start
//! with a marker that no file can know, and a complaint with its level.

use std::collections::HashSet;

use super::damage::{Damage, HELD_FRAMES};

/// How the readers of containers say that the data stopped in the middle.
const CUT_OFF: [&str; 6] = [
    "partial file",
    "ended prematurely",
    "ends prematurely",
    "Packet corrupt",
    "corrupt input packet",
    "Truncating packet",
];
/// They are about the output's timestamps, which nothing reads.
const HARMLESS: [&str; 2] = ["non monotonically increasing dts", "Non-monotonic DTS"];

/// What comes before a frame's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Heading {
    /// Seconds on the container's clock.
    pub(super) time: Option<f64>,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) is_damaged: bool,
}

/// Reads the log line by line.
#[derive(Debug, Default)]
pub(super) struct Log {
    /// How the line of a frame that we get starts.
    marker: String,
    /// How that of any decoded frame starts, also of one that an excerpt leaves out.
    decoded_marker: String,
    pub(super) damage: Damage,
    /// The source's name, cut where it has line breaks.
    name: Vec<String>,
    frames: usize,
    /// Seconds, as the container states them.
    pub(super) duration: Option<f64>,
    pub(super) has_sound: bool,
    /// Whether it is a run of images, whose times ffmpeg makes up.
    pub(super) has_no_clock: bool,
    pub(super) first_complaint: Option<String>,
    /// The latest of a kind that was not heard before, with the frames up to it.
    newest_complaint: Option<(usize, String)>,
    cut_off: Option<(usize, String)>,
    kinds: HashSet<String>,
}

impl Log {
    pub(super) fn new(marker: &str, name: &str, damage: Damage) -> Self {
        let name =
            name.split(['\n', '\r']).filter(|piece| !piece.is_empty()).map(str::to_owned).collect();
        Self {
            marker: format!("[showinfo@{marker} @ "),
            decoded_marker: format!("[showinfo@decoded{marker} @ "),
            damage,
            name,
            ..Self::default()
        }
    }

    /// Gives the frame that the line announces, if any.
    pub(super) fn read(&mut self, line: &str) -> Option<Heading> {
        if let Some(heading) = line.strip_prefix(&self.marker).and_then(heading) {
            self.frames += 1;
            return Some(Heading { is_damaged: self.damage.lasts(), ..heading });
        }
        if line.starts_with(&self.decoded_marker) && line.contains(" iskey:") {
            self.damage.hear_frame(line.contains(" iskey:1"));
            return None;
        }
        if self.name.iter().skip(1).any(|piece| line.starts_with(piece.as_str())) {
            return None;
        }
        let (level, text) = level_and_text(line)?;
        match level {
            "info" if self.frames == 0 => self.describe(text),
            "warning" | "error" | "fatal" => self.complain(level, speaker(line), text),
            _ => {}
        }
        None
    }

    /// The words with which it said that its input stopped in the middle, if it did so at the end.
    pub(super) fn cut_off(&self) -> Option<&str> {
        self.at_the_end(&self.cut_off)
    }

    /// A complaint that came only at the end.
    pub(super) fn late_complaint(&self) -> Option<&str> {
        self.at_the_end(&self.newest_complaint)
    }

    fn at_the_end<'a>(&self, said: &'a Option<(usize, String)>) -> Option<&'a str> {
        let (frames, text) = said.as_ref()?;
        (self.frames - frames <= HELD_FRAMES).then_some(text)
    }

    fn describe(&mut self, text: &str) {
        if let Some(rest) = text.strip_prefix("  Duration: ") {
            let clock = rest.split(',').next().unwrap_or_default();
            self.duration = seconds(clock);
        }
        if let Some(rest) = text.strip_prefix("Input #0, ")
            && let Some((format, _)) = rest.split_once(", from ")
        {
            self.damage.hear_format(format);
            self.has_no_clock = format.ends_with("_pipe") || format == "mjpeg";
        }
        if let Some(rest) = text.strip_prefix("  Stream #0:")
            && let Some((number, _)) = rest.split_once(" -> #0:0 ")
            && let Ok(number) = number.parse()
        {
            self.damage.hear_stream(number);
        }
        self.has_sound |= text.trim_start().starts_with("Stream #0:") && text.contains(": Audio: ");
    }

    fn complain(&mut self, level: &str, speaker: &str, text: &str) {
        let mut own_words = text.to_owned();
        for piece in &self.name {
            own_words = own_words.replace(&format!("{piece}:"), "");
        }
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| own_words.contains(phrase));
        if says(&HARMLESS) || (level == "warning" && !says(&["corrupt"]) && !says(&CUT_OFF)) {
            return;
        }
        let text = own_words.trim_start_matches("file:").trim().to_owned();
        self.damage.hear_complaint(speaker, &text);
        if says(&CUT_OFF) {
            self.cut_off = Some((self.frames, text.clone()));
        }
        let kind = text.replace(|letter: char| letter.is_ascii_hexdigit(), "");
        if self.kinds.len() < 1000 && self.kinds.insert(kind) {
            self.newest_complaint = Some((self.frames, text.clone()));
        }
        self.first_complaint.get_or_insert(text);
    }
}

/// Reads a time such as `01:02:03.50`.
fn seconds(clock: &str) -> Option<f64> {
    let mut seconds = 0.0;
    for part in clock.split(':') {
        seconds = 60.0 * seconds + part.parse::<f64>().ok()?;
    }
    Some(seconds)
}

fn heading(line: &str) -> Option<Heading> {
    let field = |name: &str| {
        let (_, rest) = line.split_once(name)?;
        rest.split_whitespace().next()
    };
    let (width, height) = field(" s:")?.split_once('x')?;
    let microseconds = field(" pts:").and_then(|time| time.parse::<i64>().ok());
    Some(Heading {
        time: microseconds.map(|time| time as f64 / 1e6),
        width: width.parse().ok()?,
        height: height.parse().ok()?,
        is_damaged: false,
    })
}

/// `h264` for a line such as `[h264 @ 0x55] [error] text`.
fn speaker(line: &str) -> &str {
    line.split_once(" @ ").map_or("", |(name, _)| name.trim_start_matches('['))
}

/// Splits a line such as `[h264 @ 0x55] [error] text`.
fn level_and_text(mut line: &str) -> Option<(&str, &str)> {
    loop {
        let (tag, rest) = line.strip_prefix('[')?.split_once("] ")?;
        if !tag.contains(" @ ") {
            return Some((tag, rest));
        }
        line = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_tags_are_neither_frames_nor_complaints() {
        let mut log = Log::new("k3", "a\n[error] partial file.mp4", Damage::default());
        for line in [
            "[info] Input #0, mov, from 'file:a",
            "[error] partial file.mp4':",
            "[info]     title           : take 2 [error] robot",
            "[showinfo@k4 @ 0x1] [info] n:0 pts:0 s:8x8",
        ] {
            assert_eq!(log.read(line), None);
        }
        assert_eq!(log.first_complaint, None);
        let heading =
            log.read("[showinfo@k3 @ 0x1] [info] n:   0 pts:  40000 pts_time:0.04 s:8x6 i:P");
        assert_eq!(
            heading,
            Some(Heading { time: Some(0.04), width: 8, height: 6, is_damaged: false })
        );
        log.read("[mov,mp4 @ 0x1] [error] stream 0, offset 0x30: partial file");
        assert_eq!(log.cut_off(), Some("stream 0, offset 0x30: partial file"));
    }
}
