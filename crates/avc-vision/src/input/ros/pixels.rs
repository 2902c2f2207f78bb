//! ROS's raw pixel encodings.

use image::{Rgb, RgbImage};

use crate::Image;
use crate::input::image::{MOST_PIXELS, in_eight_bits};

/// The fields of a `sensor_msgs/Image`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Raw<'a> {
    pub(super) height: u32,
    pub(super) width: u32,
    pub(super) encoding: &'a str,
    pub(super) is_big_endian: bool,
    /// Bytes from one row to the next.
    pub(super) step: u32,
    pub(super) bytes: &'a [u8],
}

#[derive(Clone, Copy)]
enum Layout {
    /// The number of a pixel's values, and the places of red, green and blue among them.
    Channels(usize, [usize; 3]),
    /// The places of the first luma and of U among the 4 bytes of two pixels. V is two after U.
    Yuv { luma: usize, chroma: usize },
    /// Rows of luma, and then half as many rows of pairs. This is the place of U in a pair.
    LumaThenChroma(usize),
    /// The places of red, a green and blue in each square of 2 x 2.
    Bayer([usize; 3]),
}

impl Layout {
    /// Also the bytes of one value.
    fn of(encoding: &str) -> Option<(Self, usize)> {
        let name = encoding.to_lowercase();
        let value_bytes = if name.ends_with("16") || name.starts_with("16") { 2 } else { 1 };
        let layout = match name.as_str() {
            "rgb8" | "rgb16" => Self::Channels(3, [0, 1, 2]),
            "bgr8" | "bgr16" | "8uc3" | "16uc3" => Self::Channels(3, [2, 1, 0]),
            "rgba8" | "rgba16" => Self::Channels(4, [0, 1, 2]),
            "bgra8" | "bgra16" | "8uc4" | "16uc4" => Self::Channels(4, [2, 1, 0]),
            "mono8" | "mono16" | "8uc1" => Self::Channels(1, [0; 3]),
            "yuv422" | "uyvy" => Self::Yuv { luma: 1, chroma: 0 },
            "yuv422_yuy2" | "yuyv" => Self::Yuv { luma: 0, chroma: 1 },
            "nv12" => Self::LumaThenChroma(0),
            "nv21" => Self::LumaThenChroma(1),
            "bayer_rggb8" | "bayer_rggb16" => Self::Bayer([0, 1, 3]),
            "bayer_bggr8" | "bayer_bggr16" => Self::Bayer([3, 1, 0]),
            "bayer_gbrg8" | "bayer_gbrg16" => Self::Bayer([2, 0, 1]),
            "bayer_grbg8" | "bayer_grbg16" => Self::Bayer([1, 0, 2]),
            _ => return None,
        };
        Some((layout, value_bytes))
    }

    /// The values in a row and the number of rows, or `None` if the sides do not hold whole blocks.
    fn extent(self, width: usize, height: usize) -> Option<(usize, usize)> {
        let is_even = width.is_multiple_of(2) && height.is_multiple_of(2);
        match self {
            Self::Channels(count, _) => Some((count * width, height)),
            Self::Yuv { .. } => width.is_multiple_of(2).then_some((2 * width, height)),
            Self::LumaThenChroma(_) => is_even.then_some((width, height + height / 2)),
            Self::Bayer(_) => is_even.then_some((width, height)),
        }
    }

    /// `step` is the number of values from one row to the next.
    fn image(self, values: &[u8], step: usize, width: u32, height: u32) -> Image {
        let pixel = |x: u32, y: u32| {
            let x = x as usize;
            let y = y as usize;
            Rgb(match self {
                Self::Channels(count, places) => {
                    places.map(|place| values[y * step + x * count + place])
                }
                Self::Yuv { luma, chroma } => {
                    let pair = &values[y * step + x / 2 * 4..];
                    from_yuv(pair[luma + x % 2 * 2], pair[chroma], pair[chroma + 2])
                }
                Self::LumaThenChroma(u) => {
                    let pair = &values[(height as usize + y / 2) * step + x / 2 * 2..];
                    from_yuv(values[y * step + x], pair[u], pair[1 - u])
                }
                Self::Bayer(places) => places.map(|place| {
                    let row = y / 2 * 2 + place / 2;
                    let column = x / 2 * 2 + place % 2;
                    values[row * step + column]
                }),
            })
        };
        Image(RgbImage::from_fn(width, height, pixel))
    }

    /// The usual cameras' encodings are copied row by row, which takes a fifth of the time.
    fn quick_image(self, values: &[u8], step: usize, width: u32, height: u32) -> Option<Image> {
        let Self::Channels(3, [red, ..]) = self else { return None };
        let rows = values.chunks(step).take(height as usize);
        let mut pixels = Vec::from_iter(rows.map(|row| &row[..3 * width as usize])).concat();
        if red != 0 {
            pixels.as_chunks_mut::<3>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));
        }
        Image::from_rgb(width, height, pixels)
    }
}

impl Raw<'_> {
    /// Its pixels as RGB, or why they cannot be read.
    pub(super) fn to_image(self) -> Result<Image, String> {
        let Self { height, width, encoding, bytes, .. } = self;
        let Some((layout, value_bytes)) = Layout::of(encoding) else {
            return Err(format!(
                "the encoding `{encoding:.40}` is not read; rgb, bgr, rgba, bgra, mono and bayer_* of 8 or 16 bits are, \
                 and yuv422, yuv422_yuy2, nv12 and nv21"
            ));
        };
        let step = self.step as usize;
        let fits = |&(row_values, rows): &(usize, usize)| {
            (1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height)))
                && row_values * value_bytes <= step
                && step * rows <= bytes.len()
        };
        let Some((row_values, rows)) = layout.extent(width as usize, height as usize).filter(fits)
        else {
            return Err(format!(
                "{} bytes are no {encoding:.40} image of {width} x {height} with rows of {step}",
                bytes.len()
            ));
        };
        let narrowed = (value_bytes == 2).then(|| self.narrowed(layout, row_values, rows));
        let (values, step) =
            narrowed.as_deref().map_or((bytes, step), |values| (values, row_values));
        let quick = layout.quick_image(values, step, width, height);
        Ok(quick.unwrap_or_else(|| layout.image(values, step, width, height)))
    }

    /// Its 16-bit values as bytes, without the rows' padding.
    fn narrowed(self, layout: Layout, row_values: usize, rows: usize) -> Vec<u8> {
        let value_of = if self.is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let rows = self.bytes.chunks(self.step as usize).take(rows);
        let pairs = rows.flat_map(|row| &row.as_chunks::<2>().0[..row_values]);
        let mut values: Vec<u16> = pairs.map(|&pair| value_of(pair)).collect();
        if matches!(layout, Layout::Channels(4, _)) {
            // Opacity says nothing of the sensor's bits.
            values.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 0);
        }
        in_eight_bits(&values)
    }
}

/// BT.601 in the limited range, as ROS's `cv_bridge` reads it.
fn from_yuv(luma: u8, u: u8, v: u8) -> [u8; 3] {
    let luma = 1.164 * (f32::from(luma) - 16.0);
    let [u, v] = [u, v].map(|chroma| f32::from(chroma) - 128.0);
    let red = luma + 1.596 * v;
    let green = luma - 0.392 * u - 0.813 * v;
    let blue = luma + 2.017 * u;
    [red, green, blue].map(|value| (value + 0.5) as u8)
}
