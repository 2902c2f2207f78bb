//! Each recording of a job with the files that are made of it, all claimed before the work starts.

use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_datasets::StudyEvent;
use avc_jobs::{Job, JobFolder, Message, Observer, Output, Outputs, Shard};
use avc_vision::{Annotation, Mark, Media};

use super::PredictionJob;
use super::finished::{self, Finished};
use super::study::Study;
use super::who::WhoIsWho;
use crate::recordings::{kept_name, name_below};
use crate::{Engine, Error, Estimates};

pub(super) struct Task {
    pub(super) input: PathBuf,
    /// Its name below the folder that holds all inputs, without and with the extension.
    pub(super) id: String,
    pub(super) name: String,
    /// What the study's tables say of it.
    pub(super) events: Vec<StudyEvent>,
    pub(super) table: Option<Output>,
    pub(super) annotated: Option<Output>,
    pub(super) hides_faces: bool,
    /// Where it is recorded as [`Finished`], in a folder that resumes.
    pub(super) record: Option<PathBuf>,
}

pub(super) struct Plan {
    pub(super) is_several: bool,
    pub(super) tasks: Vec<Task>,
    pub(super) summary: Option<Output>,
    pub(super) report: Option<Output>,
    pub(super) study: Study,
    /// Those that were heard before the first recording was read.
    pub(super) warnings: Vec<Message>,
    /// For the report's figures and tables, whose names are not known yet.
    pub(super) outputs: Outputs,
    _folder: Option<JobFolder>,
}

impl Plan {
    /// The `recordings`, each an id and a path, were found in the `inputs` and lie below `root`.
    pub(super) fn claim(
        job: &PredictionJob,
        engine: &Engine,
        inputs: &[PathBuf],
        is_several: bool,
        root: &Path,
        recordings: Vec<(String, PathBuf)>,
        mut study: Study,
    ) -> Result<Self, Error> {
        let mut read = files_read(job, engine, recordings.iter().map(|(_, path)| path));
        read.extend(study.events.iter().flat_map(|events| events.sources.clone()));
        let mut outputs = Outputs::new(Job::Predict, read, job.overwrite);
        let folder = job.out.as_deref().filter(|_| is_several);
        let of_recordings =
            study.events.as_mut().map(|events| std::mem::take(&mut events.of_recordings));
        let mut events = of_recordings.into_iter().flatten();
        let mut was_unmarked = false;

        let mut tasks = Vec::new();
        for (id, input) in recordings {
            let own_rate = job.engine.fps.filter(|_| Media::is_bare_stream(&input));
            let variant = own_rate.map_or(String::new(), |fps| format!("at {fps}"));
            let record = folder.map(|folder| {
                folder.join("finished").join(kept_name(&input, root, &variant) + ".json")
            });
            let earlier = record.as_deref().and_then(Finished::read);
            was_unmarked |= earlier.as_ref().is_some_and(Finished::is_version_1);
            let mut claim = |named: &Option<PathBuf>, extension: &str| {
                let Some(named) = named else { return Ok(None) };
                let path = if is_several {
                    named.join(&id).with_added_extension(extension)
                } else {
                    named.clone()
                };
                let is_listed = || earlier.as_ref().is_some_and(|earlier| earlier.lists(&path));
                outputs.claim_listed(&path, [&input], is_listed).map(Some)
            };
            tasks.push(Task {
                table: claim(&job.out, "csv")?,
                annotated: claim(&job.annotate, "mp4")?,
                hides_faces: job.hide_faces,
                events: events.next().unwrap_or_default(),
                name: name_below(root, &input),
                record,
                id,
                input,
            });
        }
        for task in &tasks {
            task.check_times_of_events(job.engine.fps)?;
        }
        let mut claim = |named: &Option<PathBuf>, mark: &str| {
            let Some(path) = named else { return Ok(None) };
            let has_mark = || avc_features::read_text(path).is_ok_and(|text| text.contains(mark));
            outputs.claim_listed(path, inputs, || was_unmarked && has_mark()).map(Some)
        };
        let summary = claim(&job.summary, ",usable_frames,usable_share,arousal_mean,")?;
        let report = claim(&job.report, super::page::TITLE)?;
        let folder = match folder {
            Some(folder) => {
                Some(JobFolder::claim(folder, &outputs, &engine.stored_settings()?, Shard::WHOLE)?)
            }
            None => None,
        };
        Ok(Self {
            is_several,
            tasks,
            summary,
            report,
            study,
            warnings: Vec::new(),
            outputs,
            _folder: folder,
        })
    }

