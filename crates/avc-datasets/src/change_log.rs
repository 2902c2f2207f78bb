//! Telling a log, which has a row only where a value changes, from samples that have gaps.

use std::collections::HashSet;

use avc_features::Track;

/// Samples are steady if no more than this share of their steps, or just one, is out of line.
const ODD_SHARE: f64 = 0.1;
/// Fewer rows show no rhythm.
pub(crate) const FEW_ROWS: usize = 5;

/// Whether so few of the steps between these rows are odd that the rest are a steady run of samples.
pub(crate) fn is_steady(odd_steps: usize, rows: usize) -> bool {
    let steps = rows.saturating_sub(1);
    odd_steps as f64 <= ODD_SHARE * steps as f64 || (odd_steps == 1 && rows > FEW_ROWS)
}

/// The steps between rising times that are too long to be interpolated.
pub(crate) fn gaps(times: &[f64]) -> Vec<f64> {
    let mut steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    steps.retain(|&step| step > 0.0);
    steps.sort_by(f64::total_cmp);
    let Some(&usual) = steps.get(steps.len().saturating_sub(1) / 2) else { return Vec::new() };
    steps.retain(|&step| !Track::bridges(step, usual));
    steps
}

/// A sampled slider repeats its values, and loses rows only now and then. `values` holds each row's, as bits.
pub(crate) fn looks_like_a_log(values: &[u64], gaps: usize, is_steady: bool) -> bool {
    if gaps == 0 {
        return false;
    }
    let repeats = values.windows(2).filter(|pair| pair[0] == pair[1]).count();
    // A log may repeat its value in a last row.
    let always_changes = repeats <= 1 + values.len() / 100;
    if is_steady {
        let levels: HashSet<&u64> = values.iter().collect();
        always_changes && gaps > 1 && 2 * levels.len() < values.len()
    } else {
        always_changes || gaps >= 3
    }
}
