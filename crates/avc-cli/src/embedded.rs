//! The program's flags and commands for a caller in the same process.

use std::ffi::OsString;

use anyhow::anyhow;
use avc_augment::Augmenter;
use avc_datasets::Schema;
use avc_experiments::{Cancel, Everyone, Inference, Model, Neutral, Predictor};
use avc_live::Settings;
use avc_vision::{Extractor, FaceFinder};
use clap::{Args, Command, CommandFactory, FromArgMatches};

use crate::args::{AugmentArgs, EveryoneArgs, InferenceArgs, VisionArgs, finite};
use crate::console::Console;
use crate::{Program, config};

/// The networks that turn pixels into features.
pub type Networks = (FaceFinder, Box<dyn Extractor>);

/// One caller's work. It prints nothing, and keeps the warnings.
pub struct Session {
    console: Console,
}

#[derive(Args)]
struct PredictFlags {
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
    #[arg(long)]
    topic: Option<String>,
    #[arg(long, value_parser = finite)]
    neutral_seconds: Option<f64>,
    #[command(flatten)]
    everyone: EveryoneArgs,
    #[command(flatten)]
    inference: InferenceArgs,
    #[command(flatten)]
    vision: VisionArgs,
}

#[derive(Args)]
struct LiveFlags {
    #[arg(long)]
    max_angle: Option<f32>,
    #[arg(long, value_parser = finite)]
    hold: Option<f64>,
    #[arg(long, value_parser = finite)]
    neutral_seconds: Option<f64>,
    #[command(flatten)]
    vision: VisionArgs,
}

#[derive(Args)]
struct AugmentFlags {
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    blending: AugmentArgs,
}

impl Session {
    /// Training and prediction stop when this is cancelled.
    pub fn new(cancel: Cancel) -> Self {
        Self { console: Console::embedded(cancel) }
    }

    /// Those since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.console.kept().map(|mut kept| std::mem::take(&mut kept.warnings)).unwrap_or_default()
    }

    /// Adds one.
    pub fn warn(&self, warning: &str) {
        self.console.warn(warning);
    }

    /// Runs a command with its arguments, and gives what `--json` would print.
    ///
    /// # Errors
    /// If the arguments or their `--config` file are refused, or if the command fails.
    pub fn run(&self, arguments: Vec<OsString>) -> anyhow::Result<String> {
        let arguments = ["avc".into()].into_iter().chain(arguments).collect();
        let arguments = config::expand(arguments, &Program::command())?;
        let Program { command, common } = parsed(Program::command(), arguments)?;
        let threads = common.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        pool.install(|| command.run(&common, &self.console))?;
        Ok(self.console.kept().map(|kept| kept.result.to_string()).unwrap_or_default())
    }

    /// What the flags of `avc predict` ask for on one recording.
    ///
    /// # Errors
    /// If a flag is refused, or if the networks cannot be loaded.
    pub fn predictor<'a>(
        &self,
        model: &'a Model,
        flags: Vec<OsString>,
    ) -> anyhow::Result<(Predictor<'a>, Option<Everyone>, Networks)> {
        let flags: PredictFlags = of_flags(flags)?;
        let mut predictor = Predictor::new(model);
        predictor.fps = flags.fps;
        predictor.topic = flags.topic;
        predictor.neutral = flags.neutral_seconds.map(Neutral::FirstSeconds);
        predictor.inference = flags.inference.inference();
        predictor.cancel = self.console.cancel.clone();
        let networks = self.networks(&flags.vision, model.schema())?;
        Ok((predictor, flags.everyone.everyone(), networks))
    }

    /// What those of `avc live` ask for.
    ///
    /// # Errors
    /// If a flag is refused, or if the networks cannot be loaded.
    pub fn live(
        &self,
        model: &Model,
        flags: Vec<OsString>,
    ) -> anyhow::Result<(Settings, Networks)> {
        let flags: LiveFlags = of_flags(flags)?;
        let mut settings = Settings::for_model(model);
        settings.max_angle = flags.max_angle.unwrap_or(settings.max_angle);
        settings.hold = flags.hold.unwrap_or(settings.hold);
        settings.neutral_seconds = flags.neutral_seconds;
        Ok((settings, self.networks(&flags.vision, model.schema())?))
    }

    fn networks(&self, vision: &VisionArgs, schema: &Schema) -> anyhow::Result<Networks> {
        vision.load(Some(schema), &self.console)
    }
}

/// What `--streaming` or `--overlap` asks for.
///
/// # Errors
/// If both are given, or any other flag.
pub fn inference(flags: Vec<OsString>) -> anyhow::Result<Inference> {
    Ok(of_flags::<InferenceArgs>(flags)?.inference())
}

/// What the flags of `avc augment` ask for.
///
/// # Errors
/// If a flag is unknown, out of its range or at odds with another, or is `--clip-frames`.
pub fn augmenter(flags: Vec<OsString>) -> anyhow::Result<Augmenter> {
    let AugmentFlags { seed, blending } = of_flags(flags)?;
    anyhow::ensure!(
        blending.clip_frames.is_none(),
        "`clip_frames` is for datasets; cut the arrays by slicing"
    );
    Ok(blending.builder()?.seed(seed).build()?)
}

fn of_flags<T: Args>(flags: Vec<OsString>) -> anyhow::Result<T> {
    parsed(T::augment_args(Command::new("avc").no_binary_name(true)), flags)
}

/// A refusal is cut before the usage, which is the program's.
fn parsed<T: FromArgMatches>(command: Command, arguments: Vec<OsString>) -> anyhow::Result<T> {
    let matches =
        command.try_get_matches_from(arguments).and_then(|matches| T::from_arg_matches(&matches));
    matches.map_err(|error| {
        let text = error.render().to_string();
        let lines = text
            .lines()
            .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
        let lines: Vec<&str> = lines
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with("tip: to pass"))
            .collect();
        anyhow!("{}", lines.join(" ").trim_start_matches("error: "))
    })
}
