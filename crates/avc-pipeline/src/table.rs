//! The one table of estimates, with a row for each frame and person.

use std::collections::HashMap;
use std::path::Path;

use avc_core::Av;
use avc_features::{Cell, Table, write_table};
use avc_jobs::{FileError, Job, Outputs};
use avc_vision::{Bounds, Frames, Unreadable};

use crate::{Error, Estimates, Observation};

/// One cell of the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// A frame's or a person's number.
    Count(usize),
    /// A time.
    Seconds(f64),
    /// A measurement, or NaN.
    Number(f32),
    /// A name, or a reason.
    Text(&'a str),
}

/// One person in one frame. Where they are not seen, the observation is all NaN.
struct Row<'a> {
    frames: &'a Frames,
    model: Option<&'static str>,
    reason: Option<Unreadable>,
    person: usize,
    seen: Observation,
}

impl Row<'_> {
    fn time(&self) -> f64 {
        self.frames.times.as_ref().map_or(f64::NAN, |times| times[self.seen.frame])
    }
}

struct Column {
    name: &'static str,
    /// Whether the table of these estimates has it.
    is_in: fn(&Estimates) -> bool,
    value: for<'a> fn(&Row<'a>) -> Value<'a>,
}

impl Column {
    const fn always(name: &'static str, value: for<'a> fn(&Row<'a>) -> Value<'a>) -> Self {
        Self { name, is_in: |_| true, value }
    }

    const fn only_if(self, is_in: fn(&Estimates) -> bool) -> Self {
        Self { is_in, ..self }
    }
}

/// The columns of the CSV file and of Python's table, in their order. The extras follow them.
const COLUMNS: &[Column] = &[
    Column::always("frame", |row| Value::Count(row.frames.number(row.seen.frame))),
    Column::always("time", |row| Value::Seconds(row.time()))
        .only_if(|all| all.frames.times.is_some()),
    Column::always("image", |row| {
        Value::Text(row.frames.images.as_ref().map_or("", |names| &names[row.seen.frame]))
    })
    .only_if(|all| all.frames.images.is_some()),
    Column::always("person", |row| Value::Count(row.person)),
    Column::always("arousal", |row| Value::Number(row.seen.estimate.arousal)),
    Column::always("valence", |row| Value::Number(row.seen.estimate.valence)),
    Column::always("attention", |row| Value::Number(row.seen.attention))
        .only_if(|all| all.people.iter().flatten().any(|seen| seen.attention.is_finite())),
    Column::always("detection_score", |row| Value::Number(row.seen.detection_score)),
    Column::always("face_size", |row| Value::Number(row.seen.bounds.size())),
    Column::always("x", |row| Value::Number(row.seen.bounds.x)),
    Column::always("y", |row| Value::Number(row.seen.bounds.y)),
    Column::always("width", |row| Value::Number(row.seen.bounds.width)),
    Column::always("height", |row| Value::Number(row.seen.bounds.height)),
    Column::always("stamp", |row| {
        Value::Seconds(row.frames.stamps.as_ref().map_or(f64::NAN, |stamps| stamps[row.seen.frame]))
    })
    .only_if(|all| all.frames.stamps.is_some()),
    Column::always("reason", |row| Value::Text(row.reason.map_or("", Into::into))),
    Column::always("model", |row| Value::Text(row.model.unwrap_or_default()))
        .only_if(|all| all.model.is_some()),
];

const READ_BACK: [&str; 10] = [
    "frame",
    "time",
    "person",
    "arousal",
    "valence",
    "x",
    "y",
    "width",
    "height",
    "detection_score",
];

impl Estimates {
    /// Writes a row for each frame and person, with NaN where they are not seen.
    ///
    /// # Errors
    /// If the file cannot be written, or if something else than an earlier table of this input is there.
    pub fn write_csv(&self, out: impl AsRef<Path>) -> Result<(), Error> {
        let sources = [&self.source];
        let out = Outputs::new(Job::Predict, sources, false).claim(out.as_ref(), sources)?;
        Ok(out.write(|path| self.write_table(path))?)
    }

