//! Tables as people save them.

mod cells;
mod number;
#[cfg(feature = "xlsx")]
mod spreadsheet;
mod write;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::files::has_extension;
use crate::{Error, ErrorKind, read_text};
use cells::Cells;
pub use write::{Cell, table_text, write_table};

/// The header is looked for in this many rows.
const TOP_ROWS: usize = 50;

/// Says whether a cell is a name that the header may have.
type Expected<'a> = &'a dyn Fn(&str) -> bool;

/// A table from a text file or, with the `xlsx` feature, from a spreadsheet.
///
/// Commas, semicolons, tabs or bars may separate its cells. Padding, empty rows and titles above the
/// header are dropped, letter case in the header does not matter, and numbers may have a decimal comma.
///
/// ```
/// use avc_features::Table;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("ratings.csv");
///
/// std::fs::write(&path, "Pilot study\nFile;Arousal\na.mp4;0,5\n")?;
/// let table = Table::read(&path, &["file", "arousal"])?;
/// let arousal = table.require(&["arousal"])?;
/// assert_eq!(table.number(0, arousal)?, 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    path: PathBuf,
    cells: Cells,
    names: Vec<String>,
    first_row: usize,
    has_decimal_points: bool,
}

impl Table {
    /// The header is the top row with the most of the `expected` names. If none has any, it is the
    /// row of words just above the first numbers; a table may also have no header.
    ///
    /// # Errors
    /// If the file cannot be read, is no table, is empty or past the [`limits`](crate::limits), or
    /// has a row with more cells than there are columns. Also if two sheets fit equally well.
    pub fn read(path: &Path, expected: &[&str]) -> Result<Self, Error> {
        let expected: Vec<String> = expected.iter().map(|name| letters(name)).collect();
        Self::read_by(path, &|cell| expected.contains(&comparable(cell)))
    }

    /// Like [`read`](Self::read), with a test for the expected names.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn read_by(path: &Path, expected: &dyn Fn(&str) -> bool) -> Result<Self, Error> {
        let cells = match has_extension(path, "xlsx") {
            #[cfg(feature = "xlsx")]
            true => spreadsheet::read(path, expected)?,
            #[cfg(not(feature = "xlsx"))]
            true => {
                return Err(Error::new(
                    ErrorKind::Format,
                    path,
                    "reading .xlsx needs the `xlsx` feature; save it as CSV",
                ));
            }
            false => Cells::parse(path, &read_text(path)?, expected)?,
        };
        if cells.rows() == 0 {
            return Err(Error::new(ErrorKind::Format, path, "the table is empty"));
        }
        let header =
            cells.named_header(expected).map(|(row, _)| row).or_else(|| cells.plain_header());
        let header =
            header.map(|row| if row > 0 && cells.echoes(row, row - 1) { row - 1 } else { row });
        let mut names: Vec<String> = match header {
            Some(row) => cells.row(row).map(|name| plain_name(name).to_owned()).collect(),
            None => Vec::new(),
        };
        let first_row = match header {
            Some(row) => cells.first_row_below(row),
            None => cells.first_numeric_row().unwrap_or(0),
        };
        if cells.has_row_names(first_row, names.len()) {
            names.insert(0, String::new());
        }
        let has_decimal_points = (first_row..cells.rows().min(TOP_ROWS))
            .flat_map(|row| cells.row(row))
            .any(|cell| cell.contains('.') && cell.parse::<f64>().is_ok());
        let table = Self { path: path.to_owned(), cells, names, first_row, has_decimal_points };

