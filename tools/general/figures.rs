//! What the measurements on real faces share.

use avc_core::SeededRng;

const RESAMPLES: usize = 2000;

/// The chance that one of the first values is above one of the second.
pub fn auc(higher: &[f32], lower: &[f32]) -> f32 {
    let below = |value: &f32| lower.iter().filter(|&other| other < value).count();
    higher.iter().map(below).sum::<usize>() as f32 / (higher.len() * lower.len()) as f32
}

/// Each figure with its 95% interval, from resampling the items; an empty text where it is undefined.
pub fn with_intervals<T: Copy>(items: &[T], figures_of: impl Fn(&[T]) -> Vec<f32>) -> Vec<String> {
    let mut rng = SeededRng::new(0, "resampling", 0);
    let mut resample =
        || -> Vec<T> { items.iter().map(|_| items[rng.below(items.len())]).collect() };
    let resampled: Vec<Vec<f32>> = (0..RESAMPLES).map(|_| figures_of(&resample())).collect();
    let text_of = |(column, figure): (usize, f32)| {
        if !figure.is_finite() {
            return String::new();
        }
        let mut values: Vec<f32> =
            resampled.iter().map(|row| row[column]).filter(|value| value.is_finite()).collect();
        values.sort_by(f32::total_cmp);
        format!(
            "{figure:6.3} ({:5.2} to {:5.2})",
            values[values.len() / 40],
            values[values.len() * 39 / 40]
        )
    };
    figures_of(items).into_iter().enumerate().map(text_of).collect()
}
