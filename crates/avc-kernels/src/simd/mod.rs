//! A vector of 16 floats on each instruction set, and the dispatch between them.
//!
//! The width is one cache line everywhere, so buffers have one layout on every processor.

pub(crate) mod math;
mod registers;

use std::ops::{Add, Div, Mul, Sub};
use std::sync::LazyLock;

pub(crate) const LANES: usize = 16;

/// The floats that one vector loads and stores.
pub(crate) type Line = [f32; LANES];

pub(crate) trait Vector:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// Whether one register holds the whole vector, which leaves room for larger tiles.
    const WIDE: bool;

    fn splat(value: f32) -> Self;
    fn load(line: &Line) -> Self;
    fn store(self, line: &mut Line);
    /// `self * factor + addend`.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// NaN in `self` stays NaN, here and in `at_most`.
    fn at_least(self, low: Self) -> Self;
    fn at_most(self, high: Self) -> Self;
    /// The magnitude of `self`, which is not negative, with the sign of `sign`.
    fn with_sign_of(self, sign: Self) -> Self;
    /// The floats of both in turns, starting with `self`'s first.
    fn interleave(self, other: Self) -> [Self; 2];
    /// Moves the lowest bits of each float into its exponent.
    fn shift_into_exponent(self) -> Self;
    /// The lowest 16 bits of each float.
    fn low_bits(self) -> [u16; LANES];
}

/// The sum of a vector's floats.
#[inline(always)]
pub(crate) fn sum_lanes<V: Vector>(mut vector: V) -> f32 {
    for _ in 0..LANES.ilog2() {
        let [first, second] = vector.interleave(vector);
        vector = first + second;
    }
    first_lane(vector)
}

/// The highest of a vector's floats. It may drop NaN.
#[inline(always)]
pub(crate) fn highest_lane<V: Vector>(mut vector: V) -> f32 {
    for _ in 0..LANES.ilog2() {
        let [first, second] = vector.interleave(vector);
        vector = first.at_least(second);
    }
    first_lane(vector)
}

#[inline(always)]
fn first_lane<V: Vector>(vector: V) -> f32 {
    let mut lanes = [0.0; LANES];
    vector.store(&mut lanes);
    lanes[0]
}

/// Swaps the rows and the columns of a square, by four perfect shuffles.
#[inline(always)]
pub(crate) fn transpose<V: Vector>(square: [V; LANES]) -> [V; LANES] {
    shuffle(shuffle(shuffle(shuffle(square))))
}

#[inline(always)]
fn shuffle<V: Vector>(square: [V; LANES]) -> [V; LANES] {
    let mut shuffled = square;
    for row in 0..LANES / 2 {
        let [first, second] = square[row].interleave(square[row + LANES / 2]);
        shuffled[2 * row] = first;
        shuffled[2 * row + 1] = second;
    }
    shuffled
}

/// Asks for the line at any address to be brought into the second cache.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Work to be compiled for each instruction set. `run` and all that it calls on vectors must be
/// `#[inline(always)]` and outside closures, or they are compiled without the target's features.
pub(crate) trait Kernel {
    fn run<V: Vector>(self);
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

impl Isa {
    /// The instruction sets that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Isa> {
        [
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx512f").then_some(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"))
                .then_some(Set::Avx2),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(Set::Neon),
            Some(Set::Portable),
        ]
        .into_iter()
        .flatten()
        .map(Isa)
    }

    /// The fastest instruction set that this processor has. For benchmarks, `AVC_KERNELS=avx2` holds it to AVX2.
    pub fn best() -> Isa {
        Self::available()
            .find(|isa| !(isa.is_wide() && Self::is_held_to_avx2()))
            .unwrap_or(Isa(Set::Portable))
    }

    pub(crate) fn is_held_to_avx2() -> bool {
        static IS_HELD: LazyLock<bool> =
            LazyLock::new(|| std::env::var_os("AVC_KERNELS").is_some_and(|set| set == "avx2"));
        *IS_HELD
    }

    /// [`Vector::WIDE`] of its vectors.
    pub(crate) fn is_wide(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Set::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    pub(crate) fn is_portable(self) -> bool {
        self.0 == Set::Portable
    }

    pub(crate) fn run(self, kernel: impl Kernel) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `available` makes this value, after detecting the feature.
            Set::Avx512 => unsafe { with_avx512(kernel) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Avx2 => unsafe { with_avx2(kernel) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            Set::Neon => unsafe { with_neon(kernel) },
            Set::Portable => portably(kernel),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn with_avx512(kernel: impl Kernel) {
    kernel.run::<registers::Avx512>();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn with_avx2(kernel: impl Kernel) {
    kernel.run::<registers::Avx2>();
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
fn with_neon(kernel: impl Kernel) {
    kernel.run::<registers::Neon>();
}

#[inline(never)]
fn portably(kernel: impl Kernel) {
    kernel.run::<registers::Portable>();
}
