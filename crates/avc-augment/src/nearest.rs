//! A k-d tree that finds the frame of another clip that is nearest in label space.

use std::ops::Range;

use crate::Av;
use crate::bins::Bins;
use crate::kmeans::squared_distance;

const LEAF: usize = 16;

struct Point {
    label: Av,
    clip: usize,
    frame: usize,
}

struct Node {
    bounds: Av<(f32, f32)>,
    /// The clip of all its points, if they share one. That clip's searches skip the node whole.
    only_clip: Option<usize>,
    points: Range<usize>,
    children: Option<[usize; 2]>,
}

/// The nearest point that a search has found so far.
struct Best {
    squared_distance: f64,
    /// Its clip and frame.
    place: Option<(usize, usize)>,
}

pub(crate) struct FrameIndex {
    points: Vec<Point>,
    /// The root is last.
    nodes: Vec<Node>,
}

impl FrameIndex {
    pub(crate) fn new(labels: &[Vec<Av>]) -> Self {
        let mut points = Vec::new();
        for (clip, labels) in labels.iter().enumerate() {
            for (frame, &label) in labels.iter().enumerate() {
                if label.is_valid() {
                    points.push(Point { label, clip, frame });
                }
            }
        }
        let mut index = Self { points, nodes: Vec::new() };
        index.divide(0..index.points.len());
        index
    }

    fn divide(&mut self, range: Range<usize>) -> usize {
        let points = &mut self.points[range.clone()];
        let bounds = Bins::range_of(points.iter().map(|point| point.label));
        let first_clip = points.first().map(|point| point.clip);
        let only_clip = first_clip.filter(|&clip| points.iter().all(|point| point.clip == clip));
        let mut children = None;
        if points.len() > LEAF {
            let extent = bounds.map(|(low, high)| high - low);
            let key = |point: &Point| {
                if extent.arousal > extent.valence {
                    point.label.arousal
                } else {
                    point.label.valence
                }
            };
            let half = points.len() / 2;
            points.select_nth_unstable_by(half, |a, b| {
                key(a).total_cmp(&key(b)).then((a.clip, a.frame).cmp(&(b.clip, b.frame)))
            });
            let middle = range.start + half;
            let lower = self.divide(range.start..middle);
            let upper = self.divide(middle..range.end);
            children = Some([lower, upper]);
        } else {
            // Ties must not depend on the order that the selection happens to leave.
            points.sort_unstable_by_key(|point| (point.clip, point.frame));
        }
        self.nodes.push(Node { bounds, only_clip, points: range, children });
        self.nodes.len() - 1
    }

    /// The (clip, frame) outside `own_clip`; `None` for an invalid label.
    pub(crate) fn nearest(&self, label: Av, own_clip: usize) -> Option<(usize, usize)> {
        let mut best = Best { squared_distance: f64::INFINITY, place: None };
        if label.is_valid() {
            self.search(self.nodes.len() - 1, label, own_clip, &mut best);
        }
        best.place
    }

    fn search(&self, node: usize, label: Av, own_clip: usize, best: &mut Best) {
        let node = &self.nodes[node];
        if node.only_clip == Some(own_clip) {
            return;
        }
        let Some([lower, upper]) = node.children else {
            for point in &self.points[node.points.clone()] {
                if point.clip == own_clip {
                    continue;
                }
                let distance = squared_distance(point.label, label);
                if distance < best.squared_distance {
                    best.squared_distance = distance;
                    best.place = Some((point.clip, point.frame));
                }
            }
            return;
        };
        let to_lower = self.nodes[lower].squared_distance_to(label);
        let to_upper = self.nodes[upper].squared_distance_to(label);
        let nearer_first = if to_upper < to_lower {
            [(upper, to_upper), (lower, to_lower)]
        } else {
            [(lower, to_lower), (upper, to_upper)]
        };
        for (child, distance) in nearer_first {
            if distance < best.squared_distance {
                self.search(child, label, own_clip, best);
            }
        }
    }
}

impl Node {
    /// None of its points is nearer than this.
    fn squared_distance_to(&self, label: Av) -> f64 {
        let closest = self.bounds.zip(label).map(|((low, high), value)| value.clamp(low, high));
        squared_distance(closest, label)
    }
}

#[cfg(test)]
mod tests {
    use avc_core::SeededRng;

    use super::*;

    #[test]
    fn the_tree_equals_a_scan() {
        let mut rng = SeededRng::new(0, "nearest", 0);
        let mut label = |clip: usize| {
            Av::<()>::default().map(|()| (rng.normal() * 8.0).round() as f32 + 5.0 * clip as f32)
        };
        let labels: Vec<Vec<Av>> =
            (0..6).map(|clip| (0..200).map(|_| label(clip)).collect()).collect();
        let index = FrameIndex::new(&labels);
        for (own, own_labels) in labels.iter().enumerate() {
            let others = [&labels[..own], &labels[own + 1..]].concat().concat();
            for &label in own_labels {
                let distances = others.iter().map(|&other| squared_distance(other, label));
                let least = distances.fold(f64::INFINITY, f64::min);
                let (clip, frame) = index.nearest(label, own).unwrap();
                assert!(clip != own && squared_distance(labels[clip][frame], label) == least);
            }
        }
    }
}
