//! Frame numbers and times.

use std::collections::HashSet;

use avc_jobs::Message;

use crate::front_end::interpolation::usual_step;
use crate::{Columns, Error, Role, Table, limits};

/// Where a table's rows lie in time, by its frame and time columns.
#[derive(Clone, Debug)]
pub struct Timeline {
    frame_of_rows: Vec<usize>,
    times: Option<Vec<f64>>,
    numbering: Option<Numbering>,
    warnings: Vec<Message>,
}

/// How a table numbers its frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering {
    /// The number that is taken for the recording's first frame.
    pub base: usize,
    /// The number in the first row.
    pub first: usize,
    /// Whether it skips most frames.
    pub is_sparse: bool,
}

impl Timeline {
    /// Frames count from `base` if that is given and fits; else from 1 if the first row says so; else
    /// from 0. Rows may repeat a frame or skip some.
    ///
    /// # Errors
    /// If a time or frame number is missing, is invalid or runs backwards, or if the frames are
    /// spread past the [`limits`].
    pub(crate) fn of_columns(columns: &Columns, base: Option<usize>) -> Result<Self, Error> {
        Self::of_rows(columns, &(0..columns.table().rows()).collect::<Vec<_>>(), base)
    }

    /// The timeline of only these rows, in this order.
    ///
    /// # Errors
    /// If a frame or a time is no number, runs backwards, or is past the [`limits`].
    pub fn of_rows(columns: &Columns, rows: &[usize], base: Option<usize>) -> Result<Self, Error> {
        let table = columns.table();
        let times = match columns.times()? {
            Some(times) => Some(rising(table, rows, "time", |row| Ok(times[row]))?),
            None => None,
        };
        let frame_of_rows = match (columns.find(Role::Frame), &times) {
            (Some(column), _) => numbered_frames(table, rows, column, base)?,
            (None, Some(times)) => frames_by_time(times),
            (None, None) if is_one_picture(columns)? => vec![0; rows.len()],
            (None, None) => (0..rows.len()).collect(),
        };
        let mut timeline =
            Self { frame_of_rows, times: None, numbering: None, warnings: Vec::new() };
        if let Some(column) = columns.find(Role::Frame)
            && let Some(&row) = rows.first()
        {
            let first = table.number(row, column)? as usize;
            let leading = timeline.frame_of_rows[0];
            let spanned = timeline.frames() - leading;
            let is_sparse = spanned.saturating_add(1) / 2 >= rows.len().max(2);
            timeline.numbering = Some(Numbering { base: first - leading, first, is_sparse });
        }
        limits::check_spread(table.path(), rows.len(), timeline.frames(), 2)?;
        timeline.times = times.and_then(|times| timeline.times_of_frames(&times));
        if timeline.times.as_deref().is_some_and(is_coarse) {
            timeline.times = None;
            let warning = "most of its frames share their time with the one before, so the times \
                        are not used";
            timeline.warnings.push(warning.into());
        }
        Ok(timeline)
    }

    /// What was concluded that the table does not say.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// How the table numbers its frames, if it does.
    pub fn numbering(&self) -> Option<Numbering> {
        self.numbering
    }

    /// The number of frames, gaps included.
    pub fn frames(&self) -> usize {
        self.frame_of_rows.last().map_or(0, |last| last.saturating_add(1))
    }

    /// Each row's frame, from 0.
    pub fn frame_of_rows(&self) -> &[usize] {
        &self.frame_of_rows
    }

    /// When each row is, in seconds. Frames without times are taken to be at a camera's usual rate.
    pub fn time_of_rows(&self) -> Vec<f64> {
        const USUAL_RATE: f64 = 25.0;
        let time = |&frame: &usize| {
            self.times.as_ref().map_or(frame as f64 / USUAL_RATE, |times| times[frame])
        };
        self.frame_of_rows.iter().map(time).collect()
    }

    /// Each frame's time in seconds, if the table has times.
    pub fn into_times(self) -> Option<Vec<f64>> {
        self.times
    }

