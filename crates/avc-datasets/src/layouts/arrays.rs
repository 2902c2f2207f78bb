//! Clips or bags that are in memory already.

use std::path::PathBuf;

use avc_core::ndarray::Array2;
use avc_core::{Av, Origin, Part};
use avc_features::Track;

use super::{Entry, Layout, Listing, Metadata, Target};
use crate::labels::{NAMES, in_range};
use crate::{ErrorKind, Labels, Options, Problem};

/// The labels of an [`ArraySample`].
#[derive(Clone, Debug)]
pub enum ArrayLabels {
    /// A pair for each frame.
    Clip(Vec<Av>),
    /// One pair in all.
    Bag(Av),
}

/// One clip or bag for [`Dataset::of_arrays`](crate::Dataset::of_arrays).
#[derive(Clone, Debug)]
pub struct ArraySample {
    /// Its id and subject. An empty subject is one that nobody knows.
    pub origin: Origin,
    /// Its part, if the split is declared.
    pub part: Option<Part>,
    /// Frames x width, with NaN for a frame without a face.
    pub features: Array2<f32>,
    /// They must lie in the label range of the options.
    pub labels: ArrayLabels,
}

impl Listing {
    pub(crate) fn of_arrays(samples: Vec<ArraySample>, options: &Options) -> Result<Self, Problem> {
        let metadata = Metadata { label_range: options.label_range, ..Metadata::default() };
        let mut listing = Self::new(Layout::Manifest, metadata);
        let scale = listing.scale();
        for ArraySample { mut origin, part, features, labels } in samples {
            let has_subject = !origin.subject().is_empty();
            if !has_subject {
                origin = Origin::new(origin.id(), origin.id());
            }
            let name = PathBuf::from(format!("array {}", origin.id()));
            let checked = |label: Av| {
                NAMES
                    .zip(label)
                    .try_map(|(dimension, value)| in_range(dimension, value.into(), Some(scale)))
                    .map_err(|cause| Problem::new(ErrorKind::Value, &name, cause))
            };
            let target = match labels {
                ArrayLabels::Bag(label) => Target::Bag { label: checked(label)?, comfort: None },
                ArrayLabels::Clip(labels) => {
                    let values = labels.into_iter().map(checked).collect::<Result<_, _>>()?;
                    Target::Series(Box::new(Labels::named(&name, values, None)))
                }
            };
            let in_memory = Some(Box::new(Track::named(&name, features)?));
            listing.entries.push(Entry {
                part,
                in_memory,
                has_subject,
                ..Entry::new(origin, Ok(name), target)
            });
        }
        Ok(listing)
    }
}
