//! `dataset.toml`.

use std::collections::BTreeSet;
use std::path::Path;

use avc_core::LabelScale;
use avc_features::{Preparation, Roles, Track, limits, read_text};
use avc_jobs::{text_or_value, write_atomically};
use serde::{Deserialize, Serialize};

use crate::{ErrorKind, Problem};

pub(crate) const FILE: &str = "dataset.toml";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Metadata {
    pub(crate) version: Option<u32>,
    #[serde(deserialize_with = "text_or_value")]
    pub(crate) label_range: Option<LabelScale>,
    pub(crate) fps: Option<f64>,
    pub(crate) extractor: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) feature_names: Vec<String>,
    /// The subjects that are called after their file, since nobody said who is in it. `None` if the dataset does not say.
    pub(crate) unnamed_subjects: Option<BTreeSet<String>>,
    #[serde(skip_serializing)]
    pub(crate) hold_labels: bool,
    #[serde(skip_serializing)]
    pub(crate) roles: Roles,
    /// `None` if the dataset does not say.
    pub(crate) applied: Option<Applied>,
    #[serde(flatten, skip_serializing)]
    pub(crate) unknown: toml::Table,
}

/// What was done to the features and labels before they were stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Applied {
    pub(crate) delay: f64,
    pub(crate) rating: Option<String>,
    pub(crate) features: Preparation,
}

/// The extractor that made a feature file, if it lies in the `features` of a dataset that records one.
///
/// # Errors
/// If that dataset's `dataset.toml` cannot be read, is invalid or is of a later version.
pub fn recorded_extractor(file: &Path) -> Result<Option<String>, Problem> {
    Ok(Metadata::around(file)?.extractor)
}

/// Tells a track what was done to its file, if that lies in the `features` of a dataset that records it.
///
/// # Errors
/// If that dataset's `dataset.toml` cannot be read, is invalid or is of a later version.
pub fn set_recorded_preparation(track: &mut Track) -> Result<(), Problem> {
    let applied = Metadata::around(track.path())?.applied.unwrap_or_default();
    track.set_applied(applied.features);
    Ok(())
}

impl Metadata {
    /// The metadata of the dataset in whose `features` a file lies.
    fn around(file: &Path) -> Result<Self, Problem> {
        let file = std::path::absolute(file).unwrap_or_default();
        let features = file.parent().filter(|folder| folder.ends_with("features"));
        match features.and_then(Path::parent) {
            Some(dataset) => Self::read(dataset),
            None => Ok(Self::default()),
        }
    }

    /// What holds for its features alone, when they are used with other labels.
    pub(crate) fn of_features(&self) -> Self {
        let applied = self
            .applied
            .as_ref()
            .map(|applied| Applied { features: applied.features.clone(), ..Applied::default() });
        Self { applied, ..self.clone() }
    }

    pub(crate) fn read(folder: &Path) -> Result<Self, Problem> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let bad = |cause: String| Problem::new(ErrorKind::Format, &path, cause);
        let metadata: Self =
            toml::from_str(&read_text(&path)?).map_err(|cause| bad(cause.to_string()))?;
        if let Some(version) = metadata.version
            && version > VERSION
        {
            return Err(bad(format!(
                "its version is {version}, and this program reads up to {VERSION}; upgrade the \
                 program"
            )));
        }
        if let Some(fps) = metadata.fps {
            limits::check_rate(&path, fps)?;
        }
        if metadata.applied.as_ref().is_some_and(|applied| !applied.delay.is_finite()) {
            return Err(bad("`delay` must be a number of seconds".into()));
        }
        Ok(metadata)
    }

    pub(crate) fn write(self, folder: &Path) -> Result<(), Problem> {
        let text = toml::to_string(&Self { version: Some(VERSION), ..self })
            .map_err(std::io::Error::other);
        Ok(write_atomically(&folder.join(FILE), |file| file.write_all(text?.as_bytes()))?)
    }
}
