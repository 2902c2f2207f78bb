use std::path::PathBuf;

use avc_datasets::{Dimension, LabelScale, Part};
use avc_experiments::{Evaluation, Scorecard};
use avc_metrics::Pooling;

use super::load_model;
use crate::args::{Common, DataArgs, InferenceArgs, LabelArgs, finite, one_of};
use crate::console::Console;

#[derive(clap::Args)]
struct PoolingArg {
    /// Join all frames, or average the scores of clips or of people
    #[arg(
        long,
        default_value = "joined",
        value_parser = one_of::<Pooling>(&["joined", "clip", "subject"])
    )]
    pooling: Pooling,
}

#[derive(clap::Args)]
pub struct Evaluate {
    /// A model file, `general` or `starter`
    model: PathBuf,
    /// A manifest dataset, a SEWA folder or an HRI-AVC folder
    data: PathBuf,
    /// Score only train, validation or test, by the manifest or else the model's record
    #[arg(long)]
    split: Option<Part>,
    /// Write the predictions to this folder
    #[arg(long, value_name = "DIR")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    pooling: PoolingArg,
    #[command(flatten)]
    inference: InferenceArgs,
    #[command(flatten)]
    reading: DataArgs,
}

impl Evaluate {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let model = load_model(&self.model, common)?;
        let data = self.reading.open(&[&self.data], Some(model.schema()), console)?;
        let inference = self.inference.inference();
        let evaluation =
            Evaluation::of_part_with(&model, &data, self.split, inference, &console.observer())?;
        if let Some(folder) = &self.predictions {
            evaluation.write_predictions(folder)?;
        }
        let card = evaluation.with_intervals(self.pooling.pooling, None, common.seed)?;
        show(&card, console)
    }
}

#[derive(clap::Args)]
pub struct Score {
    /// A label file, or a folder of them
    truth: PathBuf,
    /// A label file, or a folder with files of the same names
    predicted: PathBuf,
    /// Other predictions of the same labels, to compare with
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
    /// Where two files differ in length, use the rows that both have
    #[arg(long)]
    trim: bool,
    /// Check that the true labels lie in this range
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    label_range: Option<LabelScale>,
    /// What a `value` or `rating` column holds, if its file's path does not say
    #[arg(long, value_parser = one_of::<Dimension>(&["arousal", "valence"]))]
    dimension: Option<Dimension>,
    /// Also give the shift in time at which the two agree best, and the scores there
    #[arg(long)]
    find_delay: bool,
    /// With --find-delay: the rate of labels without times
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
    #[command(flatten)]
    labels: LabelArgs,
    #[command(flatten)]
    pooling: PoolingArg,
}

impl Score {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let mut options = self.labels.options();
        options.label_range = self.label_range;
        options.trim = self.trim;
        options.dimension = self.dimension;
        let read = |predicted: &PathBuf| {
            Evaluation::of_files_with(&self.truth, predicted, &options, &console.observer())
        };
        let evaluation = read(&self.predicted)?;
        let other = self.against.as_ref().map(read).transpose()?;
        let card = evaluation.with_intervals(self.pooling.pooling, other.as_ref(), common.seed)?;
        if !self.find_delay {
            console.warn_of_idle(&[("--fps", self.fps.is_some())], "without --find-delay");
            return show(&card, console);
        }
        let shift = evaluation.best_shift(self.fps)?;
        let mut both = serde_json::to_value(&card)?;
        both["delay"] = serde_json::to_value(shift)?;
        if let Some(warning) = card.warning() {
            console.warn(warning);
        }
        console.print_either(&format!("{card}\n\n{shift}"), &both)
    }
}

fn show(card: &Scorecard, console: &Console) -> anyhow::Result<()> {
    if let Some(warning) = card.warning() {
        console.warn(warning);
    }
    console.print(card)
}
