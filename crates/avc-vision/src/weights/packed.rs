//! A network's packed weights, kept beside their source so that a later start need not pack them again.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use avc_jobs::write_atomically;
use avc_kernels::frozen::{MappedFile, Plan, Value};
use flate2::{Crc, CrcWriter};

use crate::Error;

const BUFFER_BYTES: usize = 1 << 16;

/// The plan and its result. They are made anew if the kept ones are missing, damaged, or of another source.
pub(crate) fn kept_beside(
    source: &Path,
    make: impl FnOnce() -> Result<(Plan, Value), Error>,
) -> Result<(Plan, Value), Error> {
    let path = source.with_extension(format!("packed-{}", Plan::STORED_VERSION));
    let Ok(stamp) = stamp_of(source) else { return make() };
    if let Ok(kept) = read(&path, &stamp) {
        return Ok(kept);
    }
    let (plan, result) = make()?;
    // Another process may have written it meanwhile. On a network drive, a third that has mapped that file would lose it.
    if read(&path, &stamp).is_err() {
        // Where the cache cannot be written, each start takes longer.
        _ = write_atomically(&path, |file| write(file, &stamp, &plan));
    }
    Ok((plan, result))
}

/// It changes if the file does.
fn stamp_of(source: &Path) -> io::Result<Vec<u8>> {
    let state = source.metadata()?;
    let age = state.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    Ok([u128::from(state.len()).to_le_bytes(), age.as_nanos().to_le_bytes()].concat())
}

/// The plan, the stamp, and the checksum of both.
fn write(file: &mut dyn Write, stamp: &[u8], plan: &Plan) -> io::Result<()> {
    let mut body = BufWriter::with_capacity(BUFFER_BYTES, CrcWriter::new(&mut *file));
    plan.write_to(&mut body)?;
    body.write_all(stamp)?;
    let checksum = body.into_inner().map_err(io::IntoInnerError::into_error)?.crc().sum();
    file.write_all(&checksum.to_le_bytes())
}

fn read(path: &Path, stamp: &[u8]) -> io::Result<(Plan, Value)> {
    let file = MappedFile::of(&File::open(path)?)?;
    let (body, checksum) = file.bytes().split_last_chunk().ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut found = Crc::new();
    found.update(body);
    if !body.ends_with(stamp) || found.sum().to_le_bytes() != *checksum {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Plan::read_from(&file)
}
