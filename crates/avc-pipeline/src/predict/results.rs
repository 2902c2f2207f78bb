//! What a prediction job says of its recordings, once they are predicted.

use std::fmt;
use std::path::{Path, PathBuf};

use avc_core::Av;
use avc_jobs::{Message, Observer, Output, message, warn};
use avc_models::Model;
use avc_report::Page;
use serde::Serialize;

use super::PredictionJob;
use super::compare::{Comparison, both_means_of};
use super::comparison_page;
use super::page::{self, Section};
use super::study::Study;
use super::summary::{Row, Summariser};
use super::summary_table::SummaryColumns;
use super::task::{Plan, Task};
use super::who::WhoIsWho;
use crate::{Engine, Error, Estimates, Observation};

/// What a [`PredictionJob`] found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictedFiles {
    /// The built-in model that was used, such as `general-2`; `None` for any other.
    pub model: Option<&'static str>,
    /// The recordings that could be predicted.
    pub files: Vec<PredictedFile>,
    /// Why each other one could not, and what else was left undone.
    pub left_out: Vec<Message>,
    /// What the job's `compare` asks for.
    pub comparisons: Vec<Comparison>,
    /// The levels of that column.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<String>,
    /// What is compared: each subject's mean in each of those levels, or NaN.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subject_means: Vec<Vec<Av<f64>>>,
}

/// One recording of a [`PredictionJob`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictedFile {
    /// Its path below the folder that holds all inputs.
    pub file: String,
    /// The number of its frames.
    pub frames: usize,
    /// By their numbers.
    pub people: Vec<PredictedPerson>,
    /// Where its table is, if one was written.
    #[serde(skip)]
    pub table: Option<PathBuf>,
}

/// One person of a [`PredictedFile`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictedPerson {
    /// Their name in the table of events.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The frames that have an estimate.
    pub usable_frames: usize,
    /// The mean of those estimates, or NaN.
    #[serde(flatten)]
    pub mean: Av,
}

impl fmt::Display for PredictedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for PredictedFile { file, frames, people, .. } in &self.files {
            for (number, PredictedPerson { subject, usable_frames, mean }) in
                people.iter().enumerate()
            {
                let Av { arousal, valence } = mean.map(|value| avc_core::rounded(value, 3));
                let name = subject.as_ref().map_or(String::new(), |name| format!(" ({name})"));
                writeln!(
                    f,
                    "{file}, person {number}{name}: arousal {arousal:.3}, valence {valence:.3} on \
                     average, in {usable_frames} of {frames} frames"
                )?;
            }
        }
        if self.files.len() + self.left_out.len() > 1 {
            writeln!(
                f,
                "{} files predicted and {} left out",
                self.files.len(),
                self.left_out.len()
            )?;
        }
        if let Some(first) = self.comparisons.first() {
            writeln!(f, "\nBy {}:", first.column)?;
        }
        for comparison in &self.comparisons {
            writeln!(f, "{comparison}")?;
        }
        Ok(())
    }
}

/// What is kept of one recording's estimates, so that a study needs the memory of few.
pub(super) struct FileResult {
    file: PredictedFile,
    rows: Vec<Row>,
    /// Its part of the report, if there is one.
    section: Option<Section>,
    warnings: Vec<Message>,
    /// Why some of its events have no row.
    left_out: Vec<Message>,
}

impl FileResult {
    pub(super) fn of(
        job: &PredictionJob,
        model: &Model,
        study: &Study,
        task: &Task,
        mut estimates: Estimates,
        observer: Observer,
    ) -> Result<Self, Error> {
        let who = WhoIsWho::of(&estimates, &task.events);
        let of_file = |cause: &Message| message!("{}: {cause}", task.name);
        let mut warnings: Vec<Message> = who.warnings.iter().map(of_file).collect();
        let summariser =
            Summariser { job, study: study.events.as_ref(), task, estimates: &estimates };
        let rows = summariser.rows(&who, &mut warnings)?;
        let left_out: Vec<Message> = who.left_out.iter().map(of_file).collect();
        warnings.iter().for_each(|warning| warn(observer, warning));
        left_out
            .iter()
            .for_each(|cause| warn(observer, message!("{cause}; those rows are left out")));
        estimates.warnings.extend(warnings);

        let section =
            job.report.as_ref().map(|_| Section::of(task, &estimates, &who, model.schema().scale));
        let person = |(number, seen): (usize, &Vec<Observation>)| PredictedPerson {
            subject: who.people[number].subject.clone(),
            usable_frames: seen.iter().filter(|seen| seen.estimate.has_value()).count(),
            mean: estimates.mean(number),
        };
        let people = estimates.people.iter().enumerate().map(person).collect();
        let table = task.table.as_ref().map(|table| table.path().to_owned());
        let file =
            PredictedFile { file: task.name.clone(), frames: estimates.frames(), people, table };
        Ok(Self { file, rows, section, warnings: estimates.warnings, left_out })
    }
}

