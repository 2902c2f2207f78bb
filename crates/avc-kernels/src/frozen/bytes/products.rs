//! A tile's sums of products of bytes, on each instruction set. All give the same integers.
#![allow(clippy::needless_range_loop, reason = "constant indices keep the sums in registers")]

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use std::mem::transmute;

use super::rounding::{InputUnit, Scale};
use super::{GROUPS, PAIRS, ROWS, WeightLine};
use crate::simd::{Isa, LANES, prefetch};

/// One strip's sums, for each row.
pub(super) type Sums = [[i32; LANES]; ROWS];

/// The instructions that multiply bytes. Only [`available`](Self::available) makes one, after detecting them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Multiplier(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Vnni512,
    #[cfg(target_arch = "x86_64")]
    Vnni256,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Dot,
    Plain,
}

/// One block of some rows, and of some strips of weights one after another.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub(super) inputs: &'a [[InputUnit; ROWS]],
    pub(super) scales: &'a [Scale; ROWS],
    pub(super) weights: &'a [[[WeightLine; PAIRS]; GROUPS]],
    /// Weights that are needed later, and are fetched meanwhile.
    pub(super) ahead: *const WeightLine,
}

impl Multiplier {
    /// The fastest first.
    pub(super) fn available(isa: Isa) -> impl Iterator<Item = Self> {
        let is_vectorised = !isa.is_portable();
        [
            #[cfg(target_arch = "x86_64")]
            (isa.is_wide() && is_x86_feature_detected!("avx512vnni")).then_some(Set::Vnni512),
            #[cfg(target_arch = "x86_64")]
            (is_vectorised && !Isa::is_held_to_avx2() && is_x86_feature_detected!("avxvnni"))
                .then_some(Set::Vnni256),
            #[cfg(target_arch = "x86_64")]
            (is_vectorised && is_x86_feature_detected!("avx2")).then_some(Set::Avx2),
            #[cfg(target_arch = "aarch64")]
            (is_vectorised && std::arch::is_aarch64_feature_detected!("dotprod"))
                .then_some(Set::Dot),
            Some(Set::Plain),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    pub(super) fn best(isa: Isa) -> Self {
        Self::available(isa).next().unwrap_or(Self(Set::Plain))
    }

    pub(super) fn is_plain(self) -> bool {
        self.0 == Set::Plain
    }

    /// Whether its registers hold the sums of several strips.
    pub(super) fn is_wide(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Set::Vnni512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// The lines that a tile of so many strips fetches ahead for each unit.
    pub(super) fn fetched_lines(strips: usize) -> usize {
        GROUPS * strips.div_ceil(2)
    }

    /// Only a wide one takes more than one strip.
    #[inline(always)]
    pub(super) fn multiply<const STRIPS: usize>(self, tile: Tile) -> [Sums; STRIPS] {
        assert!(STRIPS == 1 || self.is_wide());
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor has these instructions; see the type's comment.
            Set::Vnni512 => unsafe { with_vnni_512(tile) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Vnni256 => [unsafe { with_vnni_256(tile) }; STRIPS],
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Avx2 => [unsafe { with_avx2(tile) }; STRIPS],
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            Set::Dot => [unsafe { with_dot(tile) }; STRIPS],
            Set::Plain => [plainly(tile); STRIPS],
        }
    }
}

/// The four bytes of two neighbouring lanes.
#[inline(always)]
fn four_of(line: &[u16; LANES], group: usize) -> i32 {
    let [low, high] = line.as_chunks::<2>().0[group];
    (u32::from(low) | (u32::from(high) << 16)).cast_signed()
}

fn plainly(Tile { inputs, scales, weights, ahead }: Tile) -> Sums {
    prefetch(ahead.cast());
    let mut sums = [[0; LANES]; ROWS];
    for row in 0..ROWS {
        sums[row] = [scales[row].start; LANES];
        for (input, weights) in inputs.iter().zip(weights) {
            for (place, WeightLine(outputs)) in weights.as_flattened().iter().enumerate() {
                let terms = four_of(&input[row].pairs[place % PAIRS], place / PAIRS).to_le_bytes();
                for (sum, own) in sums[row].iter_mut().zip(outputs) {
                    *sum += (0..4)
                        .map(|term| i32::from(own[term]) * i32::from(terms[term].cast_signed()))
                        .sum::<i32>();
                }
            }
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512vnni")]
fn with_vnni_512<const STRIPS: usize>(
    Tile { inputs, scales, weights, mut ahead }: Tile,
) -> [Sums; STRIPS] {
    let mut totals = [[_mm512_setzero_si512(); ROWS]; STRIPS];
    for row in 0..ROWS {
        for strip in 0..STRIPS {
            totals[strip][row] = _mm512_set1_epi32(scales[row].start);
        }
    }
    for (unit, input) in inputs.iter().enumerate() {
        let mut strips = [&weights[unit]; STRIPS];
        for strip in 1..STRIPS {
            strips[strip] = &weights[strip * inputs.len() + unit];
        }
        for group in 0..GROUPS {
            for _ in 0..STRIPS.div_ceil(2) {
                prefetch(ahead.cast());
                ahead = ahead.wrapping_add(1);
            }
            for pair in 0..PAIRS {
                let mut lines = [_mm512_setzero_si512(); STRIPS];
                for strip in 0..STRIPS {
                    // SAFETY: both types are 64 bytes, and every bit pattern is valid in each.
                    lines[strip] =
                        unsafe { transmute::<WeightLine, __m512i>(strips[strip][group][pair]) };
                }
                for row in 0..ROWS {
                    let terms = _mm512_set1_epi32(four_of(&input[row].pairs[pair], group));
                    for strip in 0..STRIPS {
                        totals[strip][row] =
                            _mm512_dpbusd_epi32(totals[strip][row], lines[strip], terms);
                    }
                }
            }
        }
    }
    // SAFETY: a register is 16 integers.
    totals.map(|rows| unsafe { transmute::<[__m512i; ROWS], Sums>(rows) })
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn halves_of(line: WeightLine) -> [__m256i; 2] {
    // SAFETY: both types are 64 bytes, and every bit pattern is valid in each.
    unsafe { transmute::<WeightLine, [__m256i; 2]>(line) }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn sums_of(totals: [[__m256i; 2]; ROWS]) -> Sums {
    // SAFETY: two registers are 16 integers.
    unsafe { transmute::<[[__m256i; 2]; ROWS], Sums>(totals) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,avxvnni")]
fn with_vnni_256(Tile { inputs, scales, weights, mut ahead }: Tile) -> Sums {
    let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
    for row in 0..ROWS {
        totals[row] = [_mm256_set1_epi32(scales[row].start); 2];
    }
    for (input, weights) in inputs.iter().zip(weights) {
        for group in 0..GROUPS {
            prefetch(ahead.cast());
            ahead = ahead.wrapping_add(1);
            for pair in 0..PAIRS {
                let halves = halves_of(weights[group][pair]);
                for row in 0..ROWS {
                    let terms = _mm256_set1_epi32(four_of(&input[row].pairs[pair], group));
                    for half in 0..2 {
                        totals[row][half] =
                            _mm256_dpbusd_avx_epi32(totals[row][half], halves[half], terms);
                    }
                }
            }
        }
    }
    sums_of(totals)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(Tile { inputs, weights, mut ahead, .. }: Tile) -> Sums {
    let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
    // If the compiler knew any bound of that loop, it would unroll it and run out of registers.
    let pairs = std::hint::black_box(PAIRS);
    for (input, weights) in inputs.iter().zip(weights) {
        for group in 0..GROUPS {
            prefetch(ahead.cast());
            ahead = ahead.wrapping_add(1);
            // These wrap around on the way, and end on the true sums.
            let mut short = [[_mm256_setzero_si256(); 2]; ROWS];
            for row in 0..ROWS {
                short[row] = [_mm256_set1_epi32(four_of(&input[row].starts, group)); 2];
            }
            for pair in 0..pairs {
                // SAFETY: `pair` is below `PAIRS`.
                let halves = halves_of(unsafe { *weights[group].as_ptr().add(pair) });
                for row in 0..ROWS {
                    // SAFETY: as above.
                    let line = unsafe { &*input[row].pairs.as_ptr().add(pair) };
                    let terms = _mm256_set1_epi32(four_of(line, group));
                    for half in 0..2 {
                        short[row][half] = _mm256_add_epi16(
                            short[row][half],
                            _mm256_maddubs_epi16(halves[half], terms),
                        );
                    }
                }
            }
            for row in 0..ROWS {
                for half in 0..2 {
                    let long = _mm256_madd_epi16(short[row][half], _mm256_set1_epi16(1));
                    totals[row][half] = _mm256_add_epi32(totals[row][half], long);
                }
            }
        }
    }
    sums_of(totals)
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon,dotprod")]
fn with_dot(Tile { inputs, weights, .. }: Tile) -> Sums {
    let mut totals = [[vdupq_n_s32(0); 4]; ROWS];
    for (input, weights) in inputs.iter().zip(weights) {
        for group in 0..GROUPS {
            for pair in 0..PAIRS {
                // SAFETY: both types are 64 bytes, and every bit pattern is valid in each.
                let mut quarters =
                    unsafe { transmute::<WeightLine, [int8x16_t; 4]>(weights[group][pair]) };
                for quarter in &mut quarters {
                    // It takes both sides with their signs, so the offset goes.
                    *quarter = veorq_s8(*quarter, vdupq_n_s8(i8::MIN));
                }
                for row in 0..ROWS {
                    let terms = vdupq_n_s32(four_of(&input[row].pairs[pair], group));
                    for quarter in 0..4 {
                        // SAFETY: it touches only these registers. Its intrinsic is not stable yet.
                        unsafe {
                            std::arch::asm!(
                                "sdot {total:v}.4s, {weights:v}.16b, {terms:v}.16b",
                                total = inout(vreg) totals[row][quarter],
                                weights = in(vreg) quarters[quarter],
                                terms = in(vreg) terms,
                                options(pure, nomem, nostack, preserves_flags),
                            );
                        }
                    }
                }
            }
        }
    }
    // SAFETY: four registers are 16 integers.
    unsafe { transmute::<[[int32x4_t; 4]; ROWS], Sums>(totals) }
}
