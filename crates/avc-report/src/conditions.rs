//! The figures of a comparison of conditions.

use avc_metrics::Interval;

use super::Figure;
use super::svg::{Axis, COLOURS, INK, Marker, Pen, Plot};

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

/// Each level's mean curve from the event's start, in the band of its 95% interval. A level has a name, and at each of the
/// `times` its subjects' values. The legend says how many subjects stand behind each stretch.
pub fn mean_curves(
    title: &str,
    y: &str,
    times: &[f64],
    levels: &[(&str, Vec<Vec<f64>>)],
) -> Figure {
    let summarised = |(name, values): &(&str, Vec<Vec<f64>>)| {
        let means = Vec::from_iter(values.iter().map(|own| Interval::of_mean(own.iter().copied())));
        (format!("{name}: {}", subjects_over(times, values)), means)
    };
    let levels = Vec::from_iter(levels.iter().map(summarised));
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
            plot.area(upper.chain(lower), COLOURS[series % COLOURS.len()], 0.2);
        }
        let curve =
            timed.iter().map(|&(time, mean)| (time, mean.map_or(f64::NAN, |mean| mean.estimate)));
        plot.line(curve, Pen::of_series(series));
        plot.key(name, Pen::of_series(series));
    }
    plot.finish()
}

/// Such as `12 subjects, 9 from 3.5 s`. Past a few changes, it gives the range.
fn subjects_over(times: &[f64], values: &[Vec<f64>]) -> String {
    let counts = values.iter().map(|own| own.iter().filter(|value| value.is_finite()).count());
    let mut changes = Vec::from_iter(counts.zip(times));
    changes.dedup_by_key(|(count, _)| *count);
    let counts = || changes.iter().map(|(count, _)| *count);
    match &changes[..] {
        [(first, _), later @ ..] if later.len() <= 3 => {
            let later: String =
                later.iter().map(|(count, time)| format!(", {count} from {time:.1} s")).collect();
            format!("{first} subjects{later}")
        }
        _ => format!("{} to {} subjects", counts().min().unwrap_or(0), counts().max().unwrap_or(0)),
    }
}
