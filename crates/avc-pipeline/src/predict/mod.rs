//! Recordings to tables of estimates, with a summary, a report and an annotated video.

mod compare;
mod comparison_page;
mod curve;
mod finished;
mod inputs;
mod page;
mod results;
mod statistics;
mod study;
mod summary;
mod summary_table;
mod task;
mod who;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use avc_jobs::{
    FileError, Message, Observer, Output, Shard, collecting_warnings, given, message, set, setting,
    side_by_side, warn, warn_of_idle,
};
use avc_vision::Media;
use serde::{Deserialize, Serialize};

use crate::recordings::{is_video, with_ids};
use crate::{Engine, EngineBuilder, Error, Settings};
pub use compare::Comparison;
use results::FileResult;
pub use results::{PredictedFile, PredictedFiles, PredictedPerson};
use study::Study;
use task::{Plan, Task};

/// Predicts one recording or a study's, and writes whichever results are named. Start from the default and set fields.
///
/// ```no_run
/// let mut job = avc_pipeline::PredictionJob::default();
/// job.engine.faces.everyone = true;
/// job.out = Some("tables".into());
/// job.summary = Some("summary.csv".into());
/// println!("{}", job.run("general".as_ref(), &["videos".into()], &|_| ())?);
/// # Ok::<(), avc_pipeline::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PredictionJob {
    /// How it predicts.
    #[serde(flatten)]
    pub engine: Settings,
    /// The table of one recording, or the folder for those of several videos, in which the job resumes.
    pub out: Option<PathBuf>,
    /// A table with a row for each file, person and event.
    pub summary: Option<PathBuf>,
    /// A table of `file,person,subject,start,end,event` and any other columns, or a folder of logs that are named after
    /// the recordings. Without it, the event is the whole file.
    pub events: Option<PathBuf>,
    /// Seconds that are added to its times, to put them on the recordings' clock.
    pub offset: Option<f64>,
    /// `event`, or another of its columns, whose levels are compared.
    pub compare: Option<String>,
    /// The event whose mean is subtracted from each person's levels in the summary.
    pub baseline: Option<String>,
    /// A copy of the video with each person's box, number and values, or a folder for those of several.
    pub annotate: Option<PathBuf>,
    /// That copy shows 3D faces on a plain ground, and has no pixel and no sound of the recording.
    pub hide_faces: bool,
    /// One HTML page with each person's curves.
    pub report: Option<PathBuf>,
    /// Says that all the videos show the person of the engine's `neutral`.
    pub same_person: bool,
    /// Replaces files that are not the earlier results of these inputs.
    pub overwrite: bool,
}

impl PredictionJob {
    /// Predicts one input with a built-in model or a model file, or several videos or folders of them. Those are
    /// done side by side, and resumed when it is run again. A bad one among them is in the result's `left_out`.
    ///
    /// # Errors
    /// If nothing can be predicted, if the events do not suit the inputs, or if an output may not be replaced.
    pub fn run(
        &self,
        model: &Path,
        inputs: &[PathBuf],
        observer: Observer,
    ) -> Result<PredictedFiles, Error> {
        self.run_with(Engine::builder(model), inputs, observer)
    }

    /// Whether these inputs get a table each, so that `out` names a folder.
    pub fn has_several(&self, inputs: &[PathBuf]) -> bool {
        inputs::are_several(inputs, self.out.as_deref())
    }

    /// Like [`run`](Self::run), with a builder's model and its way to be cancelled. The job's settings replace its own.
    ///
    /// # Errors
    /// Those of [`run`](Self::run).
    pub fn run_with(
        &self,
        builder: EngineBuilder,
        inputs: &[PathBuf],
        observer: Observer,
    ) -> Result<PredictedFiles, Error> {
        let first = inputs.first().ok_or_else(|| Error::Unsuitable("there is no input".into()))?;
        let is_several = self.has_several(inputs);
        self.check_names(is_several, first)?;
        if !is_several {
            // A slip in its name must not cost a download.
            std::fs::metadata(first).map_err(FileError::at(first))?;
        }
        let idle = given([("hide_faces", self.hide_faces && self.annotate.is_none())]);
        warn_of_idle(observer, idle, message!("without {}", setting("annotate")));
        let ((engine, mut plan), warnings) = collecting_warnings(observer, |observer| {
            self.prepare(builder, inputs, is_several, observer)
        })?;
        plan.warnings = warnings;
        let (done, failures) = self.do_tasks(&engine, &plan, observer)?;
        results::write(self, &engine, &mut plan, inputs, done, failures, observer)
    }

