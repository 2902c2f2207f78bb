//! Stored recordings of each version.

use avc_core::ndarray::array;
use avc_vision::{Media, Recording};

use crate::{assert_refused, fixture};

#[test]
fn each_version_opens_whole_and_survives_saving() {
    let folder = tempfile::tempdir().unwrap();
    let media = Media::Images(Vec::new());
    let copy = folder.path().join("copy.npy");
    for (name, size) in [("recording-1.npy", "NaN"), ("recording-2.npy", "120")] {
        Recording::load(&fixture(name), &media).unwrap().save(&copy).unwrap();
        let recording = Recording::load(&copy, &media).unwrap();
        let track = recording.track(&copy).unwrap();
        assert_eq!(track.features(), array![[1.0, 2.0], [3.0, 4.0]]);
        assert_eq!(track.head_angles().unwrap(), [10.0, 20.0]);
        assert_eq!(recording.times().unwrap(), [0.5, 1.0]);
        assert_eq!(recording.extractor_estimates()[1].valence, -0.5);
        assert_eq!(recording.qualities()[0].bounds.size().to_string(), size);
        assert_eq!(recording.changes_person(), name == "recording-2.npy");
    }
    let newer = array![[f32::NEG_INFINITY, 3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]];
    avc_features::write_npy(&copy, newer.view()).unwrap();
    assert_refused(Recording::load(&copy, &media), "version 3");
}
