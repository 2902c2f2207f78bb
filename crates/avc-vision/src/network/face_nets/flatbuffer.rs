//! Reads FlatBuffers tables, with every offset checked.

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    file: &'a [u8],
    start: usize,
}

fn read<const N: usize>(file: &[u8], at: usize) -> Option<[u8; N]> {
    file.get(at..)?.first_chunk().copied()
}

fn follow(file: &[u8], at: usize) -> Option<usize> {
    at.checked_add(u32::from_le_bytes(read(file, at)?) as usize)
}

impl<'a> Table<'a> {
    pub(super) fn root(file: &'a [u8]) -> Option<Self> {
        Some(Self { file, start: follow(file, 0)? })
    }

    /// Where a field's value is; `None` if it is left out.
    fn place(self, field: usize) -> Option<usize> {
        let to_vtable = i32::from_le_bytes(read(self.file, self.start)?);
        let vtable = self.start.checked_add_signed(-(to_vtable as isize))?;
        let entry = |at: usize| read(self.file, vtable + at).map(u16::from_le_bytes);
        // A vtable holds its own length and the table's, and then each field's offset.
        let at = 4 + 2 * field;
        if at >= usize::from(entry(0)?) {
            return None;
        }
        let offset = usize::from(entry(at)?);
        (offset > 0).then_some(self.start + offset)
    }

    /// A field of one byte; 0 if it is left out.
    pub(super) fn byte(self, field: usize) -> u8 {
        self.place(field).and_then(|at| self.file.get(at).copied()).unwrap_or(0)
    }

    /// A field of four bytes; 0 if it is left out.
    pub(super) fn number(self, field: usize) -> usize {
        self.place(field).and_then(|at| read(self.file, at)).map_or(0, u32::from_le_bytes) as usize
    }

    pub(super) fn table(self, field: usize) -> Option<Self> {
        Some(Self { file: self.file, start: follow(self.file, self.place(field)?)? })
    }

    /// Where a vector's items start, and their bytes.
    fn vector(self, field: usize, item_bytes: usize) -> Option<(usize, &'a [u8])> {
        let at = follow(self.file, self.place(field)?)?;
        let count = u32::from_le_bytes(read(self.file, at)?) as usize;
        Some((at + 4, self.file.get(at + 4..)?.get(..count.checked_mul(item_bytes)?)?))
    }

    pub(super) fn bytes(self, field: usize) -> Option<&'a [u8]> {
        self.vector(field, 1).map(|(_, bytes)| bytes)
    }

    /// A vector of unsigned numbers of `item_bytes` each.
    pub(super) fn numbers(self, field: usize, item_bytes: usize) -> Option<Vec<usize>> {
        Some(unsigned(self.vector(field, item_bytes)?.1, item_bytes))
    }

    pub(super) fn tables(self, field: usize) -> Option<Vec<Self>> {
        let (start, items) = self.vector(field, 4)?;
        (start..start + items.len())
            .step_by(4)
            .map(|at| Some(Self { file: self.file, start: follow(self.file, at)? }))
            .collect()
    }
}

pub(super) fn unsigned(bytes: &[u8], item_bytes: usize) -> Vec<usize> {
    bytes
        .chunks_exact(item_bytes)
        .map(|item| item.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte)))
        .collect()
}
