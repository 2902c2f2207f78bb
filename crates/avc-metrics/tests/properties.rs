//! What holds for any input, degenerate ones included.

use approx::assert_abs_diff_eq;
use avc_metrics::{
    Accumulator, Av, Bootstrap, CombinedLoss, Error, Grouped, Metric, Pooling, Scores,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const METRICS: [Metric; 4] = [Metric::Ccc, Metric::Pcc, Metric::Rmse, Metric::Sagr];

fn pairs() -> impl Strategy<Value = (Vec<f64>, Vec<f64>)> {
    prop::collection::vec((-3.0..3.0, -1.0..5.0), 3..5000)
        .prop_map(|pairs| pairs.into_iter().unzip())
}

fn both<T>(values: &[T]) -> Av<&[T]> {
    Av { arousal: values, valence: values }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn scores_are_bounded_and_symmetric((truth, predicted) in pairs()) {
        let scores = Scores::of(&truth, &predicted).unwrap();
        let ccc = scores.ccc().unwrap();
        let pcc = scores.pcc().unwrap();
        prop_assert!(ccc.abs() <= pcc.abs() + 1e-15 && pcc.abs() <= 1.0);
        prop_assert_eq!(scores, Scores::of(&predicted, &truth).unwrap());
    }

    #[test]
    fn merged_equals_whole((truth, predicted) in pairs(), piece in 1usize..700) {
        let mut merged = Accumulator::new();
        for (truth, predicted) in truth.chunks(piece).zip(predicted.chunks(piece)).rev() {
            let mut part = Accumulator::new();
            part.add(truth, predicted).unwrap();
            merged.merge(&part);
        }
        let whole = Scores::of(&truth, &predicted).unwrap();
        for metric in METRICS {
            let found = merged.scores().get(metric).unwrap();
            assert_abs_diff_eq!(found, whole.get(metric).unwrap(), epsilon = 1e-12);
        }
    }

    #[test]
    fn skipping_equals_masking_equals_removing(
        (truth, predicted) in pairs(),
        every in 3usize..3000,
    ) {
        let keep: Vec<bool> = (0..truth.len()).map(|index| index % every != 2).collect();
        let value_or_hole = |(&value, &keep): (&f64, &bool)| if keep { value } else { f64::NAN };
        let holed: Vec<f64> = truth.iter().zip(&keep).map(value_or_hole).collect();
        let mut skipping = Accumulator::new().skip_nan();
        let mut masking = Accumulator::new();
        skipping.add(&holed, &predicted).unwrap();
        masking.add_masked(&holed, &predicted, &keep).unwrap();
        let kept = holed.into_iter().zip(predicted).filter(|(truth, _)| !truth.is_nan());
        let removed = Scores::of_pairs(kept).unwrap();
        for scores in [skipping.scores(), masking.scores()] {
            prop_assert_eq!(scores.n(), removed.n());
            prop_assert_eq!(scores.skipped(), keep.len() as u64 - removed.n());
            assert_abs_diff_eq!(scores.ccc().unwrap(), removed.ccc().unwrap(), epsilon = 1e-12);
        }
    }

    #[test]
    fn any_floats_give_a_finite_score_or_none(
        pairs in prop::collection::vec((prop::num::f64::ANY, prop::num::f64::ANY), 0..12),
    ) {
        let mut accumulator = Accumulator::new().skip_nan();
        if accumulator.add_pairs(pairs).is_ok() {
            for metric in METRICS {
                prop_assert!(accumulator.scores().get(metric).is_none_or(f64::is_finite));
            }
        }
    }
}

#[test]
fn empty_single_and_constant_series() {
    let defined = |truth: &[f64], predicted: &[f64]| {
        METRICS.map(|metric| Scores::of(truth, predicted).unwrap().get(metric))
    };
    assert_eq!(defined(&[], &[]), [None; 4]);
    assert_eq!(defined(&[1.0], &[3.0]), [None, None, Some(2.0), Some(1.0)]);
    assert_eq!(defined(&[0.1; 3], &[0.1; 3]), [None, None, Some(0.0), Some(1.0)]);
    assert_eq!(defined(&[0.1; 5000], &[0.3; 5000])[..2], [Some(0.0), None]);
    assert_eq!(Accumulator::new().concordance(0.95), Ok(None));
    assert_eq!(Accumulator::new().concordance(95.0), Err(Error::Level(95.0)));
    assert_eq!(Grouped::new().scores(Pooling::Subject).ccc(), None);
    assert_eq!(Bootstrap::new(0).interval(&Grouped::new(), Metric::Ccc), Ok(None));
}

#[test]
fn a_failed_call_names_its_cause_and_adds_nothing() {
    let mut truth = vec![0.5f32; 5000];
    truth[4321] = f32::NAN;
    let mut accumulator = Accumulator::new();
    assert!(matches!(
        accumulator.add(&truth, &[0.0; 5000]),
        Err(Error::NotFinite { index: 4321, .. })
    ));
    assert_eq!(accumulator.add(&truth, &[0.0]), Err(Error::Lengths { truth: 5000, predicted: 1 }));
    assert_eq!(
        accumulator.add_masked(&[1.0], &[1.0], &[true; 2]),
        Err(Error::Mask { pairs: 1, mask: 2 })
    );
    assert_eq!(accumulator, Accumulator::new());
    assert!(accumulator.skip_nan().push(f32::INFINITY, 0.0).is_err());
}

#[test]
fn a_mean_counts_the_groups_it_leaves_out() {
    let mut clips = Grouped::new();
    for truth in [[1.0, 2.0], [2.0, 2.0]] {
        let mut clip = Accumulator::new();
        clip.add(&truth, &truth).unwrap();
        clips.push("p", clip);
    }
    let scores = clips.scores(Pooling::Clip);
    assert_eq!((scores.ccc(), scores.undefined_groups()), (Some(1.0), 1));
    assert_eq!(
        Bootstrap::new(0).compare(&clips, &Grouped::new(), Metric::Ccc),
        Err(Error::Unpaired(0))
    );
}

#[test]
fn the_loss_stays_finite_at_zero_error_and_zero_variance() {
    let ramp = [0.1f32, 0.2, 0.3];
    let flat = [0.1f32; 3];
    for (truth, predicted) in
        [(&ramp[..], &ramp[..]), (&ramp, &flat), (&flat, &ramp), (&flat, &flat), (&[0.5], &[0.2])]
    {
        let (loss, gradient) =
            CombinedLoss::shake_shake(0, 1).with_gradient(both(truth), both(predicted)).unwrap();
        assert!(loss.is_finite() && gradient.arousal.iter().all(|slope| slope.is_finite()));
    }
    let loss = CombinedLoss::default().skip_unlabelled();
    assert_eq!(loss.value(both(&[f32::NAN]), both(&[0.0])), Err(Error::Empty));
    assert!(loss.value(both(&ramp), both(&[0.0, f32::NAN, 0.0])).is_err());
    assert_eq!(CombinedLoss::weighted(0.0, f64::NAN, 1.0), Err(Error::Weights));
    assert_ne!(CombinedLoss::shake_shake(0, 1), CombinedLoss::shake_shake(0, 2));
}
