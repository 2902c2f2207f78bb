//! One table of events, as its rows say them, whichever recordings they are of.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use avc_features::{Columns, Roles, Table, squeezed};
use avc_jobs::{Message, message, setting};

use super::event_names::{self, EVENT_NAMES};
use super::markers::{self, Edge};
use super::people::SUBJECT_NAMES;
use super::times::{self, Clock};
use super::{FILE_NAMES, Names, PeopleColumns, Stretch, TimeColumns};
use crate::wording::some_of;
use crate::{ErrorKind, Problem};

/// Columns that always name a recording or a file beside it. They hold paths, so they are never carried.
const PATH_NAMES: [&str; 5] = ["file", "filename", "media file", "file path", "media"];
/// Columns that name the recording if their cells do.
const RECORDING_NAMES: [&str; 6] =
    ["observation id", "recording", "clip", "video_id", "session", "id"];
/// The marker of one of these starting is the recording's time 0.
const RECORDERS: [&str; 5] = ["recording", "record", "rec", "camera", "videorecording"];
/// No recording lasts so many seconds.
const DATES: f64 = 1e8;

/// A named stretch that a table states.
pub(super) struct Stated {
    /// The row that says who and what.
    pub(super) row: usize,
    /// `None` if the row only describes a recording or a person.
    pub(super) name: Option<String>,
    /// `None` for the whole recording. It is empty for an instant.
    pub(super) seconds: Option<Range<f64>>,
}

pub(super) struct EventTable {
    columns: Columns,
    pub(super) people: PeopleColumns,
    /// The column that says which recording a row is of.
    pub(super) file: Option<usize>,
    times: TimeColumns,
    /// The time of each marker, in a log of those.
    clock: Option<Clock>,
    events: Vec<usize>,
}

impl EventTable {
    pub(super) fn read(path: &Path, names: &Names, picks_people: bool) -> Result<Self, Problem> {
        let known =
            [&FILE_NAMES[..], &SUBJECT_NAMES, &EVENT_NAMES, &["person", "time", "timestamp"]]
                .concat();
        let known: Vec<String> = known.into_iter().map(squeezed).collect();
        let table = Table::read_by(path, &|cell| {
            times::is_timing(cell) || known.contains(&squeezed(cell))
        })?;
        let columns = Columns::of(table, &Roles::default());
        let table = columns.table();

        let people = PeopleColumns::find(table, picks_people)?;
        let file = file_column(table, names, people)?;
        let mut times = TimeColumns::find(table)?;
        if table.names().is_empty() {
            let no_header = || {
                let cause = "it has no header; add one, such as start,end,event";
                Problem::new(ErrorKind::Column, path, cause)
            };
            times = TimeColumns::without_header(table).ok_or_else(no_header)?;
        }
        let clock = times.lone_start.or(columns.clock()).filter(|_| times.stretches.is_empty());
        times::check_minutes(table, times.used().chain(clock.map(|(column, _)| column)))?;

        let mut own = Self { columns, people, file, times, clock, events: Vec::new() };
        own.events = own.event_columns()?;
        Ok(own)
    }

    pub(super) fn table(&self) -> &Table {
        self.columns.table()
    }

    /// Whether it places anything in time.
    pub(super) fn has_times(&self) -> bool {
        self.clock.is_some() || !self.times.stretches.is_empty()
    }

    /// The places and names of the columns that say something else of each row.
    pub(super) fn others(&self) -> Vec<(usize, &str)> {
        let named = self.table().names().iter().map(String::as_str).enumerate();
        let is_other = |&(column, name): &(usize, &str)| {
            let is_the_event = self.events == [column] && !name.eq_ignore_ascii_case("condition");
            !name.is_empty() && !self.places_rows(column) && !is_the_event
        };
        named.filter(is_other).collect()
    }

