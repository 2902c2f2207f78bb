use avc_core::LabelScale;
use serde::{Deserialize, Serialize};

use crate::Preparation;

/// What a dataset's numbers mean. A model records that of its training data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schema {
    /// Features in a frame.
    pub width: usize,
    /// The features' names; none if they are unknown.
    pub names: Vec<String>,
    /// Frames a second, if known.
    pub fps: Option<f64>,
    /// What made the features, if known: a name, and perhaps a colon and a hash of its weights.
    pub extractor: Option<String>,
    /// What was done to them after reading.
    pub preparation: Preparation,
    /// The range of the labels.
    pub scale: LabelScale,
}

impl Schema {
    /// Unnamed features at an unknown rate, with labels in -1..1.
    pub fn new(width: usize) -> Self {
        Self {
            width,
            names: Vec::new(),
            fps: None,
            extractor: None,
            preparation: Preparation::default(),
            scale: LabelScale::SIGNED,
        }
    }

    /// Why features of `other` cannot stand in for these, if they cannot. Rates and label scales
    /// may differ, since they convert.
    pub fn conflict(&self, other: &Self) -> Option<String> {
        if let Some((own, other)) = self
            .extractor
            .as_ref()
            .zip(other.extractor.as_ref())
            .filter(|(a, b)| !same_extractor(a, b))
        {
            return Some(format!(
                "features from the extractor `{other}`, where those of `{own}` are needed"
            ));
        }
        if self.width != other.width {
            return Some(format!(
                "{} features in a frame, where {} are needed",
                other.width, self.width
            ));
        }
        let differing =
            self.names.iter().zip(&other.names).find(|(a, b)| a.to_lowercase() != b.to_lowercase());
        differing.map(|(own, other)| format!("the feature `{other}`, where `{own}` is needed"))
    }

    /// The columns to read from a table: the names, without those that the preparation appends.
    pub fn columns(&self) -> &[String] {
        &self.names[..self.names.len().saturating_sub(if self.preparation.jaw { 3 } else { 0 })]
    }
}

/// A bare name stands for any weights.
fn same_extractor(a: &str, b: &str) -> bool {
    let is_bare_name_of = |name: &str, other: &str| {
        other.split(':').next().is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    a == b || is_bare_name_of(a, b) || is_bare_name_of(b, a)
}
