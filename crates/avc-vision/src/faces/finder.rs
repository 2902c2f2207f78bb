use rayon::prelude::*;

use super::{BlazeFace, Bounds, Detection, DetectorRange};
use crate::input::{Edge, Region};
use crate::network::{FaceNet, on_network_threads};
use crate::weights::MESH;
use crate::{Error, FaceModel, Image, Runtime};

const SIZE: usize = 192;
/// The outer corners of the right and the left eye.
const EYE_CORNERS: [usize; 2] = [33, 263];
/// Boxes whose centres are closer than this share of their size show one face.
pub(super) const SAME_FACE: f32 = 0.4;

/// This many faces in one tile are a crowd.
const CROWD: usize = 3;

/// A face with Face Mesh's 468 landmarks.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    landmarks: Vec<[f32; 3]>,
}

impl Face {
    /// Each landmark's x, y and depth, in pixels.
    pub fn landmarks(&self) -> &[[f32; 3]] {
        &self.landmarks
    }

    /// The box around the landmarks.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.landmarks.iter().map(|&[x, y, _]| [x, y]))
    }

    /// The head's rotation from frontal, with x to the right, y down and z away from the camera.
    pub fn rotation(&self) -> [[f32; 3]; 3] {
        FaceModel::shared().rotation(self)
    }

    /// Degrees between the face's forward direction and the camera's axis.
    pub fn head_angle(&self) -> f32 {
        self.rotation()[2][2].clamp(-1.0, 1.0).acos().to_degrees()
    }

    /// Where to look for it next.
    pub(super) fn region(&self) -> Region {
        self.bounds().levelled(
            EYE_CORNERS.map(|corner| [self.landmarks[corner][0], self.landmarks[corner][1]]),
        )
    }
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
            mesh: FaceNet::load(MESH, runtime)?,
        })
    }

    /// The faces in a still image, the largest first.
    pub fn find(&self, image: &Image) -> Result<Vec<Face>, Error> {
        let mut faces =
            on_network_threads(|| self.newcomers(image, self.detect(image, true)?, &[]))?;
        faces.sort_by(|a, b| b.bounds().size().total_cmp(&a.bounds().size()));
        Ok(faces)
    }

    /// One pass of Face Mesh on a detection; `None` if it sees no face there.
    pub fn landmarks(&self, image: &Image, detection: &Detection) -> Result<Option<Face>, Error> {
        self.look(image, detection.bounds.levelled([detection.points[0], detection.points[1]]))
    }

    /// With `closely`, an image that seems to have small faces is also searched in tiles.
    pub(super) fn detect(&self, image: &Image, closely: bool) -> Result<Vec<Detection>, Error> {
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
        Ok(faces)
    }

    /// The detected faces that are not among `known`. A second pass crops each as tracking does, so
    /// that its landmarks do not depend on the detector.
    pub(super) fn newcomers(
        &self,
        image: &Image,
        detections: Vec<Detection>,
        known: &[Bounds],
    ) -> Result<Vec<Face>, Error> {
        let (mut faces, mut taken) = (Vec::new(), known.to_vec());
        for detection in detections {
            let is_new =
                |bounds: Bounds| taken.iter().all(|other| other.distance(bounds) > SAME_FACE);
            let rough =
                if is_new(detection.bounds) { self.landmarks(image, &detection)? } else { None };
            let face = rough
                .map(|rough| self.look(image, rough.region()).map(|fine| fine.unwrap_or(rough)))
                .transpose()?;
            if let Some(face) = face.filter(|face| is_new(face.bounds())) {
                taken.push(face.bounds());
                faces.push(face);
            }
        }
        Ok(faces)
    }

    pub(super) fn look(&self, image: &Image, region: Region) -> Result<Option<Face>, Error> {
        let [points, presence] = self.mesh.run(region.sample(image, SIZE, Edge::Repeat, 0.0))?;
        let place = region.to_image(SIZE);
        let landmark = |&[u, v, depth]: &[f32; 3]| {
            let [x, y] = place(u, v);
            [x, y, depth * region.side / SIZE as f32]
        };
        Ok((presence[0] > 0.0)
            .then(|| Face { landmarks: points.as_chunks().0.iter().map(landmark).collect() }))
    }
}
