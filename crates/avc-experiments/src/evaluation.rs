use std::num::NonZeroUsize;

use avc_core::{AsClip, Av, Dimension, Origin};
use avc_datasets::Dataset;
use avc_jobs::message;
use avc_metrics::{Accumulator, Grouped, Pooling};
use avc_models::{Inference, Model, Prediction};
use avc_report::Scorecard;

use crate::Error;
use crate::suitability::{as_scored, check_fits};

/// One clip's frames, or one bag's single pair, true and predicted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScoredSample {
    /// Its id and subject.
    pub origin: Origin,
    /// NaN for an invalid frame.
    pub truth: Vec<Av>,
    /// One for each true pair.
    pub predicted: Vec<Av>,
    /// Each frame's attention, if the model has any.
    pub attention: Vec<f32>,
}

impl ScoredSample {
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Av, Av)> {
        self.truth.iter().copied().zip(self.predicted.iter().copied())
    }
}

/// True and predicted labels side by side, on the true labels' scale.
///
/// ```
/// use avc_experiments::{Architecture, Evaluation, Model, TrainingRecipe};
///
/// let data = avc_datasets::synthetic::clips(2, 1, 20, 0);
/// let network = TrainingRecipe::paper(Architecture::BiGru).network;
/// let untrained = Model::new(network, data.schema().clone(), 0)?;
/// let evaluation = Evaluation::of(&untrained, &data)?;
/// assert_eq!(evaluation.samples().len(), 2);
/// assert_eq!(evaluation.scorecard().n(), 40);
/// # Ok::<(), avc_experiments::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Evaluation {
    pub(crate) items: Vec<ScoredSample>,
    pub(crate) has_bags: bool,
    pub(crate) fps: Option<f64>,
    /// The times of each item's labels, if they are from files.
    pub(crate) times: Vec<Option<Vec<f64>>>,

    /// The dimension, if only one is scored.
    pub(crate) only: Option<Dimension>,
}

/// A frame counts only if both its pairs are whole, or have the `only` dimension. The other then gets no scores.
pub(crate) fn accumulate(
    pairs: impl Iterator<Item = (Av, Av)>,
    only: Option<Dimension>,
) -> Av<Accumulator> {
    let is_whole = |pair: Av| only.map_or(pair, |only| only.in_both(pair)).is_valid();
    let whole = pairs.map(|(truth, predicted)| {
        let counts = is_whole(truth) && is_whole(predicted);
        let truth = only.map_or(truth, |only| only.alone(truth));
        if counts { truth.zip(predicted) } else { Av::NAN.zip(Av::NAN) }
    });
    whole.collect::<Av<Vec<_>>>().map(|pairs| {
        let mut sums = Accumulator::new().skip_nan();
        // Only infinity is an error, and it has just become NaN.
        _ = sums.add_pairs(pairs);
        sums
    })
}

impl Evaluation {
    /// Predicts every clip or bag. A model that pools frames gets clips as bags of its window.
    ///
    /// # Errors
    /// If the data does not suit the model, as when it has other features.
    pub fn of(model: &Model, data: &Dataset) -> Result<Self, Error> {
        Self::predicted(model, data, Inference::Offline)
    }

    /// Streaming, every model is scored on each frame of a clip, and on the mean of its estimates over a bag.
    pub(crate) fn predicted(
        model: &Model,
        data: &Dataset,
        inference: Inference,
    ) -> Result<Self, Error> {
        check_fits(model, data)?;
        if let Some((learned, labelled)) = model.schema().only.zip(data.schema().only)
            && learned != labelled
        {
            return Err(Error::Unsuitable(message!(
                "the model gives only {learned}, and the labels have only {labelled}"
            )));
        }
        let data = &as_scored(model.network(), data.clone(), inference);
        let predictions = model.predict_samples(data.samples(), data.schema(), inference)?;
        Ok(Self::of_predictions(model, data, predictions))
    }

    /// Streaming, on one frame in `every`.
    pub(crate) fn streamed(
        model: &Model,
        data: &Dataset,
        every: NonZeroUsize,
    ) -> Result<Self, Error> {
        let predictions = model.stream_samples(data.samples(), data.schema(), every)?;
        let mut evaluation = Self::of_predictions(model, data, predictions);
        for item in &mut evaluation.items {
            for labels in [&mut item.truth, &mut item.predicted] {
                *labels = labels.iter().copied().step_by(every.get()).collect();
            }
        }
        Ok(evaluation)
    }

