//! One step: dropout, the loss and its gradient, and the optimiser.

use avc_core::{Av, Dimension, SeededRng};
use avc_kernels::{AdamStep, Isa};
use avc_metrics::CombinedLoss;

use super::change;
use super::training_set::LabelledBatch;
use crate::backend::misfit;
use crate::kinds::Pair;
use crate::{Error, Model, Optimizer, Training};

/// What the optimiser remembers, and its working memory.
#[derive(Debug, Default)]
pub(crate) struct Stepper {
    pub(super) steps: u64,
    pub(super) means: Vec<f32>,
    pub(super) squares: Vec<f32>,
    /// Empty without averaging.
    pub(super) average: Vec<f32>,
    pub(crate) gradients: Vec<f32>,
    frozen: Vec<std::ops::Range<usize>>,
    dropout: Vec<f32>,
}

impl Stepper {
    pub(crate) fn new(model: &Model, training: &Training) -> Self {
        let zeros = vec![0.0; model.weights.len()];
        let average = if training.averaging > 0.0 { model.weights.clone() } else { Vec::new() };
        let frozen = model
            .shape
            .places()
            .filter(|(tensor, _)| model.shape.architecture.is_frozen(model.network(), &tensor.name))
            .map(|(_, place)| place)
            .collect();
        Self {
            means: zeros.clone(),
            squares: zeros.clone(),
            gradients: zeros,
            average,
            frozen,
            ..Self::default()
        }
    }

    /// Updates the model, and gives the loss before that; NaN if the outputs were not finite.
    pub(crate) fn step(
        &mut self,
        model: &mut Model,
        training: &Training,
        labelled: &LabelledBatch,
        rate: f64,
    ) -> Result<f64, Error> {
        self.draw_dropout(training, labelled.truth.len() * model.shape.dropout_width());
        let loss = if training.shake_shake {
            CombinedLoss::shake_shake(training.seed, self.steps)
        } else {
            CombinedLoss::default()
        };
        let keeps_time = model.shape.architecture.keeps_time();
        let by_window = keeps_time && !model.network().labels_frames();
        let mut value = f64::NAN;
        let schema = &model.record.schema;
        let mut of_outputs = |outputs: &[Pair]| {
            let pairs = outputs.iter().map(|&[arousal, valence]| Av { arousal, valence });
            let predicted: Vec<Av> = pairs.map(|pair| schema.doubled(pair)).collect();
            let found = if by_window {
                window_loss_and_gradients(loss, labelled, &predicted)
            } else {
                loss_and_gradients(loss, &labelled.truth, &predicted)
            };
            let (loss_value, mut output_gradients) =
                found.unwrap_or_else(|| (f64::NAN, vec![[0.0; 2]; outputs.len()]));
            value = loss_value;
            if training.change_weight > 0.0 && keeps_time && !by_window && value.is_finite() {
                value += change::add(
                    training.change_weight,
                    labelled,
                    &predicted,
                    &mut output_gradients,
                );
            }
            // The one output that is learned stood in for both.
            for [arousal, valence] in &mut output_gradients {
                (*arousal, *valence) = match schema.only {
                    Some(Dimension::Arousal) => (*arousal + *valence, 0.0),
                    Some(Dimension::Valence) => (0.0, *arousal + *valence),
                    None => break,
                };
            }
            output_gradients
        };
        let batch = &labelled.batch;
        model.backend.gradients(batch, &self.dropout, &mut of_outputs, &mut self.gradients)?;
        for place in &self.frozen {
            self.gradients[place.clone()].fill(0.0);
        }

        self.steps += 1;
        let update = match training.optimizer {
            Optimizer::Adam => AdamStep::adam(self.steps, rate, training.decay),
            Optimizer::AdamW => AdamStep::adamw(self.steps, rate, training.decay),
        };
        let Self { gradients, means, squares, .. } = self;
        update.apply(Isa::best(), &mut model.weights, gradients, means, squares).map_err(misfit)?;
        self.update_average(training.averaging, &model.weights);
        model.backend.load(&model.weights)?;
        Ok(value)
    }

