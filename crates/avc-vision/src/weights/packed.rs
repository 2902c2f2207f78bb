//! A network's packed weights, kept beside their source so that a later start need not pack them again.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use avc_jobs::write_atomically;
use avc_kernels::frozen::{Plan, Value};
use flate2::{CrcReader, CrcWriter};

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
    // Where the cache cannot be written, each start takes longer.
    _ = write_atomically(&path, |file| write(file, &stamp, &plan));
    Ok((plan, result))
}

/// It changes if the file does.
fn stamp_of(source: &Path) -> io::Result<Vec<u8>> {
    let state = source.metadata()?;
    let age = state.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    Ok([u128::from(state.len()).to_le_bytes(), age.as_nanos().to_le_bytes()].concat())
}

fn write(file: &mut dyn Write, stamp: &[u8], plan: &Plan) -> io::Result<()> {
    file.write_all(stamp)?;
    let mut body = BufWriter::with_capacity(BUFFER_BYTES, CrcWriter::new(&mut *file));
    plan.write_to(&mut body)?;
    let checksum = body.into_inner().map_err(io::IntoInnerError::into_error)?.crc().sum();
    file.write_all(&checksum.to_le_bytes())
}

fn read(path: &Path, stamp: &[u8]) -> io::Result<(Plan, Value)> {
    let mut file = File::open(path)?;
    let mut own_stamp = vec![0; stamp.len()];
    file.read_exact(&mut own_stamp)?;
    if own_stamp != stamp {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut checksum = [0; 4];
    let length = file.metadata()?.len().saturating_sub((stamp.len() + checksum.len()) as u64);
    let mut body = BufReader::with_capacity(BUFFER_BYTES, CrcReader::new((&file).take(length)));
    let plan = Plan::read_from(&mut body)?;
    (&file).read_exact(&mut checksum)?;
    if body.get_ref().crc().sum().to_le_bytes() != checksum {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(plan)
}
