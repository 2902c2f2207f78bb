//! Whether data suits a model, and how it is cut to suit it.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use avc_core::{Origin, Part};
use avc_datasets::Dataset;
use avc_jobs::{Message, Observer, message, warn};
use avc_models::{Inference, Model, Network};

use crate::Error;

/// Frames in a bag that is cut from a clip, unless the network has a window.
pub(crate) const BAG_FRAMES: NonZeroUsize = NonZeroUsize::new(300).unwrap();

pub(crate) fn check_fits(model: &Model, data: &Dataset) -> Result<(), Error> {
    let mut needed = model.schema().clone();
    // A bare state dict records nothing at all, so whoever names it with a dataset vouches for the pair.
    if model.training().is_none() {
        needed.extractor = needed.extractor.or(data.schema().extractor.clone());
    }
    match data.conflict_with(&needed) {
        Some(conflict) => {
            Err(Error::Unsuitable(message!("the data does not suit the model: it has {conflict}")))
        }
        None => Ok(()),
    }
}

/// The lesser ways in which the data is not what the model learned from.
pub(crate) fn differences(model: &Model, data: &Dataset) -> Vec<Message> {
    let learned = model.schema();
    let found = data.schema();
    let mut differences = learned.preparation_differences(found);
    if learned.delay != found.delay && data.samples().bags().is_empty() {
        let difference = if learned.delay == 0.0 {
            message!(
                "labels with a delay of {} s, and the model records none; that is right only for \
                 an early model that was trained with this delay",
                found.delay
            )
        } else {
            message!("labels with a delay of {} s, not {} s", found.delay, learned.delay)
        };
        differences.push(difference);
    }
    differences.extend(learned.rating_difference(found));

    let warning = |difference| {
        message!("the data differs from what the model learned from: it has {difference}")
    };
    differences.into_iter().map(warning).collect()
}

/// The people in the data, and in its blends' parents, whom the model trained on.
pub(crate) fn trained_subjects<'a>(model: &Model, data: &'a Dataset) -> BTreeSet<&'a str> {
    let known = model.people();
    // It may have learned from a recording before anybody named the person in it.
    let trained_on_file = |origin: &Origin| {
        known.part_of(origin) == Some(Part::Train) && known.trained_on(origin.file())
    };
    let origins =
        data.samples().origins().flat_map(|origin| origin.parents().iter().chain([origin]));
    origins
        .filter(|origin| known.trained_on(origin.subject()) || trained_on_file(origin))
        .map(Origin::subject)
        .collect()
}

/// A network that learns from bags gets clips as bags of its window.
pub(crate) fn as_learned(network: &Network, data: Dataset) -> Dataset {
    if network.architecture.learns_from_bags() {
        data.into_bags(network.window.unwrap_or(BAG_FRAMES))
    } else {
        data
    }
}

/// As it was learned, unless the network gives a pair for each frame.
pub(crate) fn as_scored(network: &Network, data: Dataset, inference: Inference) -> Dataset {
    let has_frames = network.labels_frames() || inference == Inference::Streaming;
    if has_frames { data } else { as_learned(network, data) }
}

pub(crate) fn warn_of_unmodelled_labels(data: &Dataset, observer: Observer) {
    if data.samples().bags().iter().any(|bag| bag.comfort().is_some()) {
        warn(observer, "the `comfort` column is not modelled; only arousal and valence are");
    }
}
