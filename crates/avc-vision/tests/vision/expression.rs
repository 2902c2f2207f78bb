//! Blendshapes against MediaPipe, and DINOv2 and SigLIP against transformers.

use avc_vision::{Blendshapes, Dinov2, Extractor, Image, Runtime, Siglip};
use serde_json::Value;

use crate::{assert_refused, finder, json_fixture, largest_gap, runtimes, shared};

#[test]
#[ignore = "needs all the face models and ../shared"]
fn blendshapes_are_within_two_hundredths_of_mediapipes() {
    let finder = finder();
    let expected = json_fixture::<Value>("blendshapes.json");
    for runtime in runtimes() {
        let extractor = Blendshapes::load(&shared("face-landmarker"), runtime).unwrap();
        assert_eq!(Value::from(extractor.feature_names()), expected["names"]);
        for (file, scores) in expected["scores"].as_object().unwrap() {
            let image = Image::open(&shared(file)).unwrap();
            let found = extractor.extract(&image, &finder.find(&image).unwrap()[0]).unwrap();
            let scores: Vec<f32> = serde_json::from_value(scores.clone()).unwrap();
            let gap = largest_gap(&found.values, &scores);
            assert!(gap < 0.02, "{file}: {gap}");
        }
    }
}

#[test]
#[ignore = "needs all the face models"]
fn blendshapes_of_no_face_are_invalid() {
    let extractor = Blendshapes::cached(Runtime::default()).unwrap();
    let blank = extractor.features(&vec![0.0; 3 * 256 * 256 + 1]).unwrap();
    assert!(blank.values.len() == 52 && blank.values.iter().all(|value| value.is_nan()));
    assert_refused(extractor.features(&[0.0; 4]), "not 4");
}

#[test]
#[ignore = "needs all the face models"]
fn dinov2_is_within_a_thousandth_of_transformers() {
    let pattern = |index: usize| ((index % 112) * (index / 112) / 7 % 256) as f32 / 255.0;
    let crop: Vec<f32> = (0..3 * 112 * 112).map(pattern).collect();
    for runtime in runtimes() {
        let extractor = Dinov2::cached(runtime).unwrap();
        assert_eq!(extractor.name(), "dinov2:6fd20f157a25");
        let features = extractor.features(&crop).unwrap();
        let found: Vec<f32> = features.values.into_iter().step_by(5).collect();
        let gap = largest_gap(&found, &json_fixture::<Vec<f32>>("dinov2.json"));
        assert!(gap < 1e-3, "{gap}");
    }
}

#[test]
#[ignore = "needs the face models"]
fn siglip_is_within_a_thousandth_of_transformers() {
    let pattern = |index: usize| ((index % 160) * (index / 160) / 7 % 256) as f32 / 255.0;
    let crop: Vec<f32> = (0..160 * 160).map(pattern).collect();
    for runtime in runtimes().map(|own| if own == Runtime::Rten { Runtime::F32 } else { own }) {
        let extractor = Siglip::cached(runtime).unwrap();
        let features = extractor.features(&crop).unwrap().values;
        assert_eq!(features.len(), extractor.feature_names().len());
        let gap = largest_gap(
            &features[features.len() - 768..],
            &json_fixture::<Vec<f32>>("siglip.json"),
        );
        println!("{runtime:?}: {gap}");
        assert!(gap < 1e-3, "{gap}");
        assert_refused(extractor.features(&[0.0; 4]), "not 4");
    }
}

#[test]
fn other_weights_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let runtime = Runtime::default();
    assert_refused(Dinov2::load(folder.path(), runtime), "it has no model.safetensors");
    let file = folder.path().join("model.safetensors");
    std::fs::write(&file, "<html>").unwrap();
    assert_refused(Dinov2::load(folder.path(), runtime), "model.safetensors: it is cut off");
    assert_refused(Siglip::load(&file, runtime), "model.safetensors: it is cut off");
    assert_refused(Blendshapes::load(&file, runtime), "its SHA-256 is wrong");
    std::fs::write(&file, b"\x02\0\0\0\0\0\0\0{}").unwrap();
    assert_refused(Dinov2::load(&file, runtime), "no tensor `embeddings.cls_token`");
    assert_refused(Siglip::load(&file, runtime), "no tensor `vision_model.embeddings");
}
