//! A model for other runtimes.

use std::path::Path;

use avc_jobs::{Job, Outputs, write_atomically};
use avc_models::Model;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The settings for writing a model as the ONNX file that [`Model::to_onnx`] describes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ExportSettings {
    /// Replaces a file that is not this model's earlier export.
    pub overwrite: bool,
}

impl ExportSettings {
    /// Writes the file.
    ///
    /// # Errors
    /// If it cannot be written, or may not be replaced.
    pub fn run(&self, model: &Model, out: &Path) -> Result<(), Error> {
        // A model without a file is known by its contents.
        let source =
            model.file().map_or_else(|| out.with_file_name(model.fingerprint()), Path::to_owned);
        let out = Outputs::new(Job::Export, model.file(), self.overwrite).claim(out, [source])?;
        Ok(out.write(|path| write_atomically(path, |file| file.write_all(&model.to_onnx())))?)
    }
}
