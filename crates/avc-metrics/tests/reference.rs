//! Published values, and fixtures from `fixtures/make.py`.

use approx::assert_abs_diff_eq;
use avc_metrics::ndarray::Array2;
use avc_metrics::{
    Accumulator, Av, Bootstrap, CombinedLoss, Divisor, Grouped, Metric, Pooling, Scores, Unit,
    Verdict,
};
use serde_json::{Value, from_value};

fn fixture(name: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("fixtures/scores.json")).unwrap()[name].take()
}

fn accumulated(truth: &[f64], predicted: &[f64]) -> Accumulator {
    let mut accumulator = Accumulator::new();
    accumulator.add(truth, predicted).unwrap();
    accumulator
}

#[test]
fn small_series() {
    let ramp = [1.0, 2.0, 3.0, 4.0];
    assert_eq!(Scores::of(&ramp, &ramp).unwrap().ccc(), Some(1.0));
    let shifted = accumulated(&ramp, &[2.0, 3.0, 4.0, 5.0]);
    assert_eq!(shifted.scores().ccc(), Some(5.0 / 7.0));
    assert_abs_diff_eq!(
        shifted.with_divisor(Divisor::NMinusOne).scores().ccc().unwrap(),
        0.769231,
        epsilon = 1e-6
    );
    let flat = Scores::of(&ramp, &[2.0; 4]).unwrap();
    assert_eq!((flat.ccc(), flat.pcc()), (Some(0.0), None));
}

#[test]
fn whole_pushed_merged_scaled_and_shifted() {
    for (gain, offset) in [(1.0, 0.0), (1e-4, 0.0), (1.0, 1e6)] {
        let [truth, predicted] = [[3.0, -0.5, 2.0, 7.0], [2.5, 0.0, 2.0, 8.0]]
            .map(|series| series.map(|value| value * gain + offset));
        let mut pushed = Accumulator::new();
        truth.iter().zip(predicted).for_each(|(&t, p)| pushed.push(t, p).unwrap());
        let mut merged = accumulated(&truth[..1], &predicted[..1]);
        merged.merge(&accumulated(&truth[1..], &predicted[1..]));
        for scores in [accumulated(&truth, &predicted), pushed, merged].map(|a| a.scores()) {
            assert_abs_diff_eq!(scores.ccc().unwrap(), 0.976789, epsilon = 1e-6);
            assert_abs_diff_eq!(scores.pcc().unwrap(), 0.984870, epsilon = 1e-6);
        }
    }
}

#[test]
fn pooling_changes_the_answer() {
    let mut clips = Grouped::new();
    clips.push("same", accumulated(&[0.5, 0.6, 0.7], &[0.7, 0.6, 0.5]));
    clips.push("same", accumulated(&[-0.5, -0.6, -0.7], &[-0.7, -0.6, -0.5]));
    for (pooling, ccc) in
        [(Pooling::Clip, -1.0), (Pooling::Joined, 0.963636), (Pooling::Subject, 0.963636)]
    {
        assert_abs_diff_eq!(clips.scores(pooling).ccc().unwrap(), ccc, epsilon = 1e-6);
        assert_eq!(clips.scores(pooling).pooling(), pooling);
    }
}

/// Bland and Altman's peak-flow data, with the results of DescTools 0.99.60.
#[test]
fn lins_interval() {
    let x = [494, 395, 516, 434, 476, 557, 413, 442, 650, 433, 417, 656, 267, 478, 178, 423, 427];
    let y = [512, 430, 520, 428, 500, 600, 364, 380, 658, 445, 432, 626, 260, 477, 259, 350, 451];
    let lin = accumulated(&x.map(f64::from), &y.map(f64::from)).concordance(0.95).unwrap().unwrap();
    let found = [
        lin.ccc.estimate,
        lin.ccc.low,
        lin.ccc.high,
        lin.scale_shift,
        lin.location_shift,
        lin.bias_factor,
    ];
    let expected = [
        0.942742431427,
        0.850491873169,
        0.978726279170,
        0.972509121336,
        0.019030250092,
        0.999430693136,
    ];
    assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-11);
}

