//! The one place that gives each column of a table its role.

pub(crate) mod clock;
mod contents;
pub(crate) mod names;
mod role;
mod tools;

use std::mem::discriminant;
use std::path::Path;

use avc_jobs::{Message, message};
use serde::Serialize;

use crate::front_end::interpolation::usual_step;
use crate::{Error, Table};
use contents::Contents;
pub use role::{AngleUnit, Role, Roles, TimeUnit};
use tools::Tool;

/// Why a column has its role. An earlier reason goes before a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The user gave it.
    Given,
    /// The tool that wrote the table is known.
    Tool,
    /// Its name says so.
    Name,
    /// Its place says so, in a table without a header.
    Place,
    /// It holds numbers.
    Numbers,
    /// It holds text.
    Text,
    /// It holds nothing.
    Empty,
    /// It only counts up, like a clock or a row's number.
    CountsUp,
    /// Another column has the role that its name asks for.
    Taken,
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// Its name in the header, or without one its number from 1.
    pub name: String,
    /// What it is for.
    pub role: Role,
    /// How we know.
    pub reason: Reason,
}

/// A column that only counts up, and may be a time under a name that we do not know.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    /// The column's name.
    pub name: String,
    /// One for each row.
    pub values: Vec<f64>,
}

/// A table, and the role of each of its columns: the user's, else the tool's, else by its name, else by its cells.
///
/// ```
/// use avc_features::{Columns, Role, Roles, TimeUnit};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("face.csv");
/// std::fs::write(&path, "Time (ms),smile\n0,0.5\n40,0.7\n")?;
/// let columns = Columns::read(&path, &Roles::default())?;
/// let roles: Vec<Role> = columns.all().iter().map(|column| column.role).collect();
/// assert_eq!(roles, [Role::Time(TimeUnit::Milliseconds), Role::Feature]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Columns {
    table: Table,
    columns: Vec<Column>,
    tool: Option<&'static Tool>,
    times: Result<Option<Vec<f64>>, Error>,
    warnings: Vec<Message>,
}

impl Columns {
    /// Reads a table, whose header is the top row with the most names that have a role.
    ///
    /// # Errors
    /// If the file cannot be read as a [`Table`].
    pub fn read(path: &Path, given: &Roles) -> Result<Self, Error> {
        let is_given = |cell: &str| {
            cell.contains(char::is_alphabetic)
                && given.of(cell).is_some_and(|role| role != Role::Ignored)
        };
        let table = Table::read_by(path, &|cell| names::marks_a_header(cell) || is_given(cell))?;
        Ok(Self::of(table, given))
    }

    /// The roles in a table that is read already.
    pub fn of(mut table: Table, given: &Roles) -> Self {
        let names: Vec<String> = table.names().iter().map(|name| names::squeezed(name)).collect();
        let tool = tools::of(&names);
        if let Some(pattern) = tool.and_then(|tool| tool.sample_number) {
            drop_events(&mut table, &names, pattern);
        }
        let has_any = |patterns: &[&str]| names.iter().any(|name| names::fits_any(patterns, name));
        let listed = match tool {
            Some(tool) if has_any(tool.features) => tool.features,
            _ => &[],
        };

        let mut columns = Vec::new();
        let mut ranks = Vec::new();
        for index in 0..table.width() {
            let name = table.names().get(index).cloned().unwrap_or_else(|| (index + 1).to_string());
            let named = match names.get(index) {
                Some(name) if !belies(&table, index, name) => by_name(name, tool, listed),
                _ => None,
            };
            let (role, reason, rank) = match (given.of(&name), named) {
                (Some(role), _) => (role, Reason::Given, 0),
                (None, Some(named)) => named,
                (None, None) => {
                    let (role, reason) =
                        by_place(&table, index).unwrap_or_else(|| by_contents(&table, index));
                    (role, reason, 0)
                }
            };
            columns.push(Column { name, role, reason });
            ranks.push(rank);
        }
        leave_one_of_each(&mut columns, &ranks);
        let mut found = Self { table, columns, tool, times: Ok(None), warnings: Vec::new() };
        found.times = found.read_times();
        found
    }

    /// The cells.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Each column, in the table's order.
    pub fn all(&self) -> &[Column] {
        &self.columns
    }

