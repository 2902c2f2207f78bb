//! The pages of runs and studies. Each is made from its folder alone, so it can be made again at any time.

mod comparison_page;
mod details;
mod files;
mod methods;
mod people_page;
mod run_details;
mod run_page;
mod score_row;
mod side_by_side;
mod stored;

use std::path::{Path, PathBuf};

use avc_core::{Av, Part};
use avc_report::parts::Page;

use crate::Error;
use crate::jobs::Outputs;
pub(crate) use details::{DETAILS, Details, Fold};
pub(crate) use run_details::RunDetails;
use stored::{Results, Stored};

pub(crate) const PAGE: &str = "report.html";

/// Writes the report of a finished run or study again, or sets several side by side, and gives the page's path.
///
/// `out` is an `.html` file, or a folder for `report.html`. By default it is the run's own page, or for several
/// `comparison.html`. A folder of the page's name gets each figure as SVG, and each table as CSV and LaTeX.
///
/// ```
/// use avc_experiments::{Architecture, TrainingRecipe, TrainingRun, write_report};
///
/// # let folder = tempfile::tempdir()?;
/// # let run = folder.path().join("run");
/// # let paper = folder.path().join("paper");
/// # let data = avc_datasets::synthetic::clips(5, 1, 20, 0);
/// # let mut recipe = TrainingRecipe::paper(Architecture::BiGru);
/// # recipe.network.hidden = 8;
/// # recipe.training.epochs = 1;
/// TrainingRun::new(recipe).run(&data, &run, &|_| ())?;
/// let page = write_report(&[run], Some(&paper))?;
/// assert_eq!(page, paper.join("report.html"));
/// assert!(paper.join("report/scores.tex").is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a folder holds no finished run or study, or if `out` is one of another job's files or cannot be written.
pub fn write_report(folders: &[PathBuf], out: Option<&Path>) -> Result<PathBuf, Error> {
    let mut stored = Vec::new();
    for folder in folders {
        stored.push(Stored::read(folder)?);
    }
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
    let absolute = |path: &PathBuf| std::path::absolute(path).ok();
    if own_path.as_ref().and_then(absolute) != absolute(&path) {
        let outputs = Outputs::default();
        outputs.check_file(&path)?;
        outputs.check_loose_folder(&path.with_extension(""))?;
    }
    files::write(page, &path)?;
    Ok(path)
}

/// In the job's own folder.
pub(crate) fn write_own(folder: &Path) -> Result<(), Error> {
    write_report(&[folder.to_owned()], None)?;
    Ok(())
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

/// Of arousal's and valence's score, if both are defined.
fn mean_of_both(scores: Av<Option<f64>>) -> Option<f64> {
    Some(scores.arousal?.midpoint(scores.valence?))
}

fn people(count: usize) -> String {
    if count == 1 { "1 person".into() } else { format!("{count} people") }
}

fn line<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}
