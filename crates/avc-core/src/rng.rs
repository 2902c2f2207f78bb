use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Random numbers fixed by a seed, a purpose and an index.
///
/// Work that draws from a stream of its own gives the same result in any order, on any thread and
/// after resuming. The values for a seed are API, so the distributions are defined here.
///
/// ```
/// use avc_core::SeededRng;
///
/// let first_draw = |index| SeededRng::new(7, "dropout", index).bits();
/// assert_eq!(first_draw(3), first_draw(3));
/// assert_ne!(first_draw(3), first_draw(4));
/// ```
#[derive(Clone, Debug)]
pub struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    /// The stream for the `index`-th use of `purpose` in a run.
    pub fn new(seed: u64, purpose: &str, index: u64) -> Self {
        let words = purpose.bytes().map(u64::from).chain([index]);
        let mut state = Xoshiro256PlusPlus::seed_from_u64(seed);
        for word in words {
            state = Xoshiro256PlusPlus::seed_from_u64(state.next_u64() ^ word);
        }
        Self(state)
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `low..high`.
    #[inline]
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        // An `f64` holds 53 bits exactly.
        let share = (self.bits() >> 11) as f64 / (1u64 << 53) as f64;
        low + (high - low) * share
    }

    /// Uniform in `0..count`; 0 if that is empty.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// Normal with mean 0 and deviation 1: `sqrt(-2 ln(1 - u)) cos(2π v)`, with u and v uniform in 0..1.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * (1.0 - self.uniform(0.0, 1.0)).ln()).sqrt();
        radius * self.uniform(0.0, std::f64::consts::TAU).cos()
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
