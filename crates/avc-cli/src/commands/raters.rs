use std::path::PathBuf;

use avc_experiments::{Dimension, FusionMethod, RaterFusion, Subfolders};

use crate::args::{LabelArgs, finite, one_of};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Raters {
    /// A folder with a file for each rater, a table with a column for each, or a table with a `rater` column.
    /// Subfolders or a `file` column tell recordings apart
    input: PathBuf,
    /// The table to write, or DIR/ for a table of each recording
    #[arg(long, value_name = "FUSED.csv")]
    out: PathBuf,
    /// What a file holds whose header and path do not say
    #[arg(long, value_parser = one_of::<Dimension>(&["arousal", "valence"]))]
    dimension: Option<Dimension>,
    /// Rows in a second of the output, and of an input without times [default: the raters' usual rate]
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
    /// ewe weighs each rater by their agreement; aligned shifts them to each other first
    #[arg(
        long,
        default_value = "mean",
        value_parser = one_of::<FusionMethod>(&["mean", "median", "ewe", "aligned"])
    )]
    method: FusionMethod,
    /// What the subfolders' names are; the files' names are the other [default: recordings]
    #[arg(long, value_parser = one_of::<Subfolders>(&["recordings", "raters"]))]
    subfolders: Option<Subfolders>,
    /// Leave these raters out
    #[arg(long, value_name = "NAMES", value_delimiter = ',', action = clap::ArgAction::Append)]
    drop: Vec<String>,
    /// The largest delay between raters to search
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = RaterFusion::default().max_delay,
        value_parser = finite
    )]
    max_delay: f64,
    /// Write one page with the figures and the traces
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    labels: LabelArgs,
}

impl Raters {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let mut fusion = RaterFusion::default();
        fusion.options = self.labels.options();
        fusion.options.dimension = self.dimension;
        fusion.options.fps = self.fps;
        fusion.method = self.method;
        fusion.subfolders = self.subfolders;
        fusion.drop = self.drop;
        fusion.max_delay = self.max_delay;
        fusion.report = self.report;
        let report = fusion.run(&self.input, &self.out, &console.observer())?;
        console.print(&report)
    }
}
