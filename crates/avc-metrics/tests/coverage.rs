//! The intervals keep their 95% with as few people as studies have. The data is synthetic.

use avc_core::SeededRng;
use avc_metrics::{Accumulator, Bootstrap, Grouped, Metric, Pooling, Verdict};

const STUDIES: u64 = 400;

/// Each person has their own level of labels, and the model its own bias and noise for each.
fn study(people: usize, study: u64, model: &str) -> Grouped {
    let mut of_labels = SeededRng::new(0, "labels", study);
    let mut of_model = SeededRng::new(0, model, study);
    let mut clips = Grouped::new();
    for person in 0..people {
        let level = 0.2 * of_labels.normal();
        let bias = 0.1 * of_model.normal();
        let noise = of_model.uniform(0.1, 0.4);
        let mut clip = Accumulator::new();
        for _ in 0..50 {
            let truth = level + of_labels.uniform(-0.5, 0.5);
            clip.push(truth, truth + bias + noise * of_model.normal()).unwrap();
        }
        clips.push(&person.to_string(), clip);
    }
    clips
}

/// Run with `--nocapture` for the shares.
#[test]
fn intervals_cover_and_equal_models_rarely_win() {
    let true_ccc = study(5000, STUDIES, "a").scores(Pooling::Joined).ccc().unwrap();
    let bootstrap = Bootstrap::new(0).resamples(200.try_into().unwrap());
    for people in [2, 3, 4, 5, 6, 8, 12] {
        let mut covered = 0.0;
        let mut false_winners = 0.0;
        for number in 0..STUDIES {
            let [first, second] = ["a", "b"].map(|model| study(people, number, model));
            let interval = bootstrap.interval(&first, Metric::Ccc).unwrap().unwrap();
            let compared = bootstrap.compare(&first, &second, Metric::Ccc).unwrap().unwrap();
            covered += f64::from((interval.low..interval.high).contains(&true_ccc));
            false_winners +=
                f64::from(matches!(compared.verdict, Verdict::Better | Verdict::Worse));
        }
        let shares = [covered, false_winners].map(|count| count / STUDIES as f64);
        println!("{people} people: {shares:?}");
        // Two standard errors of the simulation are 0.022.
        assert!(shares[0] >= 0.928, "{shares:?}");
        let allowed = if people < 6 { 0.0..=0.0 } else { 0.02..=0.072 };
        assert!(allowed.contains(&shares[1]), "{shares:?}");
    }
}
