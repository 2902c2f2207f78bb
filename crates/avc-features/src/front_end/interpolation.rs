//! Values between rows: at another time, or in a short gap.

use avc_core::ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, Zip, s};
use avc_core::usable_rows;

use crate::Track;

/// Gaps longer than this many seconds, and than 1.5 usual steps, are not bridged.
const LONGEST_BRIDGE: f64 = 0.25;

impl Track {
    /// Whether two rows that are `gap` seconds apart are interpolated, among rows of this usual step.
    pub fn bridges(gap: f64, usual_step: f64) -> bool {
        gap <= LONGEST_BRIDGE.max(1.5 * usual_step)
    }
}

#[derive(Clone, Copy)]
pub(super) struct TimedRow<'a> {
    pub(super) time: f64,
    pub(super) values: ArrayView1<'a, f32>,
    pub(super) usable: bool,
}

/// The median of the steps between rising times. It reorders them.
pub(crate) fn median_step(steps: &mut [f64]) -> Option<f64> {
    let middle = steps.len().checked_sub(1)? / 2;
    let (_, median, _) = steps.select_nth_unstable_by(middle, f64::total_cmp);
    Some(*median)
}

pub(crate) fn usual_step(times: &[f64]) -> Option<f64> {
    let steps = times.windows(2).map(|pair| pair[1] - pair[0]);
    let mut rising: Vec<f64> = steps.filter(|&step| step > 0.0).collect();
    median_step(&mut rising)
}

/// Interpolates between the last row up to `time` and the first after it. Beside an invalid row, a long
/// gap or an end, the nearest row holds for half a `step` (at the very end, a whole one), and then it is NaN.
pub(super) fn value_at<'a>(
    time: f64,
    before: Option<TimedRow<'a>>,
    after: Option<TimedRow<'a>>,
    step: Option<f64>,
    mut value: ArrayViewMut1<'_, f32>,
) {
    let step = step.unwrap_or(LONGEST_BRIDGE);
    let distance = |row: TimedRow| (row.time - time).abs();
    let nearest = match (before, after) {
        (Some(before), Some(after)) if distance(after) < distance(before) => after,
        (Some(before), _) => before,
        (None, Some(after)) => after,
        (None, None) => return value.fill(f32::NAN),
    };
    if let (Some(before), Some(after)) = (before, after) {
        let gap = after.time - before.time;
        let is_bridged = before.usable && after.usable && Track::bridges(gap, step);
        if is_bridged && distance(nearest) > 1e-6 * step {
            let share = (distance(before) / gap) as f32;
            Zip::from(value).and(before.values).and(after.values).for_each(|value, &from, &to| {
                *value = (from + share * (to - from)).clamp(from.min(to), from.max(to));
            });
            return;
        }
    }
    let hold = if after.is_none() { 0.999 } else { 0.501 };
    if distance(nearest) <= step * hold {
        value.assign(&nearest.values);
    } else {
        value.fill(f32::NAN);
    }
}

/// Rows that have these `times`, at other times.
pub(crate) fn sample(values: ArrayView2<'_, f32>, times: &[f64], at: &[f64]) -> Array2<f32> {
    let step = usual_step(times);
    let usable: Vec<bool> = usable_rows(values).collect();
    let row = |index: usize| {
        let time = *times.get(index)?;
        Some(TimedRow { time, values: values.row(index), usable: usable[index] })
    };
    let mut sampled = Array2::zeros((at.len(), values.ncols()));
    for (&time, value) in at.iter().zip(sampled.rows_mut()) {
        let next = times.partition_point(|&known| known <= time);
        let before = next.checked_sub(1).and_then(row);
        value_at(time, before, row(next), step, value);
    }
    sampled
}

/// Interpolates each run of up to `longest` invalid frames between two valid ones.
pub(super) fn fill_gaps(mut features: ArrayViewMut2<'_, f32>, longest: usize) {
    let mut latest_valid = None;
    for last in 0..features.nrows() {
        if !features.row(last).iter().all(|value| value.is_finite()) {
            continue;
        }
        let Some(first) = latest_valid.replace(last) else { continue };
        let gap = last - first - 1;
        if gap > longest {
            continue;
        }
        for frame in first + 1..last {
            let share = (frame - first) as f32 / (last - first) as f32;
            let (before, missing, after) =
                features.multi_slice_mut((s![first, ..], s![frame, ..], s![last, ..]));
            Zip::from(missing).and(&before).and(&after).for_each(|missing, before, after| {
                *missing = before * (1.0 - share) + after * share;
            });
        }
    }
}
