use std::path::{Path, PathBuf};

use avc_datasets::{Dataset, LabelScale, Options, Rating, Schema};

use super::{RoleArgs, finite, one_of};
use crate::console::Console;

/// Of a dataset's warnings, the first so many are shown.
const MOST_WARNINGS: usize = 10;

// Those that `score` takes too.
#[derive(clap::Args)]
pub struct LabelArgs {
    /// Let each label hold until the next, for a log that has a row only when a value changes
    #[arg(long)]
    hold_labels: bool,
    #[command(flatten)]
    roles: RoleArgs,
}

impl LabelArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.hold_labels = self.hold_labels;
        options.roles = self.roles.roles();
        options
    }
}

// Those that `extract` takes too. A doc comment would become the commands' own help.
#[derive(clap::Args)]
pub struct CorpusArgs {
    /// The range of the labels [default: -1..1, and 0..2 for HRI-AVC]
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    label_range: Option<LabelScale>,
    /// Where features and labels differ in length, use the frames that both have
    #[arg(long)]
    trim: bool,
    /// Drop frames whose head is turned further [default: 50 for bags, none for clips]
    #[arg(long, value_name = "DEGREES", value_parser = finite)]
    max_angle: Option<f64>,
    /// SEWA: which set of labels [default: the model's, or else v]
    #[arg(long, value_parser = one_of::<Rating>(&["a", "v", "av"]))]
    rating: Option<Rating>,
    /// HRI-AVC: keep P03, P05, P10 and P11, whom the paper leaves out
    #[arg(long)]
    keep_excluded: bool,
    /// HRI-AVC: leave out the warm-up trial T00
    #[arg(long)]
    drop_warm_up: bool,
    #[command(flatten)]
    labels: LabelArgs,
}

impl CorpusArgs {
    pub fn options(&self) -> Options {
        let mut options = self.labels.options();
        options.label_range = self.label_range;
        options.trim = self.trim;
        options.rating = self.rating.unwrap_or_default();
        options.keep_excluded = self.keep_excluded;
        options.drop_warm_up = self.drop_warm_up;
        options.preparation.max_angle = self.max_angle.map(|angle| angle as f32);
        options
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading data")]
pub struct DataArgs {
    /// The folder with the features of a SEWA or HRI-AVC folder [default: DATA/features]
    #[arg(long, value_name = "DIR")]
    features: Option<PathBuf>,
    /// The rate of feature files that state none; all others are resampled to it
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
    /// The columns of feature tables to use; `AU*` stands for all that start with AU
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
    /// Give each frame the label from this much later, for the raters' delay. In train and study, `auto` finds it
    /// from the training data [default: the model's, or else 0]
    #[arg(long, value_name = "SECONDS|auto", allow_hyphen_values = true, value_parser = delay)]
    delay: Option<Delay>,
    /// Add the jaw's 3 rotations to the features
    #[arg(long)]
    jaw: bool,
    /// Hold features within ±4
    #[arg(long)]
    clip_outliers: bool,
    /// Interpolate gaps of up to this many frames
    #[arg(long, value_name = "FRAMES", default_value_t = 0)]
    fill_gaps: usize,
    /// Standardise each person's features on their own
    #[arg(long)]
    per_person: bool,
    #[command(flatten)]
    corpus: CorpusArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Delay {
    Seconds(f64),
    Auto,
}

fn delay(text: &str) -> Result<Delay, &'static str> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Delay::Auto);
    }
    finite(text).map(Delay::Seconds).map_err(|_| "write a number, such as 0.5, or auto")
}

impl DataArgs {
    /// Says whether the command is to find the delay, and if so reads the labels without one.
    pub fn take_auto_delay(&mut self) -> bool {
        let is_auto = self.delay == Some(Delay::Auto);
        if is_auto {
            self.delay = Some(Delay::Seconds(0.0));
        }
        is_auto
    }

    fn seconds(&self) -> Option<f64> {
        match self.delay? {
            Delay::Seconds(seconds) => Some(seconds),
            Delay::Auto => None,
        }
    }

    /// For the commands that have no training data. One file of settings may serve them all.
    pub fn warn_of_auto_delay(&self, console: &Console) {
        let flags = [("--delay auto", self.delay == Some(Delay::Auto))];
        console.warn_of_idle(
            &flags,
            "outside train and study; a model's recorded delay is still used",
        );
    }

    pub fn options(&self) -> Options {
        let mut options = self.corpus.options();
        options.features = self.features.clone();
        options.columns = self.columns.clone();
        options.fps = self.fps;
        options.delay = self.seconds().unwrap_or_default();
        options.preparation.fill_gaps = self.fill_gaps;
        options.preparation.jaw = self.jaw;
        options.preparation.clip_outliers = self.clip_outliers;
        options.preparation.per_person = self.per_person;
        options
    }

    /// With a model's schema, the features are chosen and prepared as they were for it.
    pub fn open(
        &self,
        paths: &[impl AsRef<Path>],
        model: Option<&Schema>,
        console: &Console,
    ) -> anyhow::Result<Dataset> {
        self.warn_of_auto_delay(console);
        let mut options = self.options();
        if let Some(schema) = model {
            console.warn_all(&options.overruled_by(schema));
            options = options.matching(schema);
            // Given at their defaults, these still replace the model's.
            options.delay = self.seconds().unwrap_or(options.delay);
            options.rating = self.corpus.rating.unwrap_or(options.rating);
        }
        let data = Dataset::open_all(paths, &options)?;
        let stored = data.schema().delay;
        if self.seconds().is_some_and(|given| given != stored) && data.samples().bags().is_empty() {
            anyhow::bail!(
                "the labels were stored with a delay of {stored} s, which --delay cannot change; \
                 leave it out, or make the dataset again"
            );
        }
        for warning in data.warnings().iter().take(MOST_WARNINGS) {
            console.warn(warning);
        }
        let unshown = data.warnings().len().saturating_sub(MOST_WARNINGS);
        if unshown > 0 {
            console.warn(&format!("and {unshown} more; `avc inspect` lists all"));
        }
        Ok(data)
    }
}
