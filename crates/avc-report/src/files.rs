//! A page, with each of its figures and tables as a file beside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use avc_features::{Cell, read_text, table_text};
use avc_jobs::{Error, FileError, Output, Outputs, write_text};

use crate::{Page, latex};

/// Names the files that were written last time, so that no outdated one stays.
const LIST: &str = ".files";

impl Page {
    /// Writes it in the folder of the job that it describes, which owns these names. A folder of its name gets each
    /// figure as SVG, and each table as CSV and LaTeX.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn write_own(self, path: &Path) -> Result<(), FileError> {
        let folder = path.with_extension("");
        let parts = parts_of(&self);
        for name in outdated(&folder, &parts) {
            let file = folder.join(name);
            fs::remove_file(&file).map_err(FileError::at(&file))?;
        }
        for (name, text) in &parts {
            write_text(&folder.join(name), text)?;
        }
        write_list(&folder, &parts)?;
        write_text(path, &self.finish())
    }

    /// Writes it anywhere else, with its figures and tables in `folder`. They replace only the earlier ones of the same `sources`.
    ///
    /// # Errors
    /// If a file may not be replaced, or cannot be written.
    pub fn write_claimed(
        self,
        page: &Output,
        folder: &Path,
        outputs: &mut Outputs,
        sources: &[PathBuf],
    ) -> Result<(), Error> {
        let parts = parts_of(&self);
        let mut claim = |name: &String| outputs.claim(&folder.join(name), sources);
        let files: Vec<Output> = parts.keys().map(&mut claim).collect::<Result<_, _>>()?;
        // One that was edited is the user's now.
        for file in outdated(folder, &parts).iter().flat_map(claim) {
            file.remove()?;
        }
        for (file, text) in files.iter().zip(parts.values()) {
            file.write(|path| write_text(path, text))?;
        }
        write_list(folder, &parts)?;
        Ok(page.write(|path| write_text(path, &self.finish()))?)
    }
}

/// Each file's text, by its name.
type Parts = BTreeMap<String, String>;

fn parts_of(page: &Page) -> Parts {
    let mut parts = Parts::new();
    for (title, lines) in page.tables() {
        let Some((header, rows)) = lines.split_first() else { continue };
        let header: Vec<&str> = header.iter().map(String::as_str).collect();
        let cells = |row: &Vec<String>| {
            let mut cells: Vec<Cell> = row.iter().map(|text| cell(text)).collect();
            cells.resize_with(header.len(), Cell::default);
            cells
        };
        parts.insert(new_name(&parts, title, "csv"), table_text(&header, rows.iter().map(cells)));
        parts.insert(new_name(&parts, title, "tex"), latex(lines));
    }
    for (title, figure) in page.drawn() {
        parts.insert(new_name(&parts, title, "svg"), figure.svg());
    }
    parts
}

/// The files of the last time that are there, and are not written again.
fn outdated(folder: &Path, parts: &Parts) -> Vec<String> {
    let earlier = read_text(&folder.join(LIST)).unwrap_or_default();
    let is_plain = |name: &str| {
        name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-.".contains(letter))
    };
    let is_outdated =
        |name: &&str| is_plain(name) && !parts.contains_key(*name) && folder.join(name).is_file();
    earlier.lines().filter(is_outdated).map(String::from).collect()
}

fn write_list(folder: &Path, parts: &Parts) -> Result<(), FileError> {
    write_text(&folder.join(LIST), &Vec::from_iter(parts.keys().cloned()).join("\n"))
}

fn cell(text: &str) -> Cell {
    if ["undefined", "-"].contains(&text) { Cell::default() } else { Cell::of_number_or_text(text) }
}

/// A file name of the title's letters and digits, which no part has yet.
fn new_name(parts: &Parts, title: &str, extension: &str) -> String {
    let title = title.to_lowercase().replace('\'', "");
    let words: Vec<&str> = title
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem = format!("{:.60}", words.join("-"));
    let mut name = format!("{stem}.{extension}");
    let mut copy = 1;
    while parts.contains_key(&name) {
        copy += 1;
        name = format!("{stem}-{copy}.{extension}");
    }
    name
}
