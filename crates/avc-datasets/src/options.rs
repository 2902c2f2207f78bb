use std::path::PathBuf;

use avc_core::LabelScale;
use avc_features::{Preparation, Schema};
use serde::{Deserialize, Serialize};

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
    /// Seconds by which the raters lag: a frame gets the label given this much later.
    pub delay: f64,
    /// What is done to the features. For bags, `max_angle` defaults to 50.
    pub preparation: Preparation,
    /// SEWA: which labels.
    pub rating: Rating,
    /// HRI-AVC: keeps P03, P05, P10 and P11, whom the paper leaves out.
    pub keep_excluded: bool,
    /// HRI-AVC: leaves out the warm-up trial, T00.
    pub drop_warm_up: bool,
}

impl Options {
    /// The preparation of bags, whose `max_angle` defaults to 50.
    pub fn for_bags(&self) -> Preparation {
        let mut preparation = self.preparation.clone();
        preparation.max_angle = preparation.max_angle.or(Some(crate::load::TURNED_AWAY));
        preparation
    }

    /// Reads the columns that a model knows, prepared as they were for it.
    #[must_use]
    pub fn matching(mut self, schema: &Schema) -> Self {
        if !schema.names.is_empty() {
            self.columns = schema.columns().to_vec();
        }
        self.preparation = schema.preparation.clone();
        self
    }
}
