//! k-means in the label plane, with greedy k-means++ starts, as in scikit-learn.

use avc_core::Stream;

use crate::Av;

const RESTARTS: u64 = 10;
const ITERATIONS: usize = 300;
/// The centres are fitted to a random sample of this many labels, if there are more.
const SAMPLE: usize = 10_000;

/// Each label's cluster, below `clusters`. Labels must be valid.
pub(crate) fn kmeans(labels: &[Av], clusters: usize, seed: u64) -> Vec<usize> {
    let mut sample = labels.to_vec();
    if sample.len() > SAMPLE {
        Stream::new(seed, "kmeans-sample", 0).shuffle(&mut sample);
        sample.truncate(SAMPLE);
    }
    let runs = (0..RESTARTS)
        .map(|run| settle(&sample, starts(&sample, clusters, Stream::new(seed, "kmeans", run))));
    let (_, centres) = runs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a restart");
    labels.iter().map(|&label| nearest(&centres, label).0).collect()
}

pub(crate) fn squared_distance(a: Av, b: Av) -> f64 {
    let gap = a.zip(b).map(|(a, b)| f64::from(a) - f64::from(b));
    gap.arousal * gap.arousal + gap.valence * gap.valence
}

fn nearest(centres: &[Av], label: Av) -> (usize, f64) {
    let distances = centres.iter().map(|&centre| squared_distance(centre, label)).enumerate();
    distances.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

/// Stops early when every label is a centre.
fn starts(labels: &[Av], clusters: usize, mut stream: Stream) -> Vec<Av> {
    let mut centres = vec![labels[stream.below(labels.len())]];
    let mut distances: Vec<f64> =
        labels.iter().map(|&label| squared_distance(label, centres[0])).collect();
    let mut total: f64 = distances.iter().sum();
    while centres.len() < clusters && total > 0.0 {
        let trials = (0..2 + (clusters as f64).ln() as usize).map(|_| {
            let mut remaining = stream.uniform(0.0, total);
            let drawn = distances.iter().position(|distance| {
                remaining -= distance;
                remaining < 0.0
            });
            let centre = labels[drawn.unwrap_or(labels.len() - 1)];
            let closer = labels
                .iter()
                .zip(&distances)
                .map(|(&label, old)| old.min(squared_distance(label, centre)));
            let closer: Vec<f64> = closer.collect();
            (closer.iter().sum::<f64>(), closer, centre)
        });
        let best = trials.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a trial");
        (total, distances) = (best.0, best.1);
        centres.push(best.2);
    }
    centres
}

/// Lloyd's algorithm. Gives the inertia and the centres.
fn settle(labels: &[Av], mut centres: Vec<Av>) -> (f64, Vec<Av>) {
    let mut inertia = f64::INFINITY;
    for _ in 0..ITERATIONS {
        let (mut sums, mut total) = (vec![(Av::<f64>::default(), 0.0); centres.len()], 0.0);
        for &label in labels {
            let (cluster, distance) = nearest(&centres, label);
            let (sum, count) = &mut sums[cluster];
            *sum = sum.zip(label).map(|(sum, value)| sum + f64::from(value));
            *count += 1.0;
            total += distance;
        }
        if std::mem::replace(&mut inertia, total) - total <= 1e-6 * total {
            break;
        }
        for (centre, (sum, count)) in centres.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0.0) {
            *centre = sum.map(|sum| (sum / count) as f32);
        }
    }
    (inertia, centres)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value};

    use super::*;

    #[test]
    fn inertia_is_as_low_as_scikit_learns() {
        let fixture: Value =
            serde_json::from_str(include_str!("../tests/fixtures/oracle.json")).unwrap();
        let points: Vec<[f32; 2]> = from_value(fixture["points"].clone()).unwrap();
        let labels: Vec<_> =
            points.into_iter().map(|[arousal, valence]| Av { arousal, valence }).collect();
        let assigned = kmeans(&labels, 16, 0);
        let members = |cluster| {
            labels.iter().zip(&assigned).filter(move |pair| *pair.1 == cluster).map(|pair| *pair.0)
        };
        let spread = |cluster| {
            members(cluster)
                .map(|label| squared_distance(label, Av::mean(members(cluster)).unwrap()))
                .sum::<f64>()
        };
        let ratio = (0..16).map(spread).sum::<f64>() / fixture["inertia"].as_f64().unwrap();
        assert!((0.97..1.03).contains(&ratio), "{ratio}");
    }
}
