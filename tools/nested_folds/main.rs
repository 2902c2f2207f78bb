//! Chooses the causal model's settings, and scores that choice on people who had no part in it.
//!
//! cargo run --release -p avc --example nested_folds -- DATA OUT [lagged]
//!
//! The people form 5 groups. Every run, of every arm, leaves two groups out and trains on the other three.
//! For each group in turn, the other four choose a candidate: each of them scores the runs that saw neither it
//! nor that group. The choice is then trained again, as the bi-GRU's recipes are, and tested on that group.
//!
//! `lagged` delays and smooths the labels, as human ratings are. `OUT` keeps finished runs.

mod arms;
mod data;
mod runs;

use std::path::PathBuf;

use arms::Arm;
use avc_datasets::{Dataset, Options};
use rayon::prelude::*;
use runs::{GROUPS, Runs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The 97.5% point of Student's t for 5 groups.
const STUDENT: f64 = 2.776;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, out, is_lagged) = match &arguments[..] {
        [folder, out] => (folder, out, false),
        [folder, out, last] if last == "lagged" => (folder, out, true),
        _ => return Err("name the data, an output folder, and optionally `lagged`".into()),
    };
    let mut dataset = Dataset::open(folder.as_ref(), &Options::default())?;
    if is_lagged {
        dataset = data::with_lagged_labels(&dataset)?;
    }
    let kept = PathBuf::from(out).join(if is_lagged { "lagged" } else { "plain" });
    let runs = Runs::new(dataset, kept)?;

    let candidates = arms::candidates();
    println!("{} candidates: mean CCC in the choice for each group, and overall", candidates.len());
    let mut merits = Vec::new();
    for candidate in &candidates {
        let of_groups = runs.merits(candidate)?;
        println!("{:32}{of_groups:.3?}  {:.3}", candidate.name, mean(&of_groups));
        merits.push(of_groups);
    }
    let chosen_for = |group: usize| {
        let ranked = candidates.iter().zip(&merits);
        let best = ranked.max_by(|(_, one), (_, other)| one[group].total_cmp(&other[group]));
        let (arm, _) = best.expect("there are candidates");
        arm
    };
    let chosen: [&Arm; GROUPS] = std::array::from_fn(chosen_for);
    println!("\nChosen: {:?}", chosen.map(|arm| arm.name));

    let paper = Arm::paper();
    let recommended = Arm::recommended();
    let default = Arm::causal_default();
    let baseline = test(&runs, [&paper; GROUPS])?;
    println!("\nMean CCC on each group, overall, and the gain with its 95% interval");
    println!("{:32}{baseline:.3?}  {:.3}", "paper, offline", mean(&baseline));
    for (name, arms) in [
        ("recommended, offline", [&recommended; GROUPS]),
        ("causal as chosen, streaming", chosen),
        ("causal's defaults, streaming", [&default; GROUPS]),
    ] {
        let scores = test(&runs, arms)?;
        println!("{name:32}{scores:.3?}  {:.3}  {}", mean(&scores), gain(&scores, &baseline));
    }
    Ok(())
}

/// Each group's score, with its own arm.
fn test(runs: &Runs, arms: [&Arm; GROUPS]) -> Result<Vec<f64>> {
    arms.par_iter().enumerate().map(|(group, arm)| runs.test(arm, group)).collect()
}

/// The mean gain over the groups, with the interval `mean +- t * deviation / sqrt(groups)`.
fn gain(scores: &[f64], baseline: &[f64]) -> String {
    let gains: Vec<f64> = scores.iter().zip(baseline).map(|(own, other)| own - other).collect();
    let gain = mean(&gains);
    let squares: f64 = gains.iter().map(|own| (own - gain).powi(2)).sum();
    let margin = STUDENT * (squares / (GROUPS * (GROUPS - 1)) as f64).sqrt();
    format!("{gain:+.3} ({:+.3} to {:+.3})", gain - margin, gain + margin)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
