use std::path::PathBuf;

use anyhow::ensure;
use avc_datasets::{Dimension, FileInspection, Inspection, Part, SplitBy, synthetic};
use avc_experiments::write_blends;
use serde_json::json;

use crate::args::{AugmentArgs, Common, DataArgs, one_of};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Sample {
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Sample {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        synthetic::write_sample(&self.out, common.seed)?;
        let [sewa, hri] = ["sewa", "hri-avc"].map(|name| self.out.join(name).display().to_string());
        console.print_either(
            &format!("Synthetic clips are in {sewa}, and synthetic bags in {hri}"),
            &json!({"sewa": sewa, "hri-avc": hri}),
        )
    }
}

#[derive(clap::Args)]
pub struct Inspect {
    /// A manifest dataset, a SEWA folder, an HRI-AVC folder, or one feature or label file
    data: PathBuf,
    /// What a label file's `value` or `rating` column holds, if its path does not say
    #[arg(long, value_parser = one_of::<Dimension>(&["arousal", "valence"]))]
    dimension: Option<Dimension>,
    #[command(flatten)]
    reading: DataArgs,
}

impl Inspect {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        self.reading.warn_of_auto_delay(console);
        let mut options = self.reading.options();
        options.dimension = self.dimension;
        let problems = if FileInspection::suits(&self.data) {
            let inspection = FileInspection::of(&self.data, &options)?;
            console.print(&inspection)?;
            inspection.problems
        } else {
            let inspection = Inspection::of(&self.data, &options)?;
            console.print(&inspection)?;
            inspection.problems().to_vec()
        };
        ensure!(problems.is_empty(), "{}", problems[0]);
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Augment {
    /// A manifest dataset or a SEWA folder
    data: PathBuf,
    /// The folder for the blends
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Draw the split this way, as `avc train` does with the same seed
    #[arg(long, value_parser = one_of::<SplitBy>(&["subject", "sample", "trial"]))]
    split_by: Option<SplitBy>,
    /// Blend all clips, not only the train split
    #[arg(long, conflicts_with = "split_by")]
    all: bool,
    #[command(flatten)]
    blending: AugmentArgs,
    #[command(flatten)]
    reading: DataArgs,
}

impl Augment {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let augmenter = self.blending.builder()?.seed(common.seed).build()?;
        let mut data = self.reading.open(&[&self.data], None, console)?;
        if !self.all {
            let split = data
                .split(self.split_by, common.seed)
                .map_err(|cause| anyhow::anyhow!("{cause}; --all blends every clip"))?;
            data = data.filter(|origin| split.part_of(origin) == Some(Part::Train));
        }
        let balance = write_blends(
            &data,
            &augmenter,
            self.blending.clip_frames,
            &self.out,
            &console.observer(),
        )?;
        let clips = balance.originals().len();
        let blends = balance.blends().len();
        let entropy =
            json!({"before": balance.before().entropy(), "after": balance.after().entropy()});
        let text = format!(
            "{balance}\n{blends} blends of {clips} clips are in {}, with balance.svg",
            self.out.display()
        );
        console.print_either(&text, &json!({"clips": clips, "blends": blends, "entropy": entropy}))
    }
}
