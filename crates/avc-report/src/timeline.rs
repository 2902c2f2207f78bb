//! Curves over a recording: one person's estimates, or several raters' traces.

use std::ops::Range;

use avc_core::{Av, LabelScale};

use super::Figure;
use super::plots::on_scale;
use super::svg::{Axis, INK, Pen, Plot};

const WIDTH: f64 = 880.0;
const TIMELINE_HEIGHT: f64 = 180.0;
const TRACES_HEIGHT: f64 = 260.0;
/// Longer recordings are averaged down to so many points.
const POINTS: usize = 750;
/// Further raters are drawn in grey, without a name.
const MOST_TRACES: usize = 30;
const GAP: &str = "#999999";
/// The colours of events, which the curves do not have.
const BANDS: [&str; 8] =
    ["#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#8c510a", "#b2df00", "#e31a1c"];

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
        plot.band([seconds.start, seconds.end], BANDS[kind % BANDS.len()], name, line);
    }

    let span = places.len().div_ceil(POINTS).max(1);
    let gaps = Vec::from_iter(estimates.chunks(span).map(|own| {
        own.iter().filter(|estimate| !estimate.has_value()).count() as f64 / own.len() as f64
    }));
    let mut outline = vec![(x.low, y.low)];
    for (stretch, share) in gaps.iter().enumerate() {
        let top = y.low + 0.1 * share * (y.high - y.low);
        let until = places.get(span * (stretch + 1)).copied().unwrap_or(x.high);
        outline.extend([(places[span * stretch], top), (until, top)]);
    }
    if gaps.iter().any(|&share| share > 0.0) {
        plot.area(outline.into_iter().chain([(x.high, y.low)]), GAP, 1.0);
    }

    let curves: Av<Vec<f32>> = estimates.iter().copied().collect();
    for (series, (name, values)) in curves.named().into_iter().enumerate() {
        plot.line(averaged(places, &values), Pen::of_series(series));
        plot.key(name, Pen::of_series(series));
    }
    let lost = estimates.iter().filter(|estimate| !estimate.has_value()).count();
    let percent = 100.0 * lost as f64 / estimates.len().max(1) as f64;
    plot.key(&format!("no face ({percent:.1}%)"), Pen::solid(GAP, 7.0));
    for (kind, name) in names.iter().enumerate().take(MOST_TRACES) {
        plot.band_key(name, BANDS[kind % BANDS.len()]);
    }
    plot.finish()
}

/// How many people have a value at each of these times.
pub fn head_count(title: &str, times: &[f64], counts: &[f32]) -> Figure {
    let most = counts.iter().copied().fold(1.0, f32::max);
    let y = Axis::counting("people", 0.0, 1.1 * f64::from(most));
    let mut plot = Plot::of_size(title, spanning("time (s)", times), y, [WIDTH, 80.0]);
    plot.line(averaged(times, counts), Pen::solid(INK, 1.7));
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
