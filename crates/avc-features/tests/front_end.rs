//! The front end, on whole tracks and row by row.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_features::ndarray::{Array2, ArrayView1, array};
use avc_features::{FrontEnd, Schema, Track};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug)]
enum Row {
    Face([f32; 2]),
    Turned([f32; 2]),
    NoFace,
    /// The source skipped it.
    Dropped,
}

fn face() -> impl Strategy<Value = Row> {
    prop::array::uniform2(-6.0f32..6.0).prop_map(Row::Face)
}

/// Each odd row is followed by faces, so that the usual step stays that of the rate.
fn rows() -> impl Strategy<Value = Vec<Row>> {
    let odd = prop_oneof![
        prop::array::uniform2(-6.0f32..6.0).prop_map(Row::Turned),
        Just(Row::NoFace),
        Just(Row::Dropped)
    ];
    let stretch =
        (prop::collection::vec(face(), 4..9), prop::collection::vec(odd, 0..4), 0..12usize)
            .prop_map(|(faces, odd, dropped)| {
                [faces, odd, vec![Row::Dropped; dropped / 10 * dropped]].concat()
            });
    (prop::collection::vec(stretch, 1..6), face())
        .prop_map(|(stretches, last)| [stretches.concat(), vec![last; 4]].concat())
}

fn is_valid(frame: ArrayView1<'_, f32>) -> bool {
    frame.iter().all(|value| value.is_finite())
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn row_by_row_gives_the_frames_of_the_whole_track(
        rows in rows(),
        source_fps in prop::sample::select(&[2.0, 15.0, 25.0, 30.0, 60.0]),
        fps in prop::option::of(prop::sample::select(&[10.0, 25.0, 30.0, 50.0])),
        clip_outliers in any::<bool>(),
        fill_gaps in 0..4usize,
        max_angle in prop::option::of(Just(40.0f32)),
    ) {
        let mut schema = Schema::new(2);
        schema.fps = fps;
        schema.preparation.clip_outliers = clip_outliers;
        schema.preparation.fill_gaps = fill_gaps;
        schema.preparation.max_angle = max_angle;
        let front_end = FrontEnd::new(&schema);

        let mut window = front_end.window(NonZeroUsize::MAX).unwrap();
        let mut times = Vec::new();
        let mut values = Vec::new();
        let mut angles = Vec::new();
        for (index, row) in rows.into_iter().enumerate() {
            let (features, angle) = match row {
                Row::Face(features) => (features, 5.0),
                Row::Turned(features) => (features, 60.0),
                Row::NoFace => ([f32::NAN; 2], f32::NAN),
                Row::Dropped => continue,
            };
            let time = 7.0 + index as f64 / source_fps;
            window.push(time, &features, Some(angle)).unwrap();
            times.push(time);
            values.push(features);
            angles.push(angle);
        }
        let mut track = Track::named(Path::new("rows"), Array2::from(values)).unwrap();
        track.set_times(times).unwrap();
        track.set_head_angles(angles).unwrap();
        front_end.prepare(&mut track).unwrap();
        front_end.resample(&mut track).unwrap();

        // The whole track rounds its end up to a frame that has not come yet.
        let streamed = window.frames();
        prop_assert!((0..=1).contains(&(track.frames() - streamed.nrows())));
        let features = track.features();
        let pairs = streamed.rows().into_iter().zip(features.rows());
        for (frame, (found, whole)) in pairs.enumerate() {
            prop_assert_eq!(is_valid(found), is_valid(whole), "frame {}", frame);
            let is_close = found.iter().zip(whole).all(|(a, b)| (a - b).abs() < 1e-4);
            prop_assert!(is_close || !is_valid(whole), "frame {}: {} and {}", frame, found, whole);
        }
    }
}

#[test]
fn timestamps_in_whole_milliseconds_give_a_frame_for_each_row() {
    let mut schema = Schema::new(1);
    schema.fps = Some(30.0);
    let mut window = FrontEnd::new(&schema).window(NonZeroUsize::new(2).unwrap()).unwrap();
    for frame in 0..100u8 {
        let time = (f64::from(frame) / 30.0 * 1000.0).round() / 1000.0;
        assert!(window.push(time, &[frame.into()], None).unwrap());
    }
    assert_eq!(window.frames(), array![[98.0], [99.0]]);
}

#[test]
fn no_step_is_applied_twice() {
    let mut schema = Schema::new(1);
    schema.preparation.clip_outliers = true;
    schema.preparation.per_person = true;
    let front_end = FrontEnd::new(&schema);
    let spike = Array2::from_shape_fn((100, 1), |(frame, _)| if frame == 0 { 9.0 } else { 0.0 });
    let mut track = Track::named(Path::new("spike"), spike).unwrap();
    for _ in 0..2 {
        front_end.prepare(&mut track).unwrap();
        front_end.standardise_person([&mut track]);
        // One value in n stands sqrt(n - 1) deviations from their mean.
        approx::assert_abs_diff_eq!(track.features()[(0, 0)], 99f32.sqrt(), epsilon = 1e-4);
    }
    assert_eq!(front_end.prepare_array(track.features()), track.features());
    assert!(front_end.window(NonZeroUsize::MIN).is_none());
}
