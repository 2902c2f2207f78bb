//! ROS's raw pixel encodings.

use image::{Rgb, RgbImage};

use crate::Image;
use crate::input::image::MOST_PIXELS;

/// The fields of a `sensor_msgs/Image`.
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
enum Encoding {
    /// The places of red, green and blue among a pixel's bytes.
    Channels([usize; 3]),
    /// The places of the first luma and of U among the 4 bytes of two pixels. V is two after U.
    Yuv { luma: usize, chroma: usize },
    /// The places of red, a green and blue in each square of 2 x 2.
    Bayer([usize; 3]),
}

impl Raw<'_> {
    /// Its pixels as RGB, or why they cannot be read.
    pub(super) fn to_image(&self) -> Result<Image, String> {
        let Self { height, width, encoding: name, step, bytes, .. } = *self;
        let Some((pixel_bytes, encoding)) = self.encoding() else {
            return Err(format!(
                "the encoding `{name:.40}` is not read; rgb8, bgr8, rgba8, bgra8, mono8, mono16, \
                 yuv422, yuv422_yuy2 and bayer_*8 are"
            ));
        };
        let pixels = u64::from(width) * u64::from(height);
        let has_rows = pixel_bytes * u64::from(width) <= step.into()
            && u64::from(step) * u64::from(height) <= bytes.len() as u64;
        let has_whole_blocks = match encoding {
            Encoding::Channels(_) => true,
            Encoding::Yuv { .. } => width % 2 == 0,
            Encoding::Bayer(_) => width % 2 == 0 && height % 2 == 0,
        };
        if !(1..=MOST_PIXELS).contains(&pixels) || !has_rows || !has_whole_blocks {
            return Err(format!(
                "{} bytes are no {name:.40} image of {width} x {height} with rows of {step}",
                bytes.len()
            ));
        }
        let step = step as usize;
        let pixel = |x: u32, y: u32| {
            let x = x as usize;
            let y = y as usize;
            Rgb(match encoding {
                Encoding::Channels(places) => {
                    places.map(|place| bytes[y * step + x * pixel_bytes as usize + place])
                }
                Encoding::Yuv { luma, chroma } => {
                    let pair = &bytes[y * step + x / 2 * 4..];
                    from_yuv(pair[luma + x % 2 * 2], pair[chroma], pair[chroma + 2])
                }
                Encoding::Bayer(places) => places.map(|place| {
                    let row = y / 2 * 2 + place / 2;
                    let column = x / 2 * 2 + place % 2;
                    bytes[row * step + column]
                }),
            })
        };
        Ok(Image(RgbImage::from_fn(width, height, pixel)))
    }

    /// The bytes of a pixel and their meaning, if the encoding is one that is read.
    fn encoding(&self) -> Option<(u64, Encoding)> {
        Some(match self.encoding.to_lowercase().as_str() {
            "rgb8" => (3, Encoding::Channels([0, 1, 2])),
            "bgr8" | "8uc3" => (3, Encoding::Channels([2, 1, 0])),
            "rgba8" => (4, Encoding::Channels([0, 1, 2])),
            "bgra8" | "8uc4" => (4, Encoding::Channels([2, 1, 0])),
            "mono8" | "8uc1" => (1, Encoding::Channels([0; 3])),
            "mono16" => (2, Encoding::Channels([usize::from(!self.is_big_endian); 3])),
            "yuv422" | "uyvy" => (2, Encoding::Yuv { luma: 1, chroma: 0 }),
            "yuv422_yuy2" | "yuyv" => (2, Encoding::Yuv { luma: 0, chroma: 1 }),
            "bayer_rggb8" => (1, Encoding::Bayer([0, 1, 3])),
            "bayer_bggr8" => (1, Encoding::Bayer([3, 1, 0])),
            "bayer_gbrg8" => (1, Encoding::Bayer([2, 0, 1])),
            "bayer_grbg8" => (1, Encoding::Bayer([1, 0, 2])),
            _ => return None,
        })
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
