//! k-means in the label plane, with greedy k-means++ starts, as in scikit-learn.

use avc_core::SeededRng;

use crate::Av;

const RESTARTS: u64 = 10;
const ITERATIONS: usize = 300;
/// The centres are fitted to a random sample of this many labels, if there are more.
const SAMPLE: usize = 10_000;

/// Each label's cluster, below `clusters`. Labels must be valid.
pub(crate) fn kmeans(labels: &[Av], clusters: usize, seed: u64) -> Vec<usize> {
    let mut sample = labels.to_vec();
    if sample.len() > SAMPLE {
        SeededRng::new(seed, "kmeans-sample", 0).shuffle(&mut sample);
        sample.truncate(SAMPLE);
    }
    let runs = (0..RESTARTS)
        .map(|run| settle(&sample, starts(&sample, clusters, SeededRng::new(seed, "kmeans", run))));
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
fn starts(labels: &[Av], clusters: usize, mut rng: SeededRng) -> Vec<Av> {
    let first = labels[rng.below(labels.len())];
    let mut latest = Start::new(first, labels, &vec![f64::INFINITY; labels.len()]);
    let mut centres = vec![first];
    let trials = 2 + (clusters as f64).ln() as usize;
    while centres.len() < clusters && latest.inertia > 0.0 {
        let trials = (0..trials).map(|_| {
            let centre = labels[latest.draw(&mut rng)];
            Start::new(centre, labels, &latest.distances)
        });
        latest = trials.min_by(|a, b| a.inertia.total_cmp(&b.inertia)).expect("there is a trial");
        centres.push(latest.centre);
    }
    centres
}

/// A further centre, and each label's squared distance to its nearest centre with it.
struct Start {
    centre: Av,
    distances: Vec<f64>,
    inertia: f64,
}

impl Start {
    fn new(centre: Av, labels: &[Av], earlier: &[f64]) -> Self {
        let closer = |(&label, earlier): (&Av, &f64)| earlier.min(squared_distance(label, centre));
        let distances: Vec<f64> = labels.iter().zip(earlier).map(closer).collect();
        Self { centre, inertia: distances.iter().sum(), distances }
    }

    /// A label's index, with a chance in proportion to its squared distance.
    fn draw(&self, rng: &mut SeededRng) -> usize {
        let mut remaining = rng.uniform(0.0, self.inertia);
        for (index, distance) in self.distances.iter().enumerate() {
            remaining -= distance;
            if remaining < 0.0 {
                return index;
            }
        }
        self.distances.len() - 1
    }
}

/// Lloyd's algorithm. Gives the inertia and the centres.
fn settle(labels: &[Av], mut centres: Vec<Av>) -> (f64, Vec<Av>) {
    let mut inertia = f64::INFINITY;
    for _ in 0..ITERATIONS {
        let mut sums = vec![Av::<f64>::default(); centres.len()];
        let mut counts = vec![0.0; centres.len()];
        let earlier_inertia = inertia;
        inertia = 0.0;
        for &label in labels {
            let (cluster, distance) = nearest(&centres, label);
            sums[cluster] = sums[cluster].zip(label).map(|(sum, value)| sum + f64::from(value));
            counts[cluster] += 1.0;
            inertia += distance;
        }
        if earlier_inertia - inertia <= 1e-6 * inertia {
            break;
        }
        for (cluster, centre) in centres.iter_mut().enumerate() {
            if counts[cluster] > 0.0 {
                *centre = sums[cluster].map(|sum| (sum / counts[cluster]) as f32);
            }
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
