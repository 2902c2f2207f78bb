//! Hadamard's transform with irregular signs. It keeps every dot product, and spreads each value over all others.

use super::{UNIT, UNIT_LINES, Unit};
use crate::simd::{LANES, Vector};

/// Each is ±1 over the root of the unit's size. Without them, a row's mean would gather in one value.
static SIGNS: Unit = {
    let mut signs = [[0.0; LANES]; UNIT_LINES];
    let mut state: u32 = 1;
    let mut place = 0;
    while place < UNIT {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        signs[place / LANES][place % LANES] = if state >> 31 == 0 { 0.0625 } else { -0.0625 };
        place += 1;
    }
    signs
};

/// What a unit's values are multiplied by, and what is then added, before they are mixed.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Rotation {
    factors: Unit,
    offsets: Unit,
}

impl Rotation {
    /// For each unit of a row, whose values first lose their `means` and get their `gains`.
    pub(super) fn of_row(means: &[f32], gains: &[f32]) -> Vec<Self> {
        let of_unit = |(means, gains): (&[f32], &[f32])| {
            let mut rotation = Self { factors: SIGNS, offsets: Unit::default() };
            let places = rotation
                .factors
                .as_flattened_mut()
                .iter_mut()
                .zip(rotation.offsets.as_flattened_mut());
            for ((factor, offset), (mean, gain)) in places.zip(means.iter().zip(gains)) {
                *factor *= gain;
                *offset = -mean * *factor;
            }
            rotation
        };
        means.chunks(UNIT).zip(gains.chunks(UNIT)).map(of_unit).collect()
    }
}

#[inline(always)]
pub(super) fn rotate<V: Vector>(unit: &Unit, rotation: &Rotation) -> [V; UNIT_LINES] {
    let mut lines = [V::splat(0.0); UNIT_LINES];
    for line in 0..UNIT_LINES {
        let factors = V::load(&rotation.factors[line]);
        lines[line] = V::load(&unit[line]).mul_add(factors, V::load(&rotation.offsets[line]));
    }
    // Shuffles bring each bit of a value's place to where whole lines can be added.
    let lines = mix_and_shuffle(mix_and_shuffle(mix_and_shuffle(mix_and_shuffle(lines))));
    mix::<V, 1>(mix::<V, 2>(mix::<V, 4>(mix::<V, 8>(lines))))
}

#[inline(always)]
fn mix_and_shuffle<V: Vector>(lines: [V; UNIT_LINES]) -> [V; UNIT_LINES] {
    let mut mixed = lines;
    for line in 0..UNIT_LINES / 2 {
        let (one, other) = (lines[line], lines[line + UNIT_LINES / 2]);
        [mixed[2 * line], mixed[2 * line + 1]] = (one + other).interleave(one - other);
    }
    mixed
}

#[inline(always)]
fn mix<V: Vector, const DISTANCE: usize>(lines: [V; UNIT_LINES]) -> [V; UNIT_LINES] {
    let mut mixed = lines;
    for pair in 0..UNIT_LINES / 2 {
        let line = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
        mixed[line] = lines[line] + lines[line + DISTANCE];
        mixed[line + DISTANCE] = lines[line] - lines[line + DISTANCE];
    }
    mixed
}