    fn of_predictions(model: &Model, data: &Dataset, predictions: Vec<Prediction>) -> Self {
        let samples = data.samples();
        let schema = data.schema();
        let has_bags = samples.clips().is_empty();
        let of_clips =
            samples.clips().iter().map(|clip| Vec::from_iter(clip.as_clip().valid_labels()));
        let of_bags = samples.bags().iter().map(|bag| vec![bag.label()]);
        let truths = of_clips.chain(of_bags);

        let rescale =
            |label: Av| label.map(|value| model.schema().scale.convert(value, schema.scale));
        let mut items = Vec::new();
        for ((origin, truth), prediction) in samples.origins().zip(truths).zip(predictions) {
            let predicted = if has_bags { vec![prediction.overall()] } else { prediction.frames };
            items.push(ScoredSample {
                origin: origin.clone(),
                truth: truth.into_iter().map(|label| schema.alone(label)).collect(),
                predicted: predicted.into_iter().map(rescale).collect(),
                attention: prediction.attention,
            });
        }
        let only = schema.only.or(model.schema().only);
        Self { has_bags, fps: schema.fps, only, ..Self::of_samples(items) }
    }

    pub(crate) fn of_samples(items: Vec<ScoredSample>) -> Self {
        Self { items, has_bags: false, fps: None, times: Vec::new(), only: None }
    }

    /// A frame counts only if both its values do, so a lone dimension stands in for the other.
    pub(crate) fn scored(&self, label: Av) -> Av {
        self.only.map_or(label, |only| only.in_both(label))
    }

    /// Each clip or bag with its predictions.
    pub fn samples(&self) -> &[ScoredSample] {
        &self.items
    }

    /// One item's pairs, in which a lone dimension stands in for the other.
    pub(crate) fn pairs_of(&self, item: &ScoredSample) -> impl Iterator<Item = (Av, Av)> {
        item.pairs().map(|(truth, predicted)| (self.scored(truth), self.scored(predicted)))
    }

    /// The scores over all frames or bags joined.
    pub fn scorecard(&self) -> Scorecard {
        self.pooled(Pooling::Joined)
    }

    /// The scores, pooled as asked.
    pub fn pooled(&self, pooling: Pooling) -> Scorecard {
        let has_signs = self.pairs().any(|(truth, _)| truth.arousal.min(truth.valence) < 0.0);
        Scorecard::new(&self.grouped(), pooling, has_signs)
    }

    /// The scores with 95% intervals of the CCC, from a bootstrap over subjects, if there are several.
    /// With `against`, other predictions of the same labels, both are scored on the frames that
    /// both have, and compared.
    ///
    /// # Errors
    /// If `against` is for other files, other numbers of frames or other dimensions.
    pub fn with_intervals(
        &self,
        pooling: Pooling,
        against: Option<&Self>,
        seed: u64,
    ) -> Result<Scorecard, Error> {
        let Some(other) = against else {
            return Ok(self.pooled(pooling).with_intervals(&self.grouped(), None, seed)?);
        };
        if other.ids_and_lengths() != self.ids_and_lengths() {
            return Err(Error::Unsuitable(
                "the two sets of predictions are not for the same files; give both a file for each"
                    .into(),
            ));
        }
        if other.only != self.only {
            return Err(Error::Unsuitable(
                "the two sets of predictions are not for the same dimensions".into(),
            ));
        }
        let own = self.where_valid(other);
        let other = other.where_valid(self).grouped();
        Ok(own.pooled(pooling).with_intervals(&own.grouped(), Some(&other), seed)?)
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Av, Av)> {
        self.items
            .iter()
            .flat_map(|item| self.pairs_of(item))
            .filter(|(truth, predicted)| truth.is_valid() && predicted.is_valid())
    }

    fn ids_and_lengths(&self) -> Vec<(&str, usize)> {
        self.items.iter().map(|item| (item.origin.id(), item.truth.len())).collect()
    }

    fn grouped(&self) -> Av<Grouped> {
        let mut groups = Av { arousal: Grouped::new(), valence: Grouped::new() };
        for item in &self.items {
            let sums = accumulate(item.pairs(), self.only);
            if self.only != Some(Dimension::Valence) {
                groups.arousal.push(item.origin.subject(), sums.arousal);
            }
            if self.only != Some(Dimension::Arousal) {
                groups.valence.push(item.origin.subject(), sums.valence);
            }
        }
        groups
    }

    /// A copy without the predictions that `other` lacks.
    fn where_valid(&self, other: &Self) -> Self {
        let mut shared = self.clone();
        for (item, other) in shared.items.iter_mut().zip(&other.items) {
            for (own, &theirs) in item.predicted.iter_mut().zip(&other.predicted) {
                if !self.scored(theirs).is_valid() {
                    *own = Av::NAN;
                }
            }
        }
        shared
    }
}
