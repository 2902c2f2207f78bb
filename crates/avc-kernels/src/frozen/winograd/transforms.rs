//! Winograd's three transforms along one axis, for each size of tile.

use crate::simd::Vector;

/// `TILE` outputs along each axis, which depend on `SPAN` inputs.
pub(in crate::frozen) struct Tile<const TILE: usize, const SPAN: usize>;

pub(in crate::frozen) trait Transforms<const TILE: usize, const SPAN: usize> {
    /// `G g`.
    fn of_filter(g: [f64; 3]) -> [f64; SPAN];
    /// `Bᵀ d`.
    fn of_inputs<V: Vector>(d: [V; SPAN]) -> [V; SPAN];
    /// `Aᵀ m`.
    fn of_products<V: Vector>(m: [V; SPAN]) -> [V; TILE];
}

/// The polynomials are taken at 0, ±1 and infinity.
impl Transforms<2, 4> for Tile<2, 4> {
    fn of_filter([a, b, c]: [f64; 3]) -> [f64; 4] {
        [a, (a + b + c) / 2.0, (a - b + c) / 2.0, c]
    }

    #[inline(always)]
    fn of_inputs<V: Vector>(d: [V; 4]) -> [V; 4] {
        [d[0] - d[2], d[1] + d[2], d[2] - d[1], d[3] - d[1]]
    }

    #[inline(always)]
    fn of_products<V: Vector>(m: [V; 4]) -> [V; 2] {
        [m[0] + m[1] + m[2], m[1] - m[2] + m[3]]
    }
}

/// The polynomials are taken at 0, ±1, ±2 and infinity.
impl Transforms<4, 6> for Tile<4, 6> {
    fn of_filter([a, b, c]: [f64; 3]) -> [f64; 6] {
        [
            a / 4.0,
            -(a + b + c) / 6.0,
            -(a - b + c) / 6.0,
            (a + 2.0 * b + 4.0 * c) / 24.0,
            (a - 2.0 * b + 4.0 * c) / 24.0,
            c,
        ]
    }

    #[inline(always)]
    fn of_inputs<V: Vector>(d: [V; 6]) -> [V; 6] {
        let even_at_one = V::splat(-4.0).mul_add(d[2], d[4]);
        let odd_at_one = V::splat(-4.0).mul_add(d[1], d[3]);
        let even_at_two = d[4] - d[2];
        let odd_at_two = d[3] - d[1];
        [
            V::splat(4.0).mul_add(d[0], even_at_one - d[2]),
            even_at_one + odd_at_one,
            even_at_one - odd_at_one,
            V::splat(2.0).mul_add(odd_at_two, even_at_two),
            V::splat(-2.0).mul_add(odd_at_two, even_at_two),
            V::splat(-4.0).mul_add(odd_at_two, d[5] - d[3]),
        ]
    }

    #[inline(always)]
    fn of_products<V: Vector>(m: [V; 6]) -> [V; 4] {
        let even_at_one = m[1] + m[2];
        let odd_at_one = m[1] - m[2];
        let even_at_two = m[3] + m[4];
        let odd_at_two = m[3] - m[4];
        [
            m[0] + even_at_one + even_at_two,
            V::splat(2.0).mul_add(odd_at_two, odd_at_one),
            V::splat(4.0).mul_add(even_at_two, even_at_one),
            V::splat(8.0).mul_add(odd_at_two, odd_at_one + m[5]),
        ]
    }
}
