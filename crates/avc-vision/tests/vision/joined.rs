//! Several extractors as one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use avc_features::Schema;
use avc_vision::{
    Error, Extractor, Extractors, Face, FaceModel, FaceStream, Features, Image, Joined,
};

use crate::{assert_refused, finder, shared};

/// A slow extractor, whose feature is the number of its earlier runs.
#[derive(Default)]
struct Counter(AtomicU32);

impl Extractor for Counter {
    fn name(&self) -> &str {
        "counter:abc"
    }

    fn width(&self) -> usize {
        1
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn crop(&self, _: &Image, _: &Face) -> Vec<f32> {
        Vec::new()
    }

    fn features(&self, _: &[f32]) -> Result<Features, Error> {
        Ok(vec![self.0.fetch_add(1, Ordering::Relaxed) as f32].into())
    }
}

fn joined() -> Joined {
    Joined::new(vec![Box::new(Counter::default()), Box::new(FaceModel::built_in())]).unwrap()
}

fn recorded(extractor: &str) -> Schema {
    let mut schema = Schema::new(51);
    schema.extractor = Some(extractor.into());
    schema
}

#[test]
fn each_part_must_be_the_models_own_and_in_its_place() {
    let joined = joined();
    assert_eq!(joined.feature_names()[..2], ["counter_0", "mesh_0"]);
    for same in ["counter:abc+mesh", "counter+mesh"] {
        joined.check_suits(&recorded(same)).unwrap();
    }
    for other in ["counter:def+mesh", "mesh+counter:abc", "counter"] {
        assert_refused(joined.check_suits(&recorded(other)), "from the extractor");
    }
    assert_eq!(Extractors::named("counter:abc+mesh"), None);
    assert_refused(joined.features(&[1.0]), "not one that it cropped");
    let twice = Joined::new(vec![Box::new(FaceModel::built_in()), Box::new(FaceModel::built_in())]);
    assert_refused(twice, "joined with itself");
}

#[test]
#[ignore = "needs the face models and ../shared"]
fn a_slow_part_is_reused_for_six_frames_or_half_a_second() {
    let finder = finder();
    let image = Image::open(&shared("faces/astronaut.png")).unwrap();
    let runs = |fps: f64| -> Vec<f32> {
        let mut stream = FaceStream::new(&finder, Arc::new(joined()), None);
        let push = |frame: i32| {
            let tracked = stream.push(f64::from(frame) / fps, &image).unwrap().remove(0);
            let values = tracked.features.unwrap().values;
            assert_eq!(values[1..], FaceModel::built_in().coefficients(&tracked.face));
            values[0]
        };
        (0..8).map(push).collect()
    };
    assert_eq!(runs(30.0), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
    assert_eq!(runs(4.0), [0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0]);
}
