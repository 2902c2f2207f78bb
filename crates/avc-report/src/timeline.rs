//! One person's estimates over a recording.

use std::ops::Range;

use avc_core::{Av, LabelScale};

use super::plots::on_scale;
use super::svg::{Axis, COLOURS, Plot};

const SIZE: [f64; 2] = [900.0, 250.0];
/// Longer recordings are averaged down to so many points.
const POINTS: usize = 750;
const GAP: &str = "#999999";

/// The curves, the named events as bands, and the gaps as a strip below. `places` are the frames' values on
/// the axis, and an estimate is NaN in a gap.
pub fn timeline(
    title: &str,
    (axis, places): (&str, &[f64]),
    estimates: &[Av],
    events: &[(&str, Range<f64>)],
    scale: LabelScale,
) -> String {
    let (first, last) =
        (places.first().copied().unwrap_or(0.0), places.last().copied().unwrap_or(0.0));
    let x = Axis(axis, first, if last > first { last } else { first + 1.0 });
    let y = on_scale("estimate", scale);
    let mut plot = Plot::of_size(title, x, y, true, SIZE);

    let mut names: Vec<&str> = Vec::new();
    let mut line_ends = [f64::NEG_INFINITY; 3];
    for (name, seconds) in events.iter().filter(|(_, seconds)| seconds.start <= last) {
        let kind = names.iter().position(|known| known == name).unwrap_or(names.len());
        names.extend((kind == names.len()).then_some(name));
        let line = line_ends.iter().position(|&end| end <= seconds.start).unwrap_or(0);
        line_ends[line] = seconds.end;
        plot.band([seconds.start, seconds.end], COLOURS[2 + kind % 4], name, line);
    }

    let span = places.len().div_ceil(POINTS).max(1);
    let has_gap: Vec<bool> =
        estimates.chunks(span).map(|own| own.iter().any(|own| !own.is_valid())).collect();
    let mut start = 0;
    for run in has_gap.chunk_by(|a, b| a == b) {
        let end = start + span * run.len();
        if run[0] {
            let until = places.get(end).copied().unwrap_or(x.2);
            plot.bar((places[start], y.1), (until, y.1 + 0.05 * (y.2 - y.1)), GAP);
        }
        start = end;
    }

    let point = |(places, estimates): (&[f64], &[Av])| {
        let mean = Av::mean(estimates.iter().copied()).unwrap_or(Av::NAN);
        mean.map(|value| (places[places.len() / 2], f64::from(value)))
    };
    let curves: Av<Vec<(f64, f64)>> =
        places.chunks(span).zip(estimates.chunks(span)).map(point).collect();
    for ((name, points), colour) in curves.named().into_iter().zip(COLOURS) {
        plot.line(points, colour, 1.5);
        plot.key(name, colour);
    }
    plot.key("no face", GAP);
    plot.finish()
}
