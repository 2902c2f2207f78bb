//! Packed weights that stay in their file. They are not copied, and all processes share them.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use memmap2::Mmap;

use super::WeightUnit;

/// A file in memory, for [`Plan::read_from`](crate::frozen::Plan::read_from).
#[derive(Clone, Debug)]
pub struct MappedFile(Arc<Mmap>);

impl MappedFile {
    /// Maps a file of our cache. Such a file may be deleted or replaced by another, but is never written in place.
    ///
    /// # Errors
    /// If the system cannot map it.
    pub fn of(file: &File) -> io::Result<Self> {
        // SAFETY: its bytes do not change, as said above.
        Ok(Self(Arc::new(unsafe { Mmap::map(file) }?)))
    }

    /// All that it holds.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone, Debug)]
pub(super) enum Units {
    Own(Vec<WeightUnit>),
    /// These bytes of the file, which start on a cache line.
    Mapped(MappedFile, Range<usize>),
}

impl Units {
    pub(super) fn as_slice(&self) -> &[WeightUnit] {
        match self {
            Self::Own(units) => units,
            Self::Mapped(file, bytes) => {
                // SAFETY: a unit is only bytes, and every bit pattern is valid in it.
                let (_, units, _) = unsafe { file.bytes()[bytes.clone()].align_to() };
                units
            }
        }
    }
}
