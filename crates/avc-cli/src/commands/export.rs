use std::path::PathBuf;

use serde_json::json;

use super::load_model;
use crate::args::Common;
use crate::console::Console;

#[derive(clap::Args)]
pub struct Export {
    /// A model file, `general` or `starter`
    model: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE.onnx")]
    out: PathBuf,
}

impl Export {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let model = load_model(&self.model, common)?;
        avc_experiments::export_onnx(&model, &self.out)?;
        let file = self.out.display().to_string();
        let width = model.schema().width;
        let text = format!(
            "{file} takes `features` of (batch, frames, {width}); its metadata says how to \
             prepare them and cut windows"
        );
        console.print_either(&text, &json!({"file": file, "width": width}))
    }
}
