//! Whole recordings to datasets and predictions. It knows nothing of runs or studies, nor they of it.

mod assembly;
mod cache;
mod draft;
mod inputs;
mod picking;
mod predict;
mod recordings;

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use avc_datasets::{Options, Schema};
use avc_features::ErrorKind;
use avc_vision::{
    Extractor, FaceFinder, FaceStream, GroupRecording, GroupSettings, Media, Recording,
};
use serde::Serialize;
use serde_json::json;

use crate::jobs::{Job, JobFolder, Outputs, read_json};
use crate::{Error, Event, Observer, Shard};
use cache::Cache;
use inputs::Inputs;
pub use predict::{
    Estimates, Observation, PredictedFile, PredictedFiles, PredictedPerson, PredictionJob,
};

/// The folder of a dataset that shows who has which number in each recording.
const CONTACT_SHEETS: &str = "people";

/// Follows every person of a recording, in place of one face. Start from the default and set fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Everyone {
    /// How many people each recording shows, if that is known.
    pub people: Option<NonZeroUsize>,
}

impl Everyone {
    fn settings(self, image_fps: Option<f64>) -> GroupSettings {
        let mut settings = GroupSettings::default();
        settings.people = self.people;
        settings.image_fps = image_fps;
        settings
    }
}

/// Turns videos or images into a dataset. Start from the default and set fields.
///
/// ```no_run
/// use avc_experiments::Extraction;
/// use avc_vision::{FaceFinder, FaceModel, Runtime};
///
/// let finder = FaceFinder::load(Runtime::default())?;
/// let extractor = FaceModel::built_in();
/// let mut extraction = Extraction::default();
/// extraction.labels = Some("labels.csv".into());
/// let summary = extraction.run("videos".as_ref(), "data".as_ref(), &finder, &extractor, &|_| ())?;
/// assert!(summary.is_some_and(|summary| summary.samples > 0));
/// # Ok::<(), avc_experiments::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extraction {
    /// A table of `file,subject,arousal,valence`, with `start,end` for stretches or `time` for continuous ratings.
    pub labels: Option<PathBuf>,
    /// How labels are read and frames are prepared. For bags, `max_angle` defaults to 50.
    pub options: Options,
    /// This process's share of the recordings.
    pub shard: Shard,
    /// Makes a clip or bag of each person, or of the one that the labels' `person` column picks: a number,
    /// `left` or `right`. The contact sheets in the dataset's folder `people` show the numbers.
    pub everyone: Option<Everyone>,
    /// The topic of a ROS bag's images, if it has several.
    pub topic: Option<String>,
}

impl Default for Extraction {
    fn default() -> Self {
        Self {
            labels: None,
            options: Options::default(),
            shard: Shard::WHOLE,
            everyone: None,
            topic: None,
        }
    }
}

/// What went into the dataset, and what did not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ExtractionSummary {
    /// Clips or bags that were written.
    pub samples: usize,
    /// The frames that were looked at for all samples, written or not.
    pub frames: usize,
    /// Of those, the frames without a face.
    pub without_face: usize,
    /// Of those, the frames whose head is turned too far.
    pub turned_away: usize,
    /// Why each other recording or label was left out.
    pub left_out: Vec<String>,
}

impl fmt::Display for ExtractionSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { samples, frames, without_face, turned_away, left_out } = self;
        write!(
            f,
            "{samples} samples written and {} left out. Of {frames} frames, {without_face} have \
             no face and {turned_away} are turned away.",
            left_out.len()
        )
    }
}

impl Extraction {
    /// The features that an earlier extraction in `out` made, for [`ExtractorChoice::load`](avc_vision::ExtractorChoice::load)
    /// to make the same.
    pub fn features_in(out: &Path) -> Option<Schema> {
        let stored: serde_json::Value = read_json(&out.join("settings.json")).ok()?;
        let mut schema = Schema::new(0);
        schema.extractor = Some(stored["settings"]["extractor"].as_str()?.to_owned());
        Some(schema)
    }

    /// Extracts a video, a folder of videos or images, a SEWA folder or an HRI-AVC folder into `out`, or
    /// resumes there. A bad recording is reported and left out. Gives `None` while other shards are
    /// unfinished. Run again with other labels or options, it decodes only recordings that changed.
    ///
    /// # Errors
    /// If the labels cannot be read, the folder is another job's or is in use, or nothing could be extracted.
    pub fn run(
        &self,
        input: &Path,
        out: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<Option<ExtractionSummary>, Error> {
        if let Some(fps) = self.options.fps {
            avc_features::limits::check_rate(input, fps)?;
        }
        let inputs = Inputs::find(input, out, self, observer)?;
        let media = inputs.samples.iter().map(|sample| &sample.media);
        let outputs = Outputs::beside(media.chain(&self.labels));
        let folder = JobFolder::claim(out, Job::Extraction, &outputs, self.shard)?
            .with_settings(&json!({"extractor": extractor.name()}))?;
        let cache = Cache::new(&folder, &inputs, self, finder);
        if !cache.fill(self.shard, finder, extractor, observer)? {
            return Ok(None);
        }
        // Two shards may finish together.
        let _turn = folder.take_turn("assembly")?;
        let summary = assembly::write(out, &inputs, &cache, extractor, &self.options, observer)?;
        Ok(Some(summary))
    }
}

/// Refuses a recording with nobody in it.
fn follow_everyone(
    path: &Path,
    media: &Media,
    stream: FaceStream,
    settings: GroupSettings,
    observer: Observer,
) -> Result<GroupRecording, Error> {
    let warn = |error: &avc_vision::Error| observer(Event::Warning(&error.to_string()));
    let group = GroupRecording::of_stream(media, stream, settings, warn)?;
    if group.people() == 0 {
        return Err(nobody_in(path, group.doubts()));
    }
    Ok(group)
}

fn nobody_in(path: &Path, doubts: &[String]) -> Error {
    let doubts: String = doubts.iter().map(|doubt| format!("{doubt}; ")).collect();
    let cause = format!("no face was found; {doubts}for very small faces, set `min_face`");
    avc_features::Error::new(ErrorKind::NoUsableFrames, path, cause).into()
}

/// The others are one recording's own, and the job goes on without it.
fn stops_every_recording(error: &Error) -> bool {
    use avc_vision::Error::{Cancelled, Ffmpeg, Network, OtherFeatures};
    matches!(
        error,
        Error::File(_) | Error::Vision(Cancelled | Ffmpeg(_) | Network(_) | OtherFeatures(_))
    )
}

/// The warning for one face that was followed among others.
fn company_warning(path: &Path, recording: &Recording) -> Option<String> {
    let signs = recording.company()?;
    Some(format!(
        "{}: one face is followed, but {signs}; to keep people apart, set `everyone`",
        path.display()
    ))
}

/// The warning for a folder whose images are at these frames.
fn missing_frames(folder: &Path, frames: &[usize]) -> String {
    let missing = frames.last().map_or(0, |last| last + 1) - frames.len();
    format!(
        "{}: its images' numbers skip {missing} frames, which count as frames without a face",
        folder.display()
    )
}

/// The warning for those of these files that may be recordings in another format.
fn unknown_formats<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Option<String> {
    let unknown: Vec<&PathBuf> = files.into_iter().filter(|path| Media::is_unknown(path)).collect();
    let first = unknown.first()?.display();
    Some(format!(
        "{} files, such as {first}, are left out: the formats that are read are {}",
        unknown.len(),
        Media::FORMATS
    ))
}
