use std::path::PathBuf;

use avc_datasets::{LabelScale, Rating};
use avc_experiments::{Extraction, Shard};
use serde_json::json;

use crate::args::{VisionArgs, finite, one_of};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Setup {
    /// Google's mediapipe 0.10.21 wheel, or a folder with its models [default: pip downloads it]
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
}

impl Setup {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let folder = avc_vision::setup(self.from.as_deref())?.display().to_string();
        console
            .print_either(&format!("The face models are in {folder}"), &json!({"folder": folder}))
    }
}

#[derive(clap::Args)]
pub struct Extract {
    /// A video, a folder of videos or images, a SEWA folder or an HRI-AVC folder
    input: PathBuf,
    /// The dataset to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A table of file,subject,arousal,valence; add start,end for stretches, or time for continuous ratings
    #[arg(long, value_name = "TABLE")]
    labels: Option<PathBuf>,
    /// The range of the labels [default: -1..1, and 0..2 for HRI-AVC]
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    label_range: Option<LabelScale>,
    /// The rate of image folders, and the rate that clips are resampled to
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
    /// Where frames and labels differ in length, use those that both have
    #[arg(long)]
    trim: bool,
    /// Drop frames whose head is turned further [default: 50 for bags, none for clips]
    #[arg(long, value_name = "DEGREES", value_parser = finite)]
    max_angle: Option<f64>,
    /// SEWA: which set of labels
    #[arg(long, default_value = "v", value_parser = one_of::<Rating>(&["a", "v", "av"]))]
    rating: Rating,
    /// HRI-AVC: keep P03, P05, P10 and P11, whom the paper leaves out
    #[arg(long)]
    keep_excluded: bool,
    /// HRI-AVC: leave out the warm-up trial T00
    #[arg(long)]
    drop_warm_up: bool,
    /// Do only share I of N, with I from 0; the last to finish writes the dataset
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,
    #[command(flatten)]
    vision: VisionArgs,
}

impl Extract {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let (finder, extractor) = self.vision.load(None)?;
        let mut extraction = Extraction::default();
        (extraction.labels, extraction.shard) = (self.labels, self.shard);
        let options = &mut extraction.options;
        (options.label_range, options.fps, options.trim) = (self.label_range, self.fps, self.trim);
        (options.rating, options.keep_excluded, options.drop_warm_up) =
            (self.rating, self.keep_excluded, self.drop_warm_up);
        options.preparation.max_angle = self.max_angle.map(|angle| angle as f32);
        match extraction.run(&self.input, &self.out, &finder, &*extractor, &console.observer())? {
            Some(summary) => console.print(&summary),
            None => console.print_either(
                &"This shard is finished; the last one to finish writes the dataset",
                &json!({"finished": false}),
            ),
        }
    }
}
