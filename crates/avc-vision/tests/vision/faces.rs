use std::collections::BTreeSet;
use std::path::Path;

use avc_vision::{
    BlazeFace, Bounds, Crop, Detection, DetectorRange, Face, Frame, Image, Media, Tracker,
};

use crate::{FaceFinder, finder, frames, json_fixture, largest_gap, runtimes, shared};

#[derive(serde::Deserialize)]
struct Case {
    file: String,
    frame: usize,
    short: Vec<Vec<f32>>,
    full: Vec<Vec<f32>>,
    mesh: Vec<Vec<f32>>,
}

fn numbers(detection: &Detection) -> Vec<f32> {
    let Bounds { x, y, width, height } = detection.bounds;
    [&[x, y, width, height], detection.points.as_flattened()].concat()
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn boxes_and_landmarks_are_within_a_pixel_of_mediapipes() {
    let cases: Vec<Case> = json_fixture("faces.json");
    for runtime in runtimes() {
        let [short, full] = [DetectorRange::Short, DetectorRange::Full]
            .map(|range| BlazeFace::load(range, runtime).unwrap());
        let finder = FaceFinder::load(runtime).unwrap();
        let mut gaps = Vec::new();
        for cases in cases.chunk_by(|a, b| a.file == b.file) {
            let frames = frames(&shared("faces").join(&cases[0].file));
            for case in cases {
                let image = &frames[case.frame].image;
                let [near, far] = [&short, &full].map(|detector| detector.detect(image).unwrap());
                let faces =
                    near.iter().filter_map(|detection| finder.landmarks(image, detection).unwrap());
                let meshes: Vec<Vec<f32>> = faces
                    .map(|face| face.landmarks().iter().step_by(13).flatten().copied().collect())
                    .collect();
                let [near, far] = [near, far].map(|found| found.iter().map(numbers).collect());
                for (found, expected) in
                    [(near, &case.short), (far, &case.full), (meshes, &case.mesh)]
                {
                    assert_eq!(found.len(), expected.len(), "{} frame {}", case.file, case.frame);
                    for (found, expected) in found.iter().zip(expected) {
                        gaps.push(largest_gap(found, expected));
                    }
                }
            }
        }
        let largest = gaps.iter().copied().fold(0.0, f32::max);
        println!("{runtime:?}: {} faces, at most {largest} px apart", gaps.len());
        assert!(gaps.len() > 50 && gaps.iter().all(|&gap| gap < 1.0), "{gaps:?}");
    }
}

#[test]
#[ignore = "needs the face models and ../shared"]
fn the_defaults_find_close_ups() {
    let finder = finder();
    let images = Media::at(&shared("diffusionfer/images")).unwrap().unwrap();
    let has_face = |path: &Path| !finder.find(&Image::open(path).unwrap()).unwrap().is_empty();
    let found = images.files().iter().filter(|path| has_face(path)).count();
    assert_eq!(images.files().len(), 1043);
    assert!(found >= 1033, "{found}");
}

fn ids(frames: &[Frame]) -> Vec<Vec<u64>> {
    let mut tracker = Tracker::new(&finder());
    let ids_in = |frame: &Frame| {
        let faces = tracker.push(frame.time, &frame.image).unwrap();
        faces.into_iter().map(|(id, _)| id).collect()
    };
    frames.iter().map(ids_in).collect()
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_group_is_found_and_keeps_its_ids() {
    let frames = frames(&shared("faces/three-people.gif"));
    assert_eq!(finder().find(&frames[20].image).unwrap().len(), 3);
    let ids = ids(&frames);
    assert_eq!(ids.concat().into_iter().collect::<BTreeSet<_>>().len(), 3);
    assert!(ids[5..].iter().all(|ids| ids.len() == 3), "{ids:?}");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_newcomer_is_found_within_half_a_second() {
    let whole = frames(&shared("faces/three-people.gif"));
    for arrival in 10..16 {
        let mut frames = whole[..24].to_vec();
        for frame in &mut frames[..arrival] {
            let row = 3 * frame.image.width() as usize;
            frame.image.pixels_mut().chunks_mut(row).for_each(|pixels| pixels[..row / 2].fill(0));
        }
        let ids = ids(&frames);
        let found = ids.iter().position(|ids| ids.len() == 3).unwrap();
        assert!(found >= arrival && frames[found].time - frames[arrival].time <= 0.5, "{ids:?}");
    }
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_mirrored_head_is_turned_as_far_the_other_way() {
    let finder = finder();
    let by_angle = |a: &Face, b: &Face| a.head_angle().total_cmp(&b.head_angle());
    let most_turned = |image: &Image| finder.find(image).unwrap().into_iter().max_by(by_angle);
    let frames = frames(&shared("faces/two-people-turning.gif"));
    let faces = frames.iter().filter_map(|frame| Some((most_turned(&frame.image)?, &frame.image)));
    let (face, image) = faces.max_by(|(a, _), (b, _)| by_angle(a, b)).unwrap();
    let mirrored = most_turned(&image.mirrored()).unwrap();
    assert!(face.head_angle() > 30.0, "{}", face.head_angle());
    approx::assert_abs_diff_eq!(face.head_angle(), mirrored.head_angle(), epsilon = 10.0);
    assert!(face.rotation()[0][2] * mirrored.rotation()[0][2] < 0.0);
}

#[test]
#[ignore = "needs the face models"]
fn an_image_of_any_shape_without_a_face_has_none() {
    let finder = finder();
    for (width, height) in [(1, 1), (5000, 1), (2, 3000), (640, 480)] {
        let image =
            Image::from_rgb(width, height, vec![128; 3 * (width * height) as usize]).unwrap();
        assert_eq!(finder.find(&image).unwrap(), []);
    }
}

#[test]
#[ignore = "needs the face models and ../shared"]
fn the_authors_box_leaves_out_the_forehead() {
    let image = Image::open(&shared("faces/astronaut.png")).unwrap();
    let face = finder().find(&image).unwrap().remove(0);
    let [authors, mesh] = [Crop::Authors, Crop::Mesh].map(|crop| crop.bounds(&face));
    let chin = |bounds: Bounds| bounds.y + bounds.height;
    assert!((authors.width - mesh.width).abs() < 2.0 && (chin(authors) - chin(mesh)).abs() < 2.0);
    assert!((0.8..0.92).contains(&(authors.height / mesh.height)), "{authors:?} {mesh:?}");
}
