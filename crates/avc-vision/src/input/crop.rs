//! A network's input from a square of an image.

use multiversion::multiversion;

use super::Image;

/// What lies outside the image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    Black,
    Repeat,
}

/// A square in pixels, turned clockwise by `angle` radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    pub(crate) centre: [f32; 2],
    pub(crate) side: f32,
    pub(crate) angle: f32,
}

impl Region {
    /// The smallest upright square that holds the whole image.
    pub(crate) fn around(image: &Image) -> Self {
        let width = image.width() as f32;
        let height = image.height() as f32;
        Self { centre: [width / 2.0, height / 2.0], side: width.max(height), angle: 0.0 }
    }

    /// Squares of this side, which cover the image and overlap by a quarter or more.
    pub(crate) fn tiles(image: &Image, side: f32) -> Vec<Self> {
        let centres = |length: u32| {
            let room = (length as f32 - side).max(0.0);
            let steps = (room / (0.75 * side) - 1e-3).ceil().max(0.0);
            let first = (length as f32 - room) / 2.0;
            (0..=steps as usize).map(move |step| first + room * step as f32 / steps.max(1.0))
        };
        let row =
            |y| centres(image.width()).map(move |x| Self { centre: [x, y], side, angle: 0.0 });
        centres(image.height()).flat_map(row).collect()
    }

    /// From a crop of `size` pixels to the image, with no half-pixel offset, as in MediaPipe.
    pub(crate) fn to_image(self, size: usize) -> impl Fn(f32, f32) -> [f32; 2] {
        let scale = self.side / size as f32;
        let half = size as f32 / 2.0;
        let sin = scale * self.angle.sin();
        let cos = scale * self.angle.cos();
        move |u, v| {
            [
                self.centre[0] + cos * (u - half) - sin * (v - half),
                self.centre[1] + sin * (u - half) + cos * (v - half),
            ]
        }
    }

    /// Three planes of `size` x `size` in 0..1, black outside the image.
    pub(crate) fn crop(self, image: &Image, size: usize) -> Vec<f32> {
        let pixels = self.sample(image, size, Edge::Black, 0.0);
        let plane = |channel: usize| Vec::from_iter(pixels.iter().map(|pixel| pixel[channel]));
        [0, 1, 2].map(plane).concat()
    }

    /// `size` x `size` grey values in 0..1, with the edges repeated. Each is the mean over its area, so
    /// that fine detail and noise in a large face do not alias.
    pub(crate) fn grey(self, image: &Image, size: usize) -> Vec<f32> {
        self.mean_grey(image, size, ((self.side / size as f32).ceil() as usize).clamp(1, 8))
    }

    /// Like [`grey`](Self::grey), where each value is the mean of `factor` x `factor` samples.
    pub(crate) fn mean_grey(self, image: &Image, size: usize, factor: usize) -> Vec<f32> {
        let fine = self.sample(image, factor * size, Edge::Repeat, 0.0);
        let mut grey = vec![0.0; size * size];
        let luma = |[red, green, blue]: &[f32; 3]| 0.299 * red + 0.587 * green + 0.114 * blue;
        for (index, row) in fine.chunks_exact(factor * size).enumerate() {
            let means = &mut grey[index / factor * size..];
            for (mean, pixels) in means.iter_mut().zip(row.chunks_exact(factor)) {
                *mean += pixels.iter().map(luma).sum::<f32>() / (factor * factor) as f32;
            }
        }
        grey
    }

    /// `size` x `size` pixels, sampled bilinearly, with black at `low` and white at 1.
    pub(crate) fn sample(self, image: &Image, size: usize, edge: Edge, low: f32) -> Vec<[f32; 3]> {
        let width = image.width().into();
        let height = image.height().into();
        let pixels = Pixels { bytes: image.pixels(), width, height, edge };
        let place = self.to_image(size);
        let mut sampled = vec![[0.0; 3]; size * size];
        let mut row = Row {
            columns: vec![0; size],
            rows: vec![0; size],
            across: vec![0.0; size],
            down: vec![0.0; size],
            corners: std::array::from_fn(|_| vec![0; size]),
        };
        for (v, sampled) in sampled.chunks_exact_mut(size).enumerate() {
            let [left_x, left_y] = place(0.0, v as f32);
            let [right_x, right_y] = place(size as f32, v as f32);
            locate([left_x, right_x], &mut row.columns, &mut row.across);
            locate([left_y, right_y], &mut row.rows, &mut row.down);
            pixels.fetch(&mut row);
            blend(&row, low, sampled);
        }
        sampled
    }
}

