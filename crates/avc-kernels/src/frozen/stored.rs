//! A transformer's plan as bytes, with its weights as they are packed. It suits a cache, and is no lasting format.
//!
//! After a header that gives their size come all the layers' rounded weights, on cache lines, and then the layers.

use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;

use super::{ByteWeights, Layer, MappedFile, Operation, Plan, Shape, Value, Window};

const MOST_FLOATS: usize = 1 << 25;
const HEADER_BYTES: usize = 64;

pub(super) fn write_number(file: &mut impl Write, number: usize) -> io::Result<()> {
    file.write_all(&(number as u32).to_le_bytes())
}

pub(super) fn read_number(file: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; 4];
    file.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes) as usize)
}

pub(super) fn write_floats(file: &mut impl Write, values: &[f32]) -> io::Result<()> {
    write_number(file, values.len())?;
    values.iter().try_for_each(|value| file.write_all(&value.to_le_bytes()))
}

pub(super) fn read_floats(file: &mut impl Read) -> io::Result<Vec<f32>> {
    let mut values = vec![[0; 4]; read_number(file)?.min(MOST_FLOATS)];
    file.read_exact(values.as_flattened_mut())?;
    Ok(values.into_iter().map(f32::from_le_bytes).collect())
}

impl Plan {
    /// It changes with the packing and the rounding, so that a cache of another is not read.
    pub const STORED_VERSION: u32 = 2;

    /// Writes it.
    ///
    /// # Errors
    /// If it has other layers than a transformer's, or cannot be written.
    pub fn write_to(&self, file: &mut impl Write) -> io::Result<()> {
        let mut rounded = Vec::new();
        for layer in &self.layers {
            if let Operation::Bytes { weights, .. } = &layer.operation {
                rounded.push(weights);
            }
        }
        write_number(file, rounded.iter().map(|weights| weights.unit_bytes()).sum())?;
        file.write_all(&[0; HEADER_BYTES - size_of::<u32>()])?;
        rounded.iter().try_for_each(|weights| weights.write_units(file))?;

        let input = self.shape(Value::INPUT);
        for number in [input.rows(), input.channels(), self.layers.len()] {
            write_number(file, number)?;
        }
        for Layer { operation, inputs } in &self.layers {
            write_number(file, inputs.len())?;
            inputs.iter().try_for_each(|input| write_number(file, input.index()))?;
            write_operation(file, operation)?;
        }
        Ok(())
    }

    /// Reads one from the start of a file, and gives its last value too. The rounded weights stay in the file.
    ///
    /// # Errors
    /// If it is cut off, or its layers do not fit.
    pub fn read_from(mapped: &MappedFile) -> io::Result<(Self, Value)> {
        let mut units =
            HEADER_BYTES..HEADER_BYTES.saturating_add(read_number(&mut mapped.bytes())?);
        let file = &mut mapped.bytes().get(units.end..).ok_or(ErrorKind::UnexpectedEof)?;
        let mut plan =
            Self::new(Shape::Rows { rows: read_number(file)?, channels: read_number(file)? });
        let mut last = Value::INPUT;
        for _ in 0..read_number(file)? {
            let mut inputs = Vec::new();
            for _ in 0..read_number(file)? {
                inputs.push(Value(read_number(file)?.min(last.index())));
            }
            last = plan
                .add(read_operation(file, mapped, &mut units)?, &inputs)
                .map_err(io::Error::other)?;
        }
        Ok((plan, last))
    }
}

fn write_operation(file: &mut impl Write, operation: &Operation) -> io::Result<()> {
    let (letter, arrays): (u8, &[&[f32]]) = match operation {
        Operation::Add => (b'+', &[]),
        Operation::AddConstant(values) => (b'c', &[values]),
        Operation::Attention { heads } => (b'a', &[&[*heads as f32]]),
        Operation::Bytes { window: Window::PIXEL, weights } => {
            file.write_all(b"b")?;
            return weights.write_to(file);
        }
        Operation::Dense { weights, bias } => (b'd', &[weights, bias]),
        Operation::LayerNorm { gains, shifts, epsilon } => (b'n', &[gains, shifts, &[*epsilon]]),
        Operation::MeanPool => (b'm', &[]),
        Operation::TanhGelu => (b'g', &[]),
        _ => return Err(ErrorKind::Unsupported.into()),
    };
    file.write_all(&[letter])?;
    arrays.iter().try_for_each(|values| write_floats(file, values))
}

fn read_operation(
    file: &mut impl Read,
    mapped: &MappedFile,
    units: &mut Range<usize>,
) -> io::Result<Operation> {
    let mut letter = [0];
    file.read_exact(&mut letter)?;
    let first = |values: Vec<f32>| values.first().copied().unwrap_or(0.0);
    Ok(match letter[0] {
        b'+' => Operation::Add,
        b'c' => Operation::AddConstant(read_floats(file)?),
        b'a' => Operation::Attention { heads: first(read_floats(file)?) as usize },
        b'b' => Operation::Bytes {
            window: Window::PIXEL,
            weights: ByteWeights::read_from(file, mapped, units)?,
        },
        b'd' => Operation::Dense { weights: read_floats(file)?, bias: read_floats(file)? },
        b'n' => Operation::LayerNorm {
            gains: read_floats(file)?,
            shifts: read_floats(file)?,
            epsilon: first(read_floats(file)?),
        },
        b'm' => Operation::MeanPool,
        b'g' => Operation::TanhGelu,
        _ => return Err(ErrorKind::InvalidData.into()),
    })
}
