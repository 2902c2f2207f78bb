//! From floats to bytes.
//!
//! AVX2 adds two products into 16 bits, and is only fast if those sums go on in 16 bits. So the 16 terms in one lane of
//! a unit are a group, and both sides' groups are kept so short that their dot product fits. All other instruction sets
//! take the same bytes, and so give the same sums.

use super::rotation::{Rotation, rotate};
use super::{MOST_UNITS, PAIRS, UNIT_LINES, Unit};
use crate::simd::{LANES, Vector, highest_lane, sum_lanes};

/// A weight is stored with this added, since the instructions take one side without a sign.
pub(super) const OFFSET: i32 = 128;
/// Rounding adds at most 2 to each group's length, and 152 x 215 is below 2^15. The sizes in a pair of inputs sum to at
/// most 128, so that its two products with stored weights fit in 16 bits.
const INPUT_LIMITS: Limits = Limits { length: 150.0, size: 126.9, adds_pairs: true };
const WEIGHT_LIMITS: Limits = Limits { length: 213.0, size: 127.0, adds_pairs: false };
/// Its square is still a normal float.
const LEAST_STEP: f32 = 1e-18;
/// Around this number, neighbouring floats are 1 apart, and the lowest bits are the integer.
const ROUNDER: f32 = (3 << 22) as f32;

/// What a block's integers must stay below.
#[derive(Clone, Copy)]
struct Limits {
    /// The length of a group.
    length: f32,
    /// The size of a value, or if it `adds_pairs`, the sum of two lines' sizes.
    size: f32,
    adds_pairs: bool,
}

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

    /// Takes the start of these values, and gives the smallest step by which they keep within the limits.
    #[inline(always)]
    fn load<V: Vector>(&mut self, values: &[f32], rotations: &[Rotation], limits: Limits) -> f32 {
        let zero = V::splat(0.0);
        let mut longest = zero;
        let mut largest = zero;
        let (whole, rest) = values.as_chunks::<LANES>().0.as_chunks::<UNIT_LINES>();
        for (place, unit) in self.units[..self.count].iter_mut().enumerate() {
            let values = match whole.get(place) {
                Some(values) => values,
                None => {
                    unit.fill([0.0; LANES]);
                    unit[..rest.len()].copy_from_slice(rest);
                    &*unit
                }
            };
            let lines = rotate::<V>(values, &rotations[place]);
            let mut squares = zero;
            for pair in 0..PAIRS {
                let (one, other) = (lines[2 * pair], lines[2 * pair + 1]);
                one.store(&mut unit[2 * pair]);
                other.store(&mut unit[2 * pair + 1]);
                squares = squares + one.mul_add(one, other * other);
                let (one, other) = (one.at_least(zero - one), other.at_least(zero - other));
                largest = largest.at_least(if limits.adds_pairs {
                    one + other
                } else {
                    one.at_least(other)
                });
            }
            longest = longest.at_least(squares);
        }
        let for_size = largest * V::splat(limits.size.recip());
        let for_length_squared = longest * V::splat(limits.length.powi(-2));
        highest_lane(for_length_squared.at_least(for_size * for_size)).sqrt().max(LEAST_STEP)
    }

    #[inline(always)]
    pub(super) fn round_input<'a, V: Vector>(
        &mut self,
        values: &[f32],
        rotations: &[Rotation],
        rounded: impl Iterator<Item = &'a mut InputUnit>,
    ) -> Scale {
        let step = self.load::<V>(values, rotations, INPUT_LIMITS);
        let factor = V::splat(step.recip());
        let rounder = V::splat(ROUNDER);
        let mut total = V::splat(0.0);
        for (unit, rounded) in self.units[..self.count].iter().zip(rounded) {
            let mut sums = V::splat(0.0);
            for ([one, other], pair) in unit.as_chunks().0.iter().zip(&mut rounded.pairs) {
                let low = V::load(one).mul_add(factor, rounder) - rounder;
                let high = V::load(other).mul_add(factor, rounder) - rounder;
                sums = sums + (low + high);
                // With 128 more, a negative low byte borrows nothing from the high one.
                *pair = high.mul_add(V::splat(256.0), low + V::splat(ROUNDER + 128.0)).low_bits();
                for bytes in pair {
                    *bytes ^= 128;
                }
            }
            rounded.starts = sums.mul_add(V::splat(-OFFSET as f32), rounder).low_bits();
            total = total + sums;
        }
        let total = sum_lanes(total);
        Scale { step: if total.is_nan() { f32::NAN } else { step }, start: -OFFSET * total as i32 }
    }

    /// Gives what a 1 stands for. `rounded` gets each four terms, in the order in which the products read them.
    #[inline(always)]
    pub(super) fn round_weights<'a, V: Vector>(
        &mut self,
        values: &[f32],
        rotations: &[Rotation],
        mut rounded: impl Iterator<Item = &'a mut [u8; 4]>,
    ) -> f32 {
        let step = self.load::<V>(values, rotations, WEIGHT_LIMITS);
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
        if values.iter().all(|value| value.is_finite()) { step } else { f32::NAN }
    }
}
