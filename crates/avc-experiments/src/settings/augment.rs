//! From a dataset to a dataset of its blends.

use std::path::Path;

use avc_augment::{Augmenter, Balance};
use avc_core::Part;
use avc_datasets::{Dataset, Layout, Listing, Options, SplitBy};
use avc_jobs::{Job, Observer, Outputs, message, setting, write_text};
use serde::{Deserialize, Serialize};

use super::BlendSettings;
use crate::Error;
use crate::blends::{self, BLEND_FILES, write_blends};
use crate::preview::{self, FacePainter};

/// The settings for blending a dataset's training clips.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AugmentSettings {
    /// How the dataset is read.
    #[serde(flatten)]
    pub data: Options,
    /// How its clips are blended.
    #[serde(flatten)]
    pub blending: BlendSettings,
    /// Fixes the split and the blends. The default is 0.
    pub seed: Option<u64>,
    /// Draws the split this way, as a training run with the same seed does.
    pub split_by: Option<SplitBy>,
    /// Blends all clips, not only the train split.
    pub all: bool,
    /// Replaces what is not the earlier blends of this dataset.
    pub overwrite: bool,
}

impl AugmentSettings {
    /// Writes the blends as a manifest dataset, with their `plan.json`, and the label space before and after as
    /// `balance.svg`.
    ///
    /// # Errors
    /// If the data has bags or cannot be split or blended, or if `out` holds files that may not be replaced.
    pub fn run(&self, dataset: &Path, out: &Path, observer: Observer) -> Result<Balance, Error> {
        let (augmenter, data) = self.prepare(dataset, observer)?;
        let outputs = Outputs::new(Job::Augment, data.sources(), self.overwrite);
        outputs.write_together(out, &BLEND_FILES, &[dataset.into()], |draft| {
            let found = Listing::find(out, &Options::default()).ok().flatten();
            if let Some(corpus) = found.filter(|found| found.layout() != Layout::Manifest) {
                let cause = format!("a manifest would hide the {} corpus in it", corpus.layout());
                return Err(Error::Unsuitable(message!(
                    "{}: {cause}; name another folder",
                    out.display()
                )));
            }
            write_blends(&data, &augmenter, self.blending.clip_frames, draft, observer)
        })
    }

    /// Writes one page that shows a few of those blends beside their parents, as the paper's Figure 4 does.
    ///
    /// # Errors
    /// If the data has bags or cannot be split or blended, or if `out` may not be replaced.
    pub fn preview(
        &self,
        dataset: &Path,
        out: &Path,
        paint: FacePainter,
        observer: Observer,
    ) -> Result<(), Error> {
        let (augmenter, data) = self.prepare(dataset, observer)?;
        let file =
            Outputs::new(Job::Augment, data.sources(), self.overwrite).claim(out, [dataset])?;
        let parents = blends::parents(data.samples(), self.blending.clip_frames)?;
        let plan = blends::plan(&augmenter, &parents, observer)?;
        let page = preview::page(&plan, &parents, data.schema(), paint)?;
        Ok(file.write(|path| write_text(path, &page.finish()))?)
    }

    /// Gives the clips that are blended too.
    fn prepare(&self, dataset: &Path, observer: Observer) -> Result<(Augmenter, Dataset), Error> {
        if self.all && self.split_by.is_some() {
            let cause = message!("{} cannot be used with {}", setting("all"), setting("split_by"));
            return Err(Error::Unsuitable(cause));
        }
        let seed = self.seed.unwrap_or(0);
        let augmenter = self.blending.builder()?.seed(seed).build()?;
        let mut data = Dataset::open(dataset, &self.data)?;
        data.report_warnings(observer);
        if !self.all {
            let split = data.split(self.split_by, seed).map_err(|cause| {
                Error::Unsuitable(message!("{cause}; {} blends every clip", setting("all")))
            })?;
            data = data.part(&split, Part::Train);
        }

        Ok((augmenter, data))
    }
}
