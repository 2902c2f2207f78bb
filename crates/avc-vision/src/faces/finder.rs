use rayon::prelude::*;

use super::{BlazeFace, Bounds, Detection, DetectorRange, Face};
use crate::input::{Edge, Region};
use crate::network::{FaceNet, on_network_threads};
use crate::weights::MESH;
use crate::{Error, Image, Runtime};

const SIZE: usize = 192;
/// Boxes whose centres are closer than this share of their size show one face.
pub(super) const SAME_FACE: f32 = 0.4;

/// This many faces in one tile are a crowd.
const CROWD: usize = 3;

/// What the detectors saw in one image.
pub(super) struct Findings {
    faces: Vec<Detection>,
    /// Those of the faces that the short-range detector saw.
    close_ups: Vec<Detection>,
    /// What scored too low to count as a face.
    hints: Vec<Detection>,
}

impl Findings {
    /// The best score of what was seen at this face, or 0.
    pub(super) fn score_of(&self, face: &Face) -> f32 {
        let seen = at_face(&self.faces, face).chain(at_face(&self.hints, face));
        seen.map(|detection| detection.score).fold(0.0, f32::max)
    }
}

fn at_face<'a>(
    detections: &'a [Detection],
    face: &Face,
) -> impl Iterator<Item = &'a Detection> + use<'a> {
    let bounds = face.bounds();
    detections.iter().filter(move |detection| detection.bounds.distance(bounds) <= SAME_FACE)
}

/// Both ranges of BlazeFace, since each alone fails somewhere, and Face Mesh.
#[derive(Debug)]
pub struct FaceFinder {
    detectors: [BlazeFace; 2],
    mesh: FaceNet,
}

impl FaceFinder {
    /// Loads the networks from the cache that [`setup`](crate::setup) fills.
    pub fn load(runtime: Runtime) -> Result<Self, Error> {
        Ok(Self {
            detectors: [
                BlazeFace::load(DetectorRange::Full, runtime)?,
                BlazeFace::load(DetectorRange::Short, runtime)?,
            ],
            mesh: FaceNet::load(&MESH.cached()?, runtime)?,
        })
    }

    /// The faces in a still image, the largest first.
    pub fn find(&self, image: &Image) -> Result<Vec<Face>, Error> {
        let findings = on_network_threads(|| self.detect(image, true))?;
        let mut faces = on_network_threads(|| self.newcomers(image, &findings, &[]))?;
        for face in &mut faces {
            face.close_up = at_face(&findings.close_ups, face).next().map(Detection::region);
        }
        faces.sort_by(|a, b| b.bounds().size().total_cmp(&a.bounds().size()));
        Ok(faces)
    }

    /// One pass of Face Mesh on a detection; `None` if it sees no face there.
    pub fn landmarks(&self, image: &Image, detection: &Detection) -> Result<Option<Face>, Error> {
        self.look(image, detection.region(), detection.score)
    }

    /// With `closely`, an image that seems to have small faces is also searched in tiles.
    pub(super) fn detect(&self, image: &Image, closely: bool) -> Result<Findings, Error> {
        let whole = Region::around(image);
        let mut scans: Vec<_> = self
            .detectors
            .par_iter()
            .map(|detector| detector.scan(image, whole))
            .collect::<Result<_, _>>()?;
        if closely && scans[0].may_hide_more {
            let full_range = &self.detectors[0];
            let tiles =
                Region::tiles(image).into_par_iter().map(|tile| full_range.scan(image, tile));
            scans.extend(tiles.collect::<Result<Vec<_>, _>>()?);
        }
        let mut faces: Vec<Detection> =
            scans.iter().flat_map(|scan| &scan.faces).copied().collect();
        // In a crowd, a doubtful face is likely one too, and Face Mesh judges it.
        let of_tiles = &scans[self.detectors.len()..];
        if of_tiles.iter().any(|scan| scan.faces.len() >= CROWD) {
            faces.extend(of_tiles.iter().flat_map(|scan| &scan.hints));
        }
        let hints = scans.iter().flat_map(|scan| &scan.hints).copied().collect();
        Ok(Findings { faces, close_ups: scans[1].faces.clone(), hints })
    }

    /// The detected faces that are not among `known`. A second pass crops each as tracking does, so
    /// that its landmarks do not depend on the detector.
    pub(super) fn newcomers(
        &self,
        image: &Image,
        findings: &Findings,
        known: &[Bounds],
    ) -> Result<Vec<Face>, Error> {
        let (mut faces, mut taken) = (Vec::new(), known.to_vec());
        for detection in &findings.faces {
            let is_new =
                |bounds: Bounds| taken.iter().all(|other| other.distance(bounds) > SAME_FACE);
            let rough =
                if is_new(detection.bounds) { self.landmarks(image, detection)? } else { None };
            let Some(rough) = rough else { continue };
            let mut face = self.follow(image, &rough)?.unwrap_or(rough);
            if is_new(face.bounds()) {
                face.detector_score = detection.score.max(findings.score_of(&face));
                taken.push(face.bounds());
                faces.push(face);
            }
        }
        Ok(faces)
    }

    /// The face where this one was.
    pub(super) fn follow(&self, image: &Image, earlier: &Face) -> Result<Option<Face>, Error> {
        self.look(image, earlier.region(), earlier.detector_score)
    }

    fn look(
        &self,
        image: &Image,
        region: Region,
        detector_score: f32,
    ) -> Result<Option<Face>, Error> {
        let [points, presence] = self.mesh.run(region.sample(image, SIZE, Edge::Repeat, 0.0))?;
        let place = region.to_image(SIZE);
        let landmark = |&[u, v, depth]: &[f32; 3]| {
            let [x, y] = place(u, v);
            [x, y, depth * region.side / SIZE as f32]
        };
        Ok((presence[0] > 0.0).then(|| Face {
            landmarks: points.as_chunks().0.iter().map(landmark).collect(),
            presence: 1.0 / (1.0 + (-presence[0]).exp()),
            detector_score,
            close_up: None,
        }))
    }
}
