//! The figures of the reports.

use std::collections::BTreeSet;

use avc_core::{Av, LabelScale, Origin, Samples};

use super::svg::{Axis, COLOURS, Plot, side_by_side};

/// More marks than this are thinned evenly, so that a page stays small.
const MOST_MARKS: usize = 1500;
const MOST_ROWS: usize = 40;
const BINS: usize = 20;

fn thinned<T>(items: impl ExactSizeIterator<Item = T>) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(MOST_MARKS).max(1);
    items.step_by(step)
}

pub(crate) fn on_scale(title: &str, scale: LabelScale) -> Axis<'_> {
    Axis(title, scale.low().into(), scale.high().into())
}

/// Histograms, and box plots for each person.
pub fn labels(samples: &Samples, scale: LabelScale) -> Vec<String> {
    let people: BTreeSet<&str> = samples.origins().map(Origin::subject).collect();
    let title = if people.len() > MOST_ROWS {
        format!("for the first {MOST_ROWS} people")
    } else {
        "by person".into()
    };
    let own = |subject: &str| {
        samples
            .filter(|origin| origin.subject() == subject)
            .labels()
            .map(|label| label.map(f64::from))
            .collect::<Av<Vec<f64>>>()
    };
    let rows: Av<Vec<(&str, Vec<f64>)>> = people
        .into_iter()
        .take(MOST_ROWS)
        .map(|subject| own(subject).map(|values| (subject, values)))
        .collect();
    let histograms = samples
        .labels()
        .collect::<Av<Vec<f32>>>()
        .named()
        .map(|(name, values)| histogram(name, &values, scale));
    histograms
        .into_iter()
        .chain(rows.named().map(|(name, rows)| boxes(&format!("True {name} {title}"), name, rows)))
        .collect()
}

fn histogram(name: &str, values: &[f32], scale: LabelScale) -> String {
    let mut counts = [0.0; BINS];
    values.iter().for_each(|&value| {
        counts[((scale.convert(value, LabelScale::UNIT) * BINS as f32) as usize).min(BINS - 1)] +=
            1.0
    });
    let mut plot = Plot::new(
        &format!("True {name}"),
        on_scale(name, scale),
        Axis("labels", 0.0, counts.into_iter().fold(1.0, f64::max) * 1.05),
        false,
    );
    let edge = |bin: usize| f64::from(LabelScale::UNIT.convert(bin as f32 / BINS as f32, scale));
    counts
        .into_iter()
        .enumerate()
        .for_each(|(bin, count)| plot.bar((edge(bin), 0.0), (edge(bin + 1), count), COLOURS[0]));
    plot.finish()
}

/// Quartiles and median, with whiskers to the extremes.
pub fn boxes(title: &str, axis: &str, mut rows: Vec<(&str, Vec<f64>)>) -> String {
    rows.retain(|(_, values)| !values.is_empty());
    let names: Vec<&str> = rows.iter().map(|(name, _)| *name).collect();
    let mut plot = Plot::with_rows(
        title,
        Axis::around(axis, rows.iter().flat_map(|(_, values)| values).copied()),
        &names,
    );
    for (row, (_, mut values)) in (0..).map(f64::from).zip(rows) {
        values.sort_by(f64::total_cmp);
        let [least, lower, median, upper, most] =
            [0, 1, 2, 3, 4].map(|quarter| values[((values.len() - 1) * quarter + 2) / 4]);
        plot.line([(least, row), (most, row)], COLOURS[6], 1.0);
        plot.bar((lower, row - 0.3), (upper, row + 0.3), COLOURS[5]);
        plot.line([(median, row - 0.3), (median, row + 0.3)], "black", 2.0);
    }
    plot.finish()
}

/// Predicted against true, for each dimension.
pub fn agreement(pairs: &[(Av, Av)], scale: LabelScale) -> Vec<String> {
    let points: Av<Vec<(f64, f64)>> = thinned(pairs.iter())
        .map(|(truth, predicted)| truth.map(f64::from).zip(predicted.map(f64::from)))
        .collect();
    let plot = |(name, points)| {
        let axis = on_scale("true", scale);
        let mut plot = Plot::new(name, axis, on_scale("predicted", scale), false);
        plot.line([(axis.1, axis.1), (axis.2, axis.2)], COLOURS[6], 1.0);
        plot.dots(points, COLOURS[0], 2.2, 0.4);
        plot.finish()
    };
    points.named().map(plot).into()
}

