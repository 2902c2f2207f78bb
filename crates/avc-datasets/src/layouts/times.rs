//! The cells of a table that place its rows in a recording.

use std::ops::Range;

use avc_features::{Table, TimeUnit, has_extension};

use crate::{ErrorKind, Problem};

pub(super) const START: [&str; 3] = ["start", "start_time", "onset"];
pub(super) const END: [&str; 4] = ["end", "end_time", "offset", "stop"];

/// An empty `start` or `end` is that of the recording. `None` if both are empty.
pub(super) fn stretch(
    table: &Table,
    row: usize,
    [start, end]: [usize; 2],
) -> Result<Option<Range<f64>>, Problem> {
    let start = seconds(table, row, (start, TimeUnit::Seconds))?;
    let end = seconds(table, row, (end, TimeUnit::Seconds))?;
    if start.is_none() && end.is_none() {
        return Ok(None);
    }
    let stretch = start.unwrap_or(0.0)..end.unwrap_or(f64::INFINITY);
    if stretch.is_empty() {
        return Err(table.error(row, "`end` is not after `start`"));
    }
    Ok(Some(stretch))
}

/// From a start and a duration.
pub(super) fn lasting(
    table: &Table,
    row: usize,
    [start, duration]: [usize; 2],
) -> Result<Range<f64>, Problem> {
    let start = seconds(table, row, (start, TimeUnit::Seconds))?;
    let duration = seconds(table, row, (duration, TimeUnit::Seconds))?;
    match (start, duration) {
        (Some(start), Some(duration)) if duration > 0.0 => {
            let end = ((start + duration) * 1e6).round() / 1e6;
            Ok(start..end)
        }
        _ => Err(table.error(row, "an event needs a start, and a `duration` above 0")),
    }
}

/// From the start of the recording.
pub(super) fn seconds(
    table: &Table,
    row: usize,
    (column, unit): (usize, TimeUnit),
) -> Result<Option<f64>, Problem> {
    let text = table.text(row, column);
    let seconds = table.seconds(row, column, unit)?;
    match seconds {
        0.0..=1e9 => Ok(Some(seconds)),
        _ if seconds.is_nan() => Ok(None),
        _ => Err(table.error(
            row,
            format!("`{text}` is no time; write seconds from the start, m:ss or h:mm:ss"),
        )),
    }
}

/// Refuses columns whose cells a spreadsheet stored as times, all without seconds.
pub(super) fn check_minutes(
    table: &Table,
    columns: impl Iterator<Item = usize>,
) -> Result<(), Problem> {
    let is_workbook = has_extension(table.path(), "xlsx");
    let cells =
        columns.flat_map(|column| (0..table.rows()).map(move |row| table.text(row, column)));
    let mut clocks = cells.filter(|text| text.contains(':')).peekable();
    if is_workbook && clocks.peek().is_some() && clocks.all(|text| text.ends_with(":00.000")) {
        let cause = "all its times are whole minutes, and a spreadsheet stores 0:05 as 5 minutes; \
                     type them as seconds: 5, or 300";
        return Err(Problem::new(ErrorKind::Value, table.path(), cause));
    }
    Ok(())
}
