//! The pages of runs and studies. Each is made from its folder alone, so it can be made again at any time.

mod comparison_page;
mod details;

mod methods;
mod people_page;
mod run_details;
mod run_page;
mod score_row;
mod side_by_side;
mod stored;

use std::path::{Path, PathBuf};

use avc_core::{Av, Part};
use avc_jobs::{Job, JobFolder, Outputs};
use avc_report::Page;
use serde::{Deserialize, Serialize};

use crate::Error;
pub(crate) use details::{DETAILS, write_run, write_study};
use details::{Details, Fold};
pub(crate) use run_details::RunDetails;
use stored::{Results, Stored};

pub(crate) const PAGE: &str = "report.html";

/// The settings for writing the report of a finished run or study again, or for setting several side by side.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReportSettings {
    /// Replaces files that are not the earlier report of these folders.
    pub overwrite: bool,
}

impl ReportSettings {
    /// Writes the page, and gives its path. `out` is an `.html` file, or a folder for `report.html`. By default it is
    /// the run's own page, or for several `comparison.html`. A folder of the page's name gets each figure as SVG,
    /// and each table as CSV and LaTeX.
    ///
    /// # Errors
    /// If a folder holds no finished run or study, or if a file may not be replaced or cannot be written.
    pub fn run(&self, folders: &[PathBuf], out: Option<&Path>) -> Result<PathBuf, Error> {
        let stored: Vec<Stored> =
            folders.iter().map(|folder| Stored::read(folder)).collect::<Result<_, _>>()?;
        let (page, own_path) = match &stored[..] {
            [] => return Err(Error::Unsuitable("no run or study is named".into())),
            [one] => (page_of(one)?, Some(one.folder.join(PAGE))),
            several => (side_by_side::page(several), None),
        };
        let is_page =
            |path: &Path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case("html"));
        let path = match out {
            Some(out) if is_page(out) => out.to_owned(),
            Some(out) => out.join(PAGE),
            None => own_path.clone().unwrap_or("comparison.html".into()),
        };
        let real = |path: &Path| path.canonicalize().ok();
        let is_own =
            own_path.is_some_and(|own| own == path || (own.exists() && real(&own) == real(&path)));
        if is_own {
            page.write_own(&path)?;
        } else {
            let mut outputs = Outputs::new(Job::Report, folders, self.overwrite);
            let file = outputs.claim(&path, folders)?;
            page.write_claimed(&file, &path.with_extension(""), &mut outputs, folders)?;
        }
        Ok(path)
    }
}

/// Writes the page of a finished job into its own folder.
pub(crate) fn write_page(folder: &JobFolder) -> Result<(), Error> {
    Ok(page_of(&Stored::read(folder.path())?)?.write_own(&folder.file(PAGE))?)
}

fn page_of(stored: &Stored) -> Result<Page, Error> {
    let mut page = match &stored.results {
        Results::Run(run) => run_page::page(stored, run),
        Results::Comparison(report) => comparison_page::page(stored, report),
        Results::People(report) => people_page::page(stored, report)?,
    };
    methods::add(&mut page, stored);
    Ok(page)
}

/// The name of a part's row of scores, on the page and in `details.json`.
fn title_of(part: Part) -> &'static str {
    match part {
        Part::Train => "Train",
        Part::Validation => "Validation",
        Part::Test => "Test",
    }
}

/// `P1, P2 and P3`. A long list ends in a count.
fn listed(names: &[String], most: usize) -> String {
    match names {
        [] => "nobody".into(),
        [one] => one.clone(),
        _ if names.len() > most => {
            format!("{} and {} more", names[..most].join(", "), names.len() - most)
        }
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// The mean of arousal's and valence's score, if both are defined.
fn mean_of_both(scores: Av<Option<f64>>) -> Option<f64> {
    Some(scores.arousal?.midpoint(scores.valence?))
}

fn people(count: usize) -> String {
    if count == 1 { "1 person".into() } else { format!("{count} people") }
}

fn line<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}
