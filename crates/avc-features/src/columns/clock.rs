//! Times as tools and people write them.

use avc_jobs::{message, set, setting};

use super::TimeUnit;
use crate::{Error, Table};

/// Seconds since 1970 are above this, and no recording is that long.
pub(crate) const WALL_CLOCK: f64 = 1e9;
/// A clock that starts at so many seconds or more does not count from the recording's start.
pub(crate) const LATE_START: f64 = 3600.0;
/// Cameras film, and timecodes count, one of these numbers of frames in a second.
pub(crate) const CAMERA_RATES: [f64; 8] = [24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 100.0, 120.0];

impl Table {
    /// A cell's time in seconds, from a number of `unit`, `m:ss`, `h:mm:ss` or a date with its time of day.
    /// An empty cell gives NaN.
    ///
    /// # Errors
    /// If it holds anything else.
    pub fn seconds(&self, row: usize, column: usize, unit: TimeUnit) -> Result<f64, Error> {
        let text = self.text(row, column);
        if !text.contains(':') {
            return Ok(unit.to_seconds(self.number(row, column)?));
        }
        spelled_seconds(text).ok_or_else(|| {
            self.error(
                row,
                format!("`{text:.60}` is no time; write seconds from the start, m:ss or h:mm:ss"),
            )
        })
    }
}

/// Each row's time in seconds.
pub(super) fn read(table: &Table, column: usize, unit: TimeUnit) -> Result<Vec<f64>, Error> {
    if timecode(table.text(0, column)).is_some() {
        return read_timecodes(table, column);
    }
    if unit == TimeUnit::Milliseconds {
        check_thousands(table, column)?;
    }
    (0..table.rows()).map(|row| table.seconds(row, column, unit)).collect()
}

/// A time for each row at this rate, if the rows' own times are those, rounded so far that several rows share one.
pub(super) fn unrounded(times: &[f64], fps: f64) -> Option<Vec<f64>> {
    let steps = || times.windows(2).map(|pair| pair[1] - pair[0]);
    let precision = steps().filter(|&step| step > 0.0).reduce(f64::min)?;
    let exact: Vec<f64> = (0..times.len()).map(|row| times[0] + row as f64 / fps).collect();
    let agree =
        times.iter().zip(&exact).all(|(time, exact)| (time - exact).abs() <= precision + 1e-6);
    (agree && steps().any(|step| step == 0.0)).then_some(exact)
}

/// `1.000` after `500` is a thousand, as German spreadsheets write it.
fn check_thousands(table: &Table, column: usize) -> Result<(), Error> {
    for row in 1..table.rows() {
        let before = table.text(row - 1, column);
        let text = table.text(row, column);
        let has_three_decimals = text.split_once('.').is_some_and(|(_, rest)| rest.len() == 3);
        let falls = before.parse::<u16>().is_ok_and(|before| {
            before < 1000
                && text.parse().is_ok_and(|now: f64| (1.0..f64::from(before)).contains(&now))
        });
        if has_three_decimals && falls {
            return Err(table.error(
                row,
                format!("`{text}` seems to have a thousands separator; write the times without it"),
            ));
        }
    }
    Ok(())
}

pub(super) fn spelled_seconds(text: &str) -> Option<f64> {
    // As pandas writes a duration.
    if let Some((days, time)) = text.split_once(" days ") {
        let days: u16 = days.parse().ok()?;
        return Some(86_400.0 * f64::from(days) + sexagesimal(time)?);
    }
    let Some((date, time)) = text.split_once([' ', 'T']) else { return sexagesimal(text) };
    let zone_start = time.find(['Z', '+', '-']).unwrap_or(time.len());
    let (time, zone) = time.split_at(zone_start);
    let minutes_ahead = match zone.split_at_checked(1) {
        Some(("+", offset)) => sexagesimal(offset)?,
        Some(("-", offset)) => -sexagesimal(offset)?,
        _ => 0.0,
    };
    Some(86_400.0 * days_since_1970(date)? + sexagesimal(time)? - 60.0 * minutes_ahead)
}

fn sexagesimal(text: &str) -> Option<f64> {
    let parts: Vec<&str> = text.split(':').collect();
    if !(2..=3).contains(&parts.len()) {
        return None;
    }
    let mut seconds = 0.0;
    for (place, part) in parts.into_iter().enumerate() {
        let part: f64 = part.replace(',', ".").parse().ok()?;
        if !part.is_finite() || part.is_sign_negative() || (place > 0 && part >= 60.0) {
            return None;
        }
        seconds = 60.0 * seconds + part;
    }
    Some(seconds)
}

/// Reads a date such as `2025-03-04`. Other orders are ambiguous.
fn days_since_1970(date: &str) -> Option<f64> {
    let numbers: Vec<u16> = date.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let &[year @ 1970..=9999, month @ 1..=12, day @ 1..=31] = numbers.as_slice() else {
        return None;
    };
    // Years that start in March have their leap day at the end.
    let year = i64::from(year) - i64::from(month <= 2);
    let month = (i64::from(month) + 9) % 12;
    let leap_days = year / 4 - year / 100 + year / 400;
    let days_before_month = (153 * month + 2) / 5;
    Some((365 * year + leap_days + days_before_month + i64::from(day) - 719_469) as f64)
}

/// The whole seconds and the frame of `h:mm:ss:frame`.
fn timecode(text: &str) -> Option<(f64, f64)> {
    let (seconds, frame) = text.rsplit_once([':', ';'])?;
    let frame: f64 = frame.replace(',', ".").parse().ok()?;
    if seconds.matches(':').count() != 2 || !(0.0..1000.0).contains(&frame) {
        return None;
    }
    Some((sexagesimal(seconds)?, frame))
}

/// From the first hour on they are the time of day, and count from the first row.
fn read_timecodes(table: &Table, column: usize) -> Result<Vec<f64>, Error> {
    let parse = |row| {
        let text = table.text(row, column);
        timecode(text).ok_or_else(|| {
            table.error(row, format!("`{text:.60}` is no timecode, such as 10:15:20:36"))
        })
    };
    let codes: Vec<(f64, f64)> = (0..table.rows()).map(parse).collect::<Result<_, _>>()?;
    let (first_second, first_frame) = codes[0];
    let highest = codes.iter().map(|(_, frame)| *frame).fold(0.0, f64::max);
    let passes_a_second = codes.iter().any(|(second, _)| *second != first_second);
    let fitting_rate = CAMERA_RATES.into_iter().find(|&rate| rate > highest);
    let Some(rate) = fitting_rate.filter(|_| passes_a_second) else {
        let cause = message!(
            "its timecodes do not show how many frames make a second; give that column the role \
             `ignored` with {}, and {}",
            setting("roles"),
            set("fps")
        );
        return Err(table.error(0, cause));
    };
    let start = if first_second < LATE_START { first_second + first_frame / rate } else { 0.0 };
    let frames: Vec<f64> = codes
        .iter()
        .map(|(second, frame)| (second - first_second) * rate + frame - first_frame)
        .collect();
    // The fractions drift a little against the camera, which itself keeps time.
    let is_even = frames.iter().all(|frame| (frame - frame.round()).abs() < 1.0 / 3.0);
    let time_of = |frame: f64| {
        let frame = if is_even { frame.round() } else { frame };
        start + frame / rate
    };
    Ok(frames.into_iter().map(time_of).collect())
}