    /// What some rows of one recording state, on its clock. `offset` is the job's.
    pub(super) fn stated(
        &self,
        rows: &[usize],
        offset: Option<f64>,
        warnings: &mut Vec<Message>,
    ) -> Result<Vec<Stated>, Problem> {
        let table = self.table();
        let (mut stated, zero) = match self.clock {
            Some(_) => self.between_markers(rows, warnings)?,
            None => (self.in_rows(rows)?, None),
        };
        for own in &mut stated {
            let Some(seconds) = &mut own.seconds else { continue };
            let offset = self.times.offset(table, own.row, offset)?.or(zero.map(|zero| -zero));
            *seconds = Stretch::moved(seconds, offset.unwrap_or(0.0));
            if seconds.start.abs() > DATES || (seconds.end.is_finite() && seconds.end > DATES) {
                let cause = message!(
                    "its times are dates; add a marker `recording_start`, or give the recording's \
                     start in seconds, with a minus, as {}",
                    setting("offset")
                );
                return Err(table.error(own.row, cause));
            }
        }
        Ok(stated)
    }

    /// Whether a column says which recording, person or time a row is of.
    fn places_rows(&self, column: usize) -> bool {
        let name = self.table().names().get(column).map_or(String::new(), |name| squeezed(name));
        let clock = self.clock.map(|(column, _)| column);
        [self.file, self.people.person, self.people.subject, clock].contains(&Some(column))
            || self.times.used().any(|used| used == column)
            || PATH_NAMES.iter().any(|path| squeezed(path) == name)
    }

    fn event_columns(&self) -> Result<Vec<usize>, Problem> {
        let table = self.table();
        let has_named_pairs = self.times.stretches.iter().any(|stretch| !stretch.is_plain());
        if self.times.stretches.len() > 1 {
            return Ok(Vec::new());
        }
        if !self.has_times() || has_named_pairs {
            return Ok(Vec::from_iter(table.find(&EVENT_NAMES[..2])?));
        }
        let is_timing =
            |column: usize| table.names().get(column).is_some_and(|name| times::is_timing(name));
        event_names::find(table, |column| self.places_rows(column) || is_timing(column))
    }

    /// Where each row has its own start and end.
    fn in_rows(&self, rows: &[usize]) -> Result<Vec<Stated>, Problem> {
        let table = self.table();
        let mut stated = Vec::new();
        for &row in rows {
            let names = self.events.iter().map(|&column| table.plain_text(row, column));
            let names: Vec<String> = names.filter(|name| !name.is_empty()).collect();
            if self.times.stretches.is_empty() {
                stated.push(Stated { row, name: names.first().cloned(), seconds: None });
            }
            let is_a_point = (0..table.width()).any(|column| table.text(row, column) == "POINT");
            for stretch in &self.times.stretches {
                let mut seconds = stretch.of_row(table, row)?;
                if is_a_point {
                    seconds = seconds.map(|seconds| seconds.start..seconds.start);
                }
                let mut names = names.clone();
                match &seconds {
                    None if !stretch.is_plain() => continue,
                    None if names.is_empty() => {
                        stated.push(Stated { row, name: None, seconds: None })
                    }
                    Some(_) if names.is_empty() => names.push(self.name_of_unnamed(stretch, row)?),
                    _ => {}
                }
                stated.extend(names.into_iter().map(|name| Stated {
                    row,
                    name: Some(name),
                    seconds: seconds.clone(),
                }));
            }
        }
        Ok(stated)
    }

    fn name_of_unnamed(&self, stretch: &Stretch, row: usize) -> Result<String, Problem> {
        match self.events[..] {
            _ if !stretch.is_plain() => Ok(stretch.name.clone()),
            [column] if self.table().text(row, column).is_empty() => {
                let name = self.table().names().get(column).map_or("event", String::as_str);
                Err(self.table().error(row, format!("`{name}` is empty")))
            }
            _ => Ok("event".into()),
        }
    }

