//! Small files of a job's own.

use std::path::Path;

use avc_core::{FileError, write_atomically};
use avc_features::{ErrorKind, read_text};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

pub(crate) fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    write_atomically(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        writeln!(file)
    })
}

pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), FileError> {
    write_atomically(path, |file| file.write_all(text.as_bytes()))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, avc_features::Error> {
    let text = read_text(path)?;
    serde_json::from_str(&text).map_err(|cause| {
        let cause = format!("damaged: {cause}; delete it to do that work again");
        avc_features::Error::new(ErrorKind::Format, path, cause)
    })
}
