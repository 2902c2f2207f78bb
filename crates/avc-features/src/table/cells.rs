//! A table's text, cut into cells, and where its header is.

use std::collections::HashSet;
use std::path::Path;

use super::{Expected, TOP_ROWS, comparable, number};
use crate::{Error, ErrorKind, limits};

/// Trimmed cells in one string. Empty rows are left out.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    text: String,
    cell_ends: Vec<u32>,
    row_ends: Vec<usize>,
    pub(super) lines: Vec<u64>,
    /// For each row of bare separators, the row that follows it.
    pub(super) blank_before: Vec<usize>,
    separator: u8,
    /// Whether the last row starts with a quotation mark.
    quotes_last_row: bool,
}

impl Cells {
    pub(super) fn parse(path: &Path, text: &str, expected: Expected) -> Result<Self, Error> {
        let top = &text[..text.floor_char_boundary(1 << 22)];
        if top.contains('\0') {
            return Err(Error::new(
                ErrorKind::Format,
                path,
                "not a text table; save it as CSV in UTF-8, or as .xlsx",
            ));
        }
        let mut fits = Vec::new();
        for separator in *b" |,;\t" {
            // R separates by spaces, and quotes its names. Anywhere else, spaces are part of a cell.
            if separator == b' ' && !top.lines().next().is_some_and(|line| line.contains("\" \"")) {
                continue;
            }
            let top = Self::split(path, top, separator, TOP_ROWS)?;
            let names = top.named_header(expected).map(|(_, names)| names);
            fits.push((separator, (names, top.rows_of_usual_width())));
        }
        // The last wins a tie: where semicolons and commas both fit, the commas are decimal.
        let separator =
            fits.into_iter().max_by_key(|(_, fit)| *fit).map_or(b',', |(separator, _)| separator);
        Self::split(path, text, separator, usize::MAX)
    }

