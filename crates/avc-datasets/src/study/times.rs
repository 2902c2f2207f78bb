//! The columns that place a table's rows in a recording.

use std::ops::Range;

use avc_features::{Table, TimeUnit, has_extension, squeezed};

use super::markers::{self, Edge};
use crate::{ErrorKind, Problem};

const STARTS: [&str; 5] = ["start", "onset", "begin", "beg", "tmin"];
const ENDS: [&str; 4] = ["end", "stop", "finish", "tmax"];
const DURATIONS: [&str; 2] = ["duration", "dur"];
const OFFSETS: [&str; 1] = ["offset"];
/// ELAN's spellings of seconds.
const SECONDS: [&str; 2] = ["ssmsec", "hhmmssms"];

/// A column's place and unit.
pub(crate) type Clock = (usize, TimeUnit);

/// Two columns that give a stretch of time.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    /// What their names say that it is, as `picture` in `picture.started`. It is mostly empty.
    pub(super) name: String,
    start: Clock,
    end: Clock,
    end_is_a_duration: bool,
}

pub(crate) struct TimeColumns {
    /// The plain start and end, or else each named pair.
    pub(crate) stretches: Vec<Stretch>,
    /// A start that has no end.
    pub(super) lone_start: Option<Clock>,
    /// The seconds that move a row onto the recording's clock.
    offset: Option<Clock>,
}

impl TimeColumns {
    pub(crate) fn find(table: &Table) -> Result<Self, Problem> {
        let start = find_time(table, &STARTS)?;
        let mut offset = find_time(table, &OFFSETS)?;
        let stretch = |start, end, end_is_a_duration| Stretch {
            name: String::new(),
            start,
            end,
            end_is_a_duration,
        };
        let Some(start) = start else {
            if let Some((column, _)) = find_time(table, &ENDS)? {
                let cause = format!("it has `{}`, but no column `start`", table.names()[column]);
                return Err(Problem::new(ErrorKind::Column, table.path(), cause));
            }
            return Ok(Self { stretches: named_stretches(table), lone_start: None, offset });
        };
        let plain = if let Some(end) = find_time(table, &ENDS)? {
            Some(stretch(start, end, false))
        } else if let Some(duration) = find_time(table, &DURATIONS)? {
            Some(stretch(start, duration, true))
        } else {
            // With no other end, it is the onset's counterpart.
            offset.take().map(|end| stretch(start, end, false))
        };
        Ok(Self {
            lone_start: plain.is_none().then_some(start),
            stretches: Vec::from_iter(plain),
            offset,
        })
    }

    /// Those of a table without a header, as ELAN writes it: three of its columns are a start, an end and their difference.
    pub(super) fn without_header(table: &Table) -> Option<Self> {
        let times_in = |column: usize| {
            let time = |row| {
                table.seconds(row, column, TimeUnit::Unstated).ok().filter(|time| time.is_finite())
            };
            Some((column, (0..table.rows()).map(time).collect::<Option<Vec<f64>>>()?))
        };
        let columns: Vec<(usize, Vec<f64>)> =
            (0..table.width().min(16)).filter_map(times_in).collect();
        // Each is there once for each of its formats.
        let formats = columns.len() / 3;
        let [start, end, duration] = [0, 1, 2].map(|part| columns.get(part * formats));
        let ((start, starts), (end, ends), (_, durations)) = (start?, end?, duration?);
        let fits = |row: usize| (ends[row] - starts[row] - durations[row]).abs() < 0.005;
        let has_fractions = starts.iter().chain(ends).any(|time| time.fract() != 0.0);
        let stretch = Stretch {
            name: String::new(),
            start: (*start, TimeUnit::Seconds),
            end: (*end, TimeUnit::Seconds),
            end_is_a_duration: false,
        };
        let is_sound = formats > 0 && has_fractions && (0..table.rows()).all(fits);
        is_sound.then(|| Self { stretches: vec![stretch], lone_start: None, offset: None })
    }

    /// The places of the columns that are used.
    pub(crate) fn used(&self) -> impl Iterator<Item = usize> {
        let ends = self.stretches.iter().flat_map(|stretch| [stretch.start, stretch.end]);
        ends.chain(self.lone_start).chain(self.offset).map(|(column, _)| column)
    }

    /// A row's own offset and the one that is `given`, together. `None` if it has neither.
    pub(crate) fn offset(
        &self,
        table: &Table,
        row: usize,
        given: Option<f64>,
    ) -> Result<Option<f64>, Problem> {
        let own = match self.offset {
            Some(clock) => seconds(table, row, clock)?,
            None => None,
        };
        Ok([own, given].into_iter().flatten().reduce(|own, given| own + given))
    }
}

impl Stretch {
    /// Whether its columns are just a start and an end, and not those of a named part of a trial.
    pub(crate) fn is_plain(&self) -> bool {
        self.name.is_empty()
    }

