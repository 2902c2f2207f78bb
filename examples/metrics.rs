//! Scores two synthetic models on 12 people, and asks whether one is better.

use avc_metrics::{Accumulator, Bootstrap, Grouped, Metric, Pooling};

fn main() -> Result<(), avc_metrics::Error> {
    let mut sharp = Grouped::new();
    let mut timid = Grouped::new();
    for person in 0..12 {
        let wave =
            |pace: f32| (0..500).map(move |frame| (pace * frame as f32 + person as f32).sin());
        let truth: Vec<f32> = wave(0.02).map(|value| 0.6 * value).collect();
        // The second model follows the truth too, but only half as far.
        for (clips, gain) in [(&mut sharp, 0.9), (&mut timid, 0.5)] {
            let predicted: Vec<f32> = truth
                .iter()
                .zip(wave(1.3))
                .map(|(truth, noise)| gain * truth + 0.1 * noise)
                .collect();
            let mut clip = Accumulator::new();
            clip.add(&truth, &predicted)?;
            clips.push(&format!("person {person}"), clip);
        }
    }
    println!("sharp: {}", sharp.scores(Pooling::Joined));
    println!("timid: {}", timid.scores(Pooling::Joined));
    if let Some(found) = Bootstrap::new(0).compare(&sharp, &timid, Metric::Ccc)? {
        let gain = found.difference;
        println!(
            "{:?}: CCC {:+.3}, from {:+.3} to {:+.3}",
            found.verdict, gain.estimate, gain.low, gain.high
        );
    }
    Ok(())
}
