//! People's numbers and values, drawn on pictures.

mod annotation;
mod avatar;
mod contact_sheet;

use image::{Rgb, RgbImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

pub use annotation::{Annotation, Mark};
pub use avatar::Avatar;
pub(crate) use contact_sheet::{Portrait, contact_sheet};

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [[u8; 3]; 6] =
    [[0, 114, 178], [213, 94, 0], [0, 158, 115], [204, 121, 167], [230, 159, 0], [86, 180, 233]];

fn colour_of(person: usize) -> Rgb<u8> {
    Rgb(COLOURS[person % COLOURS.len()])
}

/// Fills what lies inside the image.
fn fill(image: &mut RgbImage, [left, top]: [u32; 2], [width, height]: [u32; 2], colour: Rgb<u8>) {
    for y in top..top.saturating_add(height).min(image.height()) {
        for x in left..left.saturating_add(width).min(image.width()) {
            image[(x, y)] = colour;
        }
    }
}

/// A line of white text on a colour, of about this height in pixels.
fn label(text: &str, height: u32, background: Rgb<u8>) -> RgbImage {
    let size = match height {
        ..24 => RasterHeight::Size16,
        24..32 => RasterHeight::Size24,
        _ => RasterHeight::Size32,
    };
    let zoom = (height / 32).max(1);
    let letter_width = get_raster_width(FontWeight::Bold, size) as u32;
    let width = zoom * letter_width * text.chars().count() as u32;
    let mut label = RgbImage::from_pixel(width, zoom * size.val() as u32, background);
    let raster = |letter| get_raster(letter, FontWeight::Bold, size);
    let letters = text.chars().filter_map(|letter| raster(letter).or_else(|| raster('?')));
    for (place, letter) in (0..).zip(letters) {
        for (y, row) in (0..).zip(letter.rows()) {
            for (x, &ink) in (place * letter_width..).zip(row) {
                let lightened =
                    |value: u8| value + (u16::from(255 - value) * u16::from(ink) / 255) as u8;
                fill(&mut label, [zoom * x, zoom * y], [zoom; 2], Rgb(background.0.map(lightened)));
            }
        }
    }
    label
}
