//! Named `f32` tensors and one JSON record in a safetensors file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use avc_core::{FileError, write_atomically};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;

/// safetensors orders its metadata by chance, so all goes under one key.
const KEY: &str = "avc";
const MOST_BYTES: u64 = 6 << 30;

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u64,
    program: String,
    /// Of the record and the tensors.
    sha256: String,
    record: serde_json::Value,
}

pub(crate) type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

pub(crate) fn hex(digest: Sha256) -> String {
    digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn checksum(record: &serde_json::Value, tensors: &BTreeMap<&str, TensorView>) -> String {
    hex(tensors.values().fold(Sha256::new_with_prefix(record.to_string()), |digest, tensor| {
        digest.chain_update(tensor.data())
    }))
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
        Ok(safetensors::serialize(
            views,
            Some(HashMap::from([(KEY.to_owned(), serde_json::to_string(&envelope)?)])),
        )?)
    };
    Ok(write_atomically(path, |file| file.write_all(&encode().map_err(std::io::Error::other)?))?)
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
    let (file, (_, header)) = (
        SafeTensors::deserialize(bytes).map_err(cut_off)?,
        SafeTensors::read_metadata(bytes).map_err(cut_off)?,
    );
    let views: BTreeMap<&str, TensorView> = file.iter().collect();
    let record = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY)).map(|text| {
        let damaged = |cause: serde_json::Error| {
            Error::damaged(path, format!("its record is damaged: {cause}"))
        };
        let envelope: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        if let Some(found) = envelope["version"].as_u64().filter(|&found| found > newest) {
            return Err(Error::Newer { path: path.to_owned(), found, known: newest });
        }
        let envelope: Envelope = serde_json::from_value(envelope).map_err(damaged)?;
        if envelope.format != format {
            return Err(Error::damaged(
                path,
                format!("it holds an `{}`, where an `{format}` is needed", envelope.format),
            ));
        }
        if envelope.sha256 != checksum(&envelope.record, &views) {
            return Err(Error::damaged(
                path,
                "its checksum is wrong, so it was damaged or altered",
            ));
        }
        serde_json::from_value(envelope.record).map_err(damaged)
    });
    let record = record.transpose()?;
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
