use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use avc_jobs::{message, setting};
use rayon::prelude::*;

use super::blazeface::Scan;
use super::{BlazeFace, Bounds, Detection, DetectorRange, Face};
use crate::input::{Edge, Region};
use crate::network::{FaceNet, on_network_threads};
use crate::weights::MESH;
use crate::{Error, Image, Runtime};

const SIZE: usize = 192;
/// Boxes whose centres are closer than this share of their size show one face.
const SAME_FACE: f32 = 0.4;

/// This many faces in one tile are a crowd.
const CROWD: usize = 3;
/// The side of the tiles that are searched on a sign of small faces, as a share of the image's.
const USUAL_TILE: f32 = 0.4;
/// The detector misses few faces of which so many fit across its square.
const FACES_ACROSS_A_TILE: f32 = 11.0;
/// A face of fewer pixels has no readable landmarks.
const SMALLEST_FACE: u32 = 16;

// A face is set upright if BlazeFace's score then has a clear lead, with Face Mesh's logit added to it. Where the
// turned score is not even close, Face Mesh is not asked.
const CLEAR_LEAD: f32 = 0.03;
const SCORE_OF_A_LOGIT: f32 = 0.01;
const CLOSE_SCORES: f32 = 0.15;
const LEAST_UPRIGHT_SCORE: f32 = 0.7;

const MOST_PASSES: usize = 4;
const LEVEL_RADIANS: f32 = 0.05;

/// Whether this box shows another face than each of the `others`.
pub(super) fn is_apart(bounds: Bounds, others: &[Bounds]) -> bool {
    others.iter().all(|other| other.distance(bounds) > SAME_FACE)
}

/// What the detectors saw in one image.
pub(super) struct Findings {
    faces: Vec<Detection>,
    /// The faces that the short-range detector saw.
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

/// Both ranges of BlazeFace, since each alone fails somewhere, and Face Mesh. Clones share the networks.
#[derive(Clone, Debug)]
pub struct FaceFinder {
    full_range: Arc<BlazeFace>,
    short_range: Arc<BlazeFace>,
    mesh: Arc<FaceNet>,
    min_face: Option<u32>,
}

impl FaceFinder {
    /// Loads the networks from the cache that [`setup`](crate::setup) fills.
    ///
    /// # Errors
    /// If the cache lacks the networks, or they are damaged.
    pub fn load(runtime: Runtime) -> Result<Self, Error> {
        Ok(Self {
            full_range: BlazeFace::load(DetectorRange::Full, runtime)?.into(),
            short_range: BlazeFace::load(DetectorRange::Short, runtime)?.into(),
            mesh: FaceNet::load(&MESH.cached()?, runtime)?.into(),
            min_face: None,
        })
    }

    /// Always searches in tiles too, for faces down to about this many pixels. Half the size takes four times
    /// as long.
    ///
    /// # Errors
    /// If they are fewer than 16.
    pub fn with_min_face(self, pixels: u32) -> Result<Self, Error> {
        if pixels < SMALLEST_FACE {
            return Err(Error::Setting(message!(
                "{} is {pixels}, but faces below {SMALLEST_FACE} pixels \
                 cannot be read",
                setting("min_face")
            )));
        }
        Ok(Self { min_face: Some(pixels), ..self })
    }

    /// The faces in a still image, the largest first.
    ///
    /// # Errors
    /// If the runtime fails.
    pub fn find(&self, image: &Image) -> Result<Vec<Face>, Error> {
        let findings = on_network_threads(|| self.detect(image, true))?;
        let mut faces = on_network_threads(|| self.newcomers(image, &findings, &[]))?;
        for face in &mut faces {
            let close_up = at_face(&findings.close_ups, face).next().map(Detection::region);
            // A face that was set upright is not where the detector took it to be.
            face.close_up =
                close_up.filter(|region| (region.angle - face.region().angle).cos() > 0.8);
        }
        faces.sort_by(|a, b| b.size().total_cmp(&a.size()));
        Ok(faces)
    }

    /// One pass of Face Mesh on a detection; `None` if it sees no face there.
    ///
    /// # Errors
    /// If the runtime fails.
    pub fn landmarks(&self, image: &Image, detection: &Detection) -> Result<Option<Face>, Error> {
        self.look(image, detection.region(), detection.score)
    }

