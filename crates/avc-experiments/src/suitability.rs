//! Whether data suits a model, and how it is cut to suit it.

use std::num::NonZeroUsize;

use avc_datasets::Dataset;
use avc_models::{Architecture, Inference, Model, Network};

use crate::Error;

/// Frames in a bag that is cut from a clip, unless the network has a window.
pub(crate) const BAG_FRAMES: NonZeroUsize = NonZeroUsize::new(300).unwrap();

pub(crate) fn check_fits(model: &Model, data: &Dataset) -> Result<(), Error> {
    let needed = model.schema();
    let found = data.schema();
    match needed.conflict(found).or_else(|| needed.preparation_conflict(found)) {
        Some(conflict) => {
            Err(Error::Unsuitable(format!("the data does not suit the model: it has {conflict}")))
        }
        None => Ok(()),
    }
}

/// The lesser ways in which the data is not what the model learned from.
pub(crate) fn differences(model: &Model, data: &Dataset) -> Vec<String> {
    let learned = model.schema();
    let found = data.schema();
    let mut differences = learned.preparation_differences(found);
    if learned.delay != found.delay && data.samples().bags().is_empty() {
        let difference = if learned.delay == 0.0 {
            format!(
                "labels with a delay of {} s, and the model records none; that is right only for \
                 an early model that was trained with this delay",
                found.delay
            )
        } else {
            format!("labels with a delay of {} s, not {} s", found.delay, learned.delay)
        };
        differences.push(difference);
    }
    differences.extend(learned.rating_difference(found));
    if learned.hold_labels && !found.hold_labels {
        differences.push(
            "labels that do not hold until the next; if its files are logs of changes too, \
             set `hold_labels`"
                .into(),
        );
    }
    let warning = |difference| {
        format!("the data differs from what the model learned from: it has {difference}")
    };
    differences.into_iter().map(warning).collect()
}

/// A network that learns from bags gets clips as bags of its window.
pub(crate) fn as_learned(network: &Network, data: Dataset) -> Dataset {
    if network.architecture.learns_from_bags() {
        data.into_bags(network.window.unwrap_or(BAG_FRAMES))
    } else {
        data
    }
}

/// Likewise, unless it has a pair for each frame.
pub(crate) fn as_scored(network: &Network, data: Dataset, inference: Inference) -> Dataset {
    let has_frames = network.labels_frames() || inference == Inference::Streaming;
    if has_frames { data } else { as_learned(network, data) }
}

/// A warning, if windows are to overlap and the model has no borders to smooth.
pub(crate) fn idle_overlap(model: &Model, inference: Inference) -> Option<String> {
    let architecture = model.network().architecture;
    if inference != Inference::Overlapping || architecture == Architecture::BiGru {
        return None;
    }
    let name = architecture.name();
    Some(format!("the setting `overlap` is for the bi-GRU, and has no effect on `{name}`"))
}

/// Says so, if the data has labels that no model learns.
pub(crate) fn unmodelled_labels(data: &Dataset) -> Option<&'static str> {
    let has_comfort = data.samples().bags().iter().any(|bag| bag.comfort().is_some());
    has_comfort.then_some("the `comfort` column is not modelled; only arousal and valence are")
}
