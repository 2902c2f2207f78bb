//! Recordings to tables of estimates, with a summary, a report and an annotated video.

mod batch;
mod estimates;
mod everyone;
mod media;
mod one_face;
mod page;
mod results;
mod summary;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use avc_features::list_folder;
use avc_vision::{Extractor, FaceFinder, Media};

use super::Everyone;
use super::recordings::{search, with_ids};
use crate::jobs::Outputs;
use crate::{Error, Event, Observer, Predictor};
pub use estimates::{Estimates, Observation};
use media::{is_video, media_at};
use results::Results;
pub use results::{PredictedFile, PredictedFiles, PredictedPerson};

/// Predicts one recording or a study's, and writes whichever results are named. Start from [`new`](Self::new)
/// and set fields.
///
/// ```no_run
/// use avc_experiments::{Everyone, Model, PredictionJob, Predictor};
/// use avc_vision::{FaceFinder, FaceModel, Runtime};
///
/// let model = Model::starter();
/// let finder = FaceFinder::load(Runtime::default())?;
/// let mut job = PredictionJob::new(Predictor::new(&model));
/// job.everyone = Some(Everyone::default());
/// job.out = Some("tables".into());
/// job.summary = Some("summary.csv".into());
/// println!("{}", job.run(&["videos".into()], &finder, &FaceModel::built_in(), &|_| ())?);
/// # Ok::<(), avc_experiments::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PredictionJob<'a> {
    /// The model, and how it predicts.
    pub predictor: Predictor<'a>,
    /// Without it, one face is followed, and is person 0.
    pub everyone: Option<Everyone>,
    /// The table of one recording, or the folder for those of several videos, in which the job resumes.
    pub out: Option<PathBuf>,
    /// A table with a row for each file, person and event.
    pub summary: Option<PathBuf>,
    /// The table of `file,start,end,event` to read. Without it, the event is the whole file.
    pub events: Option<PathBuf>,
    /// The event whose mean is subtracted from each person's levels in the summary.
    pub baseline: Option<String>,
    /// A copy of the video with each person's box, number and values, or a folder for those of several.
    pub annotate: Option<PathBuf>,
    /// One HTML page with each person's curves.
    pub report: Option<PathBuf>,
}

impl<'a> PredictionJob<'a> {
    /// With nothing to write yet.
    pub fn new(predictor: Predictor<'a>) -> Self {
        Self {
            predictor,
            everyone: None,
            out: None,
            summary: None,
            events: None,
            baseline: None,
            annotate: None,
            report: None,
        }
    }

    /// Whether [`run`](Self::run) takes these for videos that get a table each. A folder of images is one recording.
    pub fn takes_as_several(&self, inputs: &[PathBuf]) -> bool {
        let [input] = inputs else { return inputs.len() > 1 };
        let out = self.out.as_deref();
        let names_a_folder =
            out.is_some_and(|out| out.is_dir() || out.to_string_lossy().ends_with(['/', '\\']));
        if !input.is_dir() || is_video(input) {
            return names_a_folder && is_video(input);
        }
        let has_videos = || {
            search(input, &[], false, &|_| ())
                .is_ok_and(|found| found.iter().any(|path| is_video(path)))
        };
        let names_a_table = !names_a_folder && out.is_some_and(has_file_extension);
        match Media::at(input) {
            Ok(Some(images)) => {
                let entries = list_folder(input).unwrap_or_default();
                let videos = entries.iter().filter(|(_, path)| is_video(path)).count();
                (names_a_folder && has_videos())
                    || (!names_a_table && videos > images.files().len())
            }
            // EMOCA leaves a video beside its arrays.
            _ if names_a_table => has_videos() && avc_features::Track::read(input).is_err(),
            _ => has_videos(),
        }
    }

