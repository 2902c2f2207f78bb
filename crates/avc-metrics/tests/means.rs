//! The t-tests beside SciPy's and pingouin's, from `fixtures/make_means.py`.

use approx::assert_relative_eq;
use avc_metrics::{TTest, holm};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    first: Vec<f64>,
    second: Vec<f64>,
    paired: bool,
    t: f64,
    p: f64,
    freedom: f64,
    interval: [f64; 2],
    effect_size: f64,
    holm: f64,
}

#[test]
fn tests_and_their_correction_equal_the_references() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("fixtures/means.json")).unwrap();
    let corrected = holm(&Vec::from_iter(cases.iter().map(|case| case.p)));
    for (case, corrected) in cases.iter().zip(corrected) {
        let pairs = Vec::from_iter(case.first.iter().zip(&case.second).map(|(&a, &b)| [a, b]));
        let test = if case.paired {
            TTest::paired(&pairs)
        } else {
            TTest::welch(&case.first, &case.second)
        };
        let test = test.unwrap();
        for (found, expected) in [
            (test.t, case.t),
            (test.p, case.p),
            (test.freedom, case.freedom),
            (test.difference.low, case.interval[0]),
            (test.difference.high, case.interval[1]),
            (test.effect_size, case.effect_size),
            (corrected, case.holm),
        ] {
            assert_relative_eq!(found, expected, max_relative = 1e-6, epsilon = 0.0);
        }
    }
}

#[test]
fn too_few_subjects_give_no_test_and_equal_ones_no_difference() {
    assert_eq!(TTest::paired(&[[0.0, 1.0], [f64::NAN, 1.0]]), None);
    assert_eq!(TTest::welch(&[0.0], &[1.0, 2.0]), None);
    assert_eq!(TTest::paired(&[[0.5, 0.5]; 3]).unwrap().p, 1.0);
}
