//! The trainer that all networks share.

mod change;
mod checkpoint;
mod settings;
pub(crate) mod step;
pub(crate) mod training_set;

use std::path::PathBuf;

use avc_core::{AsClip, Av, Part, Samples, Split};
use avc_features::Scaling;
use avc_jobs::{Cancel, Message};
use avc_metrics::{Accumulator, Scores};
use serde::{Deserialize, Serialize};

use crate::{Error, Inference, Model};
pub use checkpoint::fingerprint;
pub use settings::{Optimizer, Training};
use step::Stepper;
use training_set::{LabelledBatch, TrainingSet, check_suits};

/// What happened in one epoch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// Counted from 1.
    pub number: usize,
    /// The learning rate.
    pub rate: f64,
    /// The mean loss of its steps.
    pub loss: f64,
    /// The scores over all validation data joined, if there is any.
    pub validation: Option<Av<Scores>>,
}

/// Mean CCC, where undefined counts as 0; then the lower error.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Merit(f64, f64);

impl Merit {
    fn of(scores: Av<Scores>) -> Self {
        let sum = |score: fn(&Scores) -> Option<f64>| {
            score(&scores.arousal).unwrap_or(0.0) + score(&scores.valence).unwrap_or(0.0)
        };
        Self(sum(Scores::ccc), -sum(Scores::rmse))
    }
}

impl Epoch {
    fn merit(&self) -> Option<Merit> {
        self.validation.map(Merit::of)
    }
}

/// The result of [`Trainer::run`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model of the kept epoch.
    pub model: Model,
    /// All epochs.
    pub history: Vec<Epoch>,
    /// The number of the best epoch on validation; without validation data, of the last. It is 0 if no epoch of
    /// fine-tuning beat the model that it started from.
    pub kept_epoch: usize,
}

/// Trains a new model, or fine-tunes a trained one. On one machine, the result depends on the data,
/// the settings and the seed, and not on threads or interruptions.
///
/// ```
/// use avc_models::{Av, Bag, Model, Network, Origin, Samples, Schema, Trainer, Training};
/// use avc_models::ndarray::Array2;
///
/// let bag = |id: &str, value: f32| {
///     let label = Av { arousal: value, valence: -value };
///     Bag::new(Origin::new(id, "p1"), Array2::from_elem((5, 3), value), label)
/// };
/// let train = Samples::Bags(vec![bag("a", -0.5), bag("b", 0.0), bag("c", 0.5)]);
/// let model = Model::new(Network::aggregator(), Schema::new(3), 0)?;
/// let mut training = Training::aggregator();
/// training.epochs = 3;
///
/// let trained = Trainer::new(model, training, train)?.run(|_| ())?;
/// assert_eq!(trained.history.len(), 3);
/// assert!(trained.model.people().trained_on("p1"));
/// # Ok::<(), avc_models::Error>(())
/// ```
#[derive(Debug)]
pub struct Trainer {
    model: Model,
    training: Training,
    training_set: TrainingSet,
    labelled: LabelledBatch,
    validation: Samples,
    stepper: Stepper,
    passes: u64,
    history: Vec<Epoch>,
    /// The weights of the best epoch; empty without validation data.
    best: Vec<f32>,
    has_learned: bool,
    /// The weights that fine-tuning starts from, and their merit on the validation data.
    start: Option<(Vec<f32>, Merit)>,
    checkpoint: Option<(PathBuf, String)>,
    cancel: Cancel,
}

impl Trainer {
    /// `train` holds clips for a GRU or bags for the aggregator, as the model's schema describes them.
    ///
    /// # Errors
    /// If a setting is out of its range, or the samples do not suit the model.
    pub fn new(mut model: Model, training: Training, train: Samples) -> Result<Self, Error> {
        training.check()?;
        model.file = None;
        model.built_in = None;
        let has_learned = model.record.training.is_some() || model.record.imported;
        let record = &mut model.record;
        // Weights that have learned keep the scaling that they learned with.
        if training.standardise && !has_learned {
            record.scaling = Scaling::fit(train.features());
        }
        let earlier_split = std::mem::take(&mut record.split);
        record.earlier_subjects.extend(earlier_split.subjects(Part::Train).iter().cloned());
        record.training = Some(training.clone());
        let training_set = TrainingSet::new(&model, train)?;
        let stepper = Stepper::new(&model, &training);
        let validation = Samples::Clips(Vec::new());
        Ok(Self {
            model,
            training,
            training_set,
            labelled: LabelledBatch::default(),
            validation,
            stepper,
            passes: 0,
            history: Vec::new(),
            best: Vec::new(),
            has_learned,
            start: None,
            checkpoint: None,
            cancel: Cancel::default(),
        })
    }

