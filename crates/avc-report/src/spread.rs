//! How values are spread: box plots and histograms.

use std::collections::BTreeMap;

use avc_core::{AsClip, Av, Dimension, LabelScale, Samples};
use serde::{Deserialize, Serialize};

use super::Figure;
use super::plots::on_scale;
use super::svg::{Axis, COLOURS, INK, Pen, Plot};

const MOST_ROWS: usize = 40;
const BINS: usize = 20;

/// The least value, the three quartiles and the greatest, interpolated as NumPy does. `None` of no values.
pub fn quartiles(mut values: Vec<f64>) -> Option<[f64; 5]> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some([0, 1, 2, 3, 4].map(|quarter| {
        let below = last * quarter / 4;
        let above = (below + 1).min(last);
        let quarters_past = last * quarter % 4;
        values[below] + (values[above] - values[below]) * quarters_past as f64 / 4.0
    }))
}

/// Named [`quartiles`], with whiskers to the extremes.
pub fn boxes(title: &str, axis: &str, rows: &[(String, [f64; 5])]) -> Figure {
    let names: Vec<&str> = rows.iter().map(|(name, _)| name.as_str()).collect();
    let axis = Axis::around(axis, rows.iter().flat_map(|(_, values)| *values));
    let (mut plot, heights) = Plot::with_rows(title, axis, &names);
    for (y, &(_, [least, lower, median, upper, most])) in heights.into_iter().zip(rows) {
        plot.line([(least, y), (most, y)], Pen::solid(INK, 1.0));
        plot.bar((lower, y - 7.0), (upper, y + 7.0), COLOURS[5]);
        plot.line([(median, y - 7.0), (median, y + 7.0)], Pen::solid(INK, 2.5));
    }
    plot.finish()
}

/// What a report keeps of a dataset's labels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LabelSpread {
    counts: Av<[usize; BINS]>,
    people: usize,
    by_person: Av<Vec<(String, [f64; 5])>>,
}

impl LabelSpread {
    /// Counts the samples' valid labels, which are on this scale.
    pub fn of(samples: &Samples, scale: LabelScale) -> Self {
        let mut of_people: BTreeMap<&str, Vec<Av>> = BTreeMap::new();
        for clip in samples.clips() {
            let labels = of_people.entry(clip.origin().subject()).or_default();
            labels.extend(clip.as_clip().valid_labels());
        }
        for bag in samples.bags() {
            of_people.entry(bag.origin().subject()).or_default().push(bag.label());
        }
        for labels in of_people.values_mut() {
            labels.retain(|label| label.is_valid());
        }
        let counts = Dimension::BOTH.map(|dimension| {
            let mut counts = [0; BINS];
            for &label in of_people.values().flatten() {
                let share = scale.convert(dimension.of(label), LabelScale::UNIT);
                let bin = (share * BINS as f32) as usize;
                counts[bin.min(BINS - 1)] += 1;
            }
            counts
        });
        let by_person = Dimension::BOTH.map(|dimension| {
            let row = |(name, labels): (&&str, &Vec<Av>)| {
                let values = labels.iter().map(|&label| f64::from(dimension.of(label)));
                Some(((*name).to_owned(), quartiles(values.collect())?))
            };
            of_people.iter().take(MOST_ROWS).filter_map(row).collect()
        });
        Self { counts, people: of_people.len(), by_person }
    }

    /// Histograms, and box plots for each person.
    pub fn figures(&self, scale: LabelScale) -> [Av<Figure>; 2] {
        let whose = if self.people > MOST_ROWS {
            format!("for the first {MOST_ROWS} people")
        } else {
            "by person".into()
        };
        let names = Dimension::BOTH.map(Dimension::name);
        let histograms =
            names.zip(self.counts).map(|(name, counts)| histogram(name, counts, scale));
        let boxes = names.zip(self.by_person.as_ref()).map(|(name, rows)| {
            boxes(&format!("True {name} {whose}"), &format!("{name} (label scale)"), rows)
        });
        [histograms, boxes]
    }
}

fn histogram(name: &str, counts: [usize; BINS], scale: LabelScale) -> Figure {
    let total = counts.iter().sum::<usize>().max(1) as f64;
    let shares = counts.map(|count| 100.0 * count as f64 / total);
    let highest = shares.into_iter().fold(0.0, f64::max);
    let y = Axis::new("share of the labels (%)", 0.0, 1.05 * highest);
    let mut plot = Plot::new(&format!("True {name}"), on_scale(name, scale), y);
    let edge = |bin: usize| f64::from(LabelScale::UNIT.convert(bin as f32 / BINS as f32, scale));
    for (bin, share) in shares.into_iter().enumerate() {
        plot.bar((edge(bin), 0.0), (edge(bin + 1), share), COLOURS[0]);
    }
    plot.finish()
}

#[cfg(test)]
mod tests {
    use super::quartiles;

    /// From `numpy.percentile(values, [0, 25, 50, 75, 100])`.
    #[test]
    fn quartiles_of_a_few_values_match_numpy() {
        assert_eq!(quartiles(vec![]), None);
        assert_eq!(quartiles(vec![3.0, 1.0]), Some([1.0, 1.5, 2.0, 2.5, 3.0]));
        assert_eq!(quartiles(vec![1.0, 2.0, 4.0, 8.0]), Some([1.0, 1.75, 3.0, 5.0, 8.0]));
    }
}
