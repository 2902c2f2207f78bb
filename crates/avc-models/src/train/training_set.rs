//! The training data as batches.

use std::ops::Range;

use avc_core::ndarray::s;
use avc_core::{AsClip, Av, Samples, SeededRng, usable_rows, windows};
use avc_jobs::{message, set_to};

use crate::kinds::Batch;
use crate::{Error, Model, Training};

/// A window of a clip, or a whole bag.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    sample: usize,
    frames: Range<usize>,
}

/// A batch with the true value of each output, on the network's own scale.
#[derive(Debug, Default)]
pub(crate) struct LabelledBatch {
    pub(crate) batch: Batch,
    pub(crate) truth: Vec<Av>,
}

#[derive(Debug)]
pub(super) struct TrainingSet {
    pub(super) samples: Samples,
    /// For each clip, the labels of its valid frames.
    labels: Vec<Vec<Av>>,
}

impl TrainingSet {
    pub(super) fn new(model: &Model, mut samples: Samples) -> Result<Self, Error> {
        check_suits(model, &samples)?;
        if let Samples::Bags(bags) = &mut samples {
            bags.retain(|bag| {
                bag.label().is_valid() && usable_rows(bag.features()).any(|usable| usable)
            });
        }
        if samples.labels().next().is_none() {
            return Err(Error::Data(
                "the train split is empty, or has no frame with both a face and a label".into(),
            ));
        }
        let labels =
            samples.clips().iter().map(|clip| clip.as_clip().valid_labels().collect()).collect();
        Ok(Self { samples, labels })
    }

    /// Every window with a valid frame, or every bag, once and in a random order.
    pub(super) fn pass(&self, model: &Model, training: &Training, index: u64) -> Vec<Piece> {
        let mut rng = SeededRng::new(training.seed, "order", index);
        let mut pieces = Vec::new();
        for (sample, bag) in self.samples.bags().iter().enumerate() {
            pieces.push(Piece { sample, frames: 0..bag.features().nrows() });
        }
        for (sample, labels) in self.labels.iter().enumerate() {
            let window = model.network().window.unwrap_or(std::num::NonZeroUsize::MAX);
            let offset = if training.random_offsets && labels.len() > window.get() {
                rng.below(window.get())
            } else {
                0
            };
            let later = windows(labels.len() - offset, window)
                .map(|frames| frames.start + offset..frames.end + offset);
            for frames in std::iter::once(0..offset).chain(later) {
                if labels[frames.clone()].iter().any(|label| label.is_valid()) {
                    pieces.push(Piece { sample, frames });
                }
            }
        }
        rng.shuffle(&mut pieces);
        pieces
    }

    pub(super) fn fill(&self, labelled: &mut LabelledBatch, pieces: &[Piece], model: &Model) {
        let LabelledBatch { batch, truth } = labelled;
        batch.frames.clear();
        batch.lengths.clear();
        truth.clear();
        for Piece { sample, frames } in pieces {
            match &self.samples {
                Samples::Clips(clips) => {
                    let features = clips[*sample].features().slice_move(s![frames.clone(), ..]);
                    let labels = &self.labels[*sample][frames.clone()];
                    if model.add_to(batch, features) == labels.len() {
                        truth.extend(labels);
                    } else {
                        let added = labels.iter().zip(usable_rows(features));
                        truth.extend(added.filter(|(_, usable)| *usable).map(|(label, _)| label));
                    }
                }
                Samples::Bags(bags) => {
                    model.add_to(batch, bags[*sample].features());
                    truth.resize(batch.lengths.len(), bags[*sample].label());
                }
            }
        }
        let label_scale = model.schema().scale;
        let network_scale = model.network().scale();
        for label in truth {
            *label = label.map(|value| label_scale.convert(value, network_scale));
        }
    }
}

pub(super) fn check_suits(model: &Model, samples: &Samples) -> Result<(), Error> {
    let architecture = model.network().architecture;
    let name = architecture.name();
    if architecture.learns_from_bags() && !samples.clips().is_empty() {
        return Err(Error::Data(message!(
            "`{name}` learns from bags; cut the clips into bags first"
        )));
    }
    if !architecture.learns_from_bags() && !samples.bags().is_empty() {
        return Err(Error::Data(message!(
            "`{name}` needs a label for each frame, and bags have one in all; {}",
            set_to("model", "aggregator")
        )));
    }
    for (origin, features) in samples.origins().zip(samples.features()) {
        if let Err(cause) = model.check_width(features.ncols()) {
            return Err(Error::Data(message!("`{}`: {cause}", origin.id())));
        }
    }
    Ok(())
}
