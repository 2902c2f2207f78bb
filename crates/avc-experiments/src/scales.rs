//! Whether true and predicted labels are plainly on different scales.

use avc_core::{Av, Dimension, LabelScale};
use avc_metrics::Scores;

/// Both ranges in words, if they are. Predictions that overshoot a little, or keep near the mean, are not.
pub(crate) fn mismatch(pairs: &[(Av, Av)]) -> Option<String> {
    let values = |dimensions: &[Dimension], pick: fn(&(Av, Av)) -> Av| -> Vec<f32> {
        dimensions
            .iter()
            .flat_map(|dimension| pairs.iter().map(move |pair| dimension.of(pick(pair))))
            .collect()
    };
    let of = |dimensions: &[Dimension]| {
        of_values(&values(dimensions, |pair| pair.0), &values(dimensions, |pair| pair.1))
    };
    let both = [Dimension::Arousal, Dimension::Valence];
    of(&both)
        .or_else(|| both.into_iter().find_map(|one| Some(format!("for {one}, {}", of(&[one])?))))
}

fn of_values(truth: &[f32], predicted: &[f32]) -> Option<String> {
    let (true_range, predicted_range) = (range(truth)?, range(predicted)?);
    // No scale in use is narrower than 0..1, whatever part of it some labels take up.
    let reach = |(low, high): (f32, f32)| high.max(-low).max(1.0);
    let far_out = predicted.iter().filter(|value| value.abs() > 1.25 * reach(true_range)).count();
    let is_larger =
        reach(predicted_range) > 1.75 * reach(true_range) && 10 * far_out > predicted.len();
    let is_smaller = reach(true_range) >= 2.5 * reach(predicted_range);
    (is_larger || is_smaller || fits_once_converted(truth, predicted)).then(|| {
        format!(
            "the predictions lie in {}..{}, and the true labels in {}..{}",
            predicted_range.0, predicted_range.1, true_range.0, true_range.1
        )
    })
}

fn range(values: &[f32]) -> Option<(f32, f32)> {
    let low = values.iter().copied().reduce(f32::min)?;
    Some((low, values.iter().copied().reduce(f32::max)?))
}

/// The usual scales that overlap cannot be told apart by their ranges, only by the fit.
fn fits_once_converted(truth: &[f32], predicted: &[f32]) -> bool {
    let scales = [
        (-1.0, 1.0),
        (0.0, 1.0),
        (0.0, 2.0),
        (1.0, 5.0),
        (1.0, 9.0),
        (-10.0, 10.0),
        (0.0, 100.0),
        (-100.0, 100.0),
    ];
    let narrowest = |values: &[f32]| {
        let usual = scales.iter().filter_map(|&(low, high)| LabelScale::new(low, high).ok());
        let holding = usual.filter(|scale| {
            values
                .iter()
                .all(|&value| (-0.05..=1.05).contains(&scale.convert(value, LabelScale::UNIT)))
        });
        holding.min_by(|a, b| (a.high() - a.low()).total_cmp(&(b.high() - b.low())))
    };
    let Some((own, wanted)) =
        narrowest(predicted).zip(narrowest(truth)).filter(|(own, wanted)| own != wanted)
    else {
        return false;
    };
    let converted: Vec<f32> = predicted.iter().map(|&value| own.convert(value, wanted)).collect();
    let error = |values: &[f32]| Scores::of(truth, values).ok().and_then(|scores| scores.rmse());
    truth.len() >= 20
        && error(&converted)
            .zip(error(predicted))
            .is_some_and(|(converted, given)| converted < 0.6 * given)
}