/// Named series over steps that count from `first`.
pub fn curves(
    title: &str,
    x: &str,
    y: &str,
    first: usize,
    series: &[(String, Vec<f64>)],
) -> String {
    let longest = series.iter().map(|(_, values)| values.len()).max().unwrap_or(0).max(2);
    let (x, y) = (
        Axis(x, first as f64, (first + longest - 1) as f64),
        Axis::around(y, series.iter().flat_map(|(_, values)| values).copied()),
    );
    let mut plot = Plot::new(title, x, y, series.len() > 1);
    for ((name, values), colour) in series.iter().take(14).zip(COLOURS.into_iter().cycle()) {
        plot.line(
            thinned(values.iter().enumerate()).map(|(step, &value)| ((first + step) as f64, value)),
            colour,
            1.5,
        );
        if series.len() > 1 {
            plot.key(name, colour);
        }
    }
    plot.finish()
}

/// A bag's attention over its frames.
pub fn attention(bag: &str, weights: &[f32]) -> String {
    let most = weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let mut plot = Plot::new(
        bag,
        Axis("frame", 0.0, weights.len().max(1) as f64),
        Axis("attention", 0.0, f64::from(most) * 1.05),
        false,
    );
    // A bar shows the largest of its frames, since the peaks are what one looks for.
    let span = weights.len().div_ceil(120).max(1);
    for (bar, weights) in weights.chunks(span).enumerate() {
        plot.bar(
            ((bar * span) as f64, 0.0),
            (
                (bar * span + weights.len()) as f64,
                weights.iter().copied().fold(0.0, f32::max).into(),
            ),
            COLOURS[1],
        );
    }
    plot.finish()
}

/// Each arm's estimate between the ends of its interval.
pub fn differences(baseline: &str, arms: &[(&str, [f64; 3])]) -> String {
    let names: Vec<&str> = arms.iter().map(|(name, _)| *name).collect();
    let axis = Axis::around(
        "difference in mean CCC, with its 95% interval",
        arms.iter().flat_map(|(_, values)| *values).chain([0.0]),
    );
    let mut plot = Plot::with_rows(&format!("Against {baseline}"), axis, &names);
    plot.line([(0.0, -0.5), (0.0, arms.len() as f64)], "black", 1.0);
    for (row, (_, [low, estimate, high])) in (0..).map(f64::from).zip(arms) {
        plot.line([(*low, row), (*high, row)], COLOURS[0], 2.0);
        plot.dots([(*estimate, row)], COLOURS[0], 4.0, 1.0);
    }
    plot.finish()
}

/// The clips' mean labels at one stage of blending.
#[derive(Clone, Copy, Debug)]
pub struct BalancePanel<'a> {
    /// The normalised entropy of all of them.
    pub entropy: f64,
    /// Those of the recordings.
    pub clips: &'a [Av],
    /// Those of the blends.
    pub blends: &'a [Av],
}

/// The augmentation paper's Figure 3.
pub fn balance(before: BalancePanel<'_>, after: BalancePanel<'_>, scale: LabelScale) -> String {
    let draw = |title: &str, panel: BalancePanel<'_>| {
        let title = format!("{title}: entropy {:.3}", panel.entropy);
        let mut plot =
            Plot::new(&title, on_scale("valence", scale), on_scale("arousal", scale), true);
        for (name, labels, colour) in
            [("clips", panel.clips, COLOURS[0]), ("blends", panel.blends, COLOURS[1])]
        {
            if labels.is_empty() {
                continue;
            }
            let valid = thinned(labels.iter()).filter(|label| label.is_valid());
            plot.dots(
                valid.map(|label| (label.valence.into(), label.arousal.into())),
                colour,
                2.2,
                0.6,
            );
            plot.key(name, colour);
        }
        plot.finish()
    };
    side_by_side([draw("Before", before), draw("After", after)])
}