/// Compares, and writes the summary and the report, which also says why other recordings `failed`.
pub(super) fn write(
    job: &PredictionJob,
    engine: &Engine,
    plan: &mut Plan,
    inputs: &[PathBuf],
    results: Vec<FileResult>,
    mut failed: Vec<Message>,
    observer: Observer,
) -> Result<PredictedFiles, Error> {
    if let Some(cause) = failed.first().filter(|_| results.is_empty()) {
        plan.summary.iter().chain(&plan.report).try_for_each(Output::remove_outdated)?;
        return Err(Error::Unsuitable(message!("nothing could be predicted: {cause}")));
    }
    failed.extend(results.iter().flat_map(|result| result.left_out.clone()));
    let model = engine.model().built_in();
    let rows: Vec<&Row> = results.iter().flat_map(|result| &result.rows).collect();
    if let Some(out) = &plan.summary {
        let columns = SummaryColumns {
            has_baseline: job.baseline.is_some(),
            extras: &engine.extra_names(),
            model,
            carried: plan.study.events.as_ref().map_or(&[], |events| &events.columns),
        };
        out.write(|path| columns.write(path, &rows))?;
    }

    let mut page = Page::new(page::TITLE);
    let mut warnings = Vec::new();
    let mut comparisons = Vec::new();
    let mut subject_means = Vec::new();
    if let Some(factor) = &plan.study.factor {
        let subjects = factor.subjects(&rows, &mut warnings);
        subject_means = both_means_of(&subjects);
        comparisons = factor.compare(&subjects, &mut warnings);
        warnings.iter().for_each(|warning| warn(observer, warning));
        if comparisons.is_empty() {
            failed.push(message!(
                "no two levels of `{}` have enough subjects to be compared",
                factor.name
            ));
        } else if plan.report.is_some() {
            comparison_page::add(&mut page, factor, &subjects, &comparisons);
        }
    }
    warnings.append(&mut plan.warnings);
    warnings.extend(results.iter().flat_map(|result| result.warnings.clone()));
    let private = private_paths(job, engine, inputs, &plan.study);
    let shareable = |messages: Vec<Message>| {
        Vec::from_iter(messages.iter().map(|own| own.without_folders_of(&private)))
    };
    let left_out = shareable(failed);
    for cause in &left_out {
        page.warning(&format!("Left out: {cause}"));
    }
    page.paragraphs(
        "Warnings",
        &Vec::from_iter(shareable(warnings).iter().map(Message::to_string)),
    );
    page::add_notes(&mut page, job.baseline.as_deref(), model);
    let mut files = Vec::new();
    for result in results {
        if let Some(section) = result.section {
            section.add_to(&mut page, &result.rows);
        }
        files.push(result.file);
    }
    if let Some(out) = &plan.report {
        page.write_claimed(
            out,
            &folder_of_parts(out.path(), job, inputs),
            &mut plan.outputs,
            inputs,
        )?;
    }
    let levels = plan.study.factor.take().map(|factor| factor.levels).unwrap_or_default();
    Ok(PredictedFiles { model, files, left_out, comparisons, levels, subject_means })
}

/// What a warning may name, and whose folders a report must not show.
fn private_paths(
    job: &PredictionJob,
    engine: &Engine,
    inputs: &[PathBuf],
    study: &Study,
) -> Vec<PathBuf> {
    let mut paths = inputs.to_vec();
    paths.extend(
        [&job.events, &job.engine.neutral, &job.engine.pose].into_iter().flatten().cloned(),
    );
    paths.extend(engine.model().file().map(PathBuf::from));
    paths.extend(study.events.iter().flat_map(|events| events.sources.clone()));
    paths
}

/// The folder for a report's figures and tables has the page's name, unless that is taken by the job's other files.
fn folder_of_parts(page: &Path, job: &PredictionJob, inputs: &[PathBuf]) -> PathBuf {
    let folder = page.with_extension("");
    let own = inputs.iter().chain(&job.out).chain(&job.events).chain(&job.annotate);
    let is_taken = folder.is_file()
        || own.flat_map(|path| path.canonicalize()).any(|path| path.starts_with(&folder));
    if is_taken { folder.with_added_extension("files") } else { folder }
}
