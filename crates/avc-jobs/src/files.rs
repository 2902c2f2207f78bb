//! Small files of a job's own.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Error, FileError, write_atomically};

/// A hash in hexadecimal.
pub fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The SHA-256 of a file, or of the names and hashes of what a folder holds, hidden files apart.
///
/// # Errors
/// If a file cannot be read, or is neither a plain file nor a folder.
pub fn sha256_of(path: &Path) -> Result<String, FileError> {
    let mut hash = Sha256::new();
    let mut add = || -> io::Result<()> {
        if path.is_dir() {
            let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
            entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries {
                hash.update(entry.file_name().as_encoded_bytes());
                hash.update(sha256_of(&entry.path()).map_err(io::Error::other)?);
            }
            return Ok(());
        }
        let mut file = BufReader::with_capacity(1 << 16, open_plain(path)?);
        while !file.fill_buf()?.is_empty() {
            hash.update(file.buffer());
            file.consume(file.buffer().len());
        }
        Ok(())
    };
    add().map_err(FileError::at(path))?;
    Ok(hex(hash))
}

/// A pipe or a device may never end.
fn open_plain(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    File::open(path)
}

/// Writes indented JSON, whole or not at all.
///
/// # Errors
/// If the file cannot be written.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    write_atomically(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        writeln!(file)
    })
}

/// Writes text, whole or not at all.
///
/// # Errors
/// If the file cannot be written.
pub fn write_text(path: &Path, text: &str) -> Result<(), FileError> {
    write_atomically(path, |file| file.write_all(text.as_bytes()))
}

/// Reads what [`write_json`] wrote.
///
/// # Errors
/// If the file cannot be read, or is damaged.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let file = open_plain(path).map_err(FileError::at(path))?;
    serde_json::from_reader(BufReader::new(file))
        .map_err(|cause| Error::Damaged { path: path.to_owned(), cause })
}

/// Reads JSON whose `version` is at most `newest`.
///
/// # Errors
/// If the file cannot be read, is damaged, or is of a later version.
pub fn read_versioned_json<T: DeserializeOwned>(path: &Path, newest: u64) -> Result<T, Error> {
    // A later release's file may have other fields, and is not damaged for that.
    let fields: serde_json::Value = read_json(path)?;
    if fields["version"].as_u64() > Some(newest) {
        return Err(Error::Newer(path.to_owned()));
    }
    T::deserialize(fields).map_err(|cause| Error::Damaged { path: path.to_owned(), cause })
}
