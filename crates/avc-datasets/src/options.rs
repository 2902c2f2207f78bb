use std::path::PathBuf;

use avc_core::{Dimension, LabelScale};
use avc_features::{Preparation, Roles, Schema};
use serde::{Deserialize, Serialize};

use crate::{Layout, Listing};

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
    /// As a schema records it: not at all, if it is the default.
    pub(crate) fn recorded(self) -> Option<String> {
        (self != Self::default()).then(|| format!("{self:?}").to_lowercase())
    }
}

/// How a dataset is read. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The folder with a feature file for each SEWA segment or HRI-AVC bag; by default `features`
    /// in the dataset. A manifest's feature paths are looked up in it instead of beside the manifest.
    pub features: Option<PathBuf>,
    /// The range of the labels in the files, in place of the layout's.
    pub label_range: Option<LabelScale>,
    /// The rate of feature files that state none, and the rate that all are resampled to.
    pub fps: Option<f64>,
    /// Where features and labels differ in length, uses as many frames as both have.
    pub trim: bool,
    /// The columns of feature tables to use. A name that ends in `*` stands for all that start with it.
    pub columns: Vec<String>,
    /// Seconds by which the raters lag: a frame gets the label given this much later. Labels that were
    /// stored with a delay keep it, and get no second one.
    pub delay: f64,
    /// What is done to the features. For bags, `max_angle` defaults to 50.
    pub preparation: Preparation,
    /// SEWA: which labels.
    pub rating: Rating,
    /// HRI-AVC: keeps P03, P05, P10 and P11, whom the paper leaves out.
    pub keep_excluded: bool,
    /// HRI-AVC: leaves out the warm-up trial, T00.
    pub drop_warm_up: bool,
    /// Roles for the columns of feature and label files, in place of those that they would get.
    pub roles: Roles,
    /// Each label holds until the next, as in a log that has a row only when a value changes.
    pub hold_labels: bool,
    /// What a label file holds whose column is named `value` or `rating`, if its path does not say.
    pub dimension: Option<Dimension>,
    /// The model or dataset that these follow, which is no demand of the user's.
    pub(crate) followed: Option<Schema>,
}

impl Options {
    /// The preparation of bags, whose `max_angle` defaults to 50.
    pub fn for_bags(&self) -> Preparation {
        let mut preparation = self.preparation.clone();
        preparation.max_angle = preparation.max_angle.or(Some(crate::load::TURNED_AWAY));
        preparation
    }

    /// Reads the columns that a model knows, prepared as they were for it. The labels get its delay and
    /// rating, unless others are set.
    #[must_use]
    pub fn matching(mut self, schema: &Schema) -> Self {
        if !schema.names.is_empty() {
            self.columns = schema.columns().to_vec();
        }
        self.preparation = schema.preparation.clone();
        if self.delay == 0.0 {
            self.delay = schema.delay;
        }
        if self.rating == Rating::default() {
            let recorded = [Rating::A, Rating::Av]
                .into_iter()
                .find(|rating| rating.recorded() == schema.rating);
            self.rating = recorded.unwrap_or_default();
        }
        self.roles = self.roles.over(&schema.roles);
        self.followed = Some(schema.clone());
        self
    }

    /// The settings that [`matching`](Self::matching) this schema would overrule, as warnings.
    pub fn overruled_by(&self, schema: &Schema) -> Vec<String> {
        let asked = &self.preparation;
        let recorded = &schema.preparation;
        let has_other_columns = !self.columns.is_empty()
            && !schema.names.is_empty()
            && self.columns != schema.columns();
        let settings = [
            ("columns", has_other_columns),
            ("max_angle", asked.max_angle.is_some() && asked.max_angle != recorded.max_angle),
            ("jaw", asked.jaw && !recorded.jaw),
            ("clip_outliers", asked.clip_outliers && !recorded.clip_outliers),
            ("fill_gaps", asked.fill_gaps > 0 && asked.fill_gaps != recorded.fill_gaps),
            ("per_person", asked.per_person && !recorded.per_person),
        ];
        let mut warnings = Vec::new();
        for (name, is_overruled) in settings {
            if is_overruled {
                warnings.push(format!(
                    "the features are prepared as the model records, and the setting `{name}` is \
                     ignored"
                ));
            }
        }
        warnings
    }

    /// Warnings of the settings that are for another corpus.
    pub(crate) fn unused_by(&self, listing: &Listing) -> Vec<String> {
        let layout = listing.layout;
        let stored = listing.metadata.applied.as_ref().and_then(|applied| applied.rating.clone());
        let has_rating = self.rating != Rating::default()
            && self.rating.recorded() != stored
            && self.followed.is_none();
        let settings = [
            ("rating", has_rating, Layout::Sewa),
            ("keep_excluded", self.keep_excluded, Layout::HriAvc),
            ("drop_warm_up", self.drop_warm_up, Layout::HriAvc),
        ];
        let mut warnings = Vec::new();
        for (name, is_set, own) in settings {
            if is_set && own != layout {
                warnings.push(format!(
                    "the setting `{name}` is for {own} folders, and has no effect on a {layout} \
                     dataset"
                ));
            }
        }
        warnings
    }
}
