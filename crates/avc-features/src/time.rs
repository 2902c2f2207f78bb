//! Frame numbers and times.

use crate::front_end::interpolation::usual_step;
use crate::{Error, Table, limits};

pub(crate) const FRAME_NAMES: [&str; 5] =
    ["frame", "frame_idx", "frame_index", "frame_number", "frame_id"];
pub(crate) const TIME_NAMES: [&str; 5] = ["time", "timestamp", "frameTime", "time_s", "seconds"];
pub(crate) const MILLISECOND_NAMES: [&str; 3] = ["timestamp_ms", "time_ms", "time (ms)"];

/// Where a table's rows lie in time, by its `frame` and `time` columns.
#[derive(Clone, Debug)]
pub struct Timeline {
    frame_of_rows: Vec<usize>,
    times: Option<Vec<f64>>,
}

impl Timeline {
    /// Frames count from `base` if that is given and fits; else from 1 if the first row says so; else
    /// from 0. Rows may repeat a frame or skip some, but not run backwards.
    pub fn of_table(table: &Table, base: Option<usize>) -> Result<Self, Error> {
        let rising = |column: usize, what: &str| {
            let mut values: Vec<f64> = Vec::with_capacity(table.rows());
            for row in 0..table.rows() {
                match (table.number(row, column)?, values.last()) {
                    (value, _) if !value.is_finite() => return Err(table.error(row, format!("the {what} is missing"))),
                    (value, Some(before)) if value < *before => return Err(table.error(row, format!("the {what} runs backwards, from {before} to {value}; sort the rows, one recording a file"))),
                    (value, _) => values.push(value),
                }
            }
            Ok(values)
        };
        let times = match (table.find(&TIME_NAMES)?, table.find(&MILLISECOND_NAMES)?) {
            (Some(column), _) => Some(rising(column, "time")?),
            (_, Some(column)) => {
                Some(rising(column, "time")?.into_iter().map(|time| time / 1000.0).collect())
            }
            _ => None,
        };
        let frame_of_rows: Vec<usize> = match (table.find(&FRAME_NAMES)?, &times) {
            (Some(column), _) => {
                let numbers = rising(column, "frame number")?;
                if let Some(row) =
                    numbers.iter().position(|number| number.fract() != 0.0 || *number < 0.0)
                {
                    return Err(table.error(row, format!("{} is no frame number", numbers[row])));
                }
                let first = numbers.first().map_or(0, |&first| first as usize);
                let base = base.unwrap_or(usize::from(first == 1)).min(first);
                numbers.into_iter().map(|number| number as usize - base).collect()
            }
            (None, Some(times)) => (0..times.len())
                .scan(0, |frame, row| {
                    *frame += usize::from(row > 0 && times[row] > times[row - 1]);
                    Some(*frame)
                })
                .collect(),
            (None, None) => (0..table.rows()).collect(),
        };
        let mut timeline = Self { frame_of_rows, times: None };
        limits::check_spread(table.path(), table.rows(), timeline.frames(), 2)?;
        timeline.times = times.and_then(|times| timeline.times_of_frames(&times));
        Ok(timeline)
    }

    /// The number of frames, gaps included.
    pub fn frames(&self) -> usize {
        self.frame_of_rows.last().map_or(0, |last| last.saturating_add(1))
    }

    /// Each row's frame, from 0.
    pub fn frame_of_rows(&self) -> &[usize] {
        &self.frame_of_rows
    }

    /// Each frame's time in seconds, if the table has times.
    pub fn into_times(self) -> Option<Vec<f64>> {
        self.times
    }

    /// Skipped frames get times in between. A clock that never moves, as for still images, is none.
    fn times_of_frames(&self, of_rows: &[f64]) -> Option<Vec<f64>> {
        let mut known: Vec<(usize, f64)> =
            self.frame_of_rows.iter().copied().zip(of_rows.iter().copied()).collect();
        known.dedup_by_key(|(frame, _)| *frame);
        let (first, last) = (*known.first()?, *known.last()?);
        let between = |from: (usize, f64), to: (usize, f64), frame: usize| {
            from.1 + (to.1 - from.1) * (frame as f64 - from.0 as f64) / (to.0 - from.0) as f64
        };
        let leading = (0..first.0).map(|frame| between(first, last, frame));
        let inner = known.windows(2).flat_map(|pair| {
            (pair[0].0..pair[1].0).map(move |frame| between(pair[0], pair[1], frame))
        });
        (last.1 > first.1).then(|| leading.chain(inner).chain([last.1]).collect())
    }
}

/// The usual rate, to the nearest whole number where rounded timestamps allow that.
pub(crate) fn usual_rate(times: &[f64]) -> Option<f64> {
    let usual = usual_step(times)?;
    let steps = || {
        times
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .filter(|step| (step / usual - 1.0).abs() < 0.5)
    };
    let (count, duration) = (steps().count() as f64, steps().sum::<f64>());
    let rate = count / duration;
    let whole = (count / rate.round() - duration).abs() <= 0.002_f64.max(1e-4 * duration);
    Some(if whole { rate.round() } else { (rate * 1000.0).round() / 1000.0 })
}
