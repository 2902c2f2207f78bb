use super::Bounds;
use crate::input::{Edge, Region};
use crate::network::FaceNet;
use crate::weights::{FULL_RANGE, SHORT_RANGE};
use crate::{Error, Image, Runtime};

/// Boxes that overlap the best one by more than this are averaged into it.
const SAME_FACE: f32 = 0.3;

/// A score this high is no face yet, but worth a closer look.
const HINT: f32 = 0.25;
/// Among faces below this share of the square's side, the detector misses some.
const SMALL: f32 = 1.0 / 14.0;

pub(super) struct Scan {
    pub(super) faces: Vec<Detection>,
    /// What may be faces too.
    pub(super) hints: Vec<Detection>,
    /// Whether it saw small faces, or signs of them.
    pub(super) may_hide_more: bool,
}

/// Which of Google's two detectors it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DetectorRange {
    /// For close-ups: faces of at least about an eighth of the image's longer side.
    Short,
    /// For groups: down to about a twentieth, but it misses some tight crops.
    Full,
}

/// A face as BlazeFace sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detection {
    /// Its box.
    pub bounds: Bounds,
    /// The person's right eye, left eye, nose, mouth, right ear and left ear, in pixels.
    pub points: [[f32; 2]; 6],
    /// The confidence, in 0..1.
    pub score: f32,
}

impl Detection {
    /// Where a mesh network looks for its landmarks.
    pub(super) fn region(&self) -> Region {
        self.bounds.levelled([self.points[0], self.points[1]])
    }
}

/// Google's face detector.
#[derive(Debug)]
pub struct BlazeFace {
    network: FaceNet,
    size: usize,
    threshold: f32,
    /// Centres in the input's pixels.
    anchors: Vec<[f32; 2]>,
}

impl BlazeFace {
    /// Loads it from the cache that [`setup`](crate::setup) fills.
    pub fn load(range: DetectorRange, runtime: Runtime) -> Result<Self, Error> {
        let (model, size, threshold, grids): (_, usize, _, &[(usize, usize)]) = match range {
            DetectorRange::Short => (SHORT_RANGE, 128, 0.5, &[(16, 2), (8, 6)]),
            DetectorRange::Full => (FULL_RANGE, 192, 0.6, &[(48, 1)]),
        };
        let anchors = grids.iter().flat_map(|&(cells, repeats)| {
            (0..cells * cells * repeats).map(move |anchor| {
                [anchor / repeats % cells, anchor / repeats / cells]
                    .map(|cell| (cell as f32 + 0.5) * (size / cells) as f32)
            })
        });
        Ok(Self {
            network: FaceNet::load(&model.cached()?, runtime)?,
            size,
            threshold,
            anchors: anchors.collect(),
        })
    }

    /// The faces, the most confident first.
    pub fn detect(&self, image: &Image) -> Result<Vec<Detection>, Error> {
        Ok(self.scan(image, Region::around(image))?.faces)
    }

    /// The faces in one square of the image.
    pub(super) fn scan(&self, image: &Image, square: Region) -> Result<Scan, Error> {
        let [offsets, logits] =
            self.network.run(&square.sample(image, self.size, Edge::Black, -1.0))?;
        let place = square.to_image(self.size);
        let candidates =
            offsets.as_chunks::<16>().0.iter().zip(logits).zip(&self.anchors).filter_map(
                |((values, logit), [u, v])| {
                    let score = Some(1.0 / (1.0 + (-logit).exp()))
                        .filter(|&score| score >= HINT && values[2] > 0.0 && values[3] > 0.0)?;
                    let corner = |sign: f32| {
                        place(
                            u + values[0] + sign * values[2] / 2.0,
                            v + values[1] + sign * values[3] / 2.0,
                        )
                    };
                    let points = std::array::from_fn(|point| {
                        place(u + values[4 + 2 * point], v + values[5 + 2 * point])
                    });
                    Some(Detection {
                        bounds: Bounds::around([-1.0, 1.0].map(corner).into_iter()),
                        points,
                        score,
                    })
                },
            );
        let (sure, unsure): (Vec<_>, Vec<_>) =
            candidates.partition(|face| face.score >= self.threshold);
        let faces = merged(sure);
        let is_small = |face: &Detection| face.bounds.size() < SMALL * square.side;
        let is_apart =
            |hint: &Detection| faces.iter().all(|face| face.bounds.distance(hint.bounds) > 1.0);
        let hints = merged(unsure.into_iter().filter(is_apart).collect());
        let may_hide_more = faces.iter().chain(&hints).any(is_small);
        Ok(Scan { faces, hints, may_hide_more })
    }
}

/// Weighted suppression.
fn merged(mut candidates: Vec<Detection>) -> Vec<Detection> {
    let mut faces = Vec::new();
    candidates.sort_by(|a, b| a.score.total_cmp(&b.score));
    while let Some(best) = candidates.pop() {
        let same: Vec<Detection> = candidates
            .extract_if(.., |other| other.bounds.overlap(best.bounds) > SAME_FACE)
            .chain([best])
            .collect();
        let mean = |value: &dyn Fn(&Detection) -> f32| {
            same.iter().map(|face| face.score * value(face)).sum::<f32>()
                / same.iter().map(|face| face.score).sum::<f32>()
        };
        let bounds = Bounds {
            x: mean(&|face| face.bounds.x),
            y: mean(&|face| face.bounds.y),
            width: mean(&|face| face.bounds.width),
            height: mean(&|face| face.bounds.height),
        };
        let points =
            std::array::from_fn(|point| [0, 1].map(|axis| mean(&|face| face.points[point][axis])));
        faces.push(Detection { bounds, points, score: best.score });
    }
    faces
}
