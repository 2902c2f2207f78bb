//! A 3 x 3 convolution by Winograd's F(4 x 4, 3 x 3) or F(2 x 2, 3 x 3). They take 1/4 and 4/9 of the
//! multiplications, and 4 and 16/9 times the weights.
//!
//! A tile of outputs is `Aᵀ [(G g Gᵀ) ⊙ (Bᵀ d B)] A`, for a filter `g` and the inputs `d` under it.
//! Summed over the channels, each of the 36 or 16 points is a matrix product.

mod transforms;

use std::ops::Range;

use super::finish::Finish;
use super::panels::{PANEL, Panels};
use super::tensor::{Spares, Tensor, lines_of};
use super::threads::{Cut, Part, pieces, share};
use super::{Shape, Window};
use crate::buffer::Buffer;
use crate::gemm::{Matrix, Output, Start};
use crate::simd::{Isa, Kernel, LANES, Line, Vector};
use transforms::{Tile, Transforms};

/// The points of all the tiles that are transformed at once.
const BLOCK_POINTS: usize = 1080;

pub(super) type SmallTiles = Winograd<2, 4>;
pub(super) type LargeTiles = Winograd<4, 6>;

pub(super) struct Winograd<const TILE: usize, const SPAN: usize> {
    isa: Isa,
    /// A block for each point.
    weights: Panels,
    bias: Vec<Line>,
}

impl SmallTiles {
    /// The faster the products, the more tiles it takes to pay for reading more weights.
    pub(super) fn suit(isa: Isa, window: Window, input: Shape) -> bool {
        can_tile(window, input, if isa.is_wide() { 9 } else { 7 })
    }
}

impl LargeTiles {
    /// On a smaller image, the products would wait for their weights.
    pub(super) fn suit(window: Window, input: Shape) -> bool {
        can_tile(window, input, 17)
    }
}

fn can_tile(window: Window, input: Shape, least_side: usize) -> bool {
    let is_large = input.side().is_some_and(|side| side >= least_side);
    window == Window::padded(3, 1) && is_large && input.channels().is_multiple_of(LANES)
}

impl<const TILE: usize, const SPAN: usize> Winograd<TILE, SPAN>
where
    Tile<TILE, SPAN>: Transforms<TILE, SPAN>,
{
    const POINTS: usize = SPAN * SPAN;
    const BLOCK_TILES: usize = BLOCK_POINTS / Self::POINTS;

    /// `weights` are `[output, row, column, input]`.
    pub(super) fn new(isa: Isa, weights: &[f32], bias: &[f32]) -> Self {
        let channels = weights.len() / bias.len() / 9;
        let mut transformed = vec![0.0; bias.len() * Self::POINTS * channels];
        let filters = weights.chunks(9 * channels);
        for (filter, points) in filters.zip(transformed.chunks_mut(Self::POINTS * channels)) {
            for channel in 0..channels {
                let tap = |row: usize, column: usize| {
                    f64::from(filter[(3 * row + column) * channels + channel])
                };
                let rows =
                    [0, 1, 2].map(|row| Tile::of_filter([0, 1, 2].map(|column| tap(row, column))));
                for x in 0..SPAN {
                    let column = Tile::of_filter(rows.map(|row| row[x]));
                    for (y, point) in column.into_iter().enumerate() {
                        points[(y * SPAN + x) * channels + channel] = point as f32;
                    }
                }
            }
        }
        let weights = Panels::new(isa, &transformed, Self::POINTS * channels, channels);
        Self { isa, weights, bias: lines_of(bias) }
    }

    pub(super) fn run(
        &self,
        input: Tensor,
        finish: Finish,
        output: Output,
        scratch: &Spares<Buffer>,
    ) {
        let tiles = input.side.div_ceil(TILE).pow(2);
        let has_few_tiles = tiles < 2 * Self::BLOCK_TILES && output.columns() > PANEL;
        let cut = if has_few_tiles { Cut::Columns(PANEL) } else { Cut::Rows(TILE * input.side) };
        share(output, cut, tiles * self.weights.len(), &|mut part| {
            let across = input.side.div_ceil(TILE);
            let tile_row = |pixel: usize| pixel.div_ceil(TILE * input.side);
            let tiles = tile_row(part.rows().start) * across..tile_row(part.rows().end) * across;
            let block_tiles = tiles.len().div_ceil(tiles.len().div_ceil(Self::BLOCK_TILES));
            scratch.lend(|scratch| {
                for block in pieces(tiles, block_tiles) {
                    self.run_block(input, block, finish, &mut part, scratch);
                }
            });
        });
    }

    fn run_block(
        &self,
        input: Tensor,
        tiles: Range<usize>,
        finish: Finish,
        part: &mut Part,
        scratch: &mut Buffer,
    ) {
        // Each point has a matrix with a row for each tile. A spare line spreads them over the cache.
        let count = tiles.len();
        let input_step = count * input.channels + LANES;
        let product_step = count * PANEL + LANES;
        let memory = scratch.at_least(Self::POINTS * (input_step + product_step));
        let (inputs, products) = memory.split_at_mut(Self::POINTS * input_step);
        let points = inputs.as_chunks_mut().0;
        self.isa.run(TransformInputs::<TILE, SPAN> { input, tiles: tiles.clone(), points });

        for panel in pieces(part.columns(), PANEL) {
            for (point, block) in self.weights.blocks().enumerate() {
                let left = &inputs[point * input_step..][..count * input.channels];
                let product = &mut products[point * product_step..];
                self.weights.multiply(
                    Matrix::new(left, input.channels),
                    (panel.start, block),
                    Start::Zero,
                    Finish::default(),
                    Output::with_stride(product, count, panel.len(), PANEL),
                );
            }
            self.isa.run(TransformProducts::<TILE, SPAN> {
                points: products.as_chunks().0,
                side: input.side,
                tiles: tiles.clone(),
                strips: panel.start / LANES..panel.end / LANES,
                bias: &self.bias,
                finish,
                part,
            });
        }
    }
}

