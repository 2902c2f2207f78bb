//! The product, on tiles held in registers.

use super::terms::Terms;
use super::{Extras, Matrix, Output, Start, Strips};
use crate::layout::{product, total};
use crate::simd::{Kernel, LANES, Line, Vector};

/// The most rows of a tile. With 4 strips on AVX-512, or 1 elsewhere, the sums fill the registers.
pub(crate) const TILE_ROWS: usize = 6;

pub(super) struct Product<'a, E> {
    left: Matrix<'a>,
    right: Strips<'a>,
    start: Start<'a>,
    output: Output<'a>,
    extras: E,
}

impl<'a, E> Product<'a, E> {
    /// Checks every index that the tiles read or write. `None` if there is nothing to compute.
    #[inline(always)]
    pub(super) fn new(
        left: Matrix<'a>,
        right: Strips<'a>,
        start: Start<'a>,
        output: Output<'a>,
        extras: E,
    ) -> Option<Self> {
        let last_row = left.rows.checked_sub(1)?;
        let last_strip = output.columns().checked_sub(1)? / LANES;
        assert!(last_row < output.rows());
        assert!(!matches!(start, Start::Output) || output.columns().is_multiple_of(LANES));
        if let Some(last) = left.depth.checked_sub(1) {
            let last_on_left =
                total([product([last_row, left.row_step]), product([last, left.depth_step])]);
            let end_on_right = total([
                product([last_strip, right.steps.strip]),
                product([last, right.steps.term]),
                LANES,
            ]);
            assert!(last_on_left < left.values.len() && end_on_right <= right.values.len());
        }
        Some(Self { left, right, start, output, extras })
    }
}

impl<E: Extras> Kernel for Product<'_, E> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let mut row = 0;
        while row < self.left.rows {
            let rows = self.left.rows - row;
            // Fewer rows take wider tiles, to keep enough independent sums in flight.
            row += if V::WIDE {
                match rows {
                    1 => self.band::<V, 1, 4>(row),
                    2 => self.band::<V, 2, 4>(row),
                    3 => self.band::<V, 3, 4>(row),
                    4 | 7 | 8 => self.band::<V, 4, 4>(row),
                    5 => self.band::<V, 5, 4>(row),
                    _ => self.band::<V, TILE_ROWS, 4>(row),
                }
            } else {
                match rows {
                    1 => self.band::<V, 1, 4>(row),
                    2 => self.band::<V, 2, 2>(row),
                    3 => self.band::<V, 3, 1>(row),
                    4 | 7 | 8 => self.band::<V, 4, 1>(row),
                    5 => self.band::<V, 5, 1>(row),
                    _ => self.band::<V, TILE_ROWS, 1>(row),
                }
            };
        }
    }
}

impl<E: Extras> Product<'_, E> {
    /// Computes `ROWS` whole rows, and returns that count.
    #[inline(always)]
    fn band<V: Vector, const ROWS: usize, const STRIPS: usize>(&mut self, row: usize) -> usize {
        let strips = self.output.columns().div_ceil(LANES);
        let tiles = strips / STRIPS;
        for tile in 0..tiles {
            let tile = if self.right.backwards { tiles - 1 - tile } else { tile };
            self.tile::<V, ROWS, STRIPS>(row, tile * STRIPS);
        }
        let mut strip = tiles * STRIPS;
        if const { ROWS == TILE_ROWS && STRIPS > 2 } && strip + 2 <= strips {
            self.tile::<V, ROWS, 2>(row, strip);
            strip += 2;
        }
        if const { STRIPS > 1 } {
            for strip in strip..strips {
                self.tile::<V, ROWS, 1>(row, strip);
            }
        }
        ROWS
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the sums in registers")]
    fn tile<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &mut self,
        row: usize,
        strip: usize,
    ) {
        let Product { left, right, start, output, extras } = self;
        let column = strip * LANES;
        let mut sums = [[V::splat(0.0); STRIPS]; ROWS];
        match start {
            Start::Zero => {}
            Start::Bias(bias) => {
                let bias = &bias[strip..][..STRIPS];
                for r in 0..ROWS {
                    for s in 0..STRIPS {
                        sums[r][s] = V::load(&bias[s]);
                    }
                }
            }
            Start::Output => {
                for r in 0..ROWS {
                    let lines = output.at(row + r, column).cast::<Line>();
                    for s in 0..STRIPS {
                        // SAFETY: `new` checked that the output has these rows, of whole lines.
                        sums[r][s] = V::load(unsafe { &*lines.add(s) });
                    }
                }
            }
        }

        extras.before_tile::<ROWS, STRIPS>(output, row, strip);
        let terms = Terms {
            scalars: left.values.as_ptr().wrapping_add(row * left.row_step),
            row_step: left.row_step,
            depth_step: left.depth_step,
            lines: right.values.as_ptr().wrapping_add(strip * right.steps.strip),
            right_steps: right.steps,
            remaining: left.depth,
            ahead: extras.ahead(left.depth),
        };
        // SAFETY: `new` checked the last term of the last row and of the last strip.
        unsafe { terms.add_to(&mut sums, E::usual_steps::<V>(right.steps)) };
        extras.after_tile(&mut sums, row, strip);

        if column + STRIPS * LANES <= output.columns() {
            for r in 0..ROWS {
                let lines = output.at(row + r, column).cast::<Line>();
                for s in 0..STRIPS {
                    // SAFETY: `new` checked the rows, and the condition above the columns.
                    sums[r][s].store(unsafe { &mut *lines.add(s) });
                }
            }
        } else {
            let mut edge = [[[0.0; LANES]; STRIPS]; ROWS];
            for r in 0..ROWS {
                for s in 0..STRIPS {
                    sums[r][s].store(&mut edge[r][s]);
                }
            }
            store_edge(edge.as_flattened(), STRIPS, output, row, column);
        }
    }
}

/// Stores a tile of which only the first columns belong to the output.
#[inline(never)]
fn store_edge(tile: &[Line], strips: usize, output: &mut Output, first_row: usize, column: usize) {
    for (row, lines) in (first_row..).zip(tile.chunks(strips)) {
        let values = &mut output.row(row)[column..];
        values.copy_from_slice(&lines.as_flattened()[..values.len()]);
    }
}
