use avc_jobs::{FileError, write_atomically};
use std::io;
use std::path::Path;

/// A value for [`write_table`], made from text or a number. `None` is an empty cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell(String);

pub(super) fn starts_a_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

impl Cell {
    /// Text in which a signed number stays a number.
    pub fn of_number_or_text(text: &str) -> Self {
        if text.parse::<f64>().is_ok_and(f64::is_finite) {
            Self(text.to_owned())
        } else {
            text.into()
        }
    }
}

impl From<&str> for Cell {
    /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
    fn from(text: &str) -> Self {
        Self(if starts_a_formula(text) { format!("'{text}") } else { text.to_owned() })
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Cell {
            fn from(number: $number) -> Self {
                Self(number.to_string())
            }
        }
    )*};
}
from_numbers!(f32, f64, usize, u64);

/// Writes a CSV file, whole or not at all.
///
/// # Errors
/// If the file cannot be written, or a row is not as long as the header.
pub fn write_table(
    path: &Path,
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> Result<(), FileError> {
    write_atomically(path, |file| write_rows(file, header, rows))
}

/// The text that [`write_table`] writes. It ends before a row that is not as long as the header.
pub fn table_text(header: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> String {
    let mut bytes = Vec::new();
    _ = write_rows(&mut bytes, header, rows);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn write_rows(
    file: impl io::Write,
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(header.iter().map(|&name| Cell::from(name).0))?;
    for row in rows {
        writer.write_record(row.iter().map(|Cell(text)| text))?;
    }
    writer.flush()
}