    /// The name and the values of each of that table's columns.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, Vec<Value<'_>>)> {
        let own = self
            .own_columns()
            .map(|column| (column.name, self.rows().map(|row| (column.value)(&row)).collect()));
        let extras = self.extra_names.iter().enumerate();
        own.chain(extras.map(|(extra, &name)| {
            (name, self.rows().map(|row| self.extra_in(&row, extra)).collect())
        }))
    }

    pub(crate) fn write_table(&self, out: &Path) -> Result<(), FileError> {
        let columns: Vec<&Column> = self.own_columns().collect();
        let mut header: Vec<&str> = columns.iter().map(|column| column.name).collect();
        header.extend(&self.extra_names);
        let cell = |value| match value {
            Value::Count(count) => Cell::from(count),
            Value::Seconds(seconds) => seconds.into(),
            Value::Number(number) => number.into(),
            Value::Text(text) => text.into(),
        };
        let cells = |row| {
            let extras = (0..self.extra_names.len()).map(|extra| self.extra_in(&row, extra));
            columns.iter().map(|column| (column.value)(&row)).chain(extras).map(cell).collect()
        };
        write_table(out, &header, self.rows().map(cells))
    }

    /// What a summary and an annotated video need of a table that was written for the video `source`. Other columns
    /// are not read back.
    pub(crate) fn read_table(
        path: &Path,
        source: &Path,
        extra_names: Vec<&'static str>,
    ) -> Result<Self, Error> {
        let table = Table::read(path, &["frame", "time", "person"])?;
        let mut estimates = Self::new(source, Frames::default());
        let mut times = Vec::new();
        let mut numbers = Vec::new();
        let mut columns = HashMap::new();
        for name in READ_BACK.into_iter().chain(extra_names.iter().copied()) {
            columns.insert(name, table.require(&[name])?);
        }
        for row in 0..table.rows() {
            let number = |name: &str| table.number(row, columns[name]);
            let value = |name: &str| number(name).map(|number| number as f32);
            let person = number("person")? as usize;
            if person == 0 {
                times.push(number("time")?);
                numbers.push(number("frame")? as usize);
            }
            let seen = Observation {
                estimate: Av { arousal: value("arousal")?, valence: value("valence")? },
                bounds: Bounds {
                    x: value("x")?,
                    y: value("y")?,
                    width: value("width")?,
                    height: value("height")?,
                },
                detection_score: value("detection_score")?,
                ..Observation::absent(times.len().saturating_sub(1))
            };
            estimates.people.resize_with(estimates.people.len().max(person + 1), Vec::new);
            estimates.extras.resize_with(estimates.people.len(), Vec::new);
            if seen.shows_someone() {
                estimates.people[person].push(seen);
                for name in &extra_names {
                    estimates.extras[person].push(value(name)?);
                }
            }
        }
        estimates.frames.count = times.len();
        estimates.frames.times = Some(times);
        estimates.frames.numbers = Some(numbers);
        estimates.extra_names = extra_names;
        Ok(estimates)
    }

    fn extra_in(&self, row: &Row, extra: usize) -> Value<'static> {
        Value::Number(self.extra(row.person, row.seen.frame, extra))
    }

    fn own_columns(&self) -> impl Iterator<Item = &'static Column> {
        COLUMNS.iter().filter(|column| (column.is_in)(self))
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.frames.count).flat_map(move |frame| {
            (0..self.people.len()).map(move |person| {
                let seen = self.observation(person, frame).unwrap_or(Observation::absent(frame));
                Row {
                    frames: &self.frames,
                    model: self.model,
                    reason: self.reason(&seen),
                    person,
                    seen,
                }
            })
        })
    }
}