#[test]
fn audmetric_scipy_and_scikit_learn_agree() {
    for case in fixture("series").as_array().unwrap() {
        let [truth, predicted]: [Vec<f64>; 2] =
            ["truth", "predicted"].map(|name| from_value(case[name].clone()).unwrap());
        let table = Array2::from_shape_fn((truth.len(), 2), |(row, column)| {
            [&truth, &predicted][column][row]
        });
        let single = table.mapv(|value| value as f32);
        for (scores, epsilon) in [
            (Scores::of(&truth, &predicted), 1e-12),
            (Scores::of(table.column(0), table.column(1)), 1e-12),
            (Scores::of_pairs(truth.iter().copied().zip(predicted.iter().copied())), 1e-12),
            (Scores::of(&single.column(0).to_vec(), &single.column(1).to_vec()), 1e-5),
        ] {
            for (metric, name) in [
                (Metric::Ccc, "ccc"),
                (Metric::Pcc, "pcc"),
                (Metric::Rmse, "rmse"),
                (Metric::Sagr, "sagr"),
            ] {
                assert_abs_diff_eq!(
                    scores.as_ref().unwrap().get(metric).unwrap(),
                    case[name].as_f64().unwrap(),
                    epsilon = epsilon
                );
            }
        }
        let sample = accumulated(&truth, &predicted).with_divisor(Divisor::NMinusOne).scores();
        assert_abs_diff_eq!(
            sample.ccc().unwrap(),
            case["sample_ccc"].as_f64().unwrap(),
            epsilon = 1e-6
        );
    }
}

#[test]
fn the_loss_and_its_gradient_match_pytorch() {
    let case = fixture("loss");
    let [truth, predicted, expected] = ["truth", "predicted", "gradient"].map(|name| {
        let (arousal, valence): (Vec<f64>, Vec<f64>) = from_value(case[name].clone()).unwrap();
        Av { arousal, valence }
    });
    let (truth, predicted) =
        (truth.as_ref().map(Vec::as_slice), predicted.as_ref().map(Vec::as_slice));
    let loss = CombinedLoss::weighted(0.2, 0.5, 0.9).unwrap();
    let (value, gradient) = loss.with_gradient(truth, predicted).unwrap();
    assert_eq!(loss.value(truth, predicted), Ok(value));
    assert_abs_diff_eq!(value, case["value"].as_f64().unwrap(), epsilon = 1e-9);
    assert_abs_diff_eq!(gradient.arousal[..], expected.arousal[..], epsilon = 1e-9);
    assert_abs_diff_eq!(gradient.valence[..], expected.valence[..], epsilon = 1e-9);
}

/// The fixture's 20 clips, with each prediction moved `share` of the way to the truth.
fn improved_clips(share: f64, count: usize) -> Grouped {
    let case = fixture("bootstrap");
    let [truth, predicted]: [Vec<Vec<f64>>; 2] =
        ["truth", "predicted"].map(|name| from_value(case[name].clone()).unwrap());
    let mut clips = Grouped::new();
    for (index, (truth, predicted)) in truth.iter().zip(&predicted).take(count).enumerate() {
        let moved: Vec<_> = truth.iter().zip(predicted).map(|(t, p)| p + share * (t - p)).collect();
        clips.push(&(index / 2).to_string(), accumulated(truth, &moved));
    }
    clips
}

#[test]
fn the_bootstrap_matches_scipy_and_is_pinned() {
    let case = fixture("bootstrap");
    let clips = improved_clips(0.0, 20);
    let bootstrap = Bootstrap::new(1).unit(Unit::Clip).resamples(20_000.try_into().unwrap());
    let interval = bootstrap.interval(&clips, Metric::Ccc).unwrap().unwrap();
    assert_abs_diff_eq!(interval.low, case["low"].as_f64().unwrap(), epsilon = 0.006);
    assert_abs_diff_eq!(interval.high, case["high"].as_f64().unwrap(), epsilon = 0.006);
    let pinned = Bootstrap::new(7).interval(&clips, Metric::Ccc).unwrap().unwrap();
    assert_eq!(format!("{:.9} {:.9}", pinned.low, pinned.high), "0.387875126 0.857214538");
}

#[test]
fn the_paired_bootstrap_finds_a_small_steady_gain() {
    let verdict = |first, second, count, metric| {
        let first = improved_clips(first, count);
        let second = improved_clips(second, count);
        Bootstrap::new(0).compare(&first, &second, metric).unwrap().unwrap().verdict
    };
    assert_eq!(verdict(0.05, 0.0, 20, Metric::Ccc), Verdict::Better);
    assert_eq!(verdict(0.05, 0.0, 20, Metric::Rmse), Verdict::Better);
    assert_eq!(verdict(0.0, 0.05, 20, Metric::Rmse), Verdict::Worse);
    assert_eq!(verdict(0.0, 0.05, 20, Metric::Ccc), Verdict::Worse);
    assert_eq!(verdict(0.0, 0.0, 20, Metric::Ccc), Verdict::Undecided);
    assert_eq!(verdict(0.5, 0.0, 10, Metric::Ccc), Verdict::TooFewUnits);
}
