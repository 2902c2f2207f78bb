//! The opening of a report that compares conditions: the answer, its figures and its table.

use avc_core::{Av, Dimension};

use avc_report::{Figure, Lines, Page, mean_curves, quartiles, subject_lines};

use super::compare::{Comparison, Factor, Subjects, means_of};
use super::summary::Row;

const SIGNIFICANT: f64 = 0.05;
const CURVE_POINTS: u32 = 100;

pub(super) fn add(
    page: &mut Page,
    factor: &Factor,
    subjects: &Subjects,
    comparisons: &[Comparison],
) {
    let mut sentences = Vec::new();
    let mut figures = Vec::new();
    // Most studies are about valence.
    for dimension in [Dimension::Valence, Dimension::Arousal] {
        let own: Vec<&Comparison> =
            comparisons.iter().filter(|own| own.dimension == dimension).collect();
        if own.is_empty() {
            continue;
        }
        sentences.push(answer(dimension, &own));
        let axis = format!("mean {dimension} (label scale)");
        let title = format!("Each subject's {dimension} by {}", factor.name);
        figures.push(subject_lines(
            &title,
            [&factor.name, &axis],
            &factor.levels,
            &means_of(subjects, dimension),
        ));
        figures.extend(curves(factor, subjects, dimension, &axis));
    }
    page.answer(&sentences.join(" "));
    page.figures("Conditions", figures);
    page.table("Comparisons", &table(comparisons));
    let correction = if factor.levels.len() > 2 {
        " The p values have Holm's correction within each dimension."
    } else {
        ""
    };
    page.note(&format!(
        "The subject is the unit, and their value is the mean of their events' means. The \
         difference is the second level minus the first, and d is Cohen's. Bands are 95% intervals \
         of the mean over subjects.{correction}"
    ));
}

/// The clear differences, or else the nearest to one.
fn answer(dimension: Dimension, comparisons: &[&Comparison]) -> String {
    let mut by_p = comparisons.to_vec();
    by_p.sort_by(|a, b| a.p.total_cmp(&b.p));
    let clear = by_p.iter().filter(|own| own.p < SIGNIFICANT).count();
    let sentence = |own: &&Comparison| {
        let [first, second] = &own.levels;
        let [low, high] = own.interval;
        let figures = format!(
            "{:+.3}, 95% interval {low:.3} to {high:.3}; p {}, d = {:.2}, {} of {} subjects",
            own.difference,
            own.p_in_print(),
            own.effect_size,
            own.test_name(),
            own.subjects
        );
        if own.p >= SIGNIFICANT {
            return format!(
                "There is no clear difference in {dimension} between {first} and {second} ({figures})."
            );
        }
        let direction = if own.difference > 0.0 { "higher" } else { "lower" };
        format!("Mean {dimension} is {direction} in {second} than in {first} ({figures}).")
    };
    Vec::from_iter(by_p.iter().take(clear.clamp(1, 3)).map(sentence)).join(" ")
}

/// They run for the median event's length. `None` without times.
fn curves(
    factor: &Factor,
    subjects: &Subjects,
    dimension: Dimension,
    axis: &str,
) -> Option<Figure> {
    let lengths = subjects.iter().flatten().flatten().filter_map(|row| Some(row.end? - row.start?));
    let [_, _, length, _, _] = quartiles(lengths.collect())?;
    let times: Vec<f64> = (0..CURVE_POINTS)
        .map(|point| length * f64::from(point) / f64::from(CURVE_POINTS))
        .collect();
    let value_at = |rows: &[&Row], time: f64| {
        let estimates = rows.iter().filter_map(|row| Some(row.curve.as_ref()?.at(time)));
        f64::from(dimension.of(Av::mean_of_each(estimates)))
    };
    let mut levels = Vec::new();
    for (level, name) in factor.levels.iter().enumerate() {
        let values_at =
            |&time: &f64| Vec::from_iter(subjects.iter().map(|own| value_at(&own[level], time)));
        levels.push((name.as_str(), times.iter().map(values_at).collect()));
    }
    Some(mean_curves(&format!("Mean {dimension} over time"), axis, &times, &levels))
}

fn table(comparisons: &[Comparison]) -> Lines {
    let header = [
        "dimension",
        "first",
        "second",
        "first mean",
        "second mean",
        "difference",
        "95% from",
        "to",
        "p",
        "d",
        "test",
        "subjects",
    ];
    let mut lines = vec![header.map(String::from).to_vec()];
    for own in comparisons {
        let mut line = vec![own.dimension.to_string()];
        line.extend(own.levels.clone());
        line.extend(
            own.means
                .into_iter()
                .chain([own.difference])
                .chain(own.interval)
                .map(|value| format!("{value:.3}")),
        );
        line.push(if own.p < 0.001 { format!("{:.1e}", own.p) } else { format!("{:.3}", own.p) });
        line.push(format!("{:.2}", own.effect_size));
        line.push(if own.paired { "paired" } else { "Welch" }.into());
        line.push(own.subjects.to_string());
        lines.push(line);
    }
    lines
}