    /// With `closely`, an image that may have small faces is also searched in tiles.
    pub(super) fn detect(&self, image: &Image, closely: bool) -> Result<Findings, Error> {
        let whole = Region::around(image);
        let (full, short) = rayon::join(
            || self.full_range.scan(image, whole),
            || self.short_range.scan(image, whole),
        );
        let full = full?;
        let short = short?;
        let mut tiles = Vec::new();
        if closely {
            for side in self.tile_sides(whole.side, full.may_hide_more) {
                tiles.extend(Region::tiles(image, side));
            }
        }
        let of_tiles = tiles.into_par_iter().map(|tile| self.full_range.scan(image, tile));
        let of_tiles: Vec<Scan> = of_tiles.collect::<Result<_, _>>()?;

        let mut faces = Vec::new();
        let mut hints = Vec::new();
        for scan in [&full, &short].into_iter().chain(&of_tiles) {
            faces.extend(&scan.faces);
            hints.extend(&scan.hints);
        }
        // In a crowd, a doubtful face is likely one too, and Face Mesh judges it.
        if of_tiles.iter().any(|scan| scan.faces.len() >= CROWD) {
            faces.extend(of_tiles.iter().flat_map(|scan| &scan.hints));
        }
        Ok(Findings { faces, close_ups: short.faces, hints })
    }

    /// A tile shows faces from an eleventh to a quarter of its side whole, which sets the step between sizes.
    fn tile_sides(&self, whole: f32, may_hide_more: bool) -> Vec<f32> {
        let usual = USUAL_TILE * whole;
        let smallest = self.min_face.map(|pixels| pixels as f32 * FACES_ACROSS_A_TILE);
        let mut sides: Vec<f32> =
            std::iter::successors(smallest, |side| Some(side * FACES_ACROSS_A_TILE / 4.0))
                .take_while(|&side| side < whole)
                .collect();
        if may_hide_more && sides.iter().all(|&side| side > usual) {
            sides.push(usual);
        }
        sides
    }

    /// The detected faces that are not among `known`.
    pub(super) fn newcomers(
        &self,
        image: &Image,
        findings: &Findings,
        known: &[Bounds],
    ) -> Result<Vec<Face>, Error> {
        let mut faces = Vec::new();
        let mut taken = known.to_vec();
        for detection in &findings.faces {
            if !is_apart(detection.bounds, &taken) {
                continue;
            }
            let Some(mut face) = self.face_at(image, detection)? else { continue };
            if is_apart(face.bounds(), &taken) {
                face.detector_score = detection.score.max(findings.score_of(&face));
                taken.push(face.bounds());
                faces.push(face);
            }
        }
        Ok(faces)
    }

    /// The face at a detection, if Face Mesh sees one. BlazeFace also finds faces that lie on their side or upside
    /// down, but may take them for upright ones. Both networks are far surer of them the right way up.
    fn face_at(&self, image: &Image, detection: &Detection) -> Result<Option<Face>, Error> {
        let seen_at = |quarters: u8| -> Result<Option<Detection>, Error> {
            let square =
                Region { angle: f32::from(quarters) * FRAC_PI_2, ..detection.bounds.square(2.5) };
            let faces = self.short_range.scan(image, square)?.faces;
            Ok(faces
                .into_iter()
                .find(|face| face.bounds.distance(detection.bounds) <= 2.0 * SAME_FACE))
        };
        let seen: Vec<Option<Detection>> =
            (0..4).into_par_iter().map(seen_at).collect::<Result<_, _>>()?;
        let as_found = self.settled(image, detection)?;
        let upright_score = seen[0].map_or(0.0, |upright| upright.score).max(LEAST_UPRIGHT_SCORE);
        let best_turned = seen[1..].iter().flatten().max_by(|a, b| a.score.total_cmp(&b.score));
        let Some(turned) = best_turned.filter(|turned| turned.score > upright_score - CLOSE_SCORES)
        else {
            return Ok(as_found);
        };
        let Some(set_upright) = self.settled(image, turned)? else { return Ok(as_found) };
        let presence_as_found = as_found.as_ref().map_or(0.0, |face| face.presence_logit);
        let lead = turned.score - upright_score
            + SCORE_OF_A_LOGIT * (set_upright.presence_logit - presence_as_found);
        Ok(if lead > CLEAR_LEAD { Some(set_upright) } else { as_found })
    }

    /// Further passes crop the face as tracking does, until it stays level. So its landmarks do not depend on the
    /// detector.
    fn settled(&self, image: &Image, detection: &Detection) -> Result<Option<Face>, Error> {
        let Some(mut face) = self.landmarks(image, detection)? else { return Ok(None) };
        for _ in 0..MOST_PASSES {
            let Some(closer) = self.follow(image, &face)? else { break };
            let is_level =
                (closer.region().angle - face.region().angle).cos() > LEVEL_RADIANS.cos();
            face = closer;
            if is_level {
                break;
            }
        }
        Ok(Some(face))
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
        let [points, presence] = self.mesh.run(&region.sample(image, SIZE, Edge::Repeat, 0.0))?;
        let place = region.to_image(SIZE);
        let landmark = |&[u, v, depth]: &[f32; 3]| {
            let [x, y] = place(u, v);
            [x, y, depth * region.side / SIZE as f32]
        };
        Ok((presence[0] > 0.0).then(|| Face {
            landmarks: points.as_chunks().0.iter().map(landmark).collect(),
            presence_logit: presence[0],
            detector_score,
            close_up: None,
        }))
    }
}
