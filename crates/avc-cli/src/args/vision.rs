use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use avc_datasets::Schema;
use avc_vision::{
    EmoNet, Emoca, Extractor, FaceFinder, FaceModel, OnnxExtractor, OnnxSettings, Runtime,
};
use clap::ValueEnum;

use super::one_of;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// 50 coefficients of the landmarks; it needs no weights of yours
    Mesh,
    /// 50 expression coefficients, from an EMOCA or DECA checkpoint
    #[value(alias = "deca")]
    Emoca,
    /// The 256-value embedding, from an EmoNet checkpoint
    Emonet,
    /// The first output of any image network
    Onnx,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Features from video and images")]
pub struct VisionArgs {
    /// What makes the features [default: the model's, or else mesh]
    #[arg(long)]
    extractor: Option<Kind>,
    /// The extractor's checkpoint or ONNX file
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// What runs the networks; ort needs a build with that feature, and ORT_DYLIB_PATH
    #[arg(long, default_value = "rten", value_parser = one_of::<Runtime>(&["rten", "ort"]))]
    runtime: Runtime,
    /// onnx: the side of its input [default: 224]
    #[arg(long, value_name = "PIXELS")]
    input_size: Option<usize>,
    /// onnx: the side of the crop, in sides of the face [default: 1.1]
    #[arg(long, value_name = "FACTOR")]
    input_crop: Option<f32>,
    /// onnx: what is taken from colours in 0..1 [default: ImageNet's]
    #[arg(long, value_name = "R,G,B", value_parser = colours)]
    input_mean: Option<[f32; 3]>,
    /// onnx: what they are then divided by [default: ImageNet's]
    #[arg(long, value_name = "R,G,B", value_parser = colours)]
    input_deviation: Option<[f32; 3]>,
    /// onnx: its input is (1, size, size, 3)
    #[arg(long)]
    channels_last: bool,
}

fn colours(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<f32>> =
        text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("write three numbers, such as 0.5,0.5,0.5")
}

impl VisionArgs {
    /// For a model, the extractor defaults to the one that it records.
    pub fn load(&self, model: Option<&Schema>) -> anyhow::Result<(FaceFinder, Box<dyn Extractor>)> {
        let recorded = model.and_then(|schema| {
            Kind::from_str(schema.extractor.as_ref()?.split(':').next()?, true).ok()
        });
        let kind = match self.extractor.or(recorded) {
            None if model.is_some() => bail!(
                "the model does not record which of our extractors made its features; name it with --extractor"
            ),
            kind => kind.unwrap_or(Kind::Mesh),
        };
        ensure!(
            kind != Kind::Mesh || self.weights.is_none(),
            "the mesh extractor takes no --weights; say what they are with --extractor"
        );
        let weights = || {
            self.weights
                .as_deref()
                .context("this extractor needs its checkpoint or network; pass --weights FILE")
        };
        let extractor: Box<dyn Extractor> = match kind {
            Kind::Mesh => Box::new(FaceModel::built_in()),
            Kind::Emoca => Box::new(Emoca::load(weights()?, self.runtime)?),
            Kind::Emonet => Box::new(EmoNet::load(weights()?, self.runtime)?),
            Kind::Onnx => {
                Box::new(OnnxExtractor::load(weights()?, self.onnx_settings(), self.runtime)?)
            }
        };
        Ok((FaceFinder::load(self.runtime)?, extractor))
    }

    fn onnx_settings(&self) -> OnnxSettings {
        let mut settings = OnnxSettings::default();
        settings.size = self.input_size.unwrap_or(settings.size);
        settings.crop = self.input_crop.unwrap_or(settings.crop);
        settings.mean = self.input_mean.unwrap_or(settings.mean);
        settings.deviation = self.input_deviation.unwrap_or(settings.deviation);
        settings.channels_last = self.channels_last;
        settings
    }
}
