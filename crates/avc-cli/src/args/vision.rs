use std::path::PathBuf;

use avc_datasets::Schema;
use avc_vision::{
    Crop, Extractor, ExtractorChoice, ExtractorKind, FaceFinder, OnnxSettings, Runtime,
};

use super::one_of;
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Features from video and images")]
pub struct VisionArgs {
    /// What makes the features: mesh, blendshapes, dinov2, or with --weights emoca, emonet or onnx. Join several with +
    /// [default: the model's, or else mesh]
    #[arg(long, value_parser = extractors)]
    extractor: Option<Extractors>,
    /// The extractor's checkpoint, folder or ONNX file
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// emoca, emonet: the landmarks that the crop is laid around [default: the model's, or else authors]
    #[arg(long, value_parser = one_of::<Crop>(&["authors", "mesh"]))]
    crop: Option<Crop>,
    /// Also search in tiles for faces down to this size, such as 32; slower
    #[arg(long, value_name = "PIXELS")]
    min_face: Option<u32>,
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

/// One or more, in the order of their features.
#[derive(Clone)]
struct Extractors(Vec<ExtractorKind>);

fn extractors(text: &str) -> Result<Extractors, &'static str> {
    match ExtractorKind::all_named(text) {
        Some(kinds) if !text.contains(':') => Ok(Extractors(kinds)),
        _ => Err("write mesh, blendshapes, dinov2, emoca, emonet or onnx, or several, as in \
            blendshapes+dinov2"),
    }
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
    pub fn load(
        &self,
        model: Option<&Schema>,
        console: &Console,
    ) -> anyhow::Result<(FaceFinder, Box<dyn Extractor>)> {
        self.load_as(self.choice(), model, console)
    }

    /// An extraction that is resumed keeps its crop and its checkpoint. The kind is still the flag's.
    pub fn load_to_resume(
        &self,
        earlier: Option<&Schema>,
        console: &Console,
    ) -> anyhow::Result<(FaceFinder, Box<dyn Extractor>)> {
        let mut choice = self.choice();
        choice.extractor = Some(choice.kind(None)?);
        self.load_as(choice, earlier, console)
    }

    fn choice(&self) -> ExtractorChoice {
        let mut choice = ExtractorChoice::default();
        if let Some(Extractors(kinds)) = &self.extractor {
            choice.extractor = Some(kinds[0]);
            choice.joined_with = kinds[1..].to_vec();
        }
        choice.weights = self.weights.clone();
        choice.crop = self.crop;
        choice.onnx = self.onnx_settings();
        choice.runtime = self.runtime;
        choice
    }

    fn load_as(
        &self,
        choice: ExtractorChoice,
        model: Option<&Schema>,
        console: &Console,
    ) -> anyhow::Result<(FaceFinder, Box<dyn Extractor>)> {
        let kinds = choice.kinds(model)?;
        if !kinds.contains(&ExtractorKind::Onnx) {
            console.warn_of_idle(&self.onnx_flags(), "without --extractor onnx");
        }
        if !kinds.contains(&ExtractorKind::Emoca) && !kinds.contains(&ExtractorKind::EmoNet) {
            console.warn_of_idle(&[("--crop", self.crop.is_some())], "on this extractor");
        }
        let extractor = choice.load(model)?;
        let mut finder = FaceFinder::load(self.runtime)?;
        if let Some(pixels) = self.min_face {
            finder = finder.with_min_face(pixels)?;
        }
        Ok((finder, extractor))
    }

    pub fn warn_if_given(&self, console: &Console, place: &str) {
        let flags = [
            ("--extractor", self.extractor.is_some()),
            ("--weights", self.weights.is_some()),
            ("--crop", self.crop.is_some()),
            ("--min-face", self.min_face.is_some()),
        ];
        console.warn_of_idle(&flags, place);
        console.warn_of_idle(&self.onnx_flags(), place);
    }

    fn onnx_flags(&self) -> [(&str, bool); 5] {
        [
            ("--input-size", self.input_size.is_some()),
            ("--input-crop", self.input_crop.is_some()),
            ("--input-mean", self.input_mean.is_some()),
            ("--input-deviation", self.input_deviation.is_some()),
            ("--channels-last", self.channels_last),
        ]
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
