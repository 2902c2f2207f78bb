//! A model for other runtimes.

use std::path::Path;

use avc_core::write_atomically;
use avc_models::Model;

use crate::Error;
use crate::jobs::Outputs;

/// Writes the model as the ONNX file that [`Model::to_onnx`] describes.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let out = folder.path().join("starter.onnx");
/// avc_experiments::export_onnx(&avc_experiments::Model::starter(), &out)?;
/// assert!(out.is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written, or is the model's own or another job's.
pub fn export_onnx(model: &Model, out: &Path) -> Result<(), Error> {
    Outputs::beside(model.file()).check_file(out)?;
    Ok(write_atomically(out, |file| file.write_all(&model.to_onnx()))?)
}
