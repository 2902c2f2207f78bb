use std::path::{Path, PathBuf};

use anyhow::anyhow;
use avc_experiments::{Error, Neutral, Prediction, PredictionJob, Predictor};
use avc_features::ErrorKind;
use avc_vision::Media;
use serde_json::json;

use super::load_model;
use crate::args::{Common, EveryoneArgs, InferenceArgs, RoleArgs, VisionArgs, finite};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Predict {
    /// A model file, `general` or `starter`
    model: PathBuf,
    /// A video, a ROS bag, an image, a folder of images, a feature file or an EMOCA folder; or several videos, or folders of them
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The table to write, or a folder for those of several videos; run again, it resumes there
    #[arg(
        long,
        value_name = "FILE.csv|DIR",
        required_unless_present_any = ["summary", "annotate", "report"]
    )]
    out: Option<PathBuf>,
    #[command(flatten)]
    everyone: EveryoneArgs,
    /// Write a row of statistics for each file, person and event
    #[arg(long, value_name = "FILE.csv")]
    summary: Option<PathBuf>,
    /// A table of file,start,end,event for --summary and --report [default: the whole file]
    #[arg(long, value_name = "TABLE")]
    events: Option<PathBuf>,
    /// Subtract each person's mean in this event from the summary's levels
    #[arg(long, value_name = "EVENT")]
    baseline: Option<String>,
    /// Write the video with each person's box, number and values; for several videos, name a folder
    #[arg(long, value_name = "OUT.mp4")]
    annotate: Option<PathBuf>,
    /// Write one page with each person's curves, the events and the gaps
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// The rate of an input that states none [default: the model's]
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
    /// The topic of a ROS bag's images, if it has several
    #[arg(long)]
    topic: Option<String>,
    /// The head poses, for a model that uses the jaw or the head angle
    #[arg(long, value_name = "FILE")]
    pose: Option<PathBuf>,
    /// Make the estimates relative to this photo, video or feature file of the same person's resting face
    #[arg(long, value_name = "PHOTO_OR_VIDEO")]
    neutral: Option<PathBuf>,
    /// Make them relative to the person's first seconds in view, in which their face rests
    #[arg(long, value_name = "SECONDS", value_parser = finite, conflicts_with = "neutral")]
    neutral_seconds: Option<f64>,
    #[command(flatten)]
    inference: InferenceArgs,
    #[command(flatten)]
    roles: RoleArgs,
    #[command(flatten)]
    vision: VisionArgs,
}

impl Predict {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let model = load_model(&self.model, common)?;
        let mut job = self.job(Predictor::new(&model), console);
        let input = &self.inputs[0];
        let is_several = job.takes_as_several(&self.inputs);
        let is_media = is_several || Media::at(input)?.is_some();
        let predictor = &mut job.predictor;
        predictor.roles = self.roles.roles();
        predictor.also_read = self.vision.weights.iter().chain(&common.config).cloned().collect();
        let observer = console.observer();
        let neutral_media = match &self.neutral {
            Some(path) => Media::at(path)?,
            None => None,
        };
        let networks = if is_media || neutral_media.is_some() {
            Some(self.vision.load(Some(model.schema()), console)?)
        } else {
            self.vision.warn_if_given(console, "on a feature file");
            None
        };

        if let Some(path) = &self.neutral {
            let resting = match neutral_media.zip(networks.as_ref()) {
                Some((media, (finder, extractor))) => {
                    predictor.also_read.extend_from_slice(media.files());
                    predictor.table_of_media(path, finder, &**extractor, &observer)?
                }
                None => predictor.table_of_features(path, &observer).map_err(with_formats)?,
            };
            predictor.also_read.push(path.clone());
            predictor.neutral = Some(Neutral::Estimate(resting.prediction.overall()));
        } else {
            predictor.neutral = self.neutral_seconds.map(Neutral::FirstSeconds);
        }

        predictor.inference = self.inference.inference();
        predictor.topic = self.topic;
        predictor.fps = self.fps;
        predictor.pose = self.pose;

        let networks = networks.filter(|_| is_media);
        let is_plain = !is_several
            && job.everyone.is_none()
            && job.summary.is_none()
            && job.annotate.is_none()
            && job.report.is_none();
        if is_plain && let Some(out) = &job.out {
            let prediction = match networks {
                Some((finder, extractor)) => {
                    job.predictor.media(input, &finder, &*extractor, out, &observer)?
                }
                None => job.predictor.features(input, out, &observer).map_err(with_formats)?,
            };
            return print_mean(&prediction, out, console);
        }
        let predicted = match networks {
            Some((finder, extractor)) => job.run(&self.inputs, &finder, &*extractor, &observer)?,
            None => job.run_on_features(input, &observer).map_err(with_formats)?,
        };
        console.print(&predicted)
    }

    fn job<'a>(&self, predictor: Predictor<'a>, console: &Console) -> PredictionJob<'a> {
        let mut job = PredictionJob::new(predictor);
        job.everyone = self.everyone.everyone();
        job.out = self.out.clone();
        job.summary = self.summary.clone();
        job.annotate = self.annotate.clone();
        job.report = self.report.clone();
        if job.summary.is_some() || job.report.is_some() {
            job.events = self.events.clone();
            job.baseline = self.baseline.clone();
        } else {
            let flags =
                [("--events", self.events.is_some()), ("--baseline", self.baseline.is_some())];
            console.warn_of_idle(&flags, "without --summary or --report");
        }
        job
    }
}

fn print_mean(prediction: &Prediction, out: &Path, console: &Console) -> anyhow::Result<()> {
    let frames = prediction.frames.len();
    let mean = prediction.overall();
    let invalid = prediction.frames.iter().filter(|label| !label.is_valid()).count();
    let text = format!(
        "arousal {:.3}, valence {:.3} on average; {} has {frames} rows, {invalid} of them without \
         a usable face",
        mean.arousal,
        mean.valence,
        out.display()
    );
    let json = json!({
        "frames": frames,
        "invalid_frames": invalid,
        "arousal": mean.arousal,
        "valence": mean.valence,
    });
    console.print_either(&text, &json)
}

/// What is no feature file may be a recording in a format that we do not know.
fn with_formats(error: Error) -> anyhow::Error {
    match &error {
        Error::Input(problem)
            if Media::is_unknown(problem.path()) && problem.kind() == ErrorKind::Format =>
        {
            anyhow!(
                "{}: it is in no format that is read. Those are tables, .npy arrays, {}",
                problem.path().display(),
                Media::FORMATS
            )
        }
        Error::Input(problem)
            if problem.path().is_dir() && problem.kind() == ErrorKind::NoUsableFrames =>
        {
            anyhow!("{error}. The recordings that are read are {}", Media::FORMATS)
        }
        _ => error.into(),
    }
}
