//! Has ffmpeg jump to an excerpt and drop the frames between its steps, where the container has an index.

use std::path::Path;
use std::process::{Command, Stdio};

use super::command::file_argument;
use super::decoder::{Decoder, origin_of_stored};
use super::{Capture, Source};
use crate::input::excerpt::ROUNDING;
use crate::input::is_one_of;
use crate::{Error, Excerpt};

/// Containers in which ffmpeg seeks exactly, and which state each frame's time.
const INDEXED: [&str; 6] = ["m4v", "mkv", "mov", "mp4", "qt", "webm"];
/// It jumps to this many seconds earlier, since frames are stored in another order than they are shown.
const LEAD: f64 = 1.0;
/// The flag of a packet that is decoded but never shown.
const DISCARDED: u32 = 4;

#[derive(Debug)]
pub(super) struct Seek {
    excerpt: Excerpt,
    /// The container's time of the recording's time 0.
    pub(super) origin: f64,
    /// The container's time of each frame, up to the excerpt's end.
    times: Vec<f64>,
}

impl Seek {
    /// `None` if the file must be decoded from its start.
    pub(super) fn plan(path: &Path, excerpt: Excerpt) -> Result<Option<Self>, Error> {
        if excerpt.is_whole() || !is_one_of(path, &INDEXED) {
            return Ok(None);
        }
        let mut probe = Decoder::open(&Source::File(path.into()), &Capture::default(), None)?;
        probe.next().transpose()?;
        let first_time = probe.first_frame_delay();
        let origin = origin_of_stored(first_time);

        let mut times = packet_times(path, excerpt.end.map(|end| origin + end + LEAD))?;
        times.retain(|time| time + ROUNDING >= first_time);
        times.sort_by(f64::total_cmp);
        let Some(last) = times.last() else { return Ok(None) };
        if last - origin + ROUNDING < excerpt.start.unwrap_or(0.0) {
            return Err(Error::media(path, Excerpt::takes_nothing()));
        }
        Ok(Some(Self { excerpt, origin, times }))
    }

    /// They go before the input. The frames keep the times that they have without them.
    pub(super) fn arguments(&self) -> Vec<String> {
        let jump = self.start() - LEAD;
        if jump <= 0.0 {
            return Vec::new();
        }
        let flags = ["-copyts", "-start_at_zero", "-noaccurate_seek", "-ss", &format!("{jump:.3}")];
        flags.map(String::from).into()
    }

    /// The filter that keeps what [`Excerpt::takes`], before the costly conversion to RGB.
    pub(super) fn filter(&self) -> String {
        let from = self.start() - ROUNDING;
        let mut keeps = format!("gte(t,{from:.6})");
        if let Some(step) = self.excerpt.step {
            let stretch = |time: &str| format!("floor(({time}-({from:.6}))/{step})");
            let is_new = format!("gt({},{})", stretch("t"), stretch("prev_selected_t"));
            keeps += &format!("*(isnan(prev_selected_t)+{is_new})");
        }
        format!("select='{keeps}',")
    }

    /// The number in the whole recording of the frame at this time of the container.
    pub(super) fn frame_at(&self, time: f64) -> usize {
        self.times.partition_point(|other| other + ROUNDING < time)
    }

    fn start(&self) -> f64 {
        self.origin + self.excerpt.start.unwrap_or(0.0)
    }
}

/// Lists the frames without decoding them.
fn packet_times(path: &Path, until: Option<f64>) -> Result<Vec<f64>, Error> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-v", "quiet", "-i"]).arg(file_argument(path));
    if let Some(end) = until {
        ffmpeg.args(["-to", &format!("{:.3}", end.min(1e9))]);
    }
    ffmpeg.args(["-map", "0:V:0", "-c", "copy", "-f", "framecrc", "-"]).stdin(Stdio::null());
    let listing = ffmpeg.output().map_err(Error::Ffmpeg)?.stdout;
    Ok(times_in(&String::from_utf8_lossy(&listing)).unwrap_or_default())
}

/// After `#tb 0: 1/12800`, each line is `stream, dts, pts, duration, size, checksum`, and perhaps `F=0x5`.
fn times_in(listing: &str) -> Option<Vec<f64>> {
    let time_base = listing.lines().find_map(|line| line.strip_prefix("#tb 0: "))?;
    let (numerator, denominator) = time_base.split_once('/')?;
    let tick = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
    let mut times = Vec::new();
    for line in listing.lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<&str> = line.split(',').map(str::trim).collect();
        let flags = fields.iter().find_map(|field| field.strip_prefix("F=0x")).unwrap_or("0");
        if u32::from_str_radix(flags, 16).ok()? & DISCARDED == 0 {
            times.push(tick * fields.get(2)?.parse::<f64>().ok()?);
        }
    }
    Some(times)
}