    /// If the one input is what failed, the earlier results are of another file than it is now.
    pub(super) fn remove_outdated(&self, error: &Error) {
        use avc_features::ErrorKind::{Format, NoUsableFrames};
        use avc_vision::Error::{Media, Track};
        let is_unreadable = match error {
            Error::Vision(Media { path, .. }) => *path == self.tasks[0].input,
            Error::Input(problem) | Error::Vision(Track(problem)) => {
                problem.path() == self.tasks[0].input
                    && matches!(problem.kind(), Format | NoUsableFrames)
            }
            _ => false,
        };
        if is_unreadable && !self.is_several {
            for output in self.tasks[0].outputs().chain(&self.summary).chain(&self.report) {
                // The job's own error says more.
                _ = output.remove_outdated();
            }
        }
    }
}

fn files_read<'a>(
    job: &'a PredictionJob,
    engine: &'a Engine,
    inputs: impl Iterator<Item = &'a PathBuf>,
) -> Vec<PathBuf> {
    let settings = &job.engine;
    let mut files = Vec::from_iter(engine.model().file().map(PathBuf::from));
    files
        .extend([&settings.pose, &settings.faces.extractor.weights].into_iter().flatten().cloned());
    for input in inputs.chain(&settings.neutral) {
        match Media::at(input) {
            Ok(Some(media)) => files.extend_from_slice(media.files()),
            _ => files.push(input.clone()),
        }
    }
    files
}

impl Task {
    pub(super) fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.table.iter().chain(&self.annotated)
    }

    pub(super) fn event_seconds(&self) -> Vec<Range<f64>> {
        self.events.iter().map(|event| event.seconds.clone()).collect()
    }

    fn check_times_of_events(&self, fps: Option<f64>) -> Result<(), Error> {
        let is_a_part = |seconds: &Range<f64>| seconds.start > 0.0 || seconds.end.is_finite();
        match Media::at(&self.input) {
            Ok(Some(media)) if self.event_seconds().iter().any(is_a_part) => {
                Ok(media.check_times_are_known(fps)?)
            }
            _ => Ok(()),
        }
    }

    /// Predicts it, and writes its own files.
    pub(super) fn complete(
        &self,
        job: &PredictionJob,
        engine: &Engine,
        observer: Observer,
    ) -> Result<Estimates, Error> {
        let estimates = engine.predict_events(&self.input, &self.event_seconds(), observer)?;
        if let Some(table) = &self.table {
            table.write(|path| estimates.write_table(path))?;
        }
        if let Some(annotated) = &self.annotated {
            let video = job.engine.faces.media_at(&self.input)?;
            let who = WhoIsWho::of(&estimates, &self.events);
            let finder = &engine.faces()?.finder;
            let copy = Annotation {
                video: &video,
                fps: job.engine.fps,
                hides_faces: job.hide_faces.then_some(finder),
            };
            annotated.write(|path| copy.write(path, |frame| marks_at(&estimates, &who, frame)))?;
        }
        finished::write(self, engine, &estimates)?;
        Ok(estimates)
    }
}

/// Between the steps of an excerpt, the marks of the frame before stay.
fn marks_at(estimates: &Estimates, who: &WhoIsWho, number: usize) -> Vec<Mark> {
    let frame = match &estimates.frames.numbers {
        Some(numbers) if numbers.first() > Some(&number) || numbers.last() < Some(&number) => {
            return Vec::new();
        }
        Some(numbers) => numbers.partition_point(|&own| own <= number) - 1,
        None => number,
    };
    let mark = |person: usize| {
        let seen = estimates.observation(person, frame)?;
        let subject = who.people[person].subject.clone();
        Some(Mark { person, subject, bounds: seen.bounds, estimate: seen.estimate })
    };
    (0..estimates.people.len()).filter_map(mark).collect()
}
