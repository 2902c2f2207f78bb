use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use crate::console::Console;

#[derive(clap::Args)]
pub struct Setup {
    /// Also get the weights of the blendshapes and dinov2 extractors (92 MB), which the `general` model needs
    #[arg(long)]
    all: bool,
    /// Google's mediapipe 0.10.21 wheel, or a folder with its models. With --all it may be repeated, and may
    /// also be or hold face_landmarker.task or DINOv2's model.safetensors [default: they are downloaded]
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
}

impl Setup {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let folder = if self.all {
            avc_vision::setup_all(&self.from, |progress| console.show_download(progress))?
        } else {
            ensure!(self.from.len() <= 1, "only with --all can --from be given more than once");
            avc_vision::setup(self.from.first().map(PathBuf::as_path))?
        };
        let folder = folder.display().to_string();
        console
            .print_either(&format!("The face models are in {folder}"), &json!({"folder": folder}))
    }
}