/// An image without bounds. A pixel is a number, with red in its lowest byte.
struct Pixels<'a> {
    bytes: &'a [u8],
    width: i64,
    height: i64,
    edge: Edge,
}

impl Pixels<'_> {
    /// Fills in a row's corners.
    fn fetch(&self, row: &mut Row) {
        let size = row.columns.len();
        let [a, b, c, d] = row.corners.each_mut().map(|corner| &mut corner[..size]);
        let places = row.columns.iter().zip(&row.rows).map(|(&x, &y)| (i64::from(x), i64::from(y)));
        // Two neighbours come in one read of eight bytes, so its end must lie in the image too.
        let is_inside =
            |(x, y)| (0..self.width - 2).contains(&x) && (0..self.height - 1).contains(&y);
        let pair_at = |start: usize| {
            let both = u64::from_le_bytes(self.bytes[start..start + 8].as_chunks().0[0]);
            [both as u32, (both >> 24) as u32]
        };
        for (u, (x, y)) in places.enumerate() {
            if is_inside((x, y)) {
                let start = 3 * (y * self.width + x) as usize;
                [a[u], b[u]] = pair_at(start);
                [c[u], d[u]] = pair_at(start + 3 * self.width as usize);
            } else {
                [a[u], b[u], c[u], d[u]] = self.square_at_the_edge(x, y);
            }
        }
    }

    /// Two by two pixels, from the upper left.
    #[cold]
    fn square_at_the_edge(&self, x: i64, y: i64) -> [u32; 4] {
        if self.edge == Edge::Black && !(-1..self.height).contains(&y) {
            return [0; 4];
        }
        [self.one(x, y), self.one(x + 1, y), self.one(x, y + 1), self.one(x + 1, y + 1)]
    }

    fn one(&self, x: i64, y: i64) -> u32 {
        let column = x.clamp(0, self.width - 1);
        let row = y.clamp(0, self.height - 1);
        if self.edge == Edge::Black && (column != x || row != y) {
            return 0;
        }
        let [red, green, blue] = self.bytes.as_chunks().0[(row * self.width + column) as usize];
        u32::from_le_bytes([red, green, blue, 0])
    }
}

/// For each pixel of a crop's row: where it falls in the image, and the four pixels around it. Apart
/// like this, all but the fetching is vectorised.
struct Row {
    columns: Vec<i32>,
    rows: Vec<i32>,
    across: Vec<f32>,
    down: Vec<f32>,
    corners: [Vec<u32>; 4],
}

/// Even steps from one end towards the other, as whole pixels and fractions.
#[multiversion(targets("x86_64+avx2"))]
fn locate(ends: [f32; 2], wholes: &mut [i32], fractions: &mut [f32]) {
    let step = (ends[1] - ends[0]) / wholes.len() as f32;
    for ((whole, fraction), index) in wholes.iter_mut().zip(fractions).zip(0..) {
        // MediaPipe samples in 32nds of a pixel and rounds colours; a detection near its threshold turns on that.
        let at = (32.0 * (ends[0] + step * index as f32) + 0.5).floor() / 32.0;
        *whole = to_integer(at.floor());
        *fraction = at - at.floor();
    }
}

/// Like `as i32` for a whole number within four million, but it can be vectorised.
#[inline(always)]
fn to_integer(whole: f32) -> i32 {
    // Around this number, neighbouring floats are 1 apart.
    const OFFSET: f32 = (3 << 22) as f32;
    (whole.clamp(-4e6, 4e6) + OFFSET).to_bits().wrapping_sub(OFFSET.to_bits()) as i32
}

#[multiversion(targets("x86_64+avx2"))]
fn blend(row: &Row, low: f32, sampled: &mut [[f32; 3]]) {
    let size = sampled.len();
    let gain = (1.0 - low) / 255.0;
    let [a, b, c, d] = row.corners.each_ref().map(|corner| &corner[..size]);
    let across = &row.across[..size];
    let down = &row.down[..size];
    for u in 0..size {
        for (channel, value) in sampled[u].iter_mut().enumerate() {
            let colour = |pixel: u32| (pixel >> (8 * channel) & 255) as i32 as f32;
            let upper = colour(a[u]) + across[u] * (colour(b[u]) - colour(a[u]));
            let lower = colour(c[u]) + across[u] * (colour(d[u]) - colour(c[u]));
            *value = low + gain * (upper + down[u] * (lower - upper) + 0.5).floor();
        }
    }
}
