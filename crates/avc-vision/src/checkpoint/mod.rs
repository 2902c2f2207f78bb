//! Named tensors, from PyTorch checkpoints and from safetensors files.

mod folder;
pub(crate) mod layers;
mod pickle;
mod safetensors_file;
mod state_dict;

use std::path::{Path, PathBuf};

use crate::{Error, weights};
pub(crate) use folder::files_in;
use safetensors_file::SafetensorsFile;
use state_dict::StateDict;

enum Contents {
    Pickled(Box<StateDict>),
    Safetensors(SafetensorsFile),
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    contents: Contents,
}

impl Checkpoint {
    /// Reads a PyTorch checkpoint. Of a model's folder, it takes the best.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let path = folder::choose(path)?;
        Self::parse(&path, weights::read(&path)?)
    }

    fn parse(path: &Path, file: Vec<u8>) -> Result<Self, Error> {
        let state_dict = StateDict::parse(file)
            .ok_or_else(|| Error::weights(path, "it is cut off, or is no PyTorch checkpoint"))?;
        Ok(Self { path: path.to_owned(), contents: Contents::Pickled(Box::new(state_dict)) })
    }

    pub(crate) fn of_safetensors(path: &Path, file: Vec<u8>) -> Result<Self, Error> {
        let file = SafetensorsFile::parse(file).map_err(|cause| {
            Error::weights(path, format!("it is cut off, or is no safetensors file ({cause})"))
        })?;
        Ok(Self { path: path.to_owned(), contents: Contents::Safetensors(file) })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        match &self.contents {
            Contents::Pickled(state_dict) => state_dict.has(name),
            Contents::Safetensors(file) => file.has(name),
        }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::weights(&self.path, cause)
    }

    /// Takes the outputs of a trial run of its network.
    pub(crate) fn check_finite(&self, outputs: &[f32]) -> Result<(), Error> {
        if outputs.iter().all(|output| output.is_finite()) {
            return Ok(());
        }
        Err(self.error("it is damaged: its weights give values that are not finite"))
    }

    /// Its shape, and its values in row-major order.
    pub(crate) fn tensor(&self, name: &str) -> Result<(Vec<usize>, Vec<f32>), Error> {
        let tensor = match &self.contents {
            Contents::Pickled(state_dict) => state_dict.tensor(name),
            Contents::Safetensors(file) => file.tensor(name),
        };
        if let Some((shape, values)) = tensor
            && values.iter().all(|value| value.is_finite())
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
            let mut altered = file[..file.len().min(rng.below(4 * file.len()) + 1)].to_vec();
            (0..2).for_each(|_| {
                *altered.get_mut(rng.below(file.len())).unwrap_or(&mut 0) = rng.bits() as u8
            });
            if let Ok((shape, values)) = Checkpoint::parse(Path::new("c"), altered)
                .and_then(|checkpoint| checkpoint.tensor("turned"))
            {
                assert_eq!(shape.iter().product::<usize>(), values.len());
            }
        }
    }
}
