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

pub(crate) struct FrameIndex {
    points: Vec<Point>,
    /// The root is last.
    nodes: Vec<Node>,
}

impl FrameIndex {
    pub(crate) fn new(labels: &[Vec<Av>]) -> Self {
        let points = labels.iter().enumerate().flat_map(|(clip, labels)| {
            labels.iter().enumerate().map(move |(frame, &label)| Point { label, clip, frame })
        });
        let mut index = Self {
            points: points.filter(|point| point.label.is_valid()).collect(),
            nodes: Vec::new(),
        };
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
            children = Some([range.start..middle, middle..range.end].map(|half| self.divide(half)));
        } else {
            // Ties must not depend on the order that the selection happens to leave.
            points.sort_unstable_by_key(|point| (point.clip, point.frame));
        }
        self.nodes.push(Node { bounds, only_clip, points: range, children });
        self.nodes.len() - 1
    }

    /// The (clip, frame) outside `own_clip`; `None` for an invalid label.
    pub(crate) fn nearest(&self, label: Av, own_clip: usize) -> Option<(usize, usize)> {
        let mut best = (f64::INFINITY, None);
        if label.is_valid() {
            self.search(self.nodes.len() - 1, label, own_clip, &mut best);
        }
        best.1
    }

    fn search(
        &self,
        node: usize,
        label: Av,
        own_clip: usize,
        best: &mut (f64, Option<(usize, usize)>),
    ) {
        let node = &self.nodes[node];
        if node.only_clip == Some(own_clip) {
            return;
        }
        let Some(children) = node.children else {
            for point in
                self.points[node.points.clone()].iter().filter(|point| point.clip != own_clip)
            {
                let distance = squared_distance(point.label, label);
                if distance < best.0 {
                    *best = (distance, Some((point.clip, point.frame)));
                }
            }
            return;
        };
        let [first, second] = children.map(|child| {
            let closest = self.nodes[child]
                .bounds
                .zip(label)
                .map(|((low, high), value)| value.clamp(low, high));
            (squared_distance(closest, label), child)
        });
        for (distance, child) in if second.0 < first.0 { [second, first] } else { [first, second] }
        {
            if distance < best.0 {
                self.search(child, label, own_clip, best);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use avc_core::Stream;

    use super::*;

    #[test]
    fn the_tree_equals_a_scan() {
        let mut stream = Stream::new(0, "nearest", 0);
        let mut label = |clip: usize| {
            Av::<()>::default().map(|()| (stream.normal() * 8.0).round() as f32 + 5.0 * clip as f32)
        };
        let labels: Vec<Vec<Av>> =
            (0..6).map(|clip| (0..200).map(|_| label(clip)).collect()).collect();
        let index = FrameIndex::new(&labels);
        for (own, label) in labels
            .iter()
            .enumerate()
            .flat_map(|(own, labels)| labels.iter().map(move |&label| (own, label)))
        {
            let others =
                labels.iter().enumerate().filter(|other| other.0 != own).flat_map(|other| other.1);
            let least =
                others.map(|&other| squared_distance(other, label)).fold(f64::INFINITY, f64::min);
            let (clip, frame) = index.nearest(label, own).unwrap();
            assert!(clip != own && squared_distance(labels[clip][frame], label) == least);
        }
    }
}
