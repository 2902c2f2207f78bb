//! What `torch.save` writes, in the zip format and in that from before 1.6.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::Range;

use avc_core::ndarray::{ArrayViewD, IxDyn, ShapeBuilder};

use super::pickle::Pickle;

/// The bytes of each storage, by its key.
type Storages = HashMap<String, Range<usize>>;

pub(super) struct StateDict {
    file: Vec<u8>,
    pickle: Pickle,
    storages: Storages,
    tensors: HashMap<String, usize>,
}

impl StateDict {
    /// Reads one that is bare or under `state_dict`.
    pub(super) fn parse(file: Vec<u8>) -> Option<Self> {
        let (pickle, storages) =
            if file.starts_with(b"PK") { zipped(&file) } else { legacy(&file) }?;
        let nested = pickle.entries(pickle.root).find(|(name, _)| *name == "state_dict");
        let entries = pickle
            .entries(nested.map_or(pickle.root, |(_, node)| node))
            .filter(|(name, _)| name.len() < 200);
        let mut tensors = HashMap::new();
        for (name, node) in entries {
            tensors.insert(name.trim_start_matches("module.").to_owned(), node);
            // DECA's own files hold a state dict for each network.
            if name == "E_flame" && !tensors.contains_key("deca.E_flame.layers.0.bias") {
                tensors.extend(
                    pickle
                        .entries(node)
                        .take(1000)
                        .map(|(inner, node)| (format!("deca.E_flame.{inner:.200}"), node)),
                );
            }
        }
        Some(Self { file, pickle, storages, tensors })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub(super) fn tensor(&self, name: &str) -> Option<(Vec<usize>, Vec<f32>)> {
        self.rebuild(*self.tensors.get(name)?)
    }

    fn rebuild(&self, node: usize) -> Option<(Vec<usize>, Vec<f32>)> {
        let pickle = &self.pickle;
        let parameter =
            pickle.call(node).filter(|(function, _)| function.ends_with("_rebuild_parameter"));
        let (_, &[storage, offset, shape, strides, ..]) = pickle.call(
            parameter.and_then(|(_, arguments)| arguments.first().copied()).unwrap_or(node),
        )?
        else {
            return None;
        };
        let (key, _) =
            storage_of(pickle, storage).filter(|(_, kind)| *kind == "torch FloatStorage")?;
        let sizes = |node: usize| {
            pickle
                .items(node)
                .iter()
                .map(|&size| pickle.integer(size).filter(|&size| size < 1 << 31))
                .collect::<Option<Vec<_>>>()
        };
        let (shape, strides) = sizes(shape).zip(sizes(strides)).filter(|(shape, strides)| {
            shape.len() == strides.len() && shape.len() <= 4 && !shape.contains(&0)
        })?;
        // Tensors may share one large storage, so only this one's span is decoded.
        let span = shape
            .iter()
            .zip(&strides)
            .map(|(size, stride)| (size - 1) * stride)
            .fold(1, usize::saturating_add);
        let stored = self
            .file
            .get(self.storages.get(key)?.clone())?
            .as_chunks()
            .0
            .get(pickle.integer(offset)?..)?
            .get(..span)?;
        let stored: Vec<f32> = stored.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let view = ArrayViewD::from_shape(IxDyn(&shape).strides(IxDyn(&strides)), &stored)
            .ok()
            .filter(|view| view.len() <= span)?;
        Some((
            shape,
            view.as_slice().map_or_else(|| view.iter().copied().collect(), <[f32]>::to_vec),
        ))
    }
}

/// The key and the type in a persistent id.
fn storage_of(pickle: &Pickle, id: usize) -> Option<(&str, &str)> {
    let &[_, kind, key, ..] = pickle.items(id) else { return None };
    pickle.text(key).zip(pickle.text(kind))
}

/// PyTorch stores its entries without compression.
fn zipped(file: &[u8]) -> Option<(Pickle, Storages)> {
    let (mut archive, mut storages) =
        (zip::ZipArchive::new(Cursor::new(file)).ok()?, Storages::new());
    for index in 0..archive.len() {
        let entry = archive
            .by_index_raw(index)
            .ok()
            .filter(|entry| entry.compression() == zip::CompressionMethod::Stored);
        if let Some(entry) = entry {
            let start = usize::try_from(entry.data_start()?).ok()?;
            storages.insert(
                entry.name().ok()?.rsplit('/').next()?.to_owned(),
                start..start.checked_add(entry.size().try_into().ok()?)?,
            );
        }
    }
    Some((Pickle::read(&mut file.get(storages.get("data.pkl")?.clone())?)?, storages))
}

/// Five pickles (magic number, version, system, the object, the storages' keys), then each storage's count and data.
fn legacy(file: &[u8]) -> Option<(Pickle, Storages)> {
    let mut rest = file;
    (0..3).try_for_each(|_| Pickle::read(&mut rest).map(drop))?;
    let (pickle, keys, mut storages) =
        (Pickle::read(&mut rest)?, Pickle::read(&mut rest)?, Storages::new());
    let kinds: HashMap<&str, &str> =
        pickle.persistent.iter().filter_map(|&id| storage_of(&pickle, id)).collect();
    for &key in keys.items(keys.root) {
        let key = keys.text(key)?;
        let value_bytes = match kinds.get(key)?.strip_prefix("torch ")?.strip_suffix("Storage")? {
            "Double" | "Long" => 8,
            "Float" | "Int" => 4,
            "Half" | "Short" | "BFloat16" => 2,
            _ => 1,
        };
        let count =
            usize::try_from(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?)).ok()?;
        let start = file.len() - rest.len();
        storages.insert(
            key.to_owned(),
            start..start + rest.split_off(..count.checked_mul(value_bytes)?)?.len(),
        );
    }
    Some((pickle, storages))
}
