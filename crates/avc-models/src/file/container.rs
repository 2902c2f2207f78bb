//! Named `f32` tensors and one JSON record in a safetensors file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use avc_jobs::{FileError, hex, write_atomically};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;
use crate::kinds::Tensors;

/// safetensors orders its metadata by chance, so all goes under one key.
const KEY: &str = "avc";
const MOST_BYTES: u64 = 6 << 30;

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u64,
    program: String,
    /// The hash of the record and the tensors.
    sha256: String,
    record: serde_json::Value,
}

fn checksum(record: &serde_json::Value, tensors: &BTreeMap<&str, TensorView>) -> String {
    let mut digest = Sha256::new_with_prefix(record.to_string());
    for tensor in tensors.values() {
        digest.update(tensor.data());
    }
    hex(digest)
}

pub(crate) fn write(
    path: &Path,
    format: &str,
    version: u64,
    record: &impl Serialize,
    tensors: &[(&str, &[usize], &[f32])],
) -> Result<(), Error> {
    let encode = || -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
        let bytes: Vec<Vec<[u8; 4]>> = tensors
            .iter()
            .map(|(_, _, values)| values.iter().map(|value| value.to_le_bytes()).collect())
            .collect();
        let mut views = BTreeMap::new();
        for ((name, shape, _), bytes) in tensors.iter().zip(&bytes) {
            views.insert(*name, TensorView::new(Dtype::F32, shape.to_vec(), bytes.as_flattened())?);
        }
        let record = serde_json::to_value(record)?;
        let envelope = Envelope {
            format: format.into(),
            version,
            program: env!("CARGO_PKG_VERSION").into(),
            sha256: checksum(&record, &views),
            record,
        };
        let metadata = HashMap::from([(KEY.to_owned(), serde_json::to_string(&envelope)?)]);
        Ok(safetensors::serialize(views, Some(metadata))?)
    };
    write_atomically(path, |file| {
        let bytes = encode().map_err(std::io::Error::other)?;
        file.write_all(&bytes)
    })?;
    Ok(())
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = std::fs::metadata(path).map_err(FileError::at(path))?;
    if !metadata.is_file() || metadata.len() > MOST_BYTES {
        return Err(Error::damaged(
            path,
            "it must be a plain file of at most 6 GiB, such as RUN/model.safetensors",
        ));
    }
    Ok(std::fs::read(path).map_err(FileError::at(path))?)
}

/// The record is `None` in a file that another program wrote.
pub(crate) fn parse<R: DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
    format: &str,
    newest: u64,
) -> Result<(Option<R>, Tensors), Error> {
    let cut_off =
        |cause| Error::damaged(path, format!("it is cut off, or is no safetensors file ({cause})"));
    let file = SafeTensors::deserialize(bytes).map_err(cut_off)?;
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(cut_off)?;
    let views: BTreeMap<&str, TensorView> = file.iter().collect();
    let envelope = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
    let record = match envelope {
        Some(text) => Some(parse_record(path, text, format, newest, &views)?),
        None => None,
    };
    let mut tensors = Tensors::new();
    for (name, view) in views {
        let values: Vec<f32> =
            view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        if view.dtype() != Dtype::F32 || !values.iter().all(|value| value.is_finite()) {
            return Err(Error::damaged(path, format!("`{name}` must hold finite float32 values")));
        }
        tensors.insert(name.to_owned(), (view.shape().to_vec(), values));
    }
    Ok((record, tensors))
}

/// The record in an envelope's JSON, if its version, format and checksum are right.
fn parse_record<R: DeserializeOwned>(
    path: &Path,
    text: &str,
    format: &str,
    newest: u64,
    views: &BTreeMap<&str, TensorView>,
) -> Result<R, Error> {
    let damaged =
        |cause: serde_json::Error| Error::damaged(path, format!("its record is damaged: {cause}"));
    // The version comes first, since a later one's envelope may have other fields.
    let envelope: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    if let Some(found) = envelope["version"].as_u64()
        && found > newest
    {
        return Err(Error::Newer { path: path.to_owned(), found, known: newest });
    }
    let envelope: Envelope = serde_json::from_value(envelope).map_err(damaged)?;
    if envelope.format != format {
        let cause = format!("it holds an `{}`, where an `{format}` is needed", envelope.format);
        return Err(Error::damaged(path, cause));
    }
    if envelope.sha256 != checksum(&envelope.record, views) {
        return Err(Error::damaged(path, "its checksum is wrong, so it was damaged or altered"));
    }
    serde_json::from_value(envelope.record).map_err(damaged)
}
