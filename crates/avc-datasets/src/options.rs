//! The settings of every job that reads a dataset or labels.

use std::path::PathBuf;
use std::str::FromStr;

use avc_core::{Dimension, LabelScale};
use avc_features::{Preparation, Roles, Schema};
use avc_jobs::{Message, given, message, setting, text_or_value};
use serde::{Deserialize, Deserializer, Serialize};

/// The HRI-AVC paper removes frames whose head angle is above this.
pub const TURNED_AWAY: f32 = 50.0;

/// Which of SEWA's three sets of labels is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    /// The `_A_` files.
    A,
    /// The `_V_` files, which suit a face model.
    #[default]
    V,
    /// The `_AV_` files.
    Av,
}

impl Rating {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::A => "a",
            Self::V => "v",
            Self::Av => "av",
        }
    }

    /// As a schema records it: not at all, if it is the default.
    pub(crate) fn recorded(self) -> Option<String> {
        (self != Self::default()).then(|| self.name().into())
    }
}

/// How long the raters lag behind the face.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Delay {
    /// A training run or a study finds it from its training data.
    Auto,
    /// A frame gets the label that was given this much later.
    #[serde(untagged)]
    Seconds(f64),
}

impl FromStr for Delay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<f64>() {
            Ok(seconds) if seconds.is_finite() => Ok(Self::Seconds(seconds)),
            _ if text.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            _ => Err("write a number, such as 0.5, or auto"),
        }
    }
}

/// How a dataset is read. Start from the default and set fields. What is `None` follows the model that the data is
/// read for, or else the dataset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The folder with a feature file for each SEWA segment or HRI-AVC bag; by default `features`
    /// in the dataset. A manifest's feature paths are looked up in it instead of beside the manifest.
    pub features: Option<PathBuf>,
    /// The extractor that made features of which nothing records it: a dataset's, or those that a model learned from.
    pub features_from: Option<String>,
    /// The range of the labels in the files, in place of the layout's.
    #[serde(deserialize_with = "text_or_value")]
    pub label_range: Option<LabelScale>,
    /// The rate of feature files that state none, and the rate that all are resampled to.
    pub fps: Option<f64>,
    /// Where features and labels differ in length, uses as many frames as both have.
    pub trim: bool,
    /// The columns of feature tables to use. A name that ends in `*` stands for all that start with it.
    pub columns: Vec<String>,
    /// The raters' lag. Labels that were stored with a delay keep it, and get no second one.
    #[serde(deserialize_with = "text_or_value")]
    pub delay: Option<Delay>,
    /// Makes frames invalid whose head is turned by more degrees. For bags, the default is 50.
    pub max_angle: Option<f32>,
    /// Appends the 3 jaw rotations to the features.
    pub jaw: Option<bool>,
    /// Holds features within ±4.
    pub clip_outliers: Option<bool>,
    /// Interpolates runs of up to this many invalid frames.
    pub fill_gaps: Option<usize>,
    /// Standardises each person's features by their own mean and deviation.
    pub per_person: Option<bool>,
    /// SEWA: which labels.
    pub rating: Option<Rating>,
    /// HRI-AVC: keeps P03, P05, P10 and P11, whom the paper leaves out.
    pub keep_excluded: bool,
    /// HRI-AVC: leaves out the warm-up trial, T00.
    pub drop_warm_up: bool,
    /// Roles for the columns of feature and label files, in place of those that they would get.
    #[serde(deserialize_with = "roles_or_text")]
    pub roles: Roles,
    /// Whether each label holds until the next. By default it does in what is plainly a log, with a row for each change.
    pub hold_labels: Option<bool>,
    /// What a label file holds whose column is named `value` or `rating`, if its path does not say.
    pub dimension: Option<Dimension>,
    /// The model or dataset that these follow, which is no demand of the user's.
    #[serde(skip)]
    pub(crate) followed: Option<Schema>,
}

/// For `deserialize_with`: takes roles as a map, or as `COLUMN=ROLE,...`.
///
/// # Errors
/// If they are neither.
pub fn roles_or_text<'de, D: Deserializer<'de>>(source: D) -> Result<Roles, D::Error> {
    Ok(text_or_value(source)?.unwrap_or_default())
}

impl Options {
    /// What is done to the features of clips.
    pub fn preparation(&self) -> Preparation {
        if let Some(followed) = &self.followed {
            return followed.preparation.clone();
        }
        let mut preparation = Preparation::default();
        preparation.max_angle = self.max_angle;
        preparation.jaw = self.jaw.unwrap_or(false);
        preparation.clip_outliers = self.clip_outliers.unwrap_or(false);
        preparation.fill_gaps = self.fill_gaps.unwrap_or(0);
        preparation.per_person = self.per_person.unwrap_or(false);
        preparation
    }

    pub(crate) fn given_delay(&self) -> Option<f64> {
        match self.delay? {
            Delay::Seconds(seconds) => Some(seconds),
            Delay::Auto => None,
        }
    }

    pub(crate) fn delay_seconds(&self) -> f64 {
        self.given_delay().or(self.followed.as_ref().map(|schema| schema.delay)).unwrap_or(0.0)
    }

    pub(crate) fn chosen_rating(&self) -> Rating {
        let recorded = self.followed.as_ref().and_then(|schema| schema.rating.as_deref());
        let followed = [Rating::A, Rating::Av].into_iter().find(|own| Some(own.name()) == recorded);
        self.rating.or(followed).unwrap_or_default()
    }

    pub(crate) fn holds_labels(&self) -> bool {
        self.hold_labels.unwrap_or(false)
    }

    /// Reads the columns that a model knows, prepared as they were for it.
    pub(crate) fn following(&self, schema: &Schema) -> Self {
        let columns = if schema.names.is_empty() { &self.columns } else { schema.columns() };
        Self {
            columns: columns.to_vec(),
            roles: self.roles.over(&schema.roles),
            followed: Some(schema.clone()),
            ..self.clone()
        }
    }

    /// A warning for each setting that [`following`](Self::following) this schema overrules.
    pub(crate) fn overruled_by(&self, schema: &Schema) -> Vec<Message> {
        fn differs<T: PartialEq>(asked: Option<T>, recorded: T) -> bool {
            asked.is_some_and(|asked| asked != recorded)
        }
        let recorded = &schema.preparation;
        let has_columns = !self.columns.is_empty() && !schema.names.is_empty();
        let settings = [
            ("columns", has_columns && self.columns != schema.columns()),
            ("max_angle", self.max_angle.is_some() && self.max_angle != recorded.max_angle),
            ("jaw", differs(self.jaw, recorded.jaw)),
            ("clip_outliers", differs(self.clip_outliers, recorded.clip_outliers)),
            ("fill_gaps", differs(self.fill_gaps, recorded.fill_gaps)),
            ("per_person", differs(self.per_person, recorded.per_person)),
        ];
        let warning = |name| {
            message!(
                "the features are prepared as the model records, and {} is ignored",
                setting(name)
            )
        };
        given(settings).into_iter().map(warning).collect()
    }
}
