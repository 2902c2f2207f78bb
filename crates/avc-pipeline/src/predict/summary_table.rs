//! The summary as a file.

use std::path::Path;

use avc_features::{Cell, write_table};
use avc_jobs::FileError;

use super::summary::Row;

/// Which columns it has beside those of every summary.
pub(super) struct SummaryColumns<'a> {
    pub(super) has_baseline: bool,
    pub(super) extras: &'a [&'a str],
    /// The built-in model's name.
    pub(super) model: Option<&'a str>,
    /// The other columns of the study's tables.
    pub(super) carried: &'a [String],
}

impl SummaryColumns<'_> {
    /// What is undefined is an empty cell, which R and pandas both read as missing.
    pub(super) fn write(&self, out: &Path, rows: &[&Row]) -> Result<(), FileError> {
        let has_subjects = rows.iter().any(|row| row.subject.is_some());
        let header = self.header(has_subjects);
        let header: Vec<&str> = header.iter().map(String::as_str).collect();
        write_table(out, &header, rows.iter().map(|row| self.cells(row, has_subjects)))
    }

    fn header(&self, has_subjects: bool) -> Vec<String> {
        let mut header = vec!["file".to_owned(), "person".to_owned()];
        header.extend(has_subjects.then(|| "subject".into()));
        header.extend(
            ["event", "start", "end", "frames", "usable_frames", "usable_share"].map(String::from),
        );
        for dimension in ["arousal", "valence"] {
            for figure in ["mean", "sd", "min", "max", "slope"] {
                header.push(format!("{dimension}_{figure}"));
            }
            header.extend(self.has_baseline.then(|| format!("{dimension}_baseline")));
        }
        header.extend(self.extras.iter().map(|name| format!("{name}_mean")));
        header.extend(self.model.map(|_| "model".into()));
        for name in self.carried {
            header.push(if header.contains(name) { format!("log_{name}") } else { name.clone() });
        }
        header
    }

    fn cells(&self, row: &Row, has_subjects: bool) -> Vec<Cell> {
        let mut cells: Vec<Cell> = vec![row.file.as_str().into(), row.person.into()];
        cells.extend(has_subjects.then(|| row.subject.as_deref().into()));
        cells.extend([row.event.as_str().into(), row.start.into(), row.end.into()]);
        cells.extend([row.frames.into(), row.usable_frames.into(), row.usable_share().into()]);
        for (_, (own, baseline)) in row.statistics.zip(row.baseline).named() {
            let cell = |figure: Option<f64>| Cell::from(figure.map(|value| value as f32));
            cells.extend([own.mean, own.deviation, own.min, own.max, own.slope].map(cell));
            cells.extend(self.has_baseline.then(|| cell(baseline)));
        }
        cells.extend(row.extras.iter().copied().map(Cell::from));
        cells.extend(self.model.map(Cell::from));
        for column in 0..self.carried.len() {
            cells.push(
                row.cells
                    .get(&column)
                    .map(|text| Cell::of_number_or_text(text))
                    .unwrap_or_default(),
            );
        }
        cells
    }
}
