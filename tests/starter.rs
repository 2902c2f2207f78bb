//! The built-in face model and starter model, on real footage and on altered images.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_core::Av;
use avc_live::{FaceFinder, FaceModel, Feed, Model, Pace, Pipeline, Runtime, Settings, Source};

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name)
}

/// Each person's mean over the first frames.
fn means(footage: &str, frames: usize) -> Vec<Av> {
    let (finder, extractor, model) =
        (FaceFinder::load(Runtime::default()).unwrap(), FaceModel::built_in(), Model::starter());
    let mut pipeline = Pipeline::new(&finder, &extractor, &model, Settings::default()).unwrap();
    let mut people: BTreeMap<u64, Vec<Av>> = BTreeMap::new();
    for frame in Feed::open(&Source::File(shared(footage)), Pace::EveryFrame).unwrap().take(frames)
    {
        for person in pipeline.push(&frame.unwrap()).unwrap().people {
            people.entry(person.id).or_default().push(person.estimate);
        }
    }
    people.into_values().filter_map(Av::mean).collect()
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_grin_is_positive_and_calm_people_are_neutral() {
    let grin = means("faces/one-person-smiling.gif", 60);
    let calm = ["faces/two-people-turning.gif", "faces/three-people.gif"]
        .map(|footage| means(footage, usize::MAX))
        .concat();
    println!("grin {grin:.2?}, calm {calm:.2?}");
    assert!(grin.len() == 1 && grin[0].valence > 0.3);
    assert!(calm.len() == 5 && calm.iter().all(|mean| mean.arousal.hypot(mean.valence) < 0.3));
}