        let width = table.width();
        for row in 0..table.rows() {
            if table.cells.row(first_row + row).skip(width).any(|cell| !cell.is_empty()) {
                let cause = format!(
                    "more cells than the {width} columns; if numbers have decimal commas, \
                     separate cells with semicolons"
                );
                return Err(table.error(row, cause));
            }
        }
        Ok(table)
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The header's names; none if there is no header.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        if self.names.is_empty() { self.cells.row(self.first_row).len() } else { self.names.len() }
    }

    /// The number of rows below the header.
    pub fn rows(&self) -> usize {
        self.cells.rows() - self.first_row
    }

    /// The rows of bare separators that were dropped between rows of data. pandas writes NaN that way.
    pub fn blank_rows(&self) -> usize {
        let data_rows = self.first_row..self.cells.rows();
        self.cells.blank_before.iter().filter(|&row| data_rows.contains(row)).count()
    }

    /// The column with the first of `spellings` that the header has. An exact match goes before one
    /// in another letter case.
    ///
    /// # Errors
    /// If two columns match equally well.
    pub fn find(&self, spellings: &[&str]) -> Result<Option<usize>, Error> {
        for spelling in spellings {
            for exact in [true, false] {
                let matches =
                    |name: &str| if exact { name == *spelling } else { same_name(name, spelling) };
                let mut found =
                    (0..self.names.len()).filter(|&column| matches(&self.names[column]));
                match (found.next(), found.next()) {
                    (Some(column), None) => return Ok(Some(column)),
                    (Some(_), Some(_)) => {
                        return Err(Error::new(
                            ErrorKind::Column,
                            &self.path,
                            format!("two columns are named `{spelling}`; rename one"),
                        ));
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    /// Like [`find`](Self::find), for a column that must be there.
    ///
    /// # Errors
    /// If no column matches, or two match equally well.
    pub fn require(&self, spellings: &[&str]) -> Result<usize, Error> {
        if let Some(column) = self.find(spellings)? {
            return Ok(column);
        }
        let found = match self.names.as_slice() {
            [] => "the table has no header".to_owned(),
            names => format!("the header has {}", excerpt(&names.join(", "))),
        };
        let cause = format!("no column `{}`; {found}", spellings.first().unwrap_or(&""));
        Err(Error::new(ErrorKind::Column, &self.path, cause))
    }

    /// A cell's text, without the apostrophe that keeps a spreadsheet from reading it as a formula.
    /// A missing cell is empty.
    pub fn text(&self, row: usize, column: usize) -> &str {
        let text = self.cell(row, column).unwrap_or("");
        text.strip_prefix('\'').filter(|rest| write::starts_a_formula(rest)).unwrap_or(text)
    }

    /// A cell as a clean table has it: empty for `n/a`, and a number with a decimal point. `none` stays, since it may
    /// name a condition.
    pub fn plain_text(&self, row: usize, column: usize) -> String {
        let text = self.text(row, column);
        if ["n/a", "#n/a", "na", "<na>", "nan"].contains(&text.to_lowercase().as_str()) {
            return String::new();
        }
        let has_decimal_comma = !self.has_decimal_points && number::parse(text).is_some();
        if has_decimal_comma { text.replace(',', ".") } else { text.to_owned() }
    }

    /// What stands beside this name above the header, as in `Frame rate: | 25`.
    pub(crate) fn stated(&self, name: &str) -> Option<f64> {
        let is_named = |row: &usize| {
            self.cells.get(*row, 0).is_some_and(|cell| same_name(cell.trim_end_matches(':'), name))
        };
        number::parse(self.cells.get((0..self.first_row).find(is_named)?, 1)?)
    }

    /// Drops the other rows, which are no part of the data.
    pub(crate) fn keep_rows(&mut self, keeps: impl Fn(&Self, usize) -> bool) {
        let mut cells = Cells::default();
        for row in 0..self.cells.rows() {
            if row < self.first_row || keeps(self, row - self.first_row) {
                cells.push(self.cells.lines[row], self.cells.row(row));
            }
        }
        self.cells = cells;
    }

    /// A cell's number. An empty cell, `NaN`, `NA` and the like give NaN.
    ///
    /// # Errors
    /// If the row ends before the column, or the cell is no number, or its comma may as well
    /// separate thousands.
    pub fn number(&self, row: usize, column: usize) -> Result<f64, Error> {
        let name = || match self.names.get(column) {
            Some(name) => format!("`{name}`"),
            None => format!("column {}", column + 1),
        };
        let Some(text) = self.cell(row, column) else {
            let cause = format!("the row ends before {}; is the file cut off?", name());
            return Err(self.error(row, cause));
        };
        if self.has_decimal_points && number::may_group_thousands(text) {
            let cause = format!(
                "`{text}` in {} may have a decimal comma or a thousands separator; write it \
                 without the comma",
                name()
            );
            return Err(self.error(row, cause));
        }
        number::parse(text).ok_or_else(|| {
            self.error(row, format!("`{}` in {} is not a number", excerpt(text), name()))
        })
    }

    /// A cell's number, or `None` if it holds something else. A missing cell gives NaN.
    pub fn number_or_none(&self, row: usize, column: usize) -> Option<f64> {
        number::parse(self.cell(row, column).unwrap_or(""))
    }

    /// A cell's list of numbers.
    pub(crate) fn list(&self, row: usize, column: usize) -> Option<Vec<f64>> {
        number::parse_list(self.cell(row, column)?)
    }

    /// An error about a value in `row`, with its line in the file.
    pub fn error(&self, row: usize, cause: impl Display) -> Error {
        let error = Error::new(ErrorKind::Value, &self.path, cause);
        match self.cells.lines.get(self.first_row.saturating_add(row)) {
            Some(&line) => error.on_line(line),
            None => error,
        }
    }

    fn cell(&self, row: usize, column: usize) -> Option<&str> {
        self.cells.get(self.first_row.checked_add(row)?, column)
    }
}

/// NumPy writes its header after a `#`.
fn plain_name(name: &str) -> &str {
    name.trim_start_matches('#').trim_matches('\'').trim_start()
}

/// `Frame idx`, `frame-idx` and `frame_idx` are one name, and so are `Time (s)` and `time`.
fn same_name(name: &str, expected: &str) -> bool {
    comparable(name) == letters(expected)
}

fn comparable(name: &str) -> String {
    let name = plain_name(name);
    let without_unit = name.strip_suffix("(s)").or(name.strip_suffix("[s]"));
    letters(without_unit.unwrap_or(name))
}

fn letters(name: &str) -> String {
    name.chars().filter(|letter| !" _-".contains(*letter)).flat_map(char::to_lowercase).collect()
}

fn excerpt(text: &str) -> String {
    let shown: String =
        text.chars().take(120).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(120).is_some() { shown + "..." } else { shown }
}
