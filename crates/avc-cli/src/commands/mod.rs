//! One type for each command: its arguments, and the library calls that it makes.

mod data;
mod export;
mod extract;
mod live;
mod predict;
mod raters;
mod report;
mod score;
mod setup;
mod study;
mod train;

use std::path::Path;

use avc_models::Model;

use crate::args::Common;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write synthetic data to DIR/sewa and DIR/hri-avc
    Sample(data::Sample),
    /// Describe a dataset or one file, and list all its problems
    Inspect(data::Inspect),
    /// Write blends of the training clips as a manifest dataset
    Augment(data::Augment),
    /// Train a model into RUN/model.safetensors; run again, it resumes
    Train(train::Train),
    /// Score a model on a dataset
    Evaluate(score::Evaluate),
    /// Predict arousal and valence for each frame of one input, or of several videos
    Predict(predict::Predict),
    /// Write a model as an ONNX file, for any runtime
    Export(export::Export),
    /// Score anyone's predictions against true labels
    Score(score::Score),
    /// Fuse several raters' traces into labels, and say how well they agree
    Raters(raters::Raters),
    /// Run many trainings and summarise them; run again, it resumes
    Study(study::Study),
    /// Write the report of a run or a study again, or set several side by side
    Report(report::Report),
    /// Get the open face models, which video and images need
    Setup(setup::Setup),
    /// Turn videos or images into a dataset; run again, it resumes
    Extract(extract::Extract),
    /// Follow everyone in a camera's view, a video or a stream
    Live(live::Live),
}

impl Command {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        match self {
            Self::Sample(command) => command.run(common, console),
            Self::Inspect(command) => command.run(console),
            Self::Augment(command) => command.run(common, console),
            Self::Train(command) => command.run(common, console),
            Self::Evaluate(command) => command.run(common, console),
            Self::Predict(command) => command.run(common, console),
            Self::Export(command) => command.run(common, console),
            Self::Score(command) => command.run(common, console),
            Self::Raters(command) => command.run(console),
            Self::Study(command) => command.run(common, console),
            Self::Report(command) => command.run(console),
            Self::Setup(command) => command.run(console),
            Self::Extract(command) => command.run(console),
            Self::Live(command) => command.run(common, console),
        }
    }
}

fn load_model(path: &Path, common: &Common) -> anyhow::Result<Model> {
    Ok(Model::named(path)?.on_device(common.device)?)
}
