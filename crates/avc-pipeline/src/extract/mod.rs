//! Recordings and their labels to a dataset.

mod assembly;
mod cache;
mod inputs;
mod picking;
mod publish;

use std::fmt;
use std::path::{Path, PathBuf};

use avc_datasets::Options;
use avc_jobs::{
    Cancel, Job, JobFolder, Message, Observer, Outputs, SETTINGS, SettingsFile, Shard, given,
    message, setting, warn_of_idle,
};
use avc_vision::Extractors;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::faces::FaceReader;
use crate::{Error, FaceSettings};
use cache::Cache;
use inputs::Inputs;

/// The folder of a dataset that shows who has which number in each recording.
const CONTACT_SHEETS: &str = "people";

/// Turns videos or images into a dataset. Start from the default and set fields.
///
/// ```no_run
/// let mut extraction = avc_pipeline::Extraction::default();
/// extraction.labels = Some("labels.csv".into());
/// let summary = extraction.run("videos".as_ref(), "data".as_ref(), &|_| ())?;
/// assert!(summary.is_some_and(|summary| summary.samples > 0));
/// # Ok::<(), avc_pipeline::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Extraction {
    /// How faces are found and turned into features. With `everyone`, each person gives a clip or bag, or the one
    /// that the labels' `person` column picks: a number, `left` or `right`.
    #[serde(flatten)]
    pub faces: FaceSettings,
    /// How labels are read and frames are prepared. For bags, `max_angle` defaults to 50.
    #[serde(flatten)]
    pub options: Options,
    /// A table of `file,subject,arousal,valence`, with `start,end` for stretches or `time` for continuous ratings.
    pub labels: Option<PathBuf>,
    /// Seconds that are added to that table's times, to put them on the recordings' clock.
    pub offset: Option<f64>,
    /// Writes a picture of each recording's people with their numbers into the dataset's folder `people`.
    pub contact_sheets: bool,
    /// This process's share of the recordings.
    pub shard: Option<Shard>,
    /// Replaces what is not the earlier dataset of this input.
    pub overwrite: bool,
    /// Stops it from another thread. The recordings that are finished are kept.
    #[serde(skip)]
    pub cancel: Cancel,
}

/// What went into the dataset, and what did not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ExtractionSummary {
    /// Clips or bags that were written.
    pub samples: usize,
    /// The frames that were looked at for all samples, written or not.
    pub frames: usize,
    /// How many of those frames are without a face.
    pub without_face: usize,
    /// How many of those frames show a head that is turned too far.
    pub turned_away: usize,
    /// Why each other recording or label was left out.
    pub left_out: Vec<Message>,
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
    /// Extracts a video, a folder of videos or images, a SEWA folder or an HRI-AVC folder into `out`, or
    /// resumes there. A bad recording is in the summary's `left_out`. Gives `None` while other shards are
    /// unfinished. Run again with other labels or options, it decodes only recordings that changed.
    ///
    /// # Errors
    /// If the labels cannot be read, the folder is another job's or is in use, or nothing could be extracted.
    pub fn run(
        &self,
        input: &Path,
        out: &Path,
        observer: Observer,
    ) -> Result<Option<ExtractionSummary>, Error> {
        if let Some(fps) = self.options.fps {
            avc_features::limits::check_rate(input, fps)?;
        }
        let idle = given([("offset", self.offset.is_some() && self.labels.is_none())]);
        warn_of_idle(observer, idle, message!("without {}", setting("labels")));
        // An extraction that is resumed keeps its extractor, with its crop and its checkpoint.
        let earlier = SettingsFile::read(out).ok();
        let recorded = earlier.as_ref().and_then(|earlier| earlier.settings["extractor"].as_str());
        let chosen = self.faces.extractor.extractor.clone();
        let Extractors(kinds) = chosen.or(recorded.and_then(Extractors::named)).unwrap_or_default();
        let inputs = Inputs::find(input, out, self, observer)?;
        let reader = FaceReader::load(&self.faces, &kinds, recorded, observer)?;

        let media = inputs.samples.iter().map(|sample| &sample.media);
        let read = media.chain(&self.labels).chain(&self.faces.extractor.weights);
        let mut outputs = Outputs::new(Job::Extract, read, self.overwrite);
        let cache = Cache::new(out, &inputs, self, &mut outputs)?;
        // The mark of its settings says which input the dataset is made of.
        let settings_file = outputs
            .claim_listed(&out.join(SETTINGS), [input], || cache.may_be_earlier_work(out))?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let folder =
            JobFolder::claim(out, &outputs, &json!({"extractor": reader.extractor.name()}), shard)?;

        if !cache.fill(shard, &reader, observer)? {
            return Ok(None);
        }
        // Two shards may finish together.
        let _turn = folder.take_turn("assembly")?;
        let summary =
            assembly::write(out, &inputs, &cache, &*reader.extractor, &self.options, observer)?;
        settings_file.mark()?;
        Ok(Some(summary))
    }
}
