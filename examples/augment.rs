//! How well each rule balances the labels of a dataset's training clips, over 10 seeds.
//!
//! `cargo run --release -p avc --example augment -- [DATA [CLIP_FRAMES]]`; without DATA, on synthetic clips.

use avc_augment::{Augmenter, Clustering, Granularity, Selection, Target};
use avc_datasets::{Dataset, Options, Part, synthetic};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let data = match args.next() {
        Some(folder) => Dataset::open(folder.as_ref(), &Options::default())?,
        None => synthetic::clips(40, 5, 100, 0),
    };
    let split = data.split(None, 0)?;
    let mut clips = data.samples().part(&split, Part::Train).clips().to_vec();
    if let Some(frames) = args.next() {
        let frames = frames.parse()?;
        clips = clips.iter().flat_map(|clip| clip.cut(frames)).collect();
    }

    let before = Augmenter::paper(0).plan(&clips)?.balance(&clips)?.before();
    println!("{:16} {:.3}  ({} clips)", "no blends", before.entropy(), clips.len());
    let paper = Augmenter::builder;
    for (name, rule) in [
        ("similar targets", paper()),
        ("near targets", paper().target(Target::Near)),
        ("random targets", paper().target(Target::Random)),
        ("bins", paper().clustering(Clustering::Bins { per_axis: 4 })),
        ("frame-based", paper().granularity(Granularity::Frame)),
        ("repeat sources", paper().selection(Selection::Repeat)),
        ("balanced", paper().selection(Selection::Balanced)),
    ] {
        let mut entropy = 0.0;
        let mut blends = 0;
        for seed in 0..10 {
            let plan = rule.clone().seed(seed).build()?.plan(&clips)?;
            entropy += plan.balance(&clips)?.after().entropy() / 10.0;
            blends += plan.recipes().len();
        }
        println!("{name:16} {entropy:.3}  ({} blends)", blends / 10);
    }
    Ok(())
}