    /// Skipped frames get times in between. A clock that never moves, as for still images, is none.
    fn times_of_frames(&self, of_rows: &[f64]) -> Option<Vec<f64>> {
        let rows = self.frame_of_rows.iter().zip(of_rows);
        let mut known: Vec<TimedFrame> =
            rows.map(|(&frame, &time)| TimedFrame { frame, time }).collect();
        known.dedup_by_key(|known| known.frame);
        let first = *known.first()?;
        let last = *known.last()?;
        if last.time <= first.time {
            return None;
        }
        let mut times = Vec::with_capacity(self.frames());
        for frame in 0..first.frame {
            times.push(time_on_line(first, last, frame));
        }
        for pair in known.windows(2) {
            for frame in pair[0].frame..pair[1].frame {
                times.push(time_on_line(pair[0], pair[1], frame));
            }
        }
        times.push(last.time);
        Some(times)
    }
}

#[derive(Clone, Copy)]
struct TimedFrame {
    frame: usize,
    time: f64,
}

/// The time of a frame, on the line through two others.
fn time_on_line(from: TimedFrame, to: TimedFrame, frame: usize) -> f64 {
    let frames_on = frame as f64 - from.frame as f64;
    from.time + (to.time - from.time) * frames_on / (to.frame - from.frame) as f64
}

/// Whether at least half of the frames repeat the time before them.
fn is_coarse(times: &[f64]) -> bool {
    let repeats = times.windows(2).filter(|pair| pair[0] == pair[1]).count();
    2 * repeats >= times.len()
}

fn rising(
    table: &Table,
    rows: &[usize],
    what: &str,
    value_of: impl Fn(usize) -> Result<f64, Error>,
) -> Result<Vec<f64>, Error> {
    let mut values: Vec<f64> = Vec::with_capacity(rows.len());
    for &row in rows {
        let value = value_of(row)?;
        if !value.is_finite() {
            return Err(table.error(row, format!("the {what} is missing")));
        }
        if let Some(&before) = values.last()
            && value < before
        {
            let cause = format!(
                "the {what} runs backwards, from {before} to {value}; sort the rows, one \
                 recording a file"
            );
            return Err(table.error(row, cause));
        }
        values.push(value);
    }
    Ok(values)
}

fn numbered_frames(
    table: &Table,
    rows: &[usize],
    column: usize,
    base: Option<usize>,
) -> Result<Vec<usize>, Error> {
    let numbers = rising(table, rows, "frame number", |row| table.number(row, column))?;
    if let Some(place) = numbers.iter().position(|number| number.fract() != 0.0 || *number < 0.0) {
        return Err(table.error(rows[place], format!("{} is no frame number", numbers[place])));
    }
    let first = numbers.first().map_or(0, |&first| first as usize);
    let base = base.unwrap_or(usize::from(first == 1)).min(first);
    Ok(numbers.into_iter().map(|number| number as usize - base).collect())
}

fn frames_by_time(times: &[f64]) -> Vec<usize> {
    let same_times = times.chunk_by(|a, b| a == b).enumerate();
    same_times.flat_map(|(frame, rows)| std::iter::repeat_n(frame, rows.len())).collect()
}

/// Rows that are each of another face, with nothing to place them in time.
fn is_one_picture(columns: &Columns) -> Result<bool, Error> {
    let Some(column) = columns.find(Role::Face) else { return Ok(false) };
    if columns.find(Role::Confidence).is_none() {
        return Ok(false);
    }
    let rows = columns.table().rows();
    let faces: HashSet<&str> = (0..rows).map(|row| columns.table().text(row, column)).collect();
    Ok(faces.len() == rows)
}

/// The usual rate, to the nearest whole number where rounded timestamps allow that.
pub fn usual_rate(times: &[f64]) -> Option<f64> {
    let usual = usual_step(times)?;
    let steps = || {
        times
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .filter(|step| (step / usual - 1.0).abs() < 0.5)
    };
    let count = steps().count() as f64;
    let duration: f64 = steps().sum();
    let rate = count / duration;
    let tolerance = 0.002_f64.max(1e-4 * duration);
    let is_whole = (count / rate.round() - duration).abs() <= tolerance;
    Some(if is_whole { rate.round() } else { (rate * 1000.0).round() / 1000.0 })
}
