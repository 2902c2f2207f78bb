//! Clips, scales and seeded random numbers.

use avc_core::ndarray::Array2;
use avc_core::{AsClip, Av, Clip, ClipView, Error, LabelScale, Origin, SeededRng};

fn ramp(frames: usize) -> Clip {
    let mut features = Array2::from_shape_fn((frames, 2), |(frame, _)| frame as f32);
    features[(1, 1)] = f32::NAN;
    let labels = (0..frames).map(|t| Av { arousal: t as f32, valence: -(t as f32) }).collect();
    Clip::new(Origin::new("talk", "ada"), features, labels).unwrap()
}

#[test]
fn pieces_share_memory_and_know_their_recording() {
    let clip = ramp(10);
    let pieces = clip.cut(4.try_into().unwrap());
    let ids: Vec<_> = pieces.iter().map(|piece| piece.origin().id()).collect();
    assert_eq!(ids, ["talk@0", "talk@4"]);
    assert_eq!(pieces[1].origin().recording(), "talk");
    assert_eq!(pieces[1].features().as_ptr(), clip.features().row(4).as_ptr());
    assert!(clip.cut(50.try_into().unwrap()).is_empty());
}

#[test]
fn a_frame_without_a_face_stays_in_place_and_out_of_means() {
    let clip = ramp(4);
    let valid: Vec<_> = clip.as_clip().valid_labels().map(Av::is_valid).collect();
    assert_eq!(valid, [true, false, true, true]);
    let bag = &clip.bags(4.try_into().unwrap())[0];
    assert_eq!(bag.label(), Av { arousal: 5.0 / 3.0, valence: -5.0 / 3.0 });
}

#[test]
fn mismatched_shapes_are_errors() {
    let labels = Av { arousal: &[0.0, 0.0][..], valence: &[0.0][..] };
    let error = |width| ClipView::from_slices(&[0.0; 6], width, labels).unwrap_err();
    assert_eq!(error(3), Error::Lengths { frames: 2, labels: 1 });
    assert_eq!(error(4), Error::Width { values: 6, width: 4 });
    assert_eq!(error(0), Error::Width { values: 6, width: 0 });
}

#[test]
fn scales_parse_and_refuse_empty_ranges() {
    assert_eq!("-1..1".parse(), Ok(LabelScale::SIGNED));
    for text in ["1..1", "2..0", "0-2", "0..inf", "nan..1"] {
        assert!(text.parse::<LabelScale>().is_err(), "{text}");
    }
}

#[test]
fn streams_differ_by_seed_purpose_and_index() {
    let first = |seed, purpose, index| SeededRng::new(seed, purpose, index).bits();
    let mut values = vec![first(0, "a", 0), first(1, "a", 0), first(0, "b", 0), first(0, "a", 1)];
    values.sort_unstable();
    values.dedup();
    assert_eq!(values.len(), 4);
}
