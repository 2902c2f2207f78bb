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
    ///
    /// # Errors
    /// If the cache lacks the network, or it is damaged.
    pub fn load(range: DetectorRange, runtime: Runtime) -> Result<Self, Error> {
        Ok(match range {
            DetectorRange::Short => Self {
                network: FaceNet::load(&SHORT_RANGE.cached()?, runtime)?,
                size: 128,
                threshold: 0.5,
                anchors: [anchors(128, 16, 2), anchors(128, 8, 6)].concat(),
            },
            DetectorRange::Full => Self {
                network: FaceNet::load(&FULL_RANGE.cached()?, runtime)?,
                size: 192,
                threshold: 0.6,
                anchors: anchors(192, 48, 1),
            },
        })
    }

    /// The faces, the most confident first.
    ///
    /// # Errors
    /// If the runtime fails.
    pub fn detect(&self, image: &Image) -> Result<Vec<Detection>, Error> {
        Ok(self.scan(image, Region::around(image))?.faces)
    }

    /// The faces in one square of the image.
    pub(super) fn scan(&self, image: &Image, square: Region) -> Result<Scan, Error> {
        let [offsets, logits] =
            self.network.run(&square.sample(image, self.size, Edge::Black, -1.0))?;
        let place = square.to_image(self.size);
        let mut sure = Vec::new();
        let mut unsure = Vec::new();
        let offsets = offsets.as_chunks::<2>().0.as_chunks::<8>().0;
        for ((offsets, logit), &[u, v]) in offsets.iter().zip(logits).zip(&self.anchors) {
            let [[x, y], [width, height], points @ ..] = *offsets;
            let score = 1.0 / (1.0 + (-logit).exp());
            let is_candidate = score >= HINT && width > 0.0 && height > 0.0;
            if !is_candidate {
                continue;
            }
            let corner = |sign: f32| place(u + x + sign * width / 2.0, v + y + sign * height / 2.0);
            let detection = Detection {
                bounds: Bounds::around([corner(-1.0), corner(1.0)].into_iter()),
                points: points.map(|[x, y]| place(u + x, v + y)),
                score,
            };
            if score >= self.threshold {
                sure.push(detection);
            } else {
                unsure.push(detection);
            }
        }
        let faces = merged(sure);
        let is_small = |face: &Detection| face.bounds.size() < SMALL * square.side;
        let is_apart =
            |hint: &Detection| faces.iter().all(|face| face.bounds.distance(hint.bounds) > 1.0);
        let hints = merged(unsure.into_iter().filter(is_apart).collect());
        let may_hide_more = faces.iter().chain(&hints).any(is_small);
        Ok(Scan { faces, hints, may_hide_more })
    }
}

/// The centres of a grid of `cells` x `cells` over `size` pixels, each `repeats` times.
fn anchors(size: usize, cells: usize, repeats: usize) -> Vec<[f32; 2]> {
    let centre = |cell: usize| (cell as f32 + 0.5) * (size / cells) as f32;
    let mut anchors = Vec::new();
    for row in 0..cells {
        for column in 0..cells {
            anchors.extend(std::iter::repeat_n([centre(column), centre(row)], repeats));
        }
    }
    anchors
}

/// Joins the candidates that overlap into one face each, as their mean weighted by score.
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
