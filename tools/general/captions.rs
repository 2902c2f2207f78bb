//! The directions in SigLIP's space that `words.py` makes of `captions.csv`.

use std::path::Path;

use avc_core::ndarray::Array1;

use crate::Result;

/// From the captions that lack this trait to those that have it.
pub fn direction(name: &str) -> Result<Array1<f32>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tools/general");
    Ok(avc_features::read_npy(&folder.join(format!("{name}.npy")))?.into_iter().collect())
}
