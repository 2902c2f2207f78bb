//! What `torch.save` writes, in the zip format and in that from before 1.6.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::Range;

use avc_core::ndarray::{ArrayViewD, IxDyn, ShapeBuilder};

use super::pickle::Pickle;

/// The bytes of each storage, by its key.
type Storages = HashMap<String, Range<usize>>;

pub(super) struct StateDict {
    pickle: Pickle,
    storages: Storages,
    tensors: HashMap<String, usize>,
}

impl StateDict {
    /// Finds the tensors, which are at the top of the file or under `state_dict`.
    pub(super) fn parse(file: &[u8]) -> Option<Self> {
        let (pickle, storages) =
            if file.starts_with(b"PK") { zipped(file)? } else { legacy(file)? };
        let nested = pickle.entries(pickle.root).find(|(name, _)| *name == "state_dict");
        let entries = pickle
            .entries(nested.map_or(pickle.root, |(_, node)| node))
            .filter(|(name, _)| name.len() < 200);
        let mut tensors = HashMap::new();
        for (name, node) in entries {
            tensors.insert(name.trim_start_matches("module.").to_owned(), node);
            // DECA's own files hold a state dict for each network.
            if name == "E_flame" && !tensors.contains_key("deca.E_flame.layers.0.bias") {
                for (inner, node) in pickle.entries(node).take(1000) {
                    tensors.insert(format!("deca.E_flame.{inner:.200}"), node);
                }
            }
        }
        Some(Self { pickle, storages, tensors })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub(super) fn tensor(&self, file: &[u8], name: &str) -> Option<(Vec<usize>, Vec<f32>)> {
        let pickle = &self.pickle;
        let mut node = *self.tensors.get(name)?;
        // A parameter wraps its tensor.
        if let Some((function, &[tensor, ..])) = pickle.call(node)
            && function.ends_with("_rebuild_parameter")
        {
            node = tensor;
        }
        let (_, arguments) = pickle.call(node)?;
        let &[storage, offset, shape, strides, ..] = arguments else { return None };
        let (key, kind) = storage_of(pickle, storage)?;
        if kind != "torch FloatStorage" {
            return None;
        }
        let offset = pickle.integer(offset)?;
        let shape = sizes(pickle, shape)?;
        let strides = sizes(pickle, strides)?;
        if shape.len() != strides.len() || shape.len() > 4 || shape.contains(&0) {
            return None;
        }

        // Tensors may share one large storage, so only this one's span is decoded.
        let mut span: usize = 1;
        for (size, stride) in shape.iter().zip(&strides) {
            span = span.saturating_add((size - 1) * stride);
        }
        let storage = file.get(self.storages.get(key)?.clone())?;
        let (words, _) = storage.as_chunks();
        let words = words.get(offset..)?.get(..span)?;
        let stored: Vec<f32> = words.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();

        let view = ArrayViewD::from_shape(IxDyn(&shape).strides(IxDyn(&strides)), &stored).ok()?;
        if view.len() > span {
            return None;
        }
        let values = match view.as_slice() {
            Some(in_order) => in_order.to_vec(),
            None => view.iter().copied().collect(),
        };
        Some((shape, values))
    }
}

/// A tensor's shape or strides.
fn sizes(pickle: &Pickle, node: usize) -> Option<Vec<usize>> {
    let size = |&item: &usize| pickle.integer(item).filter(|&size| size < 1 << 31);
    pickle.items(node).iter().map(size).collect()
}

/// The key and the type in a persistent id.
fn storage_of(pickle: &Pickle, id: usize) -> Option<(&str, &str)> {
    let &[_, kind, key, ..] = pickle.items(id) else { return None };
    pickle.text(key).zip(pickle.text(kind))
}

/// PyTorch stores its entries without compression.
fn zipped(file: &[u8]) -> Option<(Pickle, Storages)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).ok()?;
    let mut storages = Storages::new();
    for index in 0..archive.len() {
        let Ok(entry) = archive.by_index_raw(index) else { continue };
        if entry.compression() != zip::CompressionMethod::Stored {
            continue;
        }
        let start = usize::try_from(entry.data_start()?).ok()?;
        let size = usize::try_from(entry.size()).ok()?;
        let key = entry.name().ok()?.rsplit('/').next()?.to_owned();
        storages.insert(key, start..start.checked_add(size)?);
    }
    let mut pickled = file.get(storages.get("data.pkl")?.clone())?;
    Some((Pickle::read(&mut pickled)?, storages))
}

/// Five pickles (magic number, version, system, the object, the storages' keys), then each storage's count and data.
fn legacy(file: &[u8]) -> Option<(Pickle, Storages)> {
    let mut unread = file;
    for _ in 0..3 {
        Pickle::read(&mut unread)?;
    }
    let pickle = Pickle::read(&mut unread)?;
    let keys = Pickle::read(&mut unread)?;
    let mut storages = Storages::new();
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
        let count = u64::from_le_bytes(unread.split_off(..8)?.try_into().ok()?);
        let size = usize::try_from(count).ok()?.checked_mul(value_bytes)?;
        let start = file.len() - unread.len();
        unread = unread.get(size..)?;
        storages.insert(key.to_owned(), start..start + size);
    }
    Some((pickle, storages))
}
