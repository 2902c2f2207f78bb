//! A loss on how the labels change.
//!
//! With few people, a network can explain each one's mean label by the shape of their face. An error
//! that is constant over a few frames costs nothing here, so only movement can lower this term.

use avc_core::Av;

use super::training_set::LabelledBatch;
use crate::engine::Pair;

const RUN_FRAMES: usize = 16;

/// `weight` times the RMSE about the mean error of each run of frames, averaged over arousal and
/// valence. Its gradient is added to `output_gradients`.
pub(super) fn add(
    weight: f64,
    labelled: &LabelledBatch,
    predicted: &[Av],
    output_gradients: &mut [Pair],
) -> f64 {
    let mut errors: Vec<Av> = predicted
        .iter()
        .zip(&labelled.truth)
        .map(|(predicted, truth)| predicted.zip(*truth).map(|(predicted, truth)| predicted - truth))
        .collect();
    let mut rest = &mut errors[..];
    for window in labelled.batch.lengths.iter().map_while(|&length| rest.split_off_mut(..length)) {
        for run in window.chunks_mut(RUN_FRAMES) {
            let mean = Av::mean(run.iter().copied()).unwrap_or(Av::NAN);
            run.iter_mut()
                .for_each(|error| *error = error.zip(mean).map(|(error, mean)| error - mean));
        }
    }
    let valid = || {
        errors
            .iter()
            .map(|error| [error.arousal, error.valence].map(f64::from))
            .enumerate()
            .filter(|(frame, _)| errors[*frame].is_valid())
    };
    let count = valid().count().max(1) as f64;
    let rmse = [0, 1].map(|axis| {
        (valid().map(|(_, error)| error[axis].powi(2)).sum::<f64>() / count + 1e-12).sqrt()
    });
    for ((frame, error), axis) in valid().flat_map(|frame| [(frame, 0), (frame, 1)]) {
        output_gradients[frame][axis] += (weight * error[axis] / (2.0 * count * rmse[axis])) as f32;
    }
    weight * (rmse[0] + rmse[1]) / 2.0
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
        let mut stream = avc_core::Stream::new(0, "labels", 0);
        let mut draw = || {
            (0..45)
                .map(|_| Av::<()>::default().map(|()| stream.normal() as f32))
                .collect::<Vec<_>>()
        };
        let (mut labelled, predicted) =
            (LabelledBatch { truth: draw(), ..LabelledBatch::default() }, draw());
        (labelled.batch.lengths, labelled.truth[7]) = (vec![20, 25], Av::NAN);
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
                gradient[1],
                epsilon = 3e-4
            );
        }
    }
}
