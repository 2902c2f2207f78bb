//! [`Vector`] as an array of each instruction set's registers.
//!
//! Only `Isa::run` names these types, and only where the processor has their instructions. That is
//! what makes the intrinsics sound behind safe methods.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Div, Mul, Sub};

use super::{LANES, Line, Vector};

/// A method that applies an operation to each register of its arguments.
macro_rules! each_register {
    ($method:ident($($argument:ident),*) = $operation:expr) => {
        #[inline(always)]
        #[allow(unused_unsafe)]
        fn $method(mut self $(, $argument: Self)*) -> Self {
            for index in 0..self.0.len() {
                // SAFETY: the processor has this instruction; see the module's comment.
                self.0[index] = unsafe { $operation(self.0[index] $(, $argument.0[index])*) };
            }
            self
        }
    };
}

macro_rules! vector {
    ($name:ident = [$register:ty; $count:literal], $add:expr, $sub:expr, $mul:expr, $div:expr,
     $mul_add:expr, $max:expr, $min:expr, $with_sign:expr, $shift:expr,
     $interleave:expr, $low_bits:expr) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name([$register; $count]);

        impl Add for $name {
            type Output = Self;
            each_register!(add(other) = $add);
        }
        impl Sub for $name {
            type Output = Self;
            each_register!(sub(other) = $sub);
        }
        impl Mul for $name {
            type Output = Self;
            each_register!(mul(other) = $mul);
        }
        impl Div for $name {
            type Output = Self;
            each_register!(div(other) = $div);
        }

        impl Vector for $name {
            const WIDE: bool = $count == 1;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                Self::load(&[value; LANES])
            }

            #[inline(always)]
            fn load(line: &Line) -> Self {
                // SAFETY: both types are 16 floats, and every bit pattern is valid in each.
                unsafe { transmute::<Line, Self>(*line) }
            }

            #[inline(always)]
            fn store(self, line: &mut Line) {
                // SAFETY: as in `load`.
                *line = unsafe { transmute::<Self, Line>(self) };
            }

            each_register!(mul_add(factor, addend) = $mul_add);
            each_register!(with_sign_of(sign) = $with_sign);
            each_register!(shift_into_exponent() = $shift);

            #[inline(always)]
            #[allow(unused_unsafe)]
            fn low_bits(self) -> [u16; LANES] {
                // SAFETY: as in `each_register`.
                unsafe { $low_bits(self.0) }
            }

            #[inline(always)]
            #[allow(unused_unsafe)]
            fn interleave(self, other: Self) -> [Self; 2] {
                let mut both = [self; 2];
                for index in 0..$count {
                    // SAFETY: as in `each_register`.
                    let pair = unsafe { $interleave(self.0[index], other.0[index]) };
                    for (place, register) in (2 * index..).zip(pair) {
                        let vector = place / $count;
                        both[vector].0[place - vector * $count] = register;
                    }
                }
                both
            }

            // x86 returns its second operand when either is NaN, so the bound goes first.
            #[inline(always)]
            fn at_least(self, low: Self) -> Self {
                low.max(self)
            }

            #[inline(always)]
            fn at_most(self, high: Self) -> Self {
                high.min(self)
            }
        }

        impl $name {
            each_register!(max(other) = $max);
            each_register!(min(other) = $min);
        }
    };
}

#[cfg(target_arch = "x86_64")]
vector!(
    Avx512 = [__m512; 1],
    _mm512_add_ps,
    _mm512_sub_ps,
    _mm512_mul_ps,
    _mm512_div_ps,
    _mm512_fmadd_ps,
    _mm512_max_ps,
    _mm512_min_ps,
    avx512_with_sign,
    avx512_shift,
    avx512_interleave,
    avx512_low_bits
);

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx512f")]
fn avx512_low_bits([register]: [__m512; 1]) -> [u16; LANES] {
    let narrowed = _mm512_cvtepi32_epi16(_mm512_castps_si512(register));
    // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
    unsafe { transmute::<__m256i, [u16; LANES]>(narrowed) }
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx512f")]
fn avx512_interleave(a: __m512, b: __m512) -> [__m512; 2] {
    let first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    let second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
    [_mm512_permutex2var_ps(a, first, b), _mm512_permutex2var_ps(a, second, b)]
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx512f")]
fn avx512_with_sign(value: __m512, sign: __m512) -> __m512 {
    let sign = _mm512_and_si512(_mm512_castps_si512(sign), _mm512_set1_epi32(i32::MIN));
    _mm512_castsi512_ps(_mm512_or_si512(_mm512_castps_si512(value), sign))
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx512f")]
fn avx512_shift(value: __m512) -> __m512 {
    _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(value)))
}

#[cfg(target_arch = "x86_64")]
vector!(
    Avx2 = [__m256; 2],
    _mm256_add_ps,
    _mm256_sub_ps,
    _mm256_mul_ps,
    _mm256_div_ps,
    _mm256_fmadd_ps,
    _mm256_max_ps,
    _mm256_min_ps,
    avx2_with_sign,
    avx2_shift,
    avx2_interleave,
    avx2_low_bits
);

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn avx2_low_bits([first, second]: [__m256; 2]) -> [u16; LANES] {
    let mask = _mm256_set1_epi32(0xffff);
    let first = _mm256_and_si256(_mm256_castps_si256(first), mask);
    let second = _mm256_and_si256(_mm256_castps_si256(second), mask);
    // Packing works within each half of a register.
    let narrowed = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(first, second));
    // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
    unsafe { transmute::<__m256i, [u16; LANES]>(narrowed) }
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn avx2_interleave(a: __m256, b: __m256) -> [__m256; 2] {
    // Unpacking works within each half of a register.
    let low = _mm256_unpacklo_ps(a, b);
    let high = _mm256_unpackhi_ps(a, b);
    [_mm256_permute2f128_ps::<0x20>(low, high), _mm256_permute2f128_ps::<0x31>(low, high)]
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn avx2_with_sign(value: __m256, sign: __m256) -> __m256 {
    _mm256_or_ps(value, _mm256_and_ps(sign, _mm256_set1_ps(-0.0)))
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn avx2_shift(value: __m256) -> __m256 {
    _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(value)))
}

#[cfg(target_arch = "aarch64")]
vector!(
    Neon = [float32x4_t; 4],
    vaddq_f32,
    vsubq_f32,
    vmulq_f32,
    vdivq_f32,
    |a, b, c| vfmaq_f32(c, a, b),
    vmaxq_f32,
    vminq_f32,
    |value, sign| vbslq_f32(vdupq_n_u32(1 << 31), sign, value),
    |value| vreinterpretq_f32_u32(vshlq_n_u32::<23>(vreinterpretq_u32_f32(value))),
    |a, b| [vzip1q_f32(a, b), vzip2q_f32(a, b)],
    |registers| plain_low_bits(transmute::<[float32x4_t; 4], Line>(registers))
);

vector!(
    Portable = [f32; 16],
    Add::add,
    Sub::sub,
    Mul::mul,
    Div::div,
    |a: f32, b: f32, c: f32| a * b + c,
    |a: f32, b: f32| if a > b { a } else { b },
    |a: f32, b: f32| if a < b { a } else { b },
    f32::copysign,
    |value: f32| f32::from_bits(value.to_bits() << 23),
    |a: f32, b: f32| [a, b],
    plain_low_bits
);

#[inline(always)]
fn plain_low_bits(line: Line) -> [u16; LANES] {
    line.map(|value| value.to_bits() as u16)
}
