//! What a prediction job says of its recordings, once they are predicted.

use std::fmt;
use std::path::{Path, PathBuf};

use avc_core::Av;
use avc_datasets::{Events, StudyEvent};
use avc_report::parts::Page;
use serde::Serialize;

use super::summary::{self, Row};
use super::{Estimates, PredictionJob, page};
use crate::extract::recordings::name_below;
use crate::jobs::write_text;
use crate::{Error, Event, Observer};

/// What a [`PredictionJob`] found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictedFiles {
    /// Those that could be predicted.
    pub files: Vec<PredictedFile>,
    /// Why each other one could not.
    pub left_out: Vec<String>,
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

/// Takes the recordings' estimates one at a time, so that a study needs the memory of one.
pub(super) struct Results<'a> {
    job: &'a PredictionJob<'a>,
    observer: Observer<'a>,
    names: Vec<String>,
    events: Option<Vec<Vec<StudyEvent>>>,
    rows: Vec<Row>,
    page: Option<Page>,
    files: Vec<PredictedFile>,
}

impl<'a> Results<'a> {
    /// Reads the events, so that a fault in them shows before the long work.
    pub(super) fn new(
        job: &'a PredictionJob<'a>,
        root: &Path,
        recordings: &[(String, PathBuf)],
        observer: Observer<'a>,
    ) -> Result<Self, Error> {
        let mut events = None;
        if let Some(table) = &job.events {
            let read = Events::read(table, root, recordings)?;
            for warning in &read.warnings {
                observer(Event::Warning(warning));
            }
            events = Some(read.of_recordings);
        }
        if let Some(name) = &job.baseline {
            let all = || events.iter().flatten().flatten();
            if !all().any(|event| summary::is_named(event, name)) {
                let known = match all().next() {
                    Some(event) => format!("the events have names such as `{}`", event.name),
                    None => "name the table of events with the setting `events`".into(),
                };
                return Err(Error::Unsuitable(format!(
                    "there is no event `{name}` for the setting `baseline`; {known}"
                )));
            }
        }
        Ok(Self {
            job,
            observer,
            names: recordings.iter().map(|(_, path)| name_below(root, path)).collect(),
            events,
            rows: Vec::new(),
            page: job.report.as_ref().map(|_| page::begin(job.baseline.as_deref())),
            files: Vec::new(),
        })
    }

    /// Those of the recording at this place.
    pub(super) fn add(&mut self, recording: usize, estimates: &Estimates) -> Result<(), Error> {
        let file = &self.names[recording];
        let events = self.events.as_ref().map(|events| events[recording].as_slice());
        let warn = |warning: String| (self.observer)(Event::Warning(&warning));
        let rows = summary::rows(file, estimates, events, self.job.baseline.as_deref(), &warn)?;
        if let Some(page) = &mut self.page {
            let scale = self.job.predictor.model.schema().scale;
            page::add_file(page, file, estimates, events.unwrap_or_default(), &rows, scale);
        }
        self.rows.extend(rows);
        let people = estimates.people.iter().map(|seen| {
            let usable =
                || seen.iter().map(|seen| seen.estimate).filter(|estimate| estimate.is_valid());
            PredictedPerson {
                usable_frames: usable().count(),
                mean: Av::mean(usable()).unwrap_or(Av::NAN),
            }
        });
        self.files.push(PredictedFile {
            file: file.clone(),
            frames: estimates.frames,
            people: people.collect(),
        });
        Ok(())
    }

    /// Writes the summary and the report. The report repeats the `warnings`.
    pub(super) fn finish(
        self,
        warnings: &[String],
        left_out: Vec<String>,
    ) -> Result<PredictedFiles, Error> {
        if let Some(out) = &self.job.summary {
            summary::write(out, &self.rows, self.job.baseline.is_some())?;
        }
        if let Some(mut page) = self.page
            && let Some(out) = &self.job.report
        {
            page.paragraphs("Warnings", warnings);
            page.paragraphs("Left out", &left_out);
            write_text(out, &page.finish())?;
        }
        Ok(PredictedFiles { files: self.files, left_out })
    }
}
