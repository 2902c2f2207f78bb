//! A page, with each of its figures and tables as a file beside it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use avc_core::FileError;
use avc_features::{Cell, read_text, write_table};
use avc_report::parts::{Page, latex};

use crate::Error;
use crate::jobs::write_text;

/// Names the files that were written last time, so that no outdated one stays.
const LIST: &str = ".files";

pub(super) fn write(page: Page, path: &Path) -> Result<(), Error> {
    let folder = path.with_extension("");
    let mut names = Names::default();
    for (title, lines) in page.tables() {
        let Some((header, rows)) = lines.split_first() else { continue };
        let header: Vec<&str> = header.iter().map(String::as_str).collect();
        let cells = |row: &Vec<String>| {
            let mut cells: Vec<Cell> = row.iter().map(|text| cell(text)).collect();
            cells.resize_with(header.len(), Cell::default);
            cells
        };
        write_table(&folder.join(names.of(title, "csv")), &header, rows.iter().map(cells))?;
        write_text(&folder.join(names.of(title, "tex")), &latex(lines))?;
    }
    for (title, figure) in page.drawn() {
        write_text(&folder.join(names.of(title, "svg")), &figure.svg())?;
    }

    let earlier = read_text(&folder.join(LIST)).unwrap_or_default();
    let is_ours = |name: &str| {
        name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-.".contains(letter))
    };
    for name in earlier.lines() {
        if !is_ours(name) || names.taken.contains(name) {
            continue;
        }
        let outdated = folder.join(name);
        if outdated.is_file() {
            fs::remove_file(&outdated).map_err(FileError::at(&outdated))?;
        }
    }
    let mut written = Vec::from_iter(names.taken);
    written.sort();
    write_text(&folder.join(LIST), &written.join("\n"))?;
    Ok(write_text(path, &page.finish())?)
}

/// A signed number stays a number, where other text that starts so is kept from being a formula.
fn cell(text: &str) -> Cell {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && text.starts_with(['+', '-']) => number.into(),
        _ if text == "undefined" => Cell::default(),
        _ => text.into(),
    }
}

#[derive(Default)]
struct Names {
    taken: HashSet<String>,
}

impl Names {
    /// A new one, of the title's letters and digits.
    fn of(&mut self, title: &str, extension: &str) -> String {
        let title = title.to_lowercase().replace('\'', "");
        let words: Vec<&str> = title
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem = format!("{:.60}", words.join("-"));
        let mut name = format!("{stem}.{extension}");
        let mut copy = 1;
        while !self.taken.insert(name.clone()) {
            copy += 1;
            name = format!("{stem}-{copy}.{extension}");
        }
        name
    }
}