    /// `average += (1 - decay) * (weight - average)`, with `decay = min(averaging, steps / (steps + 9))`.
    fn update_average(&mut self, averaging: f64, weights: &[f32]) {
        // Early on, the average forgets fast, so that the initial weights leave no trace.
        let steps = self.steps as f64;
        let decay = averaging.min(steps / (steps + 9.0)) as f32;
        let share = 1.0 - decay;
        for (average, weight) in self.average.iter_mut().zip(weights) {
            *average += share * (weight - *average);
        }
    }

    /// Draws `count` factors: 0 with the probability `dropout`, and otherwise `1 / (1 - dropout)`.
    fn draw_dropout(&mut self, training: &Training, count: usize) {
        if training.dropout == 0.0 {
            self.dropout.resize(count, 1.0);
            return;
        }
        let threshold = (training.dropout * 65536.0) as u16;
        let factor = (1.0 - training.dropout).recip() as f32;
        // Multiplying the bits by 0 or 1 needs no branch.
        let factor_for =
            |draw: u16| f32::from_bits(factor.to_bits() * u32::from(draw >= threshold));
        let mut rng = SeededRng::new(training.seed, "dropout", self.steps);
        self.dropout.resize(count.next_multiple_of(16), 0.0);
        for factors in self.dropout.as_chunks_mut::<16>().0 {
            // Each random word makes four draws of 16 bits.
            let words: [u64; 4] = std::array::from_fn(|_| rng.bits());
            let draws: [u16; 16] =
                std::array::from_fn(|lane| (words[lane / 4] >> (lane % 4 * 16)) as u16);
            *factors = draws.map(factor_for);
        }
        self.dropout.truncate(count);
    }
}

/// `None` if an output is not finite.
fn loss_and_gradients(
    loss: CombinedLoss,
    truth: &[Av],
    predicted: &[Av],
) -> Option<(f64, Vec<Pair>)> {
    let truth: Av<Vec<f32>> = truth.iter().copied().collect();
    let predicted: Av<Vec<f32>> = predicted.iter().copied().collect();
    let truth = truth.as_ref().map(Vec::as_slice);
    let predicted = predicted.as_ref().map(Vec::as_slice);
    let (value, gradients) = loss.skip_unlabelled().with_gradient(truth, predicted).ok()?;
    let pairs = gradients.arousal.into_iter().zip(gradients.valence).map(Pair::from);
    Some((value, pairs.collect()))
}

/// The loss between each window's mean output and mean label, over its valid frames.
fn window_loss_and_gradients(
    loss: CombinedLoss,
    labelled: &LabelledBatch,
    predicted: &[Av],
) -> Option<(f64, Vec<Pair>)> {
    let mut later_truth = &labelled.truth[..];
    let mut later_predicted = predicted;
    let mut windows = Vec::new();
    let mut true_means = Vec::new();
    let mut predicted_means = Vec::new();
    for &length in &labelled.batch.lengths {
        let truth = later_truth.split_off(..length)?;
        let predicted = later_predicted.split_off(..length)?;
        let valid = truth.iter().zip(predicted).filter(|(truth, _)| truth.is_valid());
        true_means.push(Av::mean(truth.iter().copied())?);
        predicted_means.push(Av::mean(valid.map(|(_, predicted)| *predicted))?);
        windows.push(truth);
    }
    let (value, window_gradients) = loss_and_gradients(loss, &true_means, &predicted_means)?;

    // A window's valid frames share its gradient equally.
    let mut frame_gradients = Vec::with_capacity(predicted.len());
    for (truth, gradient) in windows.into_iter().zip(window_gradients) {
        let count = truth.iter().filter(|label| label.is_valid()).count() as f32;
        let share = gradient.map(|gradient| gradient / count);
        for label in truth {
            frame_gradients.push(if label.is_valid() { share } else { [0.0; 2] });
        }
    }
    Some((value, frame_gradients))
}
