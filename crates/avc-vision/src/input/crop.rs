//! A network's input from a square of an image.

use super::Image;

/// What lies outside the image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    Black,
    Repeat,
}

/// A square in pixels, turned clockwise by `angle` radians.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub(crate) centre: [f32; 2],
    pub(crate) side: f32,
    pub(crate) angle: f32,
}

impl Region {
    /// From a crop of `size` pixels to the image, with no half-pixel offset, as in MediaPipe.
    pub(crate) fn to_image(self, size: usize) -> impl Fn(f32, f32) -> [f32; 2] {
        let (scale, half) = (self.side / size as f32, size as f32 / 2.0);
        let (sin, cos) = (scale * self.angle.sin(), scale * self.angle.cos());
        move |u, v| {
            [
                self.centre[0] + cos * (u - half) - sin * (v - half),
                self.centre[1] + sin * (u - half) + cos * (v - half),
            ]
        }
    }

    /// Three planes of `size` x `size`, sampled bilinearly, with black at `low` and white at 1.
    pub(crate) fn crop(self, image: &Image, size: usize, edge: Edge, low: f32) -> Vec<f32> {
        let (width, height, pixels) =
            (image.width() as i64, image.height() as i64, image.pixels().as_chunks::<3>().0);
        let pixel = |x: i64, y: i64| {
            let inside = (x.clamp(0, width - 1), y.clamp(0, height - 1));
            if edge == Edge::Black && inside != (x, y) {
                [0; 3]
            } else {
                pixels[(inside.1 * width + inside.0) as usize]
            }
        };
        let (place, gain, mut planes) =
            (self.to_image(size), (1.0 - low) / 255.0, vec![0.0; 3 * size * size]);
        for (v, u) in (0..size).flat_map(|v| (0..size).map(move |u| (v, u))) {
            // Truncating is much faster than `floor`, which baseline x86-64 lacks.
            let [(x, across), (y, down)] = place(u as f32, v as f32).map(|at| {
                let whole = i64::from(at as i32) - i64::from(at < 0.0);
                (whole, at - whole as f32)
            });
            let [a, b, c, d] = if (0..width - 1).contains(&x) && (0..height - 1).contains(&y) {
                [0, 1, width, width + 1].map(|offset| pixels[(y * width + x + offset) as usize])
            } else {
                [pixel(x, y), pixel(x + 1, y), pixel(x, y + 1), pixel(x + 1, y + 1)]
            };
            for channel in 0..3 {
                let between = |left: [u8; 3], right: [u8; 3]| {
                    f32::from(left[channel])
                        + across * (f32::from(right[channel]) - f32::from(left[channel]))
                };
                let (upper, lower) = (between(a, b), between(c, d));
                planes[(channel * size + v) * size + u] =
                    low + gain * (upper + down * (lower - upper));
            }
        }
        planes
    }
}
