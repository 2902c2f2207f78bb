//! The HRI-AVC paper's three studies on such a folder, or on the synthetic sample.
//!
//! `cargo run --release -p avc --example hri_avc -- [HRI_AVC [FEATURES [OUT]]]`

use std::path::PathBuf;

use avc_datasets::{Dataset, Options, synthetic};
use avc_experiments::{Study, StudyKind};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let data = match args.next() {
        Some(folder) => {
            let mut options = Options::default();
            options.features = args.next();
            Dataset::open(&folder, &options)?
        }
        None => {
            println!("No folder is named, so this runs on synthetic data.");
            synthetic::bags(6, 10, 0)
        }
    };
    for warning in data.warnings() {
        eprintln!("warning: {warning}");
    }

    let out = args.next().unwrap_or_else(|| "runs/hri-avc".into());
    for (name, kind) in [
        ("individual", StudyKind::Individual),
        ("universal", StudyKind::Universal),
        ("finetune", StudyKind::Finetune),
    ] {
        let report = Study::new(kind)
            .run(&data, &out.join(name), &|_| ())?
            .ok_or("a shard is unfinished")?;
        println!("\nThe {name} study, in {}", out.join(name).display());
        for (method, table) in report.tables() {
            let ccc = table.mean().map(|figures| figures.ccc.unwrap_or(f64::NAN));
            println!("  {method:30} CCC {:6.3} arousal, {:6.3} valence", ccc.arousal, ccc.valence);
        }
    }
    Ok(())
}
