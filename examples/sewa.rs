//! The augmentation paper's recipe on a SEWA folder, or on the synthetic sample.
//!
//! `cargo run --release -p avc --example sewa -- [SEWA [FEATURES [RUN]]]`

use std::path::PathBuf;

use avc_augment::Augmenter;
use avc_datasets::{Dataset, Options, synthetic};
use avc_experiments::{Architecture, Event, TrainingRecipe, TrainingRun};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let scratch = tempfile::tempdir()?;
    let folder = match args.next() {
        Some(folder) => folder,
        None => {
            println!("No folder is named, so this runs on synthetic data.");
            synthetic::write_sample(scratch.path(), 0)?;
            scratch.path().join("sewa")
        }
    };
    let mut options = Options::default();
    options.features = args.next();
    let data = Dataset::open(&folder, &options)?;

    let mut recipe = TrainingRecipe::paper(Architecture::BiGru);
    recipe.augment = Some(Augmenter::builder());
    let out = args.next().unwrap_or_else(|| "runs/sewa".into());
    let summary = TrainingRun::new(recipe).run(&data, &out, &|event| match event {
        Event::Progress { done, total, note, .. } => eprintln!("{done}/{total} {note}"),
        other => eprintln!("{other:?}"),
    })?;
    println!("{summary}");
    Ok(())
}
