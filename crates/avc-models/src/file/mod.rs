//! Model files.

pub(crate) mod container;

use std::path::Path;

use avc_features::{Schema, limits};

use crate::kinds::{self, Tensors};
use crate::model::Record;
use crate::{Device, Error, Model};

const FORMAT: &str = "avc-model";
const VERSION: u64 = 3;

impl Model {
    /// Writes one safetensors file, whole or not at all. Its tensors have PyTorch's names.
    ///
    /// # Errors
    /// If the file cannot be written. An older one at `path` is then unchanged.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let places: Vec<_> = self.shape.places().collect();
        let tensors: Vec<_> = places
            .iter()
            .map(|(tensor, place)| {
                (tensor.name.as_str(), &tensor.shape[..], &self.weights[place.clone()])
            })
            .collect();

        container::write(path, FORMAT, VERSION, &self.record.with_names_hashed(), &tensors)
    }

    /// Reads a model file, or a PyTorch state dict with the same names that was saved as safetensors.
    /// The latter gets the paper's window, and labels in -1..1 (bi-GRU) or 0..1 (aggregator).
    ///
    /// # Errors
    /// If the file cannot be read, is no model, is cut off or altered, or is of a later version.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let model = Self::from_bytes(path, &container::read_bytes(path)?)?;
        Ok(Self { file: Some(path.to_owned()), ..model })
    }

    /// The built-in model of this name, `general` or `starter`, or else the one in this file.
    ///
    /// # Errors
    /// If it names a file that cannot be [loaded](Self::load).
    pub fn named(name: impl AsRef<Path>) -> Result<Self, Error> {
        match name.as_ref() {
            name if name == "general" => Ok(Self::general()),
            name if name == "starter" => Ok(Self::starter()),
            path => Self::load(path),
        }
    }

    /// The default model, for the features of `mesh+siglip`, with labels in -1..1. See the manual's model card.
    pub fn general() -> Self {
        Self::embedded("general-2", include_bytes!("../../assets/general.safetensors"))
    }

    /// The light model, for the `mesh` extractor's features, with labels in -1..1. See the manual's model card.
    pub fn starter() -> Self {
        Self::embedded("starter-2", include_bytes!("../../assets/starter.safetensors"))
    }

    fn embedded(name: &'static str, file: &[u8]) -> Self {
        let model = Self::from_bytes(name.as_ref(), file).expect("the built-in file is a model");
        Self { built_in: Some(name), ..model }
    }

    /// Like [`load`](Self::load), from memory. Messages call it `path`.
    ///
    /// # Errors
    /// If the bytes are no model, are cut off or altered, or are of a later version.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let (record, mut tensors) = container::parse::<Record>(path, bytes, FORMAT, VERSION)?;
        let record = record.or_else(|| of_state_dict(&tensors)).ok_or_else(|| {
            Error::damaged(path, "it has neither `gru.weight_ih_l0` nor `project.weight`")
        })?;
        let schema = &record.schema;
        if let Some(fps) = schema.fps {
            limits::check_rate(path, fps)?;
        }
        let shape =
            record.network.shape(schema.width).map_err(|cause| Error::damaged(path, cause))?;
        let mut weights = Vec::new();
        for tensor in shape.tensors() {
            let Some((found, values)) = tensors.remove(&tensor.name) else {
                return Err(Error::damaged(path, format!("`{}` is missing", tensor.name)));
            };
            if found != tensor.shape {
                let cause = format!("`{}` is {found:?}, not {:?}", tensor.name, tensor.shape);
                return Err(Error::damaged(path, cause));
            }
            weights.extend(values);
        }
        if let Some(name) = tensors.keys().next() {
            return Err(Error::damaged(path, format!("`{name}` is no tensor of this network")));
        }
        Self::from_parts(record, weights, Device::Cpu)
    }
}

fn of_state_dict(tensors: &Tensors) -> Option<Record> {
    let (network, width) = kinds::of_state_dict(tensors)?;
    let mut schema = Schema::new(width);
    schema.scale = network.scale();
    Some(Record { imported: true, ..Record::new(network, schema) })
}
