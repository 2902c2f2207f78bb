//! Whether true and predicted labels are plainly on different scales.

use avc_core::{Av, Dimension, LabelScale};
use avc_metrics::Scores;

/// The lowest and the highest label of each scale that is in common use.
const USUAL_SCALES: [(f32, f32); 8] = [
    (-1.0, 1.0),
    (0.0, 1.0),
    (0.0, 2.0),
    (1.0, 5.0),
    (1.0, 9.0),
    (-10.0, 10.0),
    (0.0, 100.0),
    (-100.0, 100.0),
];

/// Both ranges in words, if they are. Predictions that overshoot a little, or keep near the mean, are not.
pub(crate) fn mismatch(pairs: &[(Av, Av)]) -> Option<String> {
    let both = [Dimension::Arousal, Dimension::Valence];
    if let Some(ranges) = of_dimensions(pairs, &both) {
        return Some(ranges);
    }
    for dimension in both {
        if let Some(ranges) = of_dimensions(pairs, &[dimension]) {
            return Some(format!("for {dimension}, {ranges}"));
        }
    }
    None
}

fn of_dimensions(pairs: &[(Av, Av)], dimensions: &[Dimension]) -> Option<String> {
    let mut truth = Vec::new();
    let mut predicted = Vec::new();
    for dimension in dimensions {
        for &(label, prediction) in pairs {
            truth.push(dimension.of(label));
            predicted.push(dimension.of(prediction));
        }
    }
    of_values(&truth, &predicted)
}

fn of_values(truth: &[f32], predicted: &[f32]) -> Option<String> {
    let (true_low, true_high) = range(truth)?;
    let (predicted_low, predicted_high) = range(predicted)?;
    // No scale in use is narrower than 0..1, whatever part of it some labels take up.
    let reach = |low: f32, high: f32| high.max(-low).max(1.0);
    let true_reach = reach(true_low, true_high);
    let predicted_reach = reach(predicted_low, predicted_high);

    let far_out = predicted.iter().filter(|value| value.abs() > 1.25 * true_reach).count();
    let is_larger = predicted_reach > 1.75 * true_reach && 10 * far_out > predicted.len();
    let is_smaller = true_reach >= 2.5 * predicted_reach;
    if !is_larger && !is_smaller && !fits_once_converted(truth, predicted) {
        return None;
    }
    Some(format!(
        "the predictions lie in {predicted_low}..{predicted_high}, and the true labels in \
         {true_low}..{true_high}"
    ))
}

fn range(values: &[f32]) -> Option<(f32, f32)> {
    let low = values.iter().copied().reduce(f32::min)?;
    let high = values.iter().copied().reduce(f32::max)?;
    Some((low, high))
}

/// The usual scales that overlap cannot be told apart by their ranges, only by the fit.
fn fits_once_converted(truth: &[f32], predicted: &[f32]) -> bool {
    let Some(own) = narrowest_scale(predicted) else { return false };
    let Some(wanted) = narrowest_scale(truth) else { return false };
    if own == wanted || truth.len() < 20 {
        return false;
    }
    let converted: Vec<f32> = predicted.iter().map(|&value| own.convert(value, wanted)).collect();
    let rmse = |values: &[f32]| Scores::of(truth, values).ok()?.rmse();
    match (rmse(&converted), rmse(predicted)) {
        (Some(converted), Some(given)) => converted < 0.6 * given,
        _ => false,
    }
}

/// The narrowest of the usual scales that hold all the values.
fn narrowest_scale(values: &[f32]) -> Option<LabelScale> {
    let holds_all = |scale: &LabelScale| values.iter().all(|&value| holds(*scale, value));
    let width = |scale: &LabelScale| scale.high() - scale.low();
    let usual = USUAL_SCALES.iter().filter_map(|&(low, high)| LabelScale::new(low, high).ok());
    usual.filter(holds_all).min_by(|a, b| width(a).total_cmp(&width(b)))
}

/// Whether all predictions are within a scale. NaN, for a dimension that is not scored, is.
pub(crate) fn holds_predictions(scale: LabelScale, pairs: &[(Av, Av)]) -> bool {
    let values = pairs.iter().flat_map(|(_, predicted)| [predicted.arousal, predicted.valence]);
    values.filter(|value| !value.is_nan()).all(|value| holds(scale, value))
}

/// Give or take 5% of its width.
fn holds(scale: LabelScale, value: f32) -> bool {
    (-0.05..=1.05).contains(&scale.convert(value, LabelScale::UNIT))
}