/// The top left pixel of a tile.
#[inline(always)]
fn corner<const TILE: usize>(tile: usize, side: usize) -> (usize, usize) {
    let across = side.div_ceil(TILE);
    (tile / across * TILE, tile % across * TILE)
}

struct TransformInputs<'a, const TILE: usize, const SPAN: usize> {
    input: Tensor<'a>,
    tiles: Range<usize>,
    points: &'a mut [Line],
}

impl<const TILE: usize, const SPAN: usize> Kernel for TransformInputs<'_, TILE, SPAN>
where
    Tile<TILE, SPAN>: Transforms<TILE, SPAN>,
{
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the values in registers")]
    fn run<V: Vector>(self) {
        let Self { input, tiles, points } = self;
        let strips = input.channels / LANES;
        let pixel_step = input.stride / LANES;
        let point_step = points.len() / (SPAN * SPAN);
        for (index, tile) in tiles.enumerate() {
            let (top, left) = corner::<TILE>(tile, input.side);
            // A row of padding is empty, and a column of padding lies past the end of its row.
            let mut rows: [&[Line]; SPAN] = [&[]; SPAN];
            for y in 0..SPAN {
                if (1..=input.side).contains(&(top + y)) {
                    rows[y] = input.pixels(top + y - 1);
                }
            }
            for strip in 0..strips {
                let mut half_done = [[V::splat(0.0); SPAN]; SPAN];
                for y in 0..SPAN {
                    let mut values = [V::splat(0.0); SPAN];
                    for x in 0..SPAN {
                        let at = ((left + x) * pixel_step + strip).wrapping_sub(pixel_step);
                        if let Some(line) = rows[y].get(at) {
                            values[x] = V::load(line);
                        }
                    }
                    let values = Tile::of_inputs(values);
                    for x in 0..SPAN {
                        half_done[x][y] = values[x];
                    }
                }
                for x in 0..SPAN {
                    let values = Tile::of_inputs(half_done[x]);
                    for y in 0..SPAN {
                        let point = y * SPAN + x;
                        values[y].store(&mut points[point * point_step + index * strips + strip]);
                    }
                }
            }
        }
    }
}

struct TransformProducts<'a, 'b, const TILE: usize, const SPAN: usize> {
    points: &'a [Line],
    side: usize,
    tiles: Range<usize>,
    strips: Range<usize>,
    bias: &'a [Line],
    finish: Finish<'a>,
    part: &'a mut Part<'b>,
}

impl<const TILE: usize, const SPAN: usize> Kernel for TransformProducts<'_, '_, TILE, SPAN>
where
    Tile<TILE, SPAN>: Transforms<TILE, SPAN>,
{
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the values in registers")]
    fn run<V: Vector>(self) {
        let Self { points, side, tiles, strips, bias, finish, part } = self;
        let point_step = points.len() / (SPAN * SPAN);
        for (index, tile) in tiles.enumerate() {
            let (top, left) = corner::<TILE>(tile, side);
            for strip in strips.clone() {
                let first = index * (PANEL / LANES) + strip - strips.start;
                let mut half_done = [[V::splat(0.0); SPAN]; TILE];
                for x in 0..SPAN {
                    let mut values = [V::splat(0.0); SPAN];
                    for y in 0..SPAN {
                        values[y] = V::load(&points[(y * SPAN + x) * point_step + first]);
                    }
                    let values = Tile::of_products(values);
                    for y in 0..TILE {
                        half_done[y][x] = values[y];
                    }
                }
                for y in 0..TILE.min(side - top) {
                    let values = Tile::of_products(half_done[y]);
                    for x in 0..TILE {
                        if left + x < side {
                            let pixel = (top + y) * side + left + x;
                            let value = finish.one(values[x] + V::load(&bias[strip]), pixel, strip);
                            let lines = part.output.row(pixel - part.first_row).as_chunks_mut().0;
                            value.store(&mut lines[strip - part.first_column / LANES]);
                        }
                    }
                }
            }
        }
    }
}