    /// Pairs each start with the next stop of its name and person. It also gives the time at which the recording started.
    fn between_markers(
        &self,
        rows: &[usize],
        warnings: &mut Vec<Message>,
    ) -> Result<(Vec<Stated>, Option<f64>), Problem> {
        let table = self.table();
        let mut stated: Vec<Stated> = Vec::new();
        let mut open: HashMap<[String; 3], usize> = HashMap::new();
        let mut unpaired = Vec::new();
        let mut zero = None;
        for (time, row) in self.in_order_of_time(rows)? {
            let marker = self
                .events
                .first()
                .map(|&column| table.plain_text(row, column))
                .unwrap_or_default();
            let (name, edge) = self.edge_in(row, &marker);
            let whose = |column: Option<usize>| column.map_or("", |column| table.text(row, column));
            let key = [name, whose(self.people.person), whose(self.people.subject)]
                .map(str::to_lowercase);
            if edge == Some(Edge::Start) && RECORDERS.contains(&squeezed(name).as_str()) {
                if zero.replace(time).is_some() {
                    return Err(table
                        .error(row, "the recording starts a second time; keep one log for each"));
                }
            } else if edge == Some(Edge::Stop) {
                match open.remove(&key).and_then(|place| stated[place].seconds.as_mut()) {
                    Some(seconds) => seconds.end = time,
                    None if RECORDERS.contains(&squeezed(name).as_str()) => {}
                    None => unpaired.push(format!("`{marker}`")),
                }
            } else if !marker.is_empty() {
                // A start that never stops stays an instant.
                if edge == Some(Edge::Start) {
                    open.insert(key, stated.len());
                }
                let name = if name.is_empty() { "event" } else { name };
                stated.push(Stated { row, name: Some(name.to_owned()), seconds: Some(time..time) });
            }
        }
        if !unpaired.is_empty() {
            let path = table.path().display();
            warnings.push(message!(
                "{path}: nothing starts before {}, so that is left out",
                some_of(&unpaired)
            ));
        }
        Ok((stated, zero))
    }

    fn in_order_of_time(&self, rows: &[usize]) -> Result<Vec<(f64, usize)>, Problem> {
        let table = self.table();
        let mut timed = Vec::new();
        for &row in rows {
            let time = match self.times.lone_start {
                Some(clock) => times::seconds(table, row, clock)?,
                None => {
                    self.columns.times()?.map(|times| times[row]).filter(|time| time.is_finite())
                }
            };
            timed.push((time.ok_or_else(|| table.error(row, "the time is missing"))?, row));
        }
        timed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        Ok(timed)
    }

    /// What a row starts or stops: by a cell of its own, such as BORIS' `START`, or by the marker's name.
    fn edge_in<'a>(&self, row: usize, marker: &'a str) -> (&'a str, Option<Edge>) {
        let table = self.table();
        let is_status = |&column: &usize| {
            let name = squeezed(&table.names()[column]);
            ["status", "type", "state", "action", "edge", "phase"]
                .iter()
                .any(|word| name.ends_with(word))
        };
        let statuses =
            (0..table.width()).filter(is_status).filter(|column| !self.events.contains(column));
        if let Some(edge) =
            statuses.filter_map(|column| Edge::named(table.text(row, column))).next()
        {
            return (marker, Some(edge));
        }
        markers::split(marker).map_or((marker, None), |(name, edge)| (name, Some(edge)))
    }
}

/// The first column that names one of the recordings. If none does, the one that should.
fn file_column(
    table: &Table,
    names: &Names,
    people: PeopleColumns,
) -> Result<Option<usize>, Problem> {
    let mut candidates = Vec::new();
    for name in PATH_NAMES.iter().chain(&FILE_NAMES).chain(&RECORDING_NAMES) {
        candidates.extend(table.find(&[name])?);
    }
    let names_one = |&column: &usize| {
        (0..table.rows()).any(|row| names.find_loosely(table.text(row, column)).is_some())
    };
    let found = candidates.into_iter().chain(people.subject).find(names_one);
    Ok(found.or(table.find(&PATH_NAMES)?).or(table.find(&["video"])?))
}
