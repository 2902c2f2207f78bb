use std::path::PathBuf;

use anyhow::anyhow;
use avc_experiments::{Error, Predictor};
use avc_features::ErrorKind;
use avc_vision::Media;
use serde_json::json;

use super::load_model;
use crate::args::{Common, RoleArgs, VisionArgs, finite};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Predict {
    /// A model file, or `starter`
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
    #[command(flatten)]
    roles: RoleArgs,
    #[command(flatten)]
    vision: VisionArgs,
}

impl Predict {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let model = load_model(&self.model, common)?;
        let mut predictor = Predictor::new(&model);
        predictor.fps = self.fps;
        predictor.pose = self.pose;
        predictor.roles = self.roles.roles();
        predictor.also_read = self.vision.weights.iter().chain(&common.config).cloned().collect();
        let prediction = if Media::at(&self.input)?.is_some() {
            let (finder, extractor) = self.vision.load(Some(model.schema()), console)?;
            predictor.media(&self.input, &finder, &*extractor, &self.out, &console.observer())?
        } else {
            self.vision.warn_if_given(console, "on a feature file");
            predictor.features(&self.input, &self.out, &console.observer()).map_err(with_formats)?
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
