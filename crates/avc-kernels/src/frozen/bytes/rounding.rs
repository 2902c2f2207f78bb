//! From floats to bytes.
//!
//! AVX2 adds two products into 16 bits, and is only fast if those sums go on in 16 bits. So the 16 terms in one lane of
//! a unit are a group, and both sides' groups are kept so short that their dot product fits. All other instruction sets
//! take the same bytes, and so give the same sums.

use super::rotation::rotate;
use super::{MOST_UNITS, PAIRS, UNIT, UNIT_LINES, Unit};
use crate::simd::{LANES, Vector};

/// A weight is stored with this added, since the instructions take one side without a sign.
pub(super) const OFFSET: i32 = 128;
/// The longest groups. Rounding adds at most 2 to each, and 152 x 215 is below 2^15.
const INPUT_LENGTH: f32 = 150.0;
const WEIGHT_LENGTH: f32 = 213.0;
/// Around this number, neighbouring floats are 1 apart, and the lowest bits are the integer.
const ROUNDER: f32 = (3 << 22) as f32;

/// One unit of an input's row.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct InputUnit {
    /// For each two lines, each lane's two bytes.
    pub(super) pairs: [[u16; LANES]; PAIRS],
    /// What cancels the weights' offset in each group, modulo 2^16.
    pub(super) starts: [u16; LANES],
}

/// Of one block of an input's row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scale {
    /// What a 1 stands for. It is NaN if any value is.
    pub(super) step: f32,
    /// What cancels the weights' offset in the whole block.
    pub(super) start: i32,
}

/// A block of a row, rotated.
pub(super) struct Block {
    units: [Unit; MOST_UNITS],
    count: usize,
}

impl Block {
    pub(super) fn of_units(count: usize) -> Self {
        Self { units: [[[0.0; LANES]; UNIT_LINES]; MOST_UNITS], count }
    }

    /// Takes the start of these values, and gives its longest group, and the largest size of a value or of a pair.
    #[inline(always)]
    fn load<V: Vector>(&mut self, values: &[f32], adds_pairs: bool) -> (f32, f32) {
        let zero = V::splat(0.0);
        let mut longest = zero;
        let mut largest = zero;
        let mut check = zero;
        for (place, unit) in self.units[..self.count].iter_mut().enumerate() {
            rotate::<V>(values.get(place * UNIT..).unwrap_or_default(), unit);
            let mut squares = zero;
            for [one, other] in unit.as_chunks().0 {
                let (one, other) = (V::load(one), V::load(other));
                squares = one.mul_add(one, other.mul_add(other, squares));
                let (one, other) = (one.at_least(zero - one), other.at_least(zero - other));
                largest =
                    largest.at_least(if adds_pairs { one + other } else { one.at_least(other) });
            }
            longest = longest.at_least(squares);
            check = squares.mul_add(zero, check);
        }
        (highest(longest).sqrt() + crate::simd::sum_lanes(check), highest(largest))
    }

    /// The sizes in a pair sum to at most 128, so that its two products with stored weights fit in 16 bits.
    #[inline(always)]
    pub(super) fn round_input<'a, V: Vector>(
        &mut self,
        values: &[f32],
        rounded: impl Iterator<Item = &'a mut InputUnit>,
    ) -> Scale {
        let (longest, largest) = self.load::<V>(values, true);
        let step = (longest / INPUT_LENGTH).max(largest / 126.9).max(1e-30);
        let factor = V::splat(step.recip());
        let mut total = V::splat(0.0);
        for (unit, rounded) in self.units[..self.count].iter().zip(rounded) {
            let mut sums = V::splat(0.0);
            for ([one, other], pair) in unit.as_chunks().0.iter().zip(&mut rounded.pairs) {
                let one = V::load(one).mul_add(factor, V::splat(ROUNDER));
                let other = V::load(other).mul_add(factor, V::splat(ROUNDER));
                sums = sums + (one - V::splat(ROUNDER)) + (other - V::splat(ROUNDER));
                let (low, high) = (bits_of(one), bits_of(other));
                for lane in 0..LANES {
                    pair[lane] = ((low[lane] & 0xff) | (high[lane] << 8)) as u16;
                }
            }
            let starts = bits_of(sums.mul_add(V::splat(-OFFSET as f32), V::splat(ROUNDER)));
            for (start, bits) in rounded.starts.iter_mut().zip(starts) {
                *start = bits as u16;
            }
            total = total + sums;
        }
        let step = if longest.is_finite() { step } else { f32::NAN };
        Scale { step, start: -OFFSET * crate::simd::sum_lanes(total) as i32 }
    }

    /// Gives what a 1 stands for. `rounded` gets each four terms, in the order in which the products read them.
    #[inline(always)]
    pub(super) fn round_weights<'a, V: Vector>(
        &mut self,
        values: &[f32],
        mut rounded: impl Iterator<Item = &'a mut [u8; 4]>,
    ) -> f32 {
        let (longest, largest) = self.load::<V>(values, false);
        let step = (longest / WEIGHT_LENGTH).max(largest / 127.0).max(1e-30);
        let factor = step.recip();
        let byte = |value: f32| (value * factor + (ROUNDER + OFFSET as f32)).to_bits() as u8;
        for unit in &self.units[..self.count] {
            for lane in (0..LANES).step_by(2) {
                for ([one, other], four) in unit.as_chunks().0.iter().zip(&mut rounded) {
                    *four = [
                        byte(one[lane]),
                        byte(other[lane]),
                        byte(one[lane + 1]),
                        byte(other[lane + 1]),
                    ];
                }
            }
        }
        if longest.is_finite() { step } else { f32::NAN }
    }
}

#[inline(always)]
fn bits_of<V: Vector>(vector: V) -> [u32; LANES] {
    let mut line = [0.0; LANES];
    vector.store(&mut line);
    let mut bits = [0; LANES];
    for lane in 0..LANES {
        bits[lane] = line[lane].to_bits();
    }
    bits
}

#[inline(always)]
fn highest<V: Vector>(mut vector: V) -> f32 {
    for _ in 0..LANES.ilog2() {
        let [first, second] = vector.interleave(vector);
        vector = first.at_least(second);
    }
    f32::from_bits(bits_of(vector)[0])
}
