//! Named tensors, from PyTorch checkpoints and from safetensors files.

mod folder;
pub(crate) mod known_input;
pub(crate) mod layers;
mod pickle;
mod state_dict;

use std::cell::RefCell;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use avc_jobs::FileError;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::{Error, weights};
pub(crate) use folder::files_in;
use state_dict::StateDict;

/// Where in its file each tensor is.
enum Index {
    Pickled(StateDict, Vec<u8>),
    /// Tensors are read one at a time, since the file may be larger than its network.
    Safetensors(Metadata, RefCell<Box<dyn Source>>),
}

trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub(crate) struct Checkpoint {
    path: PathBuf,
    index: Index,
}

impl Checkpoint {
    /// Reads a PyTorch checkpoint. Of a model's folder, it takes the best.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let path = folder::choose(path)?;
        Self::parse(&path, weights::read(&path)?)
    }

    fn parse(path: &Path, file: Vec<u8>) -> Result<Self, Error> {
        let state_dict = StateDict::parse(&file)
            .ok_or_else(|| Error::weights(path, "it is cut off, or is no PyTorch checkpoint"))?;
        Ok(Self { path: path.to_owned(), index: Index::Pickled(state_dict, file) })
    }

    pub(crate) fn of_safetensors(path: &Path, file: Vec<u8>) -> Result<Self, Error> {
        let (_, header) =
            SafeTensors::read_metadata(&file).map_err(|cause| no_safetensors(path, cause))?;
        let index = Index::Safetensors(header, RefCell::new(Box::new(Cursor::new(file))));
        Ok(Self { path: path.to_owned(), index })
    }

    /// The file may lack tensors at the start of its data. Nothing shows whether it is whole, so check their hash.
    pub(crate) fn of_safetensors_file(path: &Path) -> Result<Self, Error> {
        const MOST_HEADER_BYTES: u64 = 1 << 24;
        let mut file = File::open(path).map_err(FileError::at(path))?;
        let mut length = [0; 8];
        file.read_exact(&mut length).map_err(|cause| no_safetensors(path, cause))?;
        let header = BufReader::new(&file).take(u64::from_le_bytes(length).min(MOST_HEADER_BYTES));
        let header =
            serde_json::from_reader(header).map_err(|cause| no_safetensors(path, cause))?;
        Ok(Self {
            path: path.to_owned(),
            index: Index::Safetensors(header, RefCell::new(Box::new(file))),
        })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        match &self.index {
            Index::Pickled(state_dict, _) => state_dict.has(name),
            Index::Safetensors(header, _) => header.info(name).is_some(),
        }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::weights(&self.path, cause)
    }

    /// Refuses it unless the outputs of a trial run of its network are finite.
    pub(crate) fn check_finite(&self, outputs: &[f32]) -> Result<(), Error> {
        if outputs.iter().all(|output| output.is_finite()) {
            return Ok(());
        }
        Err(self.error("it is damaged: its weights give values that are not finite"))
    }

    /// A tensor's shape, and its values in row-major order.
    pub(crate) fn tensor(&self, name: &str) -> Result<(Vec<usize>, Vec<f32>), Error> {
        let tensor = match &self.index {
            Index::Pickled(state_dict, file) => state_dict.tensor(file, name),
            Index::Safetensors(header, file) => safetensor(header, &mut **file.borrow_mut(), name),
        };
        if let Some((shape, values)) = tensor
            && values.iter().fold(true, |all, value| all & value.is_finite())
        {
            return Ok((shape, values));
        }
        let cause = if self.has(name) {
            format!("`{name}` is damaged, or does not hold finite float32 values")
        } else {
            format!("it has no tensor `{name}`; is it this network's checkpoint?")
        };
        Err(self.error(cause))
    }
}

fn no_safetensors(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::weights(path, format!("it is cut off, or is no safetensors file ({cause})"))
}

fn safetensor(
    header: &Metadata,
    file: &mut dyn Source,
    name: &str,
) -> Option<(Vec<usize>, Vec<f32>)> {
    let info = header.info(name).filter(|info| info.dtype == Dtype::F32)?;
    let (start, end) = info.data_offsets;
    // The tensors fill the file to its end.
    let from_end = i64::try_from(header.data_len().checked_sub(start)?).ok()?;
    file.seek(SeekFrom::End(-from_end)).ok()?;
    let mut bytes = vec![0; end.checked_sub(start).filter(|&length| length > 0)?];
    file.read_exact(&mut bytes).ok()?;
    let values: Vec<f32> =
        bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    Some((info.shape.clone(), values))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&[u8]; 2] = [
        include_bytes!("../../tests/fixtures/zipped.pth"),
        include_bytes!("../../tests/fixtures/legacy.pth"),
    ];

    #[test]
    fn both_formats_give_pytorchs_values() {
        for file in FILES {
            let checkpoint = Checkpoint::parse(Path::new("c"), file.into()).unwrap();
            assert_eq!(
                checkpoint.tensor("turned").unwrap(),
                (vec![3, 2], vec![0.0, 3.0, 1.0, 4.0, 2.0, 5.0])
            );
            assert_eq!(checkpoint.tensor("tail").unwrap(), (vec![2], vec![4.0, 5.0]));
            assert!(checkpoint.tensor("count").is_err() && checkpoint.tensor("absent").is_err());
        }
    }

    #[test]
    fn a_cut_or_altered_file_gives_a_whole_tensor_or_an_error() {
        let mut rng = avc_core::SeededRng::new(0, "damage", 0);
        for file in FILES.into_iter().cycle().take(20_000) {
            // A quarter of the copies are cut.
            let length = file.len().min(rng.below(4 * file.len()) + 1);
            let mut altered = file[..length].to_vec();
            for _ in 0..2 {
                let value = rng.bits() as u8;
                if let Some(byte) = altered.get_mut(rng.below(file.len())) {
                    *byte = value;
                }
            }
            if let Ok(checkpoint) = Checkpoint::parse(Path::new("c"), altered)
                && let Ok((shape, values)) = checkpoint.tensor("turned")
            {
                assert_eq!(shape.iter().product::<usize>(), values.len());
            }
        }
    }
}