    /// The tool that wrote the table, if its header tells.
    pub fn tool(&self) -> Option<&'static str> {
        self.tool.map(|tool| tool.name)
    }

    /// The places of the columns with this role.
    pub fn with_role(&self, role: Role) -> Vec<usize> {
        (0..self.columns.len()).filter(|&index| self.columns[index].role == role).collect()
    }

    /// The place of the first.
    pub fn find(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == role)
    }

    /// The place and the unit of the time column.
    pub fn clock(&self) -> Option<(usize, TimeUnit)> {
        self.columns.iter().enumerate().find_map(|(index, column)| match column.role {
            Role::Time(unit) => Some((index, unit)),
            _ => None,
        })
    }

    /// Each row's time in seconds, if there is a time column. An empty cell gives NaN.
    ///
    /// # Errors
    /// If a cell is no time.
    pub fn times(&self) -> Result<Option<&[f64]>, Error> {
        self.times.as_ref().map(Option::as_deref).map_err(Error::clone)
    }

    /// What was concluded that the header does not say.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// The first column that counts up in another way than the rows do.
    pub fn unknown_clock(&self) -> Option<Counter> {
        for (index, column) in self.columns.iter().enumerate() {
            let is_another_time = column.role == Role::Ignored
                && column.reason == Reason::Name
                && column.name.to_lowercase().contains("time");
            let counts_up = column.reason == Reason::CountsUp
                || (is_another_time && contents::counts_up(&self.table, index));
            if !counts_up {
                continue;
            }
            let Some(values) = contents::rising_values(&self.table, index) else { continue };
            let is_numbering =
                values.windows(2).all(|pair| [0.0, 1.0].contains(&(pair[1] - pair[0])));
            if !is_numbering {
                return Some(Counter { name: column.name.clone(), values });
            }
        }
        None
    }

    /// For each row, whether the validity and confidence columns allow that it has a face.
    ///
    /// # Errors
    /// If one of their cells is neither a number nor a word such as `true`.
    pub fn rows_with_a_face(&self) -> Result<Vec<bool>, Error> {
        let table = &self.table;
        let is_valid = |row, column| match table.text(row, column).to_lowercase().as_str() {
            "true" | "yes" | "y" | "t" => Ok(true),
            "false" | "no" | "n" | "f" => Ok(false),
            _ => table.number(row, column).map(|number| number > 0.0),
        };
        let is_filled = |&column: &usize| {
            !matches!(contents::of(table, column), Contents::Empty | Contents::Text)
        };
        let validity = self.find(Role::Validity);
        let confidence = self.find(Role::Confidence).filter(is_filled);
        let has_face = |row| {
            if let Some(column) = validity
                && !is_valid(row, column)?
            {
                return Ok(false);
            }
            let Some(column) = confidence else { return Ok(true) };
            let confidence = table.number(row, column)?;
            Ok(!(confidence.is_nan() || [0.0, -1.0].contains(&confidence)))
        };
        (0..table.rows()).map(has_face).collect()
    }

    /// The number of the first frame, if the tool or its `success` column tells.
    pub(crate) fn first_frame(&self) -> Option<usize> {
        let is_openface =
            self.columns.iter().any(|column| column.name.eq_ignore_ascii_case("success"));
        self.tool.and_then(|tool| tool.first_frame).or(is_openface.then_some(1))
    }

    /// The number of values in a cell, if the column holds lists.
    pub(crate) fn list_length(&self, column: usize) -> Option<usize> {
        let is_list = |row| self.table.text(row, column).starts_with('[');
        let first_filled = (0..self.table.rows())
            .find(|&row| self.table.number_or_none(row, column).is_none_or(f64::is_finite))?;
        if !is_list(first_filled) {
            return None;
        }
        match contents::of(&self.table, column) {
            Contents::Lists(length) => Some(length),
            _ => None,
        }
    }

    /// Also settles a unit that is unstated, or plainly wrong.
    fn read_times(&mut self) -> Result<Option<Vec<f64>>, Error> {
        let Some((index, stated)) = self.clock() else { return Ok(None) };
        let times = clock::read(&self.table, index, stated)?;
        let column = &mut self.columns[index];
        let is_spelled = self.table.text(0, index).contains(':');
        let step = usual_step(&times).unwrap_or(1.0);
        let first = times.first().copied().unwrap_or(0.0);
        if let Some(fps) = self.table.stated("frame rate")
            && let Some(exact) = clock::unrounded(&times, fps)
        {
            column.role = Role::Time(TimeUnit::Seconds);
            self.warnings.push(message!(
                "`{}` is rounded, so its rows are taken as frames at the {fps:.2} fps of its title",
                column.name
            ));
            return Ok(Some(exact));
        }
        if is_spelled {
            column.role = Role::Time(TimeUnit::Seconds);
            return Ok(Some(times));
        }
        let unit = match stated {
            // Only one unit puts such a count since 1970 in our time.
            TimeUnit::Unstated if first >= 1e9 * clock::WALL_CLOCK => TimeUnit::Nanoseconds,
            TimeUnit::Unstated if first >= 1e6 * clock::WALL_CLOCK => TimeUnit::Microseconds,
            TimeUnit::Unstated if first >= 1e3 * clock::WALL_CLOCK => TimeUnit::Milliseconds,
            TimeUnit::Unstated
                if step >= 20.0 && self.tool.is_some_and(|tool| tool.may_count_milliseconds) =>
            {
                column.reason = Reason::Tool;
                TimeUnit::Milliseconds
            }
            TimeUnit::Milliseconds if column.reason == Reason::Name && step < 5e-4 => {
                let warning = message!(
                    "as milliseconds, `{}` would give {:.0} rows a second, so it is read as \
                     seconds",
                    column.name,
                    1.0 / step
                );
                self.warnings.push(warning);
                TimeUnit::Seconds
            }
            _ => return Ok(Some(times)),
        };
        column.role = Role::Time(unit);
        clock::read(&self.table, index, unit).map(Some)
    }
}

