//! Agreement and fusion against pingouin, krippendorff and pandas, and delays that were put in on purpose.

use approx::assert_abs_diff_eq;
use avc_core::SeededRng;
use avc_metrics::{Delay, Error, Fusion, Ratings, Scores};
use serde_json::Value;

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|value| value.as_f64().unwrap_or(f64::NAN)).collect()
}

/// It forgets its past over about 20 samples.
fn signal(seed: u64, length: usize) -> Vec<f64> {
    let mut rng = SeededRng::new(seed, "signal", 0);
    let mut value = 0.0;
    let next = |_| {
        value = 0.95 * value + 0.1 * rng.normal();
        value
    };
    (0..length).map(next).collect()
}

/// 2,000 samples of one signal, so many late.
fn late(delay: usize) -> Vec<f64> {
    signal(0, 2100)[100 - delay..2100 - delay].to_vec()
}

#[test]
fn agreement_and_fusion_match_their_oracles() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("fixtures/raters.json")).unwrap();
    for case in cases {
        let values: Vec<Vec<f64>> =
            case["values"].as_array().unwrap().iter().map(numbers).collect();
        let ratings = Ratings::new(&values).unwrap();
        let found = ratings.agreement();
        for (name, figure) in [
            ("icc_2_1", found.icc_2_1),
            ("icc_2_k", found.icc_2_k),
            ("icc_3_k", found.icc_3_k),
            ("cronbach_alpha", found.cronbach_alpha),
            ("krippendorff_alpha", found.krippendorff_alpha),
            ("mean_pcc", found.mean_pcc),
            ("first_ccc", found.pairwise_ccc[0][1]),
            ("ceiling_pcc", ratings.profiles(0)[0].against_others.pcc()),
        ] {
            assert!(
                (figure.unwrap() - case[name].as_f64().unwrap()).abs() < 1e-9,
                "{name}: {figure:?}"
            );
        }
        for (name, fusion) in
            [("mean", Fusion::Mean), ("median", Fusion::Median), ("weighted", Fusion::Weighted)]
        {
            assert_abs_diff_eq!(
                &ratings.fuse(fusion)[..],
                &numbers(&case[name])[..],
                epsilon = 1e-9
            );
        }
    }
}

#[test]
fn degenerate_ratings_are_undefined_or_refused() {
    let nan = f32::NAN;
    for values in [[vec![], vec![]], [vec![0.1; 7], vec![0.1; 7]], [vec![1.0, nan], vec![nan, 2.0]]]
    {
        let ratings = Ratings::new(&values).unwrap();
        let found = ratings.agreement();
        let figures = [
            found.mean_ccc,
            found.icc_2_1,
            found.icc_3_k,
            found.cronbach_alpha,
            found.krippendorff_alpha,
        ];
        assert_eq!(figures, [None; 5], "{values:?}");
        assert!(ratings.profiles(5).iter().all(|rater| rater.delay.is_none()));
        assert_eq!(ratings.fuse(Fusion::Aligned { max_shift: 5 }), ratings.fuse(Fusion::Weighted));
    }
    assert_eq!(Ratings::new(&[[0.0]]).unwrap_err(), Error::TooFewRaters(1));
    assert_eq!(Ratings::new(&[vec![0.0], vec![]]).unwrap_err(), Error::Rater(1));
    assert_eq!(Ratings::new(&[[f32::INFINITY], [0.0]]).unwrap_err(), Error::Rater(0));
}

#[test]
fn a_delay_is_found_in_short_and_long_series_with_gaps() {
    for (length, delay) in [(500, 0), (500, 13), (200_000, 87)] {
        let whole = signal(1, length + delay);
        let reference = &whole[delay..];
        let mut other = whole[..length].to_vec();
        other.iter_mut().step_by(7).for_each(|value| *value = f64::NAN);
        let found = Delay::between(reference, &other, 100).unwrap().unwrap();
        assert!(found.samples == delay as isize && !found.is_at_limit, "{found:?}");
        assert_eq!(
            Delay::between(&other, reference, 100).unwrap().unwrap().samples,
            -found.samples
        );
    }
    assert!(Delay::between(&late(0), &late(30), 10).unwrap().unwrap().is_at_limit);
    assert_eq!(Delay::between(&late(0), &[0.5; 2000], 10), Ok(None));
}

#[test]
fn odd_raters_are_named_and_do_not_disturb_the_others_delays() {
    let changed = |change: fn(f64) -> f64| late(6).into_iter().map(change).collect();
    let raters = [
        late(0),
        late(6),
        late(12),
        changed(|value| value + 2.0),
        changed(|_| 0.3),
        changed(|value| -value),
        signal(9, 2000),
    ];
    let profiles = Ratings::new(&raters).unwrap().profiles(50);
    let delays: Vec<_> = profiles.iter().map(|rater| rater.delay).collect();
    assert_eq!(delays, [Some(-8.0), Some(0.0), Some(8.0), Some(0.0), None, None, None]);
    let marks: Vec<_> = profiles
        .iter()
        .map(|own| [own.is_far_off, own.is_flat, own.is_inverted].iter().position(|&is| is))
        .collect();
    assert_eq!(marks, [None, None, None, Some(0), Some(1), Some(2), Some(0)]);
}

#[test]
fn aligning_restores_the_signal_at_the_raters_mean_delay() {
    let raters = [late(0), late(20)];
    let ratings = Ratings::new(&raters).unwrap();
    let ccc = |fusion| Scores::of(&late(10), &ratings.fuse(fusion)).unwrap().ccc().unwrap();
    assert!(ccc(Fusion::Aligned { max_shift: 50 }) > 0.995 && ccc(Fusion::Mean) < 0.8);
}