    fn split(path: &Path, text: &str, separator: u8, most_rows: usize) -> Result<Self, Error> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut cells = Self { separator, ..Self::default() };
        let mut record = csv::StringRecord::new();
        let mut line = 1;
        let mut counted = 0;
        let bytes = text.as_bytes();
        let damaged = |cause: csv::Error| Error::new(ErrorKind::Format, path, cause);
        while cells.rows() < most_rows && reader.read_record(&mut record).map_err(damaged)? {
            // The reader's own line count lags after empty lines and CRLF.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let line_breaks = bytes[start..].iter().take_while(|byte| b"\r\n".contains(byte));
            let start = start + line_breaks.count();
            line += bytes[counted..start].iter().filter(|&&byte| byte == b'\n').count() as u64;
            counted = start;
            cells.quotes_last_row = bytes.get(start) == Some(&b'"');
            cells.push(line, record.iter());
            limits::check_shape(path, cells.rows().saturating_sub(TOP_ROWS), 1)?;
            limits::check_shape(path, 1, record.len())?;
        }
        Ok(cells)
    }

    pub(super) fn push<'a>(&mut self, line: u64, row: impl Iterator<Item = &'a str>) {
        let text_start = self.text.len();
        let cell_start = self.cell_ends.len();
        for cell in row.map(str::trim) {
            // After a space, the CSV reader leaves the quotes on.
            let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
            self.text.push_str(unquoted.map_or(cell, str::trim));
            self.cell_ends.push(self.text.len() as u32);
        }
        if self.text.len() > text_start {
            self.row_ends.push(self.cell_ends.len());
            self.lines.push(line);
        } else {
            let has_separators = self.cell_ends.len() > cell_start + 1;
            if has_separators {
                self.blank_before.push(self.rows());
            }
            self.cell_ends.truncate(cell_start);
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.row_ends.len()
    }

    fn span(&self, row: usize) -> std::ops::Range<usize> {
        let end_of = |row: usize| self.row_ends.get(row).copied().unwrap_or(0);
        let start = if row == 0 { 0 } else { end_of(row - 1) };
        start..end_of(row)
    }

    fn cell(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.cell_ends[before]);
        &self.text[start as usize..self.cell_ends[index] as usize]
    }

    pub(super) fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.span(row).map(|index| self.cell(index))
    }

    pub(super) fn get(&self, row: usize, column: usize) -> Option<&str> {
        self.span(row).nth(column).map(|index| self.cell(index))
    }

    /// The top row with the most expected names, and how many it has. Titles lose ties.
    pub(super) fn named_header(&self, expected: Expected) -> Option<(usize, usize)> {
        let is_expected =
            |cell: &&str| cell.len() < 100 && cell.parse::<f64>().is_err() && expected(cell);
        let names = |row| self.row(row).filter(is_expected).collect::<HashSet<_>>().len();
        let rows = (0..self.rows().min(TOP_ROWS))
            .take_while(|&row| row == 0 || !self.is_full_numeric_row(row - 1));
        rows.map(|row| (row, names(row)))
            .filter(|&(_, names)| names > 0)
            .max_by_key(|&(_, names)| names)
    }

    /// The full row just above the first numbers, or pandas' default header `0,1,2,...`.
    pub(super) fn plain_header(&self) -> Option<usize> {
        let Some(numeric) = self.first_numeric_row() else { return (self.rows() > 0).then_some(0) };
        let named = self.row(numeric).filter(|cell| !cell.is_empty());
        if named.clone().count() > 2
            && named.enumerate().all(|(index, cell)| cell == index.to_string())
        {
            return Some(numeric);
        }
        let above = numeric.checked_sub(1)?;
        let names = self.filled(above);
        let values = self.filled(numeric);
        let is_full = names + 1 >= values && names >= values.min(2);
        is_full.then_some(above)
    }

    pub(super) fn first_numeric_row(&self) -> Option<usize> {
        (0..self.rows().min(TOP_ROWS)).find(|&row| self.is_full_numeric_row(row))
    }

    /// A title such as `Session;3` has a number too, but is narrower than the data.
    fn is_full_numeric_row(&self, row: usize) -> bool {
        let numbers =
            self.row(row).filter(|cell| !cell.is_empty() && number::parse(cell).is_some()).count();
        let starts_with_a_word = self
            .row(row)
            .find(|cell| !cell.is_empty())
            .is_some_and(|cell| number::parse(cell).is_none());
        let last_top_row = self.rows().min(TOP_ROWS).saturating_sub(1);
        numbers > usize::from(starts_with_a_word)
            && self.row(row).len() >= self.row(last_top_row).len()
    }

    /// The first row of data, past those that only describe the header's columns, as two of Qualtrics' do.
    pub(super) fn first_row_below(&self, header: usize) -> usize {
        let describes = |&row: &usize| {
            self.is_rule(row)
                || self.echoes(row, header)
                || self.row(row).any(|cell| cell.starts_with("{\"ImportId\""))
        };
        (header + 1..self.rows()).find(|row| !describes(row)).unwrap_or(self.rows())
    }

    /// Whether a row of words repeats some of another's in their places, as `Start Date` does `StartDate`, or stands
    /// between it and Qualtrics' row of ids.
    pub(super) fn echoes(&self, row: usize, other: usize) -> bool {
        let has_numbers =
            |row| self.row(row).any(|cell| number::parse(cell).is_some_and(f64::is_finite));
        let is_repeated =
            |(own, above): &(&str, &str)| !own.is_empty() && comparable(own) == comparable(above);
        let is_above_ids = row == other + 1
            && row + 1 < self.rows()
            && self.row(row + 1).any(|cell| cell.starts_with("{\"ImportId\""))
            && self.filled(other) >= self.filled(row);
        let repeats = self.row(row).zip(self.row(other)).filter(is_repeated).count();
        is_above_ids || (repeats >= 2 && !has_numbers(row) && !has_numbers(other))
    }

    /// Whether each row starts with its own name, for which the header has no cell, as R writes it.
    pub(super) fn has_row_names(&self, first_row: usize, names: usize) -> bool {
        let rows = first_row..self.rows();
        let is_one_longer =
            |row| self.row(row).len() == names + 1 && self.get(row, names) != Some("");
        if names == 0 || rows.is_empty() || !rows.clone().all(is_one_longer) {
            return false;
        }
        // Between commas, the extra cell may be half of a number with a decimal comma.
        let is_numbered = rows
            .clone()
            .zip(1..)
            .all(|(row, number)| self.get(row, 0) == Some(&number.to_string()));
        let row_names: HashSet<_> = rows.clone().map(|row| self.get(row, 0)).collect();
        let is_quoted = self.quotes_last_row && row_names.len() == rows.len();
        if self.separator == b',' { is_quoted && is_numbered } else { is_quoted || is_numbered }
    }

    /// Such as DARMA's `%%%%%%` below its header.
    fn is_rule(&self, row: usize) -> bool {
        let is_line =
            |cell: &str| cell.len() >= 3 && cell.chars().all(|letter| "%-=_*".contains(letter));
        row < self.rows()
            && 2 * self.row(row).filter(|cell| is_line(cell)).count() > self.filled(row)
            && !self.row(row).any(|cell| cell.parse::<f64>().is_ok())
    }

    fn filled(&self, row: usize) -> usize {
        self.row(row).filter(|cell| !cell.is_empty()).count()
    }

    fn rows_of_usual_width(&self) -> usize {
        let widths: Vec<usize> =
            (0..self.rows()).map(|row| self.row(row).len()).filter(|&width| width > 1).collect();
        let rows_of_width = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().map(rows_of_width).max().unwrap_or(0)
    }
}
