//! Activations, each within 4e-7 of the exact function (times |x| for GeLU).

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use super::Vector;

#[inline(always)]
fn polynomial<V: Vector, const N: usize>(x: V, highest_first: [f32; N]) -> V {
    let mut sum = V::splat(highest_first[0]);
    for &coefficient in &highest_first[1..] {
        sum = sum.mul_add(x, V::splat(coefficient));
    }
    sum
}

/// `2^x`, with `x` held within ±40 so that no later product is subnormal.
#[inline(always)]
pub(crate) fn exp2<V: Vector>(x: V) -> V {
    // Adding this rounds to an integer, and leaves the biased exponent in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    const MINIMAX: [f32; 6] =
        [0.001_326_472_7, 0.009_671_513, 0.055_507_336, 0.240_222_42, 0.693_146_97, 1.0];
    let x = x.at_least(V::splat(-40.0)).at_most(V::splat(40.0));
    let rounded = x + V::splat(ROUNDER);
    let fraction = x - (rounded - V::splat(ROUNDER));
    polynomial(fraction, MINIMAX) * rounded.shift_into_exponent()
}

#[inline(always)]
pub(crate) fn sigmoid<V: Vector>(x: V) -> V {
    V::splat(1.0) / (V::splat(1.0) + exp2(x * V::splat(-LOG2_E)))
}

#[inline(always)]
pub(crate) fn tanh<V: Vector>(x: V) -> V {
    let decay = exp2(x * V::splat(-2.0 * LOG2_E));
    (V::splat(1.0) - decay) / (V::splat(1.0) + decay)
}

/// GeLU in its erf form, and its derivative. erf is Abramowitz and Stegun's formula 7.1.26.
#[inline(always)]
pub(crate) fn gelu<V: Vector>(x: V) -> (V, V) {
    const HALF_ERFC: [f32; 6] =
        [0.530_702_7, -0.726_576, 0.710_706_9, -0.142_248_37, 0.127_414_8, 0.0];
    const NORMAL_PEAK: f32 = 0.398_942_3;
    let one = V::splat(1.0);
    let half = V::splat(0.5);
    let magnitude = x.at_least(V::splat(0.0) - x);
    let bell = exp2(x * x * V::splat(-0.5 * LOG2_E));
    let t = one / magnitude.mul_add(V::splat(0.327_591_1 * FRAC_1_SQRT_2), one);
    let inner = (half - polynomial(t, HALF_ERFC) * bell).at_least(V::splat(0.0));
    let below = half + inner.with_sign_of(x);
    (x * below, (x * V::splat(NORMAL_PEAK)).mul_add(bell, below))
}

/// `x (1 + tanh(√(2/π) (x + 0.044715 x³))) / 2`.
#[inline(always)]
pub(crate) fn tanh_gelu<V: Vector>(x: V) -> V {
    const TWICE_THE_ROOT: f32 = 1.595_769;
    let slope = (x * x).mul_add(V::splat(0.044_715 * TWICE_THE_ROOT), V::splat(TWICE_THE_ROOT));
    x * sigmoid(x * slope)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Isa, Kernel, LANES, Line};

    struct Activate<'a>(f32, &'a mut [Line; 4]);

    impl Kernel for Activate<'_> {
        #[inline(always)]
        fn run<V: Vector>(self) {
            let x = V::splat(self.0);
            for (value, line) in [sigmoid(x), tanh(x), gelu(x).0, gelu(x).1].iter().zip(self.1) {
                value.store(line);
            }
        }
    }

    fn activate(isa: Isa, x: f32) -> [f64; 4] {
        let mut lines = [[0.0; LANES]; 4];
        isa.run(Activate(x, &mut lines));
        lines.map(|line| f64::from(line[LANES - 1]))
    }

    #[test]
    fn activations_keep_their_error_bound() {
        let density = |x: f64| (-0.5 * x * x).exp() / std::f64::consts::TAU.sqrt();
        const STEP: f64 = 1.0 / 256.0;
        for isa in Isa::available() {
            let mut below = 0.0;
            for x in (-25_600..25_600).map(|index| f64::from(index) * STEP) {
                // Simpson's rule gives the normal distribution without an erf.
                below +=
                    STEP / 6.0 * (density(x - STEP) + 4.0 * density(x - STEP / 2.0) + density(x));
                let exact = [1.0 / (1.0 + (-x).exp()), x.tanh(), x * below, below + x * density(x)];
                let bounds = [4e-7, 4e-7, 4e-7 * x.abs(), 4e-7];
                for ((found, exact), bound) in activate(isa, x as f32).iter().zip(exact).zip(bounds)
                {
                    assert!((found - exact).abs() <= bound, "{isa:?} at {x}: {found} for {exact}");
                }
            }
        }
    }

    #[test]
    fn nan_stays_nan() {
        for isa in Isa::available() {
            assert!(activate(isa, f32::NAN).iter().all(|value| value.is_nan()), "{isa:?}");
        }
    }
}
