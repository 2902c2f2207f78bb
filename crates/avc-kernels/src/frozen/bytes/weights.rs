//! A layer's weights, rounded and packed.

use std::io::{self, Read, Write};
use std::ops::Range;

use super::mapped::{MappedFile, Units};
use super::products::Multiplier;
use super::rotation::Rotation;
use super::rounding::Block;
use super::{Blocks, PANEL, PANEL_STRIPS, UNIT, WeightLine, WeightUnit};
use crate::frozen::stored::{read_floats, read_number, write_floats, write_number};
use crate::simd::{Isa, Kernel, LANES, Line, Vector};

/// How a layer's input is centred and scaled before it is rounded. The weights undo that, so it changes only the
/// rounding's error, which is least where each channel is about as large as its weights.
#[derive(Clone, Debug)]
pub struct Balance {
    /// What each term loses.
    pub means: Vec<f32>,
    /// What it is then multiplied by.
    pub gains: Vec<f32>,
}

/// A layer's rounded weights, packed in the order in which they are read.
#[derive(Clone, Debug)]
pub struct ByteWeights {
    pub(super) terms: usize,
    pub(super) outputs: usize,
    /// By panel, block, strip, and unit of the block.
    pub(super) units: Units,
    /// What a 1 stands for, by panel, block and strip.
    pub(super) steps: Vec<Line>,
    pub(super) bias: Vec<Line>,
    pub(super) balance: Balance,
}

impl ByteWeights {
    /// Whether this instruction set multiplies bytes faster than floats.
    pub fn are_faster_on(isa: Isa) -> bool {
        !Multiplier::best(isa).is_plain()
    }

    /// `weights` are `[output, term]`. `None` unless the terms are whole vectors, and at least 256.
    pub fn new(weights: &[f32], bias: &[f32]) -> Option<Self> {
        let terms = weights.len().checked_div(bias.len())?;
        Self::balanced(weights, bias, Balance { means: vec![0.0; terms], gains: vec![1.0; terms] })
    }

    /// Like [`new`](Self::new), for inputs of which more is known. `None` also if `balance` is for other terms.
    pub fn balanced(weights: &[f32], bias: &[f32], balance: Balance) -> Option<Self> {
        let mut packed = Self::without_units(bias.len(), balance)
            .filter(|packed| packed.terms * bias.len() == weights.len())?;
        let rows = weights.chunks(packed.terms).zip(bias);
        for (own, (row, &bias)) in packed.bias.as_flattened_mut().iter_mut().zip(rows) {
            let of_means =
                row.iter().zip(&packed.balance.means).map(|(weight, mean)| weight * mean);
            *own = bias + of_means.sum::<f32>();
        }
        let mut units = vec![WeightUnit::default(); packed.unit_count()];
        Isa::best().run(Packing { weights, packed: &mut packed, units: &mut units });
        Some(Self { units: Units::Own(units), ..packed })
    }

    fn without_units(outputs: usize, balance: Balance) -> Option<Self> {
        let terms = balance.means.len();
        if terms < UNIT
            || terms != balance.gains.len()
            || !terms.is_multiple_of(LANES)
            || !(1..1 << 28).contains(&terms.checked_mul(outputs)?)
        {
            return None;
        }
        let blocks = Blocks::of(terms);
        let strips = outputs.div_ceil(PANEL) * PANEL_STRIPS;
        Some(Self {
            terms,
            outputs,
            units: Units::Own(Vec::new()),
            steps: vec![[0.0; LANES]; strips * blocks.count],
            bias: vec![[0.0; LANES]; strips],
            balance,
        })
    }

    pub(in crate::frozen) fn terms(&self) -> usize {
        self.terms
    }

    pub(in crate::frozen) fn outputs(&self) -> usize {
        self.outputs
    }

    fn unit_count(&self) -> usize {
        self.steps.len() * Blocks::of(self.terms).units
    }

    /// The size of the rounded weights, which is whole cache lines.
    pub(in crate::frozen) fn unit_bytes(&self) -> usize {
        self.unit_count() * size_of::<WeightUnit>()
    }

    /// The place of a strip's block among the steps.
    pub(super) fn place_of(&self, strip: usize, block: usize) -> usize {
        (strip / PANEL_STRIPS * Blocks::of(self.terms).count + block) * PANEL_STRIPS
            + strip % PANEL_STRIPS
    }

    pub(in crate::frozen) fn write_units(&self, file: &mut impl Write) -> io::Result<()> {
        let lines = self.units.as_slice().as_flattened().as_flattened();
        lines.iter().try_for_each(|WeightLine(line)| file.write_all(line.as_flattened()))
    }

    /// All but the units.
    pub(in crate::frozen) fn write_to(&self, file: &mut impl Write) -> io::Result<()> {
        write_floats(file, &self.balance.means)?;
        write_floats(file, &self.balance.gains)?;
        write_number(file, self.outputs)?;
        write_floats(file, self.steps.as_flattened())?;
        write_floats(file, self.bias.as_flattened())
    }

    /// Its units are the first of the `unused` bytes of the mapped file.
    pub(in crate::frozen) fn read_from(
        file: &mut impl Read,
        mapped: &MappedFile,
        unused: &mut Range<usize>,
    ) -> io::Result<Self> {
        let balance = Balance { means: read_floats(file)?, gains: read_floats(file)? };
        let mut packed = Self::without_units(read_number(file)?, balance)
            .filter(|packed| packed.unit_bytes() <= unused.len())
            .ok_or(io::ErrorKind::InvalidData)?;
        for lines in [&mut packed.steps, &mut packed.bias] {
            let values = read_floats(file)?;
            if values.len() != lines.len() * LANES {
                return Err(io::ErrorKind::InvalidData.into());
            }
            lines.as_flattened_mut().copy_from_slice(&values);
        }
        let own = unused.start..unused.start + packed.unit_bytes();
        unused.start = own.end;
        Ok(Self { units: Units::Mapped(mapped.clone(), own), ..packed })
    }
}

struct Packing<'a> {
    weights: &'a [f32],
    packed: &'a mut ByteWeights,
    units: &'a mut [WeightUnit],
}

impl Kernel for Packing<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { weights, packed, units } = self;
        let blocks = Blocks::of(packed.terms);
        let mut rotated = Block::of_units(blocks.units);
        let inverse_gains = Vec::from_iter(packed.balance.gains.iter().map(|gain| gain.recip()));
        let rotations = Rotation::of_row(&vec![0.0; packed.terms], &inverse_gains);
        for (output, row) in weights.chunks(packed.terms).enumerate() {
            for (block, values) in row.chunks(blocks.units * UNIT).enumerate() {
                let place = packed.place_of(output / LANES, block);
                let lines = units[place * blocks.units..].as_flattened_mut().as_flattened_mut();
                let own = lines.iter_mut().map(|WeightLine(line)| &mut line[output % LANES]);
                packed.steps[place][output % LANES] =
                    rotated.round_weights::<V>(values, &rotations[block * blocks.units..], own);
            }
        }
    }
}
