use std::io::Cursor;
use std::path::Path;

use avc_jobs::FileError;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, Limits, RgbImage, imageops};

use crate::Error;

/// Pixels in an image or a frame of video: more than a 108-megapixel photo has.
pub(super) const MOST_PIXELS: u64 = 1 << 27;

/// An upright image of 8-bit RGB pixels.
///
/// ```
/// use avc_vision::Image;
///
/// let red_then_blue = Image::from_rgb(2, 1, vec![255, 0, 0, 0, 0, 255]).unwrap();
/// assert_eq!(red_then_blue.mirrored().pixels(), [0, 0, 255, 255, 0, 0]);
/// assert_eq!(Image::from_rgb(2, 2, vec![0; 3]), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image(pub(crate) RgbImage);

impl Image {
    /// Row after row of red, green and blue. `None` if the sizes do not fit, or if there are no pixels.
    pub fn from_rgb(width: u32, height: u32, pixels: Vec<u8>) -> Option<Self> {
        let bytes = 3 * u128::from(width) * u128::from(height);
        if pixels.is_empty() || pixels.len() as u128 != bytes {
            return None;
        }
        RgbImage::from_raw(width, height, pixels).map(Self)
    }

    /// Reads a JPEG, PNG, BMP, WebP, TIFF or PNM file of up to 2^27 pixels, and honours its rotation
    /// tag. What is transparent becomes black.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is too large, or is no such image.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = std::fs::metadata(path).map_err(FileError::at(path))?;
        if !file.is_file() || file.len() > 8 * MOST_PIXELS {
            return Err(Error::media(path, "not a plain file of at most 1 GiB"));
        }
        let bytes = std::fs::read(path).map_err(FileError::at(path))?;
        Self::decode(&bytes).map_err(|cause| Error::media(path, cause))
    }

    /// The image in a file's contents, or why it cannot be read.
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let unreadable = |cause: image::ImageError| format!("not a readable image: {cause}");
        if is_cut_jpeg(bytes) {
            return Err("not a readable JPEG image: it is cut off".into());
        }
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let mut reader = reader.map_err(|cause| unreadable(cause.into()))?;
        let mut limits = Limits::default();
        limits.max_alloc = Some(8 * MOST_PIXELS);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(format!(
                "{width} x {height} pixels are past the limit of {MOST_PIXELS}; scale it down"
            ));
        }
        let orientation = decoder.orientation().map_err(unreadable)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
        image.apply_orientation(orientation);
        if image.color().has_alpha() {
            let mut layers = image.into_rgba8();
            for pixel in layers.pixels_mut() {
                let [_, _, _, alpha] = pixel.0;
                pixel.0 = pixel.0.map(|value| (u16::from(value) * u16::from(alpha) / 255) as u8);
            }
            image = layers.into();
        }
        if image.color().bytes_per_pixel() == 2 * image.color().channel_count() {
            let wide = image.into_rgb16();
            let narrowed = Self::from_rgb(wide.width(), wide.height(), in_eight_bits(&wide));
            return narrowed.ok_or_else(|| "it has no pixels".into());
        }
        Ok(Self(image.into_rgb8()))
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Row after row of red, green and blue.
    pub fn pixels(&self) -> &[u8] {
        &self.0
    }

    /// The pixels, to change in place.
    pub fn pixels_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    /// Left and right swapped.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self(imageops::flip_horizontal(&self.0))
    }

    /// As a JPEG file for watching, thinned to at most `longest` pixels a side.
    pub fn preview(&self, longest: u16) -> Vec<u8> {
        let step = self.width().max(self.height()).div_ceil(longest.max(1).into());
        let width = self.width().div_ceil(step);
        let height = self.height().div_ceil(step);
        let small = RgbImage::from_fn(width, height, |x, y| self.0[(x * step, y * step)]);
        let mut jpeg = Vec::new();
        // Encoding fails only for sides past 65,535.
        _ = small.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 80));
        jpeg
    }
}

/// Many sensors fill only the low 10 or 12 of 16 bits, and nothing says how many. Where the upper two are unused, the
/// brightest thousandth of the values becomes white.
pub(super) fn in_eight_bits(values: &[u16]) -> Vec<u8> {
    let mut sorted = values.to_vec();
    let (_, &mut bright, _) = sorted.select_nth_unstable(values.len() - 1 - values.len() / 1000);
    let white = if bright >= 1 << 14 { u16::MAX } else { bright.max(255) };
    let gain = 255.0 / f32::from(white);
    values.iter().map(|&value| (f32::from(value) * gain + 0.5) as u8).collect()
}

/// The decoder would paint what is missing grey. The headers are skipped, since a thumbnail in them has an end of its own.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    const START_OF_IMAGE: [u8; 2] = [0xff, 0xd8];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let Some(mut unread) = bytes.strip_prefix(&START_OF_IMAGE) else { return false };
    while let &[0xff, 0xe0..=0xef, high, low, ..] = unread {
        let header_length = usize::from(u16::from_be_bytes([high, low]));
        unread = unread.get(2 + header_length..).unwrap_or_default();
    }
    !unread.array_windows().rev().any(|marker| *marker == END_OF_IMAGE)
}