    /// Loads the engine, finds the recordings, reads the study's tables and claims the outputs.
    fn prepare(
        &self,
        builder: EngineBuilder,
        inputs: &[PathBuf],
        is_several: bool,
        observer: Observer,
    ) -> Result<(Engine, Plan), Error> {
        let first = &inputs[0];
        let mut builder = builder.settings(self.engine.clone());
        if !is_several && Media::at(first)?.is_none() {
            builder = builder.for_features();
        }
        let engine = builder.build_observed(observer)?;

        let (root, recordings) = if is_several {
            let outputs: Vec<&Path> =
                self.out.iter().chain(&self.annotate).map(PathBuf::as_path).collect();
            inputs::find_videos(inputs, &outputs, observer)?
        } else {
            let root = first.parent().unwrap_or(Path::new(""));
            (root.to_owned(), with_ids(root, vec![first.clone()]))
        };
        let study = Study::read(self, &root, &recordings, observer)?;
        let plan = Plan::claim(self, &engine, inputs, is_several, &root, recordings, study)?;
        Ok((engine, plan))
    }

    /// What can be refused before any network is loaded.
    fn check_names(&self, is_several: bool, first: &Path) -> Result<(), Error> {
        let refusal = |path: &Path, cause: Message| {
            Err(Error::Unsuitable(message!("{}: {cause}", path.display())))
        };
        let mut files = vec![&self.summary, &self.report];
        if is_several {
            let is_file_name = |path: &&PathBuf| {
                path.is_file() || (!path.is_dir() && inputs::has_file_extension(path))
            };
            if let Some(out) = self.out.as_ref().filter(is_file_name) {
                return refusal(
                    out,
                    message!(
                        "several videos get a table each, so they need a folder as {}; for one \
                         table of all, {}",
                        setting("out"),
                        set("summary")
                    ),
                );
            }
            if let Some(annotate) = self.annotate.as_ref().filter(is_file_name) {
                return refusal(
                    annotate,
                    message!("several videos need a folder as {}", setting("annotate")),
                );
            }
        } else {
            files.extend([&self.out, &self.annotate]);
            if let Some(annotate) = &self.annotate {
                avc_vision::container_of(annotate)?;
                if !is_video(first) {
                    return refusal(
                        first,
                        message!("it is no video, which {} needs", setting("annotate")),
                    );
                }
            }
        }
        match files.into_iter().flatten().find(|path| path.is_dir()) {
            Some(folder) => refusal(folder, "it is a folder; name a file".into()),
            None => Ok(()),
        }
    }

    /// The results in the order of the tasks, and why each other one has none.
    fn do_tasks(
        &self,
        engine: &Engine,
        plan: &Plan,
        observer: Observer,
    ) -> Result<(Vec<FileResult>, Vec<Message>), Error> {
        let result_of = |task: &Task, estimates| {
            FileResult::of(self, engine.model(), &plan.study, task, estimates, observer)
        };
        let mut outcomes = Vec::new();
        for task in &plan.tasks {
            let earlier = finished::read(task, engine, observer)?;
            outcomes.push(earlier.map(|estimates| result_of(task, estimates)).transpose()?.map(Ok));
        }
        let is_finished = Vec::from_iter(outcomes.iter().map(Option::is_some));
        let outcomes = Mutex::new(outcomes);
        let work = |index: usize| -> Result<(), Error> {
            let task = &plan.tasks[index];
            let outcome = match task.complete(self, engine, observer) {
                Err(error) if plan.is_several && !error.stops_every_recording() => {
                    task.outputs().try_for_each(Output::remove_outdated)?;
                    warn(observer, message!("{error}; `{}` is left out", task.id));
                    Err(Message::of(error))
                }
                estimates => Ok(result_of(
                    task,
                    estimates.inspect_err(|error| plan.remove_outdated(error))?,
                )?),
            };
            outcomes.lock().unwrap_or_else(PoisonError::into_inner)[index] = Some(outcome);
            Ok(())
        };
        if plan.is_several {
            let names = Vec::from_iter(plan.tasks.iter().map(|task| task.id.clone()));
            side_by_side(&names, Shard::WHOLE, |index| is_finished[index], observer, work)?;
        } else {
            work(0)?;
        }

        let mut done = Vec::new();
        let mut failures = Vec::new();
        for outcome in
            outcomes.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().flatten()
        {
            match outcome {
                Ok(result) => done.push(result),
                Err(cause) => failures.push(cause),
            }
        }
        Ok((done, failures))
    }
}
