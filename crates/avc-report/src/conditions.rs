//! The figures of a comparison of conditions.

use avc_metrics::Interval;

use super::svg::{Axis, COLOURS, Figure, INK, Marker, Pen, Plot};

const SUBJECT: &str = "#999999";

/// Each subject's line between the levels, and beside them each level's mean with its 95% interval. A subject has a
/// value for each level, which is NaN where they lack it. `y` is that axis's title.
pub fn subject_lines(
    title: &str,
    [x, y]: [&str; 2],
    levels: &[String],
    subjects: &[Vec<f64>],
) -> Figure {
    let mean_at = |level: usize| Interval::of_mean(subjects.iter().map(|own| own[level]));
    let means: Vec<Option<Interval>> = (0..levels.len()).map(mean_at).collect();
    let ends = means.iter().flatten().flat_map(|mean| [mean.low, mean.high]);
    let y = Axis::around(y, subjects.iter().flatten().copied().chain(ends));
    let width = (100.0 * levels.len() as f64 + 90.0).max(400.0);
    let mut plot = Plot::of_size(title, Axis::of_names(x, levels), y, [width, 260.0]);

    for own in subjects {
        let points =
            || (0..).map(f64::from).zip(own.iter().copied()).filter(|(_, value)| value.is_finite());
        plot.line(points(), Pen::solid(SUBJECT, 1.0));
        plot.points(points(), Marker::Dot(3.0));
    }
    for (level, mean) in (0..).map(f64::from).zip(means) {
        let Some(Interval { estimate, low, high, .. }) = mean else { continue };
        let x = level + if level == 0.0 { -0.14 } else { 0.14 };
        plot.line([(x, low), (x, high)], Pen::solid(INK, 2.0));
        plot.line([(x - 0.04, estimate), (x + 0.04, estimate)], Pen::solid(INK, 3.5));
    }
    plot.marker_key("one subject", Marker::Dot(3.0));
    plot.key("mean, with its 95% interval", Pen::solid(INK, 3.5));
    plot.finish()
}

/// Each level's mean curve from the event's start, in the band of its 95% interval. A level has a name, and a mean for
/// each of the `times` at which two subjects have a value.
pub fn mean_curves(
    title: &str,
    y: &str,
    times: &[f64],
    levels: &[(&str, Vec<Option<Interval>>)],
) -> Figure {
    let means = levels.iter().flat_map(|(_, means)| means).flatten();
    let y = Axis::around(y, means.flat_map(|mean| [mean.low, mean.high]));
    let x = Axis::new("time from the event's start (s)", 0.0, times.last().copied().unwrap_or(1.0));
    let mut plot = Plot::of_size(title, x, y, [400.0, 260.0]);
    for (series, (name, means)) in levels.iter().enumerate() {
        let timed: Vec<(f64, Option<Interval>)> =
            times.iter().copied().zip(means.iter().copied()).collect();
        for run in timed.split(|(_, mean)| mean.is_none()) {
            let known = || run.iter().filter_map(|&(time, mean)| Some((time, mean?)));
            let upper = known().map(|(time, mean)| (time, mean.high));
            let lower = known().rev().map(|(time, mean)| (time, mean.low));
            plot.area(upper.chain(lower), COLOURS[series % COLOURS.len()]);
        }
        let curve =
            timed.iter().map(|&(time, mean)| (time, mean.map_or(f64::NAN, |mean| mean.estimate)));
        plot.line(curve, Pen::of_series(series));
        plot.key(name, Pen::of_series(series));
    }
    plot.finish()
}
