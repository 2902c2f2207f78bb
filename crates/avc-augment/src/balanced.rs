//! Selection by where a blend lands.
//!
//! A blend of a rare source drifts towards its target's crowded cell, so the paper's rules balance
//! the labels little. Here each similar pair is first tried at several weights, to see which cells
//! it can reach; then the rarest reachable cell is filled, one blend at a time.

use avc_core::SeededRng;

use crate::bins::Bins;
use crate::render::mix_labels;
use crate::survey::Survey;
use crate::{AugmenterBuilder, Blend};

const WEIGHTS_TRIED: usize = 16;

/// Up to `count` of (source, target, weight). No ordered pair occurs twice.
pub(crate) fn choose(
    survey: &Survey,
    settings: &AugmenterBuilder,
    count: usize,
) -> Vec<(usize, usize, f32)> {
    let bins = Bins::over(&survey.means, settings.cells_per_axis());
    let mut pairs = Vec::new();
    let mut offers = vec![Vec::new(); bins.cells()];
    for &source in &survey.usable {
        let mut rng = SeededRng::new(settings.seed, "balanced", source as u64);
        let similar = survey.similarity.most_similar(source, settings.neighbours, &|_| true);
        for (rank, target) in similar.into_iter().enumerate() {
            let Some((own, other)) = survey.shared_means(source, target, settings.lengths) else {
                continue;
            };
            // The first weight that lands in each cell.
            let mut reached: Vec<(usize, f32)> = weights(settings, &mut rng)
                .into_iter()
                .map(|weight| (bins.cell(mix_labels(own, other, weight)), weight))
                .collect();
            reached.sort_by_key(|&(cell, _)| cell);
            reached.dedup_by_key(|&mut (cell, _)| cell);
            for (cell, weight) in reached {
                offers[cell].push(Offer { pair: pairs.len(), weight });
            }
            pairs.push(Pair { source, target, rank, taken: false });
        }
    }

    let mut counts = bins.counts(&survey.means);
    let mut uses = vec![0usize; survey.means.len()];
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let open = (0..bins.cells()).filter(|&cell| !offers[cell].is_empty());
        let Some(cell) = open.min_by_key(|&cell| counts[cell]) else { break };
        offers[cell].retain(|offer| !pairs[offer.pair].taken);
        // The least used parents keep the blends varied; among those, the most similar.
        let cost = |pair: &Pair| (uses[pair.source] + uses[pair.target], pair.rank);
        let cheapest = offers[cell].iter().min_by_key(|offer| cost(&pairs[offer.pair]));
        if let Some(&Offer { pair, weight }) = cheapest {
            let Pair { source, target, .. } = pairs[pair];
            pairs[pair].taken = true;
            uses[source] += 1;
            uses[target] += 1;
            counts[cell] += 1;
            chosen.push((source, target, weight));
        }
    }
    chosen
}

struct Pair {
    source: usize,
    target: usize,
    rank: usize,
    taken: bool,
}

/// A weight at which a pair's blend lands in a certain cell.
#[derive(Clone, Copy)]
struct Offer {
    pair: usize,
    weight: f32,
}

/// One weight from each equal part of the range, in a random order.
fn weights(settings: &AugmenterBuilder, rng: &mut SeededRng) -> Vec<f32> {
    if settings.blend == Blend::Random {
        return vec![settings.kept_share];
    }
    let (low, high) = settings.weights;
    let low = f64::from(low);
    let high = f64::from(high);
    let edge = |part: usize| low + (high - low) * part as f64 / WEIGHTS_TRIED as f64;
    let mut weights: Vec<f32> =
        (0..WEIGHTS_TRIED).map(|part| rng.uniform(edge(part), edge(part + 1)) as f32).collect();
    rng.shuffle(&mut weights);
    weights
}
