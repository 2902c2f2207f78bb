//! One step: dropout, the loss and its gradient, and the optimiser.

use avc_core::{Av, Stream};
use avc_kernels::{AdamStep, Isa};
use avc_metrics::CombinedLoss;

use super::training_set::LabelledBatch;
use crate::engine::Pair;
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
            .filter(|(tensor, _)| model.shape.kind().is_frozen(model.network(), &tensor.name))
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
        let keeps_time = model.shape.kind().keeps_time();
        let by_window = keeps_time && !model.network().labels_frames();
        let mut value = f64::NAN;
        let mut of_outputs = |outputs: &[Pair]| {
            let predicted: Vec<Av> =
                outputs.iter().map(|&[arousal, valence]| Av { arousal, valence }).collect();
            let found = if by_window {
                window_loss_and_gradients(loss, labelled, &predicted)
            } else {
                loss_and_gradients(loss, &labelled.truth, &predicted)
            };
            let mut output_gradients;
            (value, output_gradients) =
                found.unwrap_or_else(|| (f64::NAN, vec![[0.0; 2]; outputs.len()]));
            if training.change_weight > 0.0 && keeps_time && !by_window && value.is_finite() {
                value += super::change::add(
                    training.change_weight,
                    labelled,
                    &predicted,
                    &mut output_gradients,
                );
            }
            output_gradients
        };
        model.engine.gradients(
            &labelled.batch,
            &self.dropout,
            &mut of_outputs,
            &mut self.gradients,
        )?;
        self.frozen.iter().for_each(|place| self.gradients[place.clone()].fill(0.0));

        self.steps += 1;
        let update = match training.optimizer {
            Optimizer::Adam => AdamStep::adam(self.steps, rate, training.decay),
            Optimizer::AdamW => AdamStep::adamw(self.steps, rate, training.decay),
        };
        update
            .apply(
                Isa::best(),
                &mut model.weights,
                &self.gradients,
                &mut self.means,
                &mut self.squares,
            )
            .map_err(|cause| Error::Data(cause.to_string()))?;
        // Early on, the average forgets fast, so that the initial weights leave no trace.
        let share =
            1.0 - training.averaging.min(self.steps as f64 / (self.steps as f64 + 9.0)) as f32;
        self.average
            .iter_mut()
            .zip(&model.weights)
            .for_each(|(average, weight)| *average += share * (weight - *average));
        model.engine.load(&model.weights).map(|()| value)
    }

    fn draw_dropout(&mut self, training: &Training, count: usize) {
        if training.dropout == 0.0 {
            return self.dropout.resize(count, 1.0);
        }
        let (threshold, factor) =
            ((training.dropout * 65536.0) as u16, (1.0 - training.dropout).recip() as f32);
        let mut stream = Stream::new(training.seed, "dropout", self.steps);
        self.dropout.resize(count.next_multiple_of(16), 0.0);
        for factors in self.dropout.as_chunks_mut::<16>().0 {
            let words = [(); 4].map(|()| stream.bits());
            let draws: [u16; 16] =
                std::array::from_fn(|lane| (words[lane / 4] >> (lane % 4 * 16)) as u16);
            *factors =
                draws.map(|draw| f32::from_bits(factor.to_bits() * u32::from(draw >= threshold)));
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
    let [truth, predicted]: [Av<Vec<f32>>; 2] =
        [truth, predicted].map(|labels| labels.iter().copied().collect());
    let (value, output_gradients) = loss
        .skip_unlabelled()
        .with_gradient(truth.as_ref().map(Vec::as_slice), predicted.as_ref().map(Vec::as_slice))
        .ok()?;
    Some((
        value,
        output_gradients
            .arousal
            .into_iter()
            .zip(output_gradients.valence)
            .map(Pair::from)
            .collect(),
    ))
}

/// The loss between each window's mean output and mean label, over its valid frames.
fn window_loss_and_gradients(
    loss: CombinedLoss,
    labelled: &LabelledBatch,
    predicted: &[Av],
) -> Option<(f64, Vec<Pair>)> {
    let (mut truth, mut predicted, mut windows) = (&labelled.truth[..], predicted, Vec::new());
    for &length in &labelled.batch.lengths {
        let (truth, predicted) = (truth.split_off(..length)?, predicted.split_off(..length)?);
        let valid = truth
            .iter()
            .zip(predicted)
            .filter(|(truth, _)| truth.is_valid())
            .map(|(_, predicted)| *predicted);
        windows.push((truth, (Av::mean(truth.iter().copied())?, Av::mean(valid)?)));
    }
    let (truth, predicted): (Vec<Av>, Vec<Av>) = windows.iter().map(|(_, means)| *means).unzip();
    let (value, of_windows) = loss_and_gradients(loss, &truth, &predicted)?;
    let of_frames = windows.iter().zip(of_windows).flat_map(|((truth, _), gradient)| {
        let count = truth.iter().filter(|label| label.is_valid()).count() as f32;
        truth.iter().map(move |label| {
            if label.is_valid() { gradient.map(|gradient| gradient / count) } else { [0.0; 2] }
        })
    });
    Some((value, of_frames.collect()))
}
