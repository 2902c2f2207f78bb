//! NumPy's `.npy` and `.npz` files.

use std::io::{self, BufReader, Read};
use std::path::Path;

use avc_core::ndarray::{ArrayD, ArrayView2, IxDyn, ShapeBuilder};
use avc_jobs::{FileError, write_atomically};
use ndarray_npy::npy::header::Header;
use ndarray_npy::{ReadableElement, WriteNpyExt};

use crate::{Error, ErrorKind, files, limits};

/// Far above the header of any array of plain numbers.
const HEADER_BYTES: usize = 1024;
/// The most that deflate can shrink data.
const DEFLATE_RATIO: u64 = 1032;

/// Writes frames x width as `f32`, whole or not at all.
///
/// # Errors
/// If the file cannot be written.
pub fn write_npy(path: &Path, features: ArrayView2<'_, f32>) -> Result<(), FileError> {
    write_atomically(path, |file| features.write_npy(file).map_err(io::Error::other))
}

/// Reads an array of `f32` or `f64` in any shape, within the [`limits`].
///
/// ```
/// use avc_features::{ndarray::array, read_npy, write_npy};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("face.npy");
///
/// let features = array![[0.1, 0.2], [0.3, 0.4]];
/// write_npy(&path, features.view())?;
/// assert_eq!(read_npy(&path)?, features.into_dyn());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, is damaged or cut off, holds another type, or is past the
/// limits.
pub fn read_npy(path: &Path) -> Result<ArrayD<f32>, Error> {
    let (file, size) = files::open(path, u64::MAX)?;
    read_array(path, file, size)
}

pub(crate) struct Npz<'a> {
    path: &'a Path,
    size: u64,
    archive: zip::ZipArchive<BufReader<std::fs::File>>,
}

impl<'a> Npz<'a> {
    pub(crate) fn open(path: &'a Path) -> Result<Self, Error> {
        let (file, size) = files::open(path, u64::MAX)?;
        let archive =
            zip::ZipArchive::new(BufReader::new(file)).map_err(|cause| damaged(path, cause))?;
        Ok(Self { path, size, archive })
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.archive
            .file_names()
            .flatten()
            .filter_map(|name| Some(name.strip_suffix(".npy")?.to_owned()))
            .collect()
    }

    pub(crate) fn read(&mut self, name: &str) -> Result<ArrayD<f32>, Error> {
        let entry = self
            .archive
            .by_name(&format!("{name}.npy"))
            .map_err(|cause| damaged(self.path, cause))?;
        let most_unpacked = entry.compressed_size().min(self.size).saturating_mul(DEFLATE_RATIO);
        let size = entry.size().min(most_unpacked);
        read_array(self.path, entry, size)
    }
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Format, path, format!("not a readable NumPy file: {cause}"))
}

fn read_array(path: &Path, mut file: impl Read, size: u64) -> Result<ArrayD<f32>, Error> {
    let mut start = Vec::with_capacity(HEADER_BYTES);
    file.by_ref()
        .take(HEADER_BYTES as u64)
        .read_to_end(&mut start)
        .map_err(|cause| damaged(path, cause))?;
    // The parser allocates the length that a header claims, and is exponential in its nesting.
    let header_bytes = match start[..] {
        [0x93, _, _, _, _, _, 1, _, a, b, ..] => 10 + usize::from(u16::from_le_bytes([a, b])),
        [0x93, _, _, _, _, _, _, _, a, b, c, d, ..] => {
            (u32::from_le_bytes([a, b, c, d]) as usize).saturating_add(12)
        }
        _ => return Err(damaged(path, "it does not start as one")),
    };
    let (mut header, first_values) = start
        .split_at_checked(header_bytes)
        .ok_or_else(|| damaged(path, "its header is cut off or too long"))?;
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > 4 {
        return Err(damaged(path, "it holds records, not plain numbers"));
    }
    let header = Header::from_reader(&mut header)
        .map_err(|cause| damaged(path, cause.to_string().lines().next().unwrap_or_default()))?;

    let kind = &header.type_descriptor;
    let value_bytes = match kind.as_string().and_then(|kind| kind.get(1..)) {
        Some("f4") => 4,
        Some("f8") => 8,
        _ => {
            let cause = format!("its values are {kind}; save them with .astype('float32')");
            return Err(Error::new(ErrorKind::Format, path, cause));
        }
    };
    let (frames, others) = header.shape.split_first().unwrap_or((&1, &[]));
    let width = others.iter().fold(1usize, |width, &size| width.saturating_mul(size));
    let count = frames.saturating_mul(width);
    let claimed = (count as u64).saturating_mul(value_bytes);
    let held = size.saturating_sub(header_bytes as u64);
    if claimed > held {
        let cause = format!(
            "cut off: its header claims {:?}, which is {claimed} bytes, but it holds {held}",
            header.shape
        );
        return Err(Error::new(ErrorKind::Format, path, cause));
    }
    limits::check_shape(path, *frames, width)?;
    let data = first_values.chain(file).take(claimed + 1);
    let values = match value_bytes {
        4 => f32::read_to_end_exact_vec(data, kind, count),
        _ => f64::read_to_end_exact_vec(data, kind, count)
            .map(|values| values.iter().map(|&value| value as f32).collect()),
    };
    let shape = IxDyn(&header.shape).set_f(header.layout.is_fortran());
    let values = values.map_err(|cause| damaged(path, cause))?;
    let array = ArrayD::from_shape_vec(shape, values).map_err(|cause| damaged(path, cause))?;
    Ok(if array.is_standard_layout() { array } else { array.as_standard_layout().into_owned() })
}
