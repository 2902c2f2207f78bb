//! The settings of an engine, which flags, a TOML file and Python's keywords fill.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use avc_datasets::{Roles, roles_or_text};
use avc_features::Schema;
use avc_models::{Device, InferenceSettings, Model};
use avc_vision::{Excerpt, Extra, ExtractorChoice};
use serde::{Deserialize, Serialize};

/// How faces are found and turned into features. Start from the default and set fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FaceSettings {
    /// What makes the features.
    #[serde(flatten)]
    pub extractor: ExtractorChoice,
    /// Also searches in tiles, for faces down to this many pixels.
    pub min_face: Option<u32>,
    /// Keeps every person of a recording, and not only the one who is there longest. A stream always does.
    pub everyone: bool,
    /// How many people each recording shows, if that is known.
    pub people: Option<NonZeroUsize>,
    /// The topic of a ROS bag's images, if it has several.
    pub topic: Option<String>,
}

/// The settings of an [`Engine`](crate::Engine). Start from the default and set fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// How faces are found and turned into features.
    #[serde(flatten)]
    pub faces: FaceSettings,
    /// What the model sees of a recording.
    #[serde(flatten)]
    pub inference: InferenceSettings,
    /// Which of a recording's frames are predicted.
    #[serde(flatten)]
    pub excerpt: Excerpt,
    /// What else is measured of each face of a recording.
    pub with: Vec<Extra>,
    /// The rate of an input that states none. It makes images the frames of one recording.
    pub fps: Option<f64>,
    /// A face that is turned by more degrees is not used. A stream's default is the model's limit, or else 50.
    pub max_angle: Option<f32>,
    /// Seconds for which a stream holds the estimate of an unusable face. The default is 2.
    pub hold: Option<f64>,
    /// Makes the estimates relative to this photo, video or feature file of the same person's neutral face.
    pub neutral: Option<PathBuf>,
    /// Makes each person's estimates relative to their mean over this many seconds from when they appear.
    pub neutral_seconds: Option<f64>,
    /// The extractor that made features of which nothing records it: a feature file's, or those that the model learned from.
    pub features_from: Option<String>,
    /// The head poses of a feature file, for a model that uses them.
    pub pose: Option<PathBuf>,
    /// Roles for the columns of a feature file, beside those that the model records.
    #[serde(deserialize_with = "roles_or_text")]
    pub roles: Roles,
    /// Where the model runs.
    pub device: Option<Device>,
}

impl Settings {
    /// The features that a model takes, with what these settings say of an extractor that it does not record.
    pub(crate) fn schema_of(&self, model: &Model) -> Schema {
        let mut schema = model.schema().clone();
        schema.extractor = schema.extractor.or(self.features_from.clone());
        schema
    }
}