    /// An empty `start` or `end` is infinite, and so that of the recording. An instant gives an empty range, and a row
    /// without times `None`.
    pub(crate) fn of_row(&self, table: &Table, row: usize) -> Result<Option<Range<f64>>, Problem> {
        let start = seconds(table, row, self.start)?;
        let end = seconds(table, row, self.end)?;
        let (end_column, _) = self.end;
        let is_open = self.is_plain() && table.text(row, end_column).is_empty();
        let stretch = match (start, end) {
            (None, None) => return Ok(None),
            (None, Some(_)) if self.end_is_a_duration || !self.is_plain() => {
                return Err(table.error(row, "its start is missing"));
            }
            (None, Some(end)) => f64::NEG_INFINITY..end,
            (Some(start), Some(duration)) if self.end_is_a_duration => start..start + duration,
            (Some(start), Some(end)) => start..end,
            (Some(start), None) if is_open && !self.end_is_a_duration => start..f64::INFINITY,
            (Some(start), None) => start..start,
        };
        if stretch.end < stretch.start {
            return Err(table.error(row, "`end` is not after `start`"));
        }
        Ok(Some(stretch))
    }

    /// Moves a stretch onto the recording's clock.
    pub(crate) fn moved(seconds: &Range<f64>, offset: f64) -> Range<f64> {
        let moved = |time: f64| ((time + offset) * 1e6).round() / 1e6;
        let start = if seconds.start.is_finite() { moved(seconds.start) } else { 0.0 };
        start..moved(seconds.end)
    }
}

/// The unit of a name that is one of these words, perhaps with `time` and a unit, as in `Begin Time - msec`.
fn unit_in(name: &str, words: &[&str]) -> Option<TimeUnit> {
    let name = squeezed(name);
    let name = name.strip_prefix("time").unwrap_or(&name);
    words.iter().find_map(|word| {
        let rest = name.strip_prefix(word)?;
        let rest = rest.strip_prefix("time").unwrap_or(rest);
        if SECONDS.contains(&rest) { Some(TimeUnit::Seconds) } else { TimeUnit::named(rest) }
    })
}

/// Whether a column has the name of a start, an end or a duration.
pub(super) fn is_timing(name: &str) -> bool {
    [&STARTS[..], &ENDS, &DURATIONS].iter().any(|words| unit_in(name, words).is_some())
}

/// Of several such columns, one that states its unit goes first, and then the shorter name.
fn find_time(table: &Table, words: &[&str]) -> Result<Option<Clock>, Problem> {
    let names = table.names();
    let clocks =
        (0..names.len()).filter_map(|column| Some((column, unit_in(&names[column], words)?)));
    let best =
        clocks.min_by_key(|&(column, unit)| (unit == TimeUnit::Unstated, names[column].len()));
    if let Some((column, _)) = best {
        // This refuses two columns of one name.
        table.find(&[&names[column]])?;
    }
    Ok(best)
}

/// Pairs such as `picture.started` and `picture.stopped`, or `stim_onset` and `stim_duration`.
fn named_stretches(table: &Table) -> Vec<Stretch> {
    let names = table.names();
    let headings: Vec<_> = names.iter().map(|name| markers::split_heading(name)).collect();
    let mut stretches = Vec::new();
    for (column, heading) in headings.iter().enumerate().take(2000) {
        let Some((name, Edge::Start, unit)) = *heading else { continue };
        let own = squeezed(name);
        let stop = headings.iter().enumerate().find_map(|(column, other)| match *other {
            Some((other, Edge::Stop, unit)) if other.eq_ignore_ascii_case(name) => {
                Some((column, unit))
            }
            _ => None,
        });
        let duration = || {
            let unit_of = |name: &str| unit_in(squeezed(name).strip_prefix(&own)?, &DURATIONS);
            (0..names.len()).find_map(|column| Some((column, unit_of(&names[column])?)))
        };
        let is_a_date = own == "date";
        if let Some(end) = stop.or_else(duration).filter(|_| !is_a_date) {
            let name = name.to_owned();
            stretches.push(Stretch {
                name,
                start: (column, unit),
                end,
                end_is_a_duration: stop.is_none(),
            });
        }
    }
    stretches
}

/// `None` for an empty cell.
pub(crate) fn seconds(
    table: &Table,
    row: usize,
    (column, unit): Clock,
) -> Result<Option<f64>, Problem> {
    let seconds = table.seconds(row, column, unit)?;
    if seconds.abs() > 1e19 {
        let text = table.text(row, column);
        return Err(table.error(
            row,
            format!("`{text}` is no time; write seconds from the start, m:ss or h:mm:ss"),
        ));
    }
    Ok((!seconds.is_nan()).then_some(seconds))
}

/// Refuses columns whose cells a spreadsheet stored as times, all without seconds.
pub(crate) fn check_minutes(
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
