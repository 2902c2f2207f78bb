//! Curves over a recording: one person's estimates, or several raters' traces.

use std::ops::Range;

use avc_core::{Av, LabelScale};

use super::plots::on_scale;
use super::svg::{Axis, COLOURS, Figure, INK, Pen, Plot};

const WIDTH: f64 = 880.0;
const TIMELINE_HEIGHT: f64 = 180.0;
const TRACES_HEIGHT: f64 = 260.0;
/// Longer recordings are averaged down to so many points.
const POINTS: usize = 750;
/// Further raters are drawn in grey, without a name.
const MOST_TRACES: usize = 30;
const GAP: &str = "#999999";

/// The curves, the named events as bands, and the gaps as a strip below. `places` are the frames' values on
/// the axis, and an estimate is NaN in a gap.
pub fn timeline(
    title: &str,
    (axis, places): (&str, &[f64]),
    estimates: &[Av],
    events: &[(&str, Range<f64>)],
    scale: LabelScale,
) -> Figure {
    let x = spanning(axis, places);
    let y = on_scale("estimate", scale);
    let mut plot = Plot::of_size(title, x.clone(), y.clone(), [WIDTH, TIMELINE_HEIGHT]);

    let mut names: Vec<&str> = Vec::new();
    let mut line_ends = [f64::NEG_INFINITY; 3];
    for (name, seconds) in events.iter().filter(|(_, seconds)| seconds.start <= x.high) {
        let kind = names.iter().position(|known| known == name).unwrap_or(names.len());
        if kind == names.len() {
            names.push(name);
        }
        let line = line_ends.iter().position(|&end| end <= seconds.start).unwrap_or(0);
        line_ends[line] = seconds.end;
        plot.band([seconds.start, seconds.end], COLOURS[2 + kind % 4], name, line);
    }

    let span = places.len().div_ceil(POINTS).max(1);
    let has_gap: Vec<bool> = estimates
        .chunks(span)
        .map(|own| own.iter().any(|estimate| !estimate.has_value()))
        .collect();
    let mut start = 0;
    for run in has_gap.chunk_by(|a, b| a == b) {
        let end = start + span * run.len();
        if run[0] {
            let until = places.get(end).copied().unwrap_or(x.high);
            let top = y.low + 0.05 * (y.high - y.low);
            plot.bar((places[start], y.low), (until, top), GAP);
        }
        start = end;
    }

    let curves: Av<Vec<f32>> = estimates.iter().copied().collect();
    for (series, (name, values)) in curves.named().into_iter().enumerate() {
        plot.line(averaged(places, &values), Pen::of_series(series));
        plot.key(name, Pen::of_series(series));
    }
    plot.key("no face", Pen::solid(GAP, 7.0));
    plot.finish()
}

/// Each rater's trace, and the fused one in black.
pub fn traces(
    title: &str,
    dimension: &str,
    times: &[f64],
    raters: &[(&str, &[f32])],
    fused: &[f32],
) -> Figure {
    let values = raters.iter().flat_map(|(_, own)| *own).map(|&value| f64::from(value));
    let y = Axis::around(&format!("{dimension} (rating scale)"), values);
    let mut plot = Plot::of_size(title, spanning("time (s)", times), y, [WIDTH, TRACES_HEIGHT]);
    for (_, values) in raters.iter().skip(MOST_TRACES) {
        plot.line(averaged(times, values), Pen::solid(GAP, 0.5));
    }
    for (series, (name, values)) in raters.iter().enumerate().take(MOST_TRACES) {
        let mut pen = Pen::of_series(series);
        pen.width = 1.2;
        plot.line(averaged(times, values), pen);
        plot.key(name, pen);
    }
    plot.line(averaged(times, fused), Pen::solid(INK, 2.5));
    plot.key("fused", Pen::solid(INK, 2.5));
    plot.finish()
}

fn spanning(title: &str, places: &[f64]) -> Axis {
    let first = places.first().copied().unwrap_or(0.0);
    let last = places.last().copied().unwrap_or(0.0);
    Axis::new(title, first, last)
}

/// Thins a curve to at most `POINTS`, each the mean of the values that are not NaN.
fn averaged(places: &[f64], values: &[f32]) -> Vec<(f64, f64)> {
    let span = places.len().div_ceil(POINTS).max(1);
    let point = |(places, values): (&[f64], &[f32])| {
        let known = || values.iter().filter(|value| !value.is_nan());
        let sum: f64 = known().map(|&value| f64::from(value)).sum();
        (places[places.len() / 2], sum / known().count() as f64)
    };
    places.chunks(span).zip(values.chunks(span)).map(point).collect()
}
