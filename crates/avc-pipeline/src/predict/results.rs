//! What a prediction job says of its recordings, once they are predicted.

use std::fmt;
use std::path::PathBuf;

use avc_core::Av;
use avc_jobs::{Message, Observer, Output, message, write_text};
use avc_models::Model;
use serde::Serialize;

use super::PredictionJob;
use super::page::{self, Section};
use super::summary::{self, Row};
use super::task::{Plan, Task};
use crate::{Error, Estimates, Observation};

/// What a [`PredictionJob`] found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictedFiles {
    /// The built-in model that was used, such as `general-2`; `None` for any other.
    pub model: Option<&'static str>,
    /// The recordings that could be predicted.
    pub files: Vec<PredictedFile>,
    /// Why each other one could not.
    pub left_out: Vec<Message>,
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
}

/// One person of a [`PredictedFile`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictedPerson {
    /// The frames that have an estimate.
    pub usable_frames: usize,
    /// The mean of those estimates, or NaN.
    #[serde(flatten)]
    pub mean: Av,
}

impl fmt::Display for PredictedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for PredictedFile { file, frames, people } in &self.files {
            for (number, PredictedPerson { usable_frames, mean }) in people.iter().enumerate() {
                let Av { arousal, valence } = mean;
                writeln!(
                    f,
                    "{file}, person {number}: arousal {arousal:.3}, valence {valence:.3} on \
                     average, in {usable_frames} of {frames} frames"
                )?;
            }
        }
        if self.files.len() + self.left_out.len() > 1 {
            write!(f, "{} files predicted and {} left out", self.files.len(), self.left_out.len())?;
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
}

impl FileResult {
    pub(super) fn of(
        job: &PredictionJob,
        model: &Model,
        task: &Task,
        estimates: Estimates,
        observer: Observer,
    ) -> Result<Self, Error> {
        let events = task.events.as_deref();
        let baseline = job.baseline.as_deref().filter(|_| events.is_some());
        let rows = summary::rows(&task.name, &estimates, events, baseline, observer)?;
        let section = job.report.as_ref().map(|_| {
            Section::of(&task.name, &estimates, events.unwrap_or_default(), model.schema().scale)
        });
        let person = |(number, seen): (usize, &Vec<Observation>)| PredictedPerson {
            usable_frames: seen.iter().filter(|seen| seen.estimate.is_valid()).count(),
            mean: estimates.mean(number),
        };
        let people = estimates.people.iter().enumerate().map(person).collect();
        let file = PredictedFile { file: task.name.clone(), frames: estimates.frames(), people };
        Ok(Self { file, rows, section, warnings: estimates.warnings })
    }
}

/// Writes the summary and the report, which also says why other recordings `failed`.
pub(super) fn write(
    job: &PredictionJob,
    model: Option<&'static str>,
    plan: &Plan,
    inputs: &[PathBuf],
    results: Vec<FileResult>,
    failed: Vec<Message>,
) -> Result<PredictedFiles, Error> {
    let shareable = |message: &Message| message.without_folders_of(inputs);
    let left_out: Vec<Message> = failed.iter().map(shareable).collect();
    if let Some(cause) = failed.first().filter(|_| results.is_empty()) {
        plan.summary.iter().chain(&plan.report).try_for_each(Output::remove_outdated)?;
        return Err(Error::Unsuitable(message!("nothing could be predicted: {cause}")));
    }
    if let Some(out) = &plan.summary {
        let rows = results.iter().flat_map(|result| &result.rows);
        out.write(|path| summary::write(path, rows, job.baseline.is_some(), model))?;
    }
    let mut page = page::begin(job.baseline.as_deref(), model);
    let mut warnings = Vec::new();
    let mut files = Vec::new();
    for result in results {
        if let Some(section) = result.section {
            section.add_to(&mut page, &result.rows);
        }
        warnings.extend(result.warnings.iter().map(|warning| shareable(warning).to_string()));
        files.push(result.file);
    }
    if let Some(out) = &plan.report {
        page.paragraphs("Warnings", &warnings);
        page.paragraphs("Left out", &Vec::from_iter(left_out.iter().map(Message::to_string)));
        out.write(|path| write_text(path, &page.finish()))?;
    }
    Ok(PredictedFiles { model, files, left_out })
}
