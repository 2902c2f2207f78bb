//! A vantage-point tree that finds the most similar clips without looking at all.

const LEAF: usize = 32;
/// Distances are summed in `f32`, so the triangle inequality holds only this closely.
const ROUNDING: f32 = 1e-3;

/// Clips by the mean and the variance of each feature.
pub(crate) struct SimilarityIndex {
    moments: Vec<Vec<f32>>,
    /// Each subtree is a range: its vantage point, the nearer half of the others, then the farther half.
    order: Vec<usize>,
    /// At a vantage point's place, the distance that divides its halves.
    radii: Vec<f32>,
}

/// The best so far, with their squared distances, the nearest first.
struct Search<'a> {
    source: usize,
    count: usize,
    is_candidate: &'a dyn Fn(usize) -> bool,
    found: Vec<(f32, usize)>,
}

fn by_distance(a: &(f32, usize), b: &(f32, usize)) -> std::cmp::Ordering {
    a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
}

impl SimilarityIndex {
    pub(crate) fn new(moments: Vec<Vec<f32>>, usable: &[usize]) -> Self {
        let mut index = Self { moments, order: usable.to_vec(), radii: vec![0.0; usable.len()] };
        index.divide(0, usable.len());
        index
    }

    fn divide(&mut self, start: usize, end: usize) {
        if end - start <= LEAF {
            return;
        }
        let vantage = self.order[start];
        let others = self.order[start + 1..end].iter();
        let mut ranked: Vec<_> = others.map(|&clip| (self.squared(vantage, clip), clip)).collect();
        let middle = middle(start, end);
        let (_, &mut (median, _), _) =
            ranked.select_nth_unstable_by(middle - start - 1, by_distance);
        self.radii[start] = median.sqrt();
        for (place, (_, clip)) in self.order[start + 1..end].iter_mut().zip(ranked) {
            *place = clip;
        }
        self.divide(start + 1, middle);
        self.divide(middle, end);
    }

    /// Up to `count` candidates, the most similar to `source` first; ties by lowest index.
    pub(crate) fn most_similar(
        &self,
        source: usize,
        count: usize,
        is_candidate: &dyn Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut search = Search { source, count, is_candidate, found: Vec::new() };
        self.search(0, self.order.len(), &mut search);
        search.found.into_iter().map(|(_, clip)| clip).collect()
    }

    fn search(&self, start: usize, end: usize, search: &mut Search) {
        if end - start <= LEAF {
            for &clip in &self.order[start..end] {
                search.offer(self.squared(search.source, clip), clip);
            }
            return;
        }
        let squared = self.squared(search.source, self.order[start]);
        search.offer(squared, self.order[start]);
        let distance = squared.sqrt();
        let radius = self.radii[start];
        let inner = start + 1..middle(start, end);
        let outer = middle(start, end)..end;
        let [own, other] = if distance < radius { [inner, outer] } else { [outer, inner] };
        self.search(own.start, own.end, search);
        let least = (distance - radius).abs() - ROUNDING * (distance + radius);
        let is_too_far = search.farthest().is_some_and(|farthest| least > farthest.0.sqrt());
        if !is_too_far {
            self.search(other.start, other.end, search);
        }
    }

    fn squared(&self, a: usize, b: usize) -> f32 {
        squared_distance(&self.moments[a], &self.moments[b])
    }
}

impl Search<'_> {
    /// The last one, once there are enough.
    fn farthest(&self) -> Option<&(f32, usize)> {
        self.found.last().filter(|_| self.found.len() == self.count)
    }

    fn offer(&mut self, squared: f32, clip: usize) {
        let offered = (squared, clip);
        let is_nearer =
            self.farthest().is_none_or(|farthest| by_distance(&offered, farthest).is_lt());
        if is_nearer && clip != self.source && (self.is_candidate)(clip) {
            let place = self.found.partition_point(|found| by_distance(found, &offered).is_lt());
            self.found.insert(place, offered);
            self.found.truncate(self.count);
        }
    }
}

fn middle(start: usize, end: usize) -> usize {
    (start + 1 + end) / 2
}

fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    let square = |(a, b): (&f32, &f32)| (a - b) * (a - b);
    let (a, a_rest) = a.as_chunks::<8>();
    let (b, b_rest) = b.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for (lane, pair) in lanes.iter_mut().zip(a.iter().zip(b)) {
            *lane += square(pair);
        }
    }
    lanes.into_iter().chain(a_rest.iter().zip(b_rest).map(square)).sum()
}

#[cfg(test)]
mod tests {
    use avc_core::SeededRng;

    use super::*;

    /// Whole numbers make many ties.
    #[test]
    fn the_tree_equals_a_scan() {
        let mut rng = SeededRng::new(0, "similar", 0);
        for width in [1, 3, 20] {
            let mut clip = || (0..width).map(|_| (3.0 * rng.normal()).round() as f32).collect();
            let all: Vec<usize> = (0..400).collect();
            let index = SimilarityIndex::new(all.iter().map(|_| clip()).collect(), &all);
            for &source in &all {
                let candidates = all.iter().filter(|&&clip| clip != source && clip % 3 > 0);
                let mut ranked: Vec<_> =
                    candidates.map(|&clip| (index.squared(source, clip), clip)).collect();
                ranked.sort_by(by_distance);
                let nearest: Vec<usize> = ranked[..6].iter().map(|(_, clip)| *clip).collect();
                assert_eq!(index.most_similar(source, 6, &|clip| clip % 3 > 0), nearest);
            }
        }
    }
}
