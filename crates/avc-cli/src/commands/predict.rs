use std::path::PathBuf;

use anyhow::anyhow;
use avc_experiments::{Error, Neutral, Predictor};
use avc_features::ErrorKind;
use avc_vision::Media;
use serde_json::json;

use super::load_model;
use crate::args::{Common, InferenceArgs, RoleArgs, VisionArgs, finite};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Predict {
    /// A model file, `general` or `starter`
    model: PathBuf,
    /// A video, an image, a folder of images, a feature file or an EMOCA folder
    input: PathBuf,
    /// The table to write
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// The rate of an input that states none [default: the model's]
    #[arg(long, value_parser = finite)]
    fps: Option<f64>,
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
        let mut predictor = Predictor::new(&model);
        predictor.roles = self.roles.roles();
        predictor.also_read = self.vision.weights.iter().chain(&common.config).cloned().collect();
        let observer = console.observer();
        let media = Media::at(&self.input)?;
        let neutral_media = self.neutral.as_deref().map(Media::at).transpose()?.flatten();
        let networks = if media.is_some() || neutral_media.is_some() {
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
        predictor.fps = self.fps;
        predictor.pose = self.pose;
        let prediction = match media.and(networks) {
            Some((finder, extractor)) => {
                predictor.media(&self.input, &finder, &*extractor, &self.out, &observer)?
            }
            None => predictor.features(&self.input, &self.out, &observer).map_err(with_formats)?,
        };
        let (frames, mean) = (prediction.frames.len(), prediction.overall());
        let invalid = prediction.frames.iter().filter(|label| !label.is_valid()).count();
        let text = format!(
            "arousal {:.3}, valence {:.3} on average; {} has {frames} rows, {invalid} of them without a usable face",
            mean.arousal,
            mean.valence,
            self.out.display()
        );
        console.print_either(&text, &json!({"frames": frames, "invalid_frames": invalid, "arousal": mean.arousal, "valence": mean.valence}))
    }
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
