//! A model for other runtimes.

use std::path::Path;

use avc_core::write_atomically;
use avc_models::Model;

use crate::Error;
use crate::jobs::Outputs;

/// Writes the model as the ONNX file that [`Model::to_onnx`] describes.
///
/// # Errors
/// If the file cannot be written, or is the model's own or another job's.
pub fn export_onnx(model: &Model, out: &Path) -> Result<(), Error> {
    Outputs::beside(model.file()).check_file(out)?;
    Ok(write_atomically(out, |file| file.write_all(&model.to_onnx()))?)
}