    /// Predicts a video or images, or several videos or folders of them. Those are done side by side, and resumed
    /// when it is run again. A bad one among them is reported and left out.
    ///
    /// # Errors
    /// If nothing can be predicted, if the events do not suit the inputs, or if an output would replace an input.
    pub fn run(
        &self,
        inputs: &[PathBuf],
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<PredictedFiles, Error> {
        if self.takes_as_several(inputs) {
            return self.run_on_several(inputs, finder, extractor, observer);
        }
        let input = inputs.first().ok_or_else(|| Error::Unsuitable("there is no input".into()))?;
        let mut results = self.begin_one(input, media_at(input)?.files(), observer)?;
        let (estimates, warnings) =
            self.predict(input, self.out.as_deref(), finder, extractor, observer)?;
        results.add(0, &estimates)?;
        let predicted = results.finish(&warnings, Vec::new())?;
        if let Some(out) = &self.annotate {
            estimates.annotate(input, out)?;
        }
        Ok(predicted)
    }

    /// Like [`run`](Self::run), for a feature file or an EMOCA folder, which holds one person.
    ///
    /// # Errors
    /// Likewise, and if `everyone` or `annotate` is set.
    pub fn run_on_features(
        &self,
        input: &Path,
        observer: Observer,
    ) -> Result<PredictedFiles, Error> {
        if self.everyone.is_some() {
            let cause = "it is no video and has no images, which the setting `everyone` needs";
            return Err(Error::Unsuitable(format!("{}: {cause}", input.display())));
        }
        let mut results = self.begin_one(input, &[input.to_owned()], observer)?;
        let table = self.predictor.table_of_features(input, observer)?;
        if let Some(out) = &self.out {
            table.write(out)?;
        }
        results.add(0, &Estimates::of_table(table, &[], None))?;
        results.finish(&[], Vec::new())
    }

    fn begin_one<'r>(
        &'r self,
        input: &Path,
        files: &[PathBuf],
        observer: Observer<'r>,
    ) -> Result<Results<'r>, Error> {
        let outputs = self.check_outputs(files)?;
        for path in self.out.iter().chain(&self.annotate) {
            outputs.check_file(path)?;
        }
        self.check_distinct(self.out.iter().chain(&self.annotate))?;
        if let Some(out) = &self.annotate {
            avc_vision::check_annotated_name(out)?;
            if !is_video(input) {
                let cause = "it is no video, which the setting `annotate` needs";
                return Err(Error::Unsuitable(format!("{}: {cause}", input.display())));
            }
        }
        let root = input.parent().unwrap_or(Path::new(""));
        Results::new(self, root, &with_ids(root, vec![input.to_owned()]), observer)
    }

    /// Checks the summary and the report, and gives what the other outputs must spare.
    fn check_outputs<'p>(
        &'p self,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<Outputs, Error> {
        let outputs = self.predictor.outputs_beside(inputs.into_iter().chain(&self.events));
        for path in self.summary.iter().chain(&self.report) {
            outputs.check_file(path)?;
            if path.is_dir() {
                return Err(Error::Unsuitable(format!(
                    "{}: it is a folder; name a file",
                    path.display()
                )));
            }
        }
        Ok(outputs)
    }

    /// These outputs, the summary and the report.
    fn check_distinct<'p>(
        &'p self,
        others: impl Iterator<Item = &'p PathBuf>,
    ) -> Result<(), Error> {
        let mut taken = HashSet::new();
        for path in others.chain(&self.summary).chain(&self.report) {
            let absolute = std::path::absolute(path).unwrap_or_default();
            if !taken.insert(absolute) {
                return Err(Error::Unsuitable(format!(
                    "{}: two outputs have this name; change one",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// Writes the recording's table, and also gives the warnings that the observer heard.
    fn predict(
        &self,
        input: &Path,
        out: Option<&Path>,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<(Estimates, Vec<String>), Error> {
        let warnings = Mutex::new(Vec::new());
        let listener = |event: Event| {
            if let Event::Warning(warning) = event {
                warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_owned());
            }
            observer(event);
        };
        let estimates = if let Some(everyone) = self.everyone {
            let estimates =
                self.predictor.everyone(input, finder, extractor, everyone, &listener)?;
            if let Some(out) = out {
                estimates.write(out)?;
            }
            estimates
        } else {
            let (table, faces) = self.predictor.follow_one(input, finder, extractor, &listener)?;
            if let Some(out) = out {
                table.write(out)?;
            }
            Estimates::of_table(table, &faces, self.predictor.topic.clone())
        };
        Ok((estimates, warnings.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }
}

/// Whether its name is that of a table or a video, and so not meant for a folder.
fn has_file_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ["csv", "tsv", "txt"].contains(&extension.as_str()) || is_video(path)
}
