use std::collections::BTreeSet;
use std::io::BufReader;
use std::path::Path;

use calamine::{Data, Reader, SheetVisible, Xlsx};

use super::cells::Cells;
use crate::{Error, ErrorKind, files, limits};

struct FilledCell {
    row: u32,
    column: u32,
    text: String,
}

/// The visible sheet whose header has the most expected names.
pub(super) fn read(path: &Path, expected: super::Expected) -> Result<Cells, Error> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Format, path, format!("not a readable .xlsx file: {cause}"))
    };
    let (file, _) = files::open(path, limits::TEXT_BYTES)?;
    let archive = zip::ZipArchive::new(BufReader::new(file)).map_err(|cause| damaged(&cause))?;
    if archive.decompressed_size().is_none_or(|size| size > limits::TEXT_BYTES.into()) {
        return Err(Error::new(
            ErrorKind::TooLarge,
            path,
            format!("it unpacks to more than {} bytes", limits::TEXT_BYTES),
        ));
    }
    let mut book = Xlsx::new(archive.into_inner()).map_err(|cause| damaged(&cause))?;
    let mut sheets = Vec::new();
    let visible =
        book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    for name in visible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        // Cell by cell, since a whole range would allocate the empty space between far-apart cells.
        let mut reader = match book.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(|cause| damaged(&cause))?,
        };
        let mut found = Vec::new();
        let mut bytes = 0;
        while let Some(cell) = reader.next_cell().map_err(|cause| damaged(&cause))? {
            let text = text_of(cell.get_value().clone().into());
            bytes += text.len() as u64;
            if bytes > limits::TEXT_BYTES {
                return Err(Error::new(
                    ErrorKind::TooLarge,
                    path,
                    format!("its cells hold more than {} bytes", limits::TEXT_BYTES),
                ));
            }
            if !text.is_empty() {
                let (row, column) = cell.get_position();
                found.push(FilledCell { row, column, text });
            }
        }
        sheets.push((name, arranged(path, &found)?));
    }
    let known_names = |cells: &Cells| cells.named_header(expected).map(|(_, names)| names);
    let fit = |cells: &Cells| (known_names(cells), cells.rows() > 0);
    sheets.sort_by_cached_key(|(_, cells)| std::cmp::Reverse(fit(cells)));
    if let [(first, best), (second, next), ..] = sheets.as_slice()
        && fit(best) == fit(next)
        && known_names(best).is_some()
    {
        let cause = format!(
            "the sheets `{first}` and `{second}` both have these columns; join them, or hide one"
        );
        return Err(Error::new(ErrorKind::Format, path, cause));
    }
    let (_, cells) = sheets.into_iter().next().unwrap_or_default();
    Ok(cells)
}

/// Filled cells, each with its row and column, as a table. Empty columns are left out, so that a note
/// far to the side costs one column.
fn arranged(path: &Path, found: &[FilledCell]) -> Result<Cells, Error> {
    let used: BTreeSet<u32> = found.iter().map(|cell| cell.column).collect();
    let used = Vec::from_iter(used);
    let rows = || found.chunk_by(|a, b| a.row == b.row);
    limits::check_shape(path, rows().count(), used.len())?;
    if rows().count() * used.len() > 100 * found.len() + 1_000_000 {
        let cause = format!(
            "its {} cells are spread over {} rows and {} columns; keep only the table on its sheet",
            found.len(),
            rows().count(),
            used.len()
        );
        return Err(Error::new(ErrorKind::TooLarge, path, cause));
    }
    let mut cells = Cells::default();
    for row in rows() {
        let mut texts = vec![""; used.len()];
        for cell in row {
            let place = used.partition_point(|&earlier| earlier < cell.column);
            texts[place] = &cell.text;
        }
        let line = u64::from(row[0].row) + 1;
        cells.push(line, texts.into_iter());
    }
    Ok(cells)
}

/// A time is stored in days, which must not pass for seconds.
fn text_of(cell: Data) -> String {
    match cell {
        Data::DateTime(time)
            if time.as_f64() >= 0.0 && (time.is_duration() || time.as_f64() < 1.0) =>
        {
            let millis = (time.as_f64() * 86_400_000.0).round() as u64;
            format!(
                "{}:{:02}:{:02}.{:03}",
                millis / 3_600_000,
                millis / 60_000 % 60,
                millis / 1000 % 60,
                millis % 1000
            )
        }
        other => other.to_string(),
    }
}
