//! The tensors of a safetensors file, whose header is read once.

use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

pub(super) struct SafetensorsFile {
    bytes: Vec<u8>,
    header: Metadata,
    data_start: usize,
}

impl SafetensorsFile {
    pub(super) fn parse(bytes: Vec<u8>) -> Result<Self, SafeTensorError> {
        let (header_length, header) = SafeTensors::read_metadata(&bytes)?;
        // The file starts with the header's length.
        let data_start = size_of::<u64>() + header_length;
        Ok(Self { bytes, header, data_start })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.header.info(name).is_some()
    }

    pub(super) fn tensor(&self, name: &str) -> Option<(Vec<usize>, Vec<f32>)> {
        let info = self.header.info(name)?;
        let (start, end) = info.data_offsets;
        let data = self.bytes.get(self.data_start..)?.get(start..end)?;
        if info.dtype != Dtype::F32 || data.is_empty() {
            return None;
        }
        let values = data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        Some((info.shape.clone(), values.collect()))
    }
}