    /// Lets another thread stop it between two steps. A checkpoint keeps the finished epochs.
    #[must_use]
    pub fn cancelled_by(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Keeps the epoch with the best mean CCC on these samples, in place of the last. A model that is fine-tuned
    /// stays as it was unless an epoch beats it there.
    ///
    /// # Errors
    /// If they do not suit the model: bags for clips or the reverse, or another number of features.
    pub fn validation(mut self, validation: Samples) -> Result<Self, Error> {
        check_suits(&self.model, &validation)?;
        self.best = if validation.is_empty() { Vec::new() } else { self.model.weights.clone() };
        self.validation = validation;
        if self.has_learned
            && let Some(scores) = self.validate()?
        {
            self.start = Some((self.model.weights.clone(), Merit::of(scores)));
        }
        Ok(self)
    }

    /// The epochs so far, those of a checkpoint included.
    pub fn history(&self) -> &[Epoch] {
        &self.history
    }

    /// Trains the epochs that are left, and tells `on_epoch` of each.
    ///
    /// # Errors
    /// If the loss is no longer a number, the validation samples cannot be predicted, a checkpoint
    /// cannot be written, or it was cancelled.
    pub fn run(mut self, mut on_epoch: impl FnMut(&Epoch)) -> Result<Trained, Error> {
        while self.history.len() < self.training.epochs {
            on_epoch(&self.epoch()?);
        }
        let mut kept_epoch = self.kept_epoch();
        let is_beaten = |merit: Merit| self.history.iter().any(|epoch| epoch.merit() > Some(merit));
        if let Some((weights, _)) = self.start.take_if(|(_, merit)| !is_beaten(*merit)) {
            kept_epoch = 0;
            self.best = weights;
        }
        let Self { mut model, best, stepper, history, .. } = self;
        let kept = if best.is_empty() { stepper.average } else { best };
        if !kept.is_empty() {
            model.backend.load(&kept)?;
            model.weights = kept;
        }
        let mut split = Split::default();
        for origin in self.training_set.samples.origins() {
            split.insert(origin, Part::Train);
        }
        for origin in self.validation.origins() {
            split.insert(origin, Part::Validation);
        }
        model.set_split(&split);
        Ok(Trained { model, history, kept_epoch })
    }

    /// Trains one more epoch. After an error, the checkpoint still holds the epoch before.
    ///
    /// # Errors
    /// If the loss is no longer a number, a checkpoint cannot be written, or it was cancelled.
    pub fn epoch(&mut self) -> Result<Epoch, Error> {
        let finished = self.history.len();
        let number = finished + 1;
        let rate = self.training.rate_in(finished);
        // Inside the pool, sharing out each layer wakes no thread.
        let (loss, validation) = rayon::scope(|_| -> Result<_, Error> {
            let loss = self.steps(number, rate)?;
            let validation = self.validate()?;
            Ok((loss, validation))
        })?;
        let epoch = Epoch { number, rate, loss, validation };
        self.history.push(epoch.clone());
        if validation.is_some() && self.kept_epoch() == number {
            let average = &self.stepper.average;
            let weights = if average.is_empty() { &self.model.weights } else { average };
            self.best.clone_from(weights);
        }
        self.save_checkpoint()?;
        Ok(epoch)
    }

    fn kept_epoch(&self) -> usize {
        let best = self.history.iter().reduce(|best, epoch| {
            if epoch.merit().is_none() || epoch.merit() > best.merit() { epoch } else { best }
        });
        best.map_or(0, |epoch| epoch.number)
    }

    /// Gives the mean loss.
    fn steps(&mut self, epoch: usize, rate: f64) -> Result<f64, Error> {
        let Self { model, training, training_set, labelled, stepper, cancel, .. } = self;
        let mut steps = 0;
        let mut total = 0.0;
        // Without a budget, an epoch is one whole pass.
        while steps < training.steps_per_epoch.map_or(1, usize::from) {
            let pass = training_set.pass(model, training, self.passes);
            self.passes += 1;
            let steps_left = match training.steps_per_epoch {
                Some(budget) => budget.get() - steps,
                None => usize::MAX,
            };
            for pieces in pass.chunks(training.batch).take(steps_left) {
                if cancel.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                training_set.fill(labelled, pieces, model);
                total += stepper.step(model, training, labelled, rate)?;
                steps += 1;
                if !total.is_finite() {
                    return Err(Error::Diverged { epoch });
                }
            }
        }
        if all_finite(&model.weights) && all_finite(&stepper.squares) {
            Ok(total / steps as f64)
        } else {
            Err(Error::Diverged { epoch })
        }
    }

    fn validate(&mut self) -> Result<Option<Av<Scores>>, Error> {
        if self.validation.is_empty() {
            return Ok(None);
        }
        if !self.stepper.average.is_empty() {
            self.model.backend.load(&self.stepper.average)?;
        }
        let predictions =
            self.model.predict_samples(&self.validation, self.model.schema(), Inference::Offline);
        // Training goes on from its own weights, also after an error.
        self.model.backend.load(&self.model.weights)?;
        let predictions = predictions?;
        let mut pairs: Vec<(Av, Av)> = Vec::new();
        for (clip, prediction) in self.validation.clips().iter().zip(&predictions) {
            pairs.extend(clip.as_clip().valid_labels().zip(prediction.frames.iter().copied()));
        }
        for (bag, prediction) in self.validation.bags().iter().zip(&predictions) {
            pairs.push((bag.label(), prediction.overall()));
        }
        let pairs: Av<Vec<(f32, f32)>> =
            pairs.into_iter().map(|(truth, predicted)| truth.zip(predicted)).collect();
        let scores = pairs.try_map(|pairs| {
            let mut joined = Accumulator::new().skip_nan();
            joined.add_pairs(pairs).map_err(|cause| Error::Data(Message::of(cause)))?;
            Ok::<_, Error>(joined.scores())
        })?;
        Ok(Some(scores))
    }
}

/// It does not stop early, so that it can be vectorised.
fn all_finite(values: &[f32]) -> bool {
    values.iter().fold(true, |all, value| all & value.is_finite())
}
