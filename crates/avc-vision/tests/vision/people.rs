//! Ids in composed scenes, and small faces. Run with `--nocapture` for the counts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use avc_vision::{
    Bounds, FaceFinder, FaceModel, FaceStream, GroupRecording, GroupSettings, Image, Media,
};
use image::{Rgb, RgbImage, imageops};

use crate::scenes::{self, FPS, Scene};
use crate::{assert_refused, finder};

/// The ids that each true person got, in order and without repeats.
#[derive(Default)]
struct Ids(BTreeMap<usize, Vec<u64>>);

impl Ids {
    /// A face counts for the actor in whose middle it is, unless two are there.
    fn note(&mut self, scene: &Scene, frame: usize, id: u64, face: Bounds) {
        let present = scene.0.iter().filter(|actor| actor.frames.contains(&frame));
        let near: Vec<_> = present
            .filter(|actor| (actor.x(frame) - face.x - face.width / 2.0).abs() < 60.0)
            .collect();
        if let [actor] = near[..] {
            let ids = self.0.entry(actor.person).or_default();
            ids.push(id);
            ids.dedup();
        }
    }
}

#[derive(Debug, Default)]
struct Faults {
    people: usize,
    /// Times that a person's id changed.
    switches: usize,
    /// People who got an id that was another's.
    mixed: usize,
}

impl Faults {
    fn add(&mut self, ids: &Ids) {
        let own: Vec<BTreeSet<&u64>> = ids.0.values().map(|ids| ids.iter().collect()).collect();
        let all: BTreeSet<&u64> = ids.0.values().flatten().collect();
        self.people += ids.0.len();
        self.switches += ids.0.values().map(|ids| ids.len() - 1).sum::<usize>();
        self.mixed += own.iter().map(BTreeSet::len).sum::<usize>() - all.len();
    }
}

fn image_of(pixels: RgbImage) -> Image {
    Image::from_rgb(pixels.width(), pixels.height(), pixels.into_raw()).unwrap()
}

fn live_ids(scene: &Scene, finder: &FaceFinder) -> Ids {
    let mut stream = FaceStream::new(finder, Arc::new(FaceModel::built_in()), None);
    let mut ids = Ids::default();
    for frame in 0..scene.frames() {
        for tracked in stream.push(frame as f64 / FPS, &image_of(scene.render(frame))).unwrap() {
            if let Some(id) = tracked.person {
                ids.note(scene, frame, id, tracked.face.bounds());
            }
        }
    }
    ids
}

fn offline_ids(scene: &Scene, finder: &FaceFinder) -> Ids {
    let folder = tempfile::tempdir().unwrap();
    for frame in 0..scene.frames() {
        scene.render(frame).save(folder.path().join(format!("{frame}.bmp"))).unwrap();
    }
    let media = Media::at(folder.path()).unwrap().unwrap();
    let mut settings = GroupSettings::default();
    settings.everyone = true;
    settings.image_fps = Some(FPS);
    let stream = FaceStream::new(finder, Arc::new(FaceModel::built_in()), None);
    let mut group =
        GroupRecording::read(folder.path(), &media, stream, &settings, &|_| ()).unwrap();
    let mut ids = Ids::default();
    for frame in 0..group.frames().count {
        for person in 0..group.people() {
            let face = group.recording(person, frame..frame + 1).unwrap().qualities()[0];
            ids.note(scene, frame, person as u64, face.bounds);
        }
    }
    ids
}

/// Live and offline. The first 25 people were in view when the limits were set, so they are left out.
fn faults_in(compose: fn(&[String]) -> Scene, group_size: usize) -> [Faults; 2] {
    let finder = finder();
    let london = scenes::london();
    let people = &london[25..];
    let mut faults = <[Faults; 2]>::default();
    for group in people.chunks_exact(group_size) {
        let scene = compose(group);
        let ids = [live_ids(&scene, &finder), offline_ids(&scene, &finder)];
        faults[0].add(&ids[0]);
        faults[1].add(&ids[1]);
    }
    println!("live: {:?}; offline: {:?}", faults[0], faults[1]);
    faults
}

#[test]
#[ignore = "needs the face models and the London portraits"]
fn ids_survive_leaving_and_coming_back_elsewhere() {
    for faults in faults_in(scenes::returning, 3) {
        assert!(faults.people == 24 && faults.switches <= 2 && faults.mixed == 0, "{faults:?}");
    }
}

#[test]
#[ignore = "needs the face models and the London portraits"]
fn ids_survive_crossing() {
    for faults in faults_in(scenes::crossing, 2) {
        assert!(faults.people == 26 && faults.switches <= 2 && faults.mixed == 0, "{faults:?}");
    }
}

#[test]
#[ignore = "needs the face models and the London portraits"]
fn somebody_else_in_the_same_place_gets_another_id() {
    for faults in faults_in(scenes::replacing, 3) {
        assert!(faults.people == 24 && faults.switches <= 2 && faults.mixed == 0, "{faults:?}");
    }
}

#[test]
#[ignore = "needs the face models and the London portraits"]
fn faces_of_32_pixels_are_found_in_1080p_on_request() {
    let mut stage = RgbImage::from_pixel(1920, 1080, Rgb([170; 3]));
    let people = &scenes::london()[25..49];
    for (place, number) in (0..).zip(people) {
        let picture = scenes::portrait(number, "neutral", 89, 1.0);
        imageops::replace(
            &mut stage,
            &picture,
            20 + 353 * (place % 6) + 7 * (place / 6),
            10 + 311 * (place / 6) + 9 * (place % 6),
        );
    }
    let stage = image_of(stage);
    let faces = finder().with_min_face(32).unwrap().find(&stage).unwrap();
    let size = faces.iter().map(|face| face.size()).sum::<f32>() / faces.len() as f32;
    let unasked = finder().find(&stage).unwrap().len();
    println!("{} faces of {size:.1} pixels, and {unasked} without tiles", faces.len());
    assert!(faces.len() == people.len() && unasked < people.len() && size < 34.0);
    assert_refused(finder().with_min_face(8), "below 16 pixels");
}
