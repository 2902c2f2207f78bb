use avc_core::{Av, Dimension, LabelScale};
use avc_jobs::{Message, message, set_to, setting};
use serde::{Deserialize, Serialize};

use crate::front_end::JAW_NAMES;
use crate::{Preparation, Roles};

/// No other tool gives its features, and they are as many as EMOCA's.
const MESH: &str = "mesh";

/// What a dataset's numbers mean. A model records that of its training data.
///
/// ```
/// use avc_features::Schema;
///
/// let model = Schema::new(50);
/// let mut data = Schema::new(50);
/// data.fps = Some(25.0);
/// assert_eq!(model.conflict(&data), None);
/// assert!(model.conflict(&Schema::new(52)).is_some());
/// ```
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
    /// Joined extractors have `+` between them.
    pub extractor: Option<String>,
    /// What was done to them after reading.
    pub preparation: Preparation,
    /// The range of the labels.
    pub scale: LabelScale,
    /// Seconds by which the labels were moved earlier, for the raters' lag.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub delay: f64,
    /// Which of a corpus's sets of labels was read, if not the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<String>,
    /// Whether each label held until the next.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hold_labels: bool,
    /// The roles that columns were given.
    #[serde(default, skip_serializing_if = "Roles::is_empty")]
    pub roles: Roles,
    /// The dimension, if the labels have only one. A model then gives NaN for the other. In a dataset's samples it
    /// fills both fields, since a frame counts only if both have a value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Dimension>,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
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
            delay: 0.0,
            rating: None,
            hold_labels: false,
            roles: Roles::default(),
            only: None,
        }
    }

    /// The pair with NaN for a dimension that the labels lack.
    pub fn alone(&self, pair: Av) -> Av {
        self.only.map_or(pair, |only| only.alone(pair))
    }

    /// The pair with the labels' one dimension in both fields, if they have only one.
    pub fn doubled(&self, pair: Av) -> Av {
        self.only.map_or(pair, |only| only.in_both(pair))
    }

    /// Why the features of the `other` extractor cannot stand in for these, if they cannot.
    pub fn extractor_conflict(&self, other: &str) -> Option<Message> {
        let own = self.extractor.as_deref().filter(|own| !same_extractor(own, other))?;
        let conflict =
            message!("features from the extractor `{other}`, where those of `{own}` are needed");
        let kinds = |name: &str| {
            Vec::from_iter(name.split('+').filter_map(|part| part.split(':').next())).join("+")
        };
        if kinds(own) == kinds(other) {
            return Some(conflict);
        }
        Some(message!("{conflict}; to make those, {}", set_to("extractor", kinds(own))))
    }

    /// Why features of `other` cannot stand in for these, if they cannot. Rates and label scales
    /// may differ, since they convert.
    pub fn conflict(&self, other: &Self) -> Option<Message> {
        if let Some(conflict) =
            other.extractor.as_deref().and_then(|own| self.extractor_conflict(own))
        {
            return Some(conflict);
        }
        if self.width != other.width {
            return Some(message!(
                "{} features in a frame, where {} are needed",
                other.width,
                self.width
            ));
        }
        for (own, other) in self.names.iter().zip(&other.names) {
            if own.to_lowercase() != other.to_lowercase() {
                return Some(message!("the feature `{other}`, where `{own}` is needed"));
            }
        }
        None
    }

    /// Refuses `mesh` features on one side, where the other does not say what made its own. What we make is recorded, so
    /// those are most likely another tool's. The widths of our other extractors give a mix-up away by themselves.
    pub fn unrecorded_extractor(&self, other: &Self) -> Option<Message> {
        let recorded = match (&self.extractor, &other.extractor) {
            (Some(name), None) | (None, Some(name)) => name,
            _ => return None,
        };
        if !recorded.eq_ignore_ascii_case(MESH) {
            return None;
        }
        let pair = match self.extractor {
            Some(_) => {
                format!("features of an unknown extractor, where those of `{recorded}` are needed")
            }
            None => {
                format!("features of `{recorded}`, where those of an unknown extractor are needed")
            }
        };
        Some(message!("{pair}; if the two are the same, {}", set_to("features_from", recorded)))
    }

    /// Why features that were prepared like `other`'s cannot stand in for these at all, if they cannot.
    pub fn preparation_conflict(&self, other: &Self) -> Option<Message> {
        match (self.preparation.per_person, other.preparation.per_person) {
            (false, true) => Some(
                "features that are standardised for each person, where plain ones are needed"
                    .into(),
            ),
            (true, false) => Some(message!(
                "plain features, where those of {} are needed",
                setting("per_person")
            )),
            _ => None,
        }
    }

    /// The lesser ways in which `other`'s features were prepared otherwise than these.
    pub fn preparation_differences(&self, other: &Self) -> Vec<Message> {
        let mut differences = Vec::new();
        if self.names.is_empty()
            && let Some(first) = other.names.first()
        {
            differences.push(message!(
                "named features, from `{first}` on, which are taken by position since the others \
                 have no names"
            ));
        }
        let own = &self.preparation;
        let other = &other.preparation;
        if own.clip_outliers != other.clip_outliers {
            let state = |is_clipped| if is_clipped { "clipped" } else { "left" };
            differences.push(message!(
                "outliers {}, not {}",
                state(other.clip_outliers),
                state(own.clip_outliers)
            ));
        }
        if own.fill_gaps != other.fill_gaps {
            differences.push(message!(
                "gaps filled up to {} frames, not {}",
                other.fill_gaps,
                own.fill_gaps
            ));
        }
        if let Some(limit) = own.max_angle
            && other.max_angle.is_none_or(|found| found > limit)
        {
            differences.push(message!("heads that may be turned beyond {limit}°"));
        }
        differences
    }

    /// In words, if the labels of `found` are another of SEWA's ratings than these.
    pub fn rating_difference(&self, found: &Self) -> Option<Message> {
        match (&self.rating, &found.rating) {
            (own, other) if own == other => None,
            (own, Some(other)) => Some(message!(
                "labels of the rating `{other}`, not `{}`; see {}",
                own.as_deref().unwrap_or("v"),
                setting("rating")
            )),
            (own, None) => Some(message!(
                "labels that are not of the rating `{}`; see {}",
                own.as_ref()?,
                setting("rating")
            )),
        }
    }

    /// The columns to read from a table: the names, without those that the preparation appends.
    pub fn columns(&self) -> &[String] {
        let appended = if self.preparation.jaw { JAW_NAMES.len() } else { 0 };
        &self.names[..self.names.len().saturating_sub(appended)]
    }
}

/// Joined extractors have `+` between their names.
fn same_extractor(a: &str, b: &str) -> bool {
    let has_as_many_parts = a.split('+').count() == b.split('+').count();
    has_as_many_parts && a.split('+').zip(b.split('+')).all(|(a, b)| same_part(a, b))
}

/// A bare name stands for any weights.
fn same_part(a: &str, b: &str) -> bool {
    let is_bare_name_of = |name: &str, other: &str| {
        other.split(':').next().is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    a == b || is_bare_name_of(a, b) || is_bare_name_of(b, a)
}
