//! `dataset.toml`.

use std::path::Path;

use avc_core::{LabelScale, write_atomically};
use avc_features::{limits, read_text};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{ErrorKind, Problem};

const FILE: &str = "dataset.toml";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Metadata {
    pub(crate) version: Option<u32>,
    #[serde(deserialize_with = "pair_or_text")]
    pub(crate) label_range: Option<LabelScale>,
    pub(crate) fps: Option<f64>,
    pub(crate) extractor: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) feature_names: Vec<String>,
    #[serde(flatten, skip_serializing)]
    pub(crate) unknown: toml::Table,
}

/// `[-1, 1]` or `"-1..1"`.
fn pair_or_text<'de, D: Deserializer<'de>>(source: D) -> Result<Option<LabelScale>, D::Error> {
    let scale = match toml::Value::deserialize(source)? {
        toml::Value::String(text) => text.parse().map_err(serde::de::Error::custom),
        pair => pair
            .try_into()
            .map_err(|_| serde::de::Error::custom("write the range as [LO, HI] with LO below HI")),
    };
    scale.map(Some)
}

/// The extractor that made a feature file, if it lies in the `features` of a dataset that records one.
pub fn recorded_extractor(file: &Path) -> Result<Option<String>, Problem> {
    let file = std::path::absolute(file).unwrap_or_default();
    let dataset =
        file.parent().filter(|folder| folder.ends_with("features")).and_then(Path::parent);
    Ok(dataset.map(Metadata::read).transpose()?.and_then(|metadata| metadata.extractor))
}

impl Metadata {
    pub(crate) fn read(folder: &Path) -> Result<Self, Problem> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let bad = |cause: String| Problem::new(ErrorKind::Format, &path, cause);
        let metadata: Self =
            toml::from_str(&read_text(&path)?).map_err(|cause| bad(cause.to_string()))?;
        if let Some(version) = metadata.version.filter(|&version| version > VERSION) {
            return Err(bad(format!(
                "its version is {version}, and this program reads up to {VERSION}; upgrade the program"
            )));
        }
        metadata.fps.map(|fps| limits::check_rate(&path, fps)).transpose()?;
        Ok(metadata)
    }

    pub(crate) fn write(self, folder: &Path) -> Result<(), Problem> {
        let text = toml::to_string(&Self { version: Some(VERSION), ..self })
            .map_err(std::io::Error::other);
        Ok(write_atomically(&folder.join(FILE), |file| file.write_all(text?.as_bytes()))?)
    }
}
