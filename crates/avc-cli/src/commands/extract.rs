use std::path::PathBuf;

use avc_experiments::{Extraction, Shard};
use serde_json::json;

use crate::args::{CorpusArgs, EveryoneArgs, VisionArgs, finite};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Extract {
    /// A video, a ROS bag, a folder of those or of images, a SEWA folder or an HRI-AVC folder
    input: PathBuf,
    /// The dataset to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A table of file,subject,arousal,valence; add start,end for stretches, time for continuous ratings, or person with --everyone
    #[arg(long, value_name = "TABLE")]
    labels: Option<PathBuf>,
    /// The rate of image folders, and the rate that clips are resampled to
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
    /// The topic of a ROS bag's images, if it has several
    #[arg(long)]
    topic: Option<String>,
    /// Do only share I of N, with I from 0; the last to finish writes the dataset
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,
    #[command(flatten)]
    everyone: EveryoneArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    vision: VisionArgs,
}

impl Extract {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let earlier = Extraction::features_in(&self.out);
        let (finder, extractor) = self.vision.load_to_resume(earlier.as_ref(), console)?;
        let mut extraction = Extraction::default();
        extraction.labels = self.labels;
        extraction.topic = self.topic;
        extraction.shard = self.shard;
        extraction.everyone = self.everyone.everyone();
        extraction.options = self.corpus.options();
        extraction.options.fps = self.fps;
        match extraction.run(&self.input, &self.out, &finder, &*extractor, &console.observer())? {
            Some(summary) => console.print(&summary),
            None => console.print_either(
                &"This shard is finished; the last one to finish writes the dataset",
                &json!({"finished": false}),
            ),
        }
    }
}
