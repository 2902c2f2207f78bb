//! The figures of the reports on runs and studies.

use avc_core::{Av, Dimension, LabelScale};

use super::Figure;
use super::svg::{Axis, COLOURS, INK, Marker, Pen, Plot};

/// More marks than this are thinned evenly, so that a page stays small.
const MOST_MARKS: usize = 1500;
const MOST_CURVES: usize = 14;

/// One in so many of `count` marks is drawn.
pub fn thinning(count: usize) -> usize {
    count.div_ceil(MOST_MARKS).max(1)
}

pub(crate) fn on_scale(name: &str, scale: LabelScale) -> Axis {
    Axis::new(&format!("{name} (label scale)"), scale.low().into(), scale.high().into())
}

/// Predicted against true, for each dimension.
pub fn agreement(pairs: &[(Av, Av)], scale: LabelScale) -> Av<Figure> {
    let thinned = pairs.iter().step_by(thinning(pairs.len()));
    let points: Av<Vec<(f64, f64)>> = thinned
        .map(|(truth, predicted)| truth.map(f64::from).zip(predicted.map(f64::from)))
        .collect();
    let plot = |(name, points)| {
        let title = format!("Predicted against true {name}");
        let mut plot = Plot::new(&title, on_scale("true", scale), on_scale("predicted", scale));
        plot.rule([(plot.x.low, plot.x.low), (plot.x.high, plot.x.high)], Pen::solid(INK, 1.0));
        plot.points(points, Marker::Dot(2.2));
        plot.finish()
    };
    Dimension::BOTH.zip(points).map(plot)
}

/// Named series over the epochs. `y` is that axis's title and unit.
pub fn learning_curves(title: &str, y: &str, series: &[(String, Vec<f64>)]) -> Figure {
    let title = if series.len() > MOST_CURVES {
        format!("{title}, the first {MOST_CURVES}")
    } else {
        title.to_owned()
    };
    let series = &series[..series.len().min(MOST_CURVES)];
    let epochs = series.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
    let y = Axis::around(y, series.iter().flat_map(|(_, values)| values).copied());
    let mut plot = Plot::new(&title, Axis::counting("epoch (number)", 1.0, epochs as f64), y);
    for (place, (name, values)) in series.iter().enumerate() {
        let mut pen = Pen::of_series(place);
        if !name.is_empty() {
            plot.key(name, pen);
        }
        // A single epoch is a dot.
        if epochs == 1 {
            pen.width *= 4.0;
        }
        let points = (1..).map(f64::from).zip(values.iter().copied());
        plot.line(points.step_by(thinning(epochs)), pen);
    }
    plot.finish()
}

/// One dimension of a clip, true and predicted. `step` is the distance of its values, in seconds if `is_timed` and
/// else in frames.
pub fn over_time(
    title: &str,
    dimension: &str,
    step: f64,
    is_timed: bool,
    [truth, predicted]: [&[f64]; 2],
) -> Figure {
    let end = step * truth.len().saturating_sub(1) as f64;
    let x = if is_timed {
        Axis::new("time (s)", 0.0, end)
    } else {
        Axis::counting("frame (number)", 0.0, end)
    };
    let y =
        Axis::around(&format!("{dimension} (label scale)"), truth.iter().chain(predicted).copied());
    let mut plot = Plot::new(title, x, y);
    let curves =
        [("true", truth, Pen::solid(INK, 1.0)), ("predicted", predicted, Pen::of_series(1))];
    for (name, values, pen) in curves {
        let places = (0..).map(|place| step * f64::from(place));
        plot.line(places.zip(values.iter().copied()), pen);
        plot.key(name, pen);
    }
    plot.finish()
}

/// A bag's attention over its frames.
pub fn attention(bag: &str, weights: &[f32]) -> Figure {
    let percent = |weights: &[f32]| 100.0 * f64::from(weights.iter().copied().fold(0.0, f32::max));
    let x = Axis::counting("frame (number)", 0.0, weights.len() as f64);
    let y = Axis::new("attention (%)", 0.0, 1.05 * percent(weights));
    let mut plot = Plot::new(&format!("Attention in {bag}"), x, y);
    // A bar shows the largest of its frames, since the peaks are what one looks for.
    let span = weights.len().div_ceil(120).max(1);
    for (bar, weights) in weights.chunks(span).enumerate() {
        let first = (bar * span) as f64;
        plot.bar((first, 0.0), (first + weights.len() as f64, percent(weights)), COLOURS[0]);
    }
    plot.finish()
}

/// Each row's estimate between the ends of its interval, and a mark at 0.
pub fn intervals(title: &str, axis: &str, rows: &[(String, [f64; 3])]) -> Figure {
    let names: Vec<&str> = rows.iter().map(|(name, _)| name.as_str()).collect();
    let axis = Axis::around(axis, rows.iter().flat_map(|(_, values)| *values).chain([0.0]));
    let (mut plot, heights) = Plot::with_rows(title, axis, &names);
    for (y, &(_, [low, estimate, high])) in heights.into_iter().zip(rows) {
        plot.rule([(0.0, y - 7.0), (0.0, y + 7.0)], Pen::solid(INK, 1.0));
        plot.line([(low, y), (high, y)], Pen::solid(COLOURS[0], 2.0));
        plot.points([(estimate, y)], Marker::Dot(4.0));
    }
    plot.finish()
}

/// The augmentation paper's Figure 3: the mean labels of the clips, without and with their blends, and the
/// normalised entropy of each. Both are thinned alike, so that their densities can be compared.
pub fn balance(
    clips: &[Av],
    blends: &[Av],
    [before, after]: [f64; 2],
    scale: LabelScale,
) -> Figure {
    let step = thinning(clips.len().max(blends.len()));
    let thinned = if step > 1 { format!(", 1 point in {step}") } else { String::new() };
    let draw = |title: String, blends: &[Av]| {
        let mut plot =
            Plot::new(&(title + &thinned), on_scale("valence", scale), on_scale("arousal", scale));
        let groups = [("clips", clips, Marker::Dot(2.4)), ("blends", blends, Marker::Cross)];
        for (name, labels, marker) in groups {
            if !labels.is_empty() {
                let valid = labels.iter().step_by(step).filter(|label| label.is_valid());
                let points = valid.map(|label| (label.valence.into(), label.arousal.into()));
                plot.points(points, marker);
                plot.marker_key(name, marker);
            }
        }
        plot.finish()
    };
    let left = draw(format!("Before: entropy {before:.3}"), &[]);
    let right = draw(format!("After: entropy {after:.3}"), blends);
    left.beside(right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_and_blends_are_thinned_alike() {
        let label = Av { arousal: 0.0, valence: 0.0 };
        let svg = balance(&[label; 1200], &[label; 6000], [0.5, 0.6], LabelScale::SIGNED).svg();
        // Each count includes the legend's marks.
        assert_eq!([svg.matches("<circle").count(), svg.matches("l5 5").count()], [2 * 301, 1501]);
    }
}
