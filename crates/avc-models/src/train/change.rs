//! A loss on how the labels change.
//!
//! With few people, a network can explain each one's mean label by the shape of their face. An error
//! that is constant over a few frames costs nothing here, so only movement can lower this term.

use avc_core::Av;

use super::training_set::LabelledBatch;
use crate::kinds::{AROUSAL, Pair, VALENCE};

const RUN_FRAMES: usize = 16;

/// `weight` times the RMSE about the mean error of each run of frames, averaged over arousal and
/// valence. Its gradient is added to `output_gradients`.
///
/// With `e` a frame's error less the mean error of its run, and `n` the number of valid frames:
///
/// ```text
/// rmse     = sqrt(sum e^2 / n + 1e-12)
/// loss     = weight * (rmse of arousal + rmse of valence) / 2
/// gradient = weight * e / (2 n rmse)
/// ```
pub(super) fn add(
    weight: f64,
    labelled: &LabelledBatch,
    predicted: &[Av],
    output_gradients: &mut [Pair],
) -> f64 {
    let errors = centred_errors(labelled, predicted);
    let mut squares = Av { arousal: 0.0, valence: 0.0 };
    let mut count = 0usize;
    for error in errors.iter().filter(|error| error.is_valid()) {
        squares.arousal += f64::from(error.arousal).powi(2);
        squares.valence += f64::from(error.valence).powi(2);
        count += 1;
    }
    let count = count.max(1) as f64;
    let rmse = squares.map(|sum: f64| (sum / count + 1e-12).sqrt());

    let gradient =
        |error: f32, rmse: f64| (weight * f64::from(error) / (2.0 * count * rmse)) as f32;
    for (error, gradients) in errors.iter().zip(output_gradients) {
        if error.is_valid() {
            gradients[AROUSAL] += gradient(error.arousal, rmse.arousal);
            gradients[VALENCE] += gradient(error.valence, rmse.valence);
        }
    }
    weight * (rmse.arousal + rmse.valence) / 2.0
}

/// Each frame's error, less the mean error of its run.
fn centred_errors(labelled: &LabelledBatch, predicted: &[Av]) -> Vec<Av> {
    let mut errors: Vec<Av> = predicted
        .iter()
        .zip(&labelled.truth)
        .map(|(&predicted, &truth)| difference(predicted, truth))
        .collect();
    let mut later = &mut errors[..];
    for &length in &labelled.batch.lengths {
        let Some(window) = later.split_off_mut(..length) else { break };
        for run in window.chunks_mut(RUN_FRAMES) {
            let mean = Av::mean(run.iter().copied()).unwrap_or(Av::NAN);
            for error in run {
                *error = difference(*error, mean);
            }
        }
    }
    errors
}

fn difference(one: Av, other: Av) -> Av {
    Av { arousal: one.arousal - other.arousal, valence: one.valence - other.valence }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loss(labelled: &LabelledBatch, predicted: &[Av]) -> (f64, Vec<Pair>) {
        let mut output_gradients = vec![[0.0; 2]; predicted.len()];
        (add(3.0, labelled, predicted, &mut output_gradients), output_gradients)
    }

    #[test]
    fn an_offset_is_free_and_the_gradients_are_its_differences() {
        let mut rng = avc_core::SeededRng::new(0, "labels", 0);
        let mut draw = || {
            (0..45).map(|_| Av::<()>::default().map(|()| rng.normal() as f32)).collect::<Vec<_>>()
        };
        let mut labelled = LabelledBatch { truth: draw(), ..LabelledBatch::default() };
        let predicted = draw();
        labelled.batch.lengths = vec![20, 25];
        labelled.truth[7] = Av::NAN;
        let offset = labelled
            .truth
            .iter()
            .enumerate()
            .map(|(frame, label)| label.map(|value| value + f32::from(frame < 20)));
        assert!(loss(&labelled, &offset.collect::<Vec<_>>()).0 < 1e-5);

        let (value, output_gradients) = loss(&labelled, &predicted);
        for (frame, gradient) in output_gradients.iter().enumerate() {
            let mut moved = predicted.clone();
            moved[frame].valence += 0.01;
            approx::assert_abs_diff_eq!(
                (loss(&labelled, &moved).0 - value) as f32 / 0.01,
                gradient[VALENCE],
                epsilon = 3e-4
            );
        }
    }
}
