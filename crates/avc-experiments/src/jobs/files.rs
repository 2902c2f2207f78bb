//! Small files of a job's own.

use std::path::Path;

use avc_core::{FileError, write_atomically};
use avc_features::{ErrorKind, read_text};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::Error;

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
    parse_json(path, &read_text(path)?)
}

/// Refuses a file whose `version` is past `newest`.
pub(crate) fn read_versioned_json<T: DeserializeOwned>(
    path: &Path,
    newest: u64,
) -> Result<T, Error> {
    let text = read_text(path)?;
    // A later release's file may have other fields, and is not damaged for that.
    let fields: serde_json::Value = parse_json(path, &text)?;
    if fields["version"].as_u64() > Some(newest) {
        let cause = "a later release wrote it; upgrade the program";
        return Err(Error::Unsuitable(format!("{}: {cause}", path.display())));
    }
    Ok(parse_json(path, &text)?)
}

fn parse_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, avc_features::Error> {
    serde_json::from_str(text).map_err(|cause| {
        let cause = format!("damaged: {cause}; delete it to do that work again");
        avc_features::Error::new(ErrorKind::Format, path, cause)
    })
}