/// Keeps the rows that have a sample number. Of several devices' numbers, the face's stands before its expressions.
fn drop_events(table: &mut Table, names: &[String], sample_number: &str) {
    let mut numbers = (0..names.len()).filter(|&column| names[column] == sample_number);
    let is_of_the_face = |column: &usize| {
        let mut own = names[column + 1..].iter().take_while(|name| *name != sample_number);
        own.any(|name| ["anger", "contempt", "joy", "smile", "valence"].contains(&name.as_str()))
    };
    if let Some(column) = numbers.clone().find(is_of_the_face).or(numbers.next()) {
        table.keep_rows(|table, row| !table.text(row, column).is_empty());
    }
}

/// Whether the cells show that a short name means something else: a `t` that falls, or a `face` of file names.
fn belies(table: &Table, column: usize, name: &str) -> bool {
    match name {
        "t" | "ts" => {
            let values: Vec<f64> =
                (0..table.rows()).filter_map(|row| table.number_or_none(row, column)).collect();
            let falls = values.windows(2).filter(|pair| pair[1] < pair[0]).count();
            4 * falls > values.len()
        }
        "face" => table.number_or_none(0, column).is_none() && table.text(0, column).contains('.'),
        _ => false,
    }
}

fn by_name(name: &str, tool: Option<&Tool>, listed: &[&str]) -> Option<(Role, Reason, usize)> {
    if let Some(tool) = tool
        && let Some((_, role)) = tool.roles.iter().find(|(pattern, _)| names::fits(pattern, name))
    {
        return Some((*role, Reason::Tool, 0));
    }
    if names::fits_any(listed, name) {
        return Some((Role::Feature, Reason::Tool, 0));
    }
    match names::role_of(name) {
        Some((role, rank)) => Some((role, Reason::Name, rank)),
        None => (!listed.is_empty()).then_some((Role::Ignored, Reason::Tool, 0)),
    }
}

/// AVEC's files without a header start with the recording's name and the time.
fn by_place(table: &Table, column: usize) -> Option<(Role, Reason)> {
    if column > 1 || !table.names().is_empty() || table.number_or_none(0, 0).is_some() {
        return None;
    }
    let values = contents::rising_values(table, 1)?;
    if !values.is_sorted_by(|a, b| a < b) {
        return None;
    }
    let is_numbering = values.len() > 1 && values.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
    let role = match column {
        0 => Role::Key,
        _ if is_numbering && !table.text(1, 1).contains(['.', ',']) => Role::Frame,
        _ => Role::Time(TimeUnit::Unstated),
    };
    Some((role, Reason::Place))
}

fn by_contents(table: &Table, column: usize) -> (Role, Reason) {
    match contents::of(table, column) {
        Contents::Numbers | Contents::Lists(_) => (Role::Feature, Reason::Numbers),
        Contents::Counter => (Role::Ignored, Reason::CountsUp),
        Contents::Text => (Role::Ignored, Reason::Text),
        Contents::Empty => (Role::Ignored, Reason::Empty),
    }
}

/// Of the columns that ask for one role, the best reason gets it, and then the best name.
fn leave_one_of_each(columns: &mut [Column], ranks: &[usize]) {
    let mut order: Vec<usize> =
        (0..columns.len()).filter(|&index| columns[index].role.is_single()).collect();
    order.sort_by_key(|&index| (columns[index].reason, ranks[index]));
    let mut taken = Vec::new();
    for index in order {
        let column = &mut columns[index];
        if taken.contains(&discriminant(&column.role)) {
            column.role = Role::Ignored;
            column.reason = Reason::Taken;
        } else {
            taken.push(discriminant(&column.role));
        }
    }
}
