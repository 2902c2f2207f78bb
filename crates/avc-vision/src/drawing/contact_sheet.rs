//! One picture that shows who has which number.

use std::path::Path;

use avc_jobs::Unfinished;
use image::{ImageFormat, Rgb, RgbImage, imageops};

use super::{colour_of, label};
use crate::input::Edge;
use crate::{Error, Image, TrackedFace};

const SIDE: u32 = 160;
const CAPTION: u32 = 24;
const MARGIN: u32 = 8;
const COLUMNS: u32 = 6;
/// A portrait is taken again when it would have this many times the merit.
const BETTER_PORTRAIT: f32 = 1.1;

/// A head, kept as a small JPEG.
#[derive(Debug)]
pub(crate) struct Portrait {
    jpeg: Vec<u8>,
    pub(crate) merit: f32,
}

impl Portrait {
    /// Large, frontal and sure faces have the most merit.
    fn merit_of(tracked: &TrackedFace) -> f32 {
        let frontality = tracked.head_angle.to_radians().cos().max(0.01);
        tracked.face.size() * frontality.powi(2) * (1.0 + tracked.face.detection_score())
    }

    pub(crate) fn is_outdone_by(&self, tracked: &TrackedFace) -> bool {
        Self::merit_of(tracked) > BETTER_PORTRAIT * self.merit
    }

    pub(crate) fn of(image: &Image, tracked: &TrackedFace) -> Self {
        let colours =
            tracked.face.bounds().square(2.0).sample(image, SIDE as usize, Edge::Black, 0.0);
        let head = RgbImage::from_fn(SIDE, SIDE, |x, y| {
            Rgb(colours[(y * SIDE + x) as usize].map(|value| (255.0 * value).round() as u8))
        });
        Self { jpeg: Image(head).preview(u16::MAX), merit: Self::merit_of(tracked) }
    }
}

/// Writes a PNG of the portraits, with their numbers from 0.
pub(crate) fn contact_sheet(portraits: &[&Portrait], out: &Path) -> Result<(), Error> {
    let count = portraits.len() as u32;
    let cell_width = SIDE + MARGIN;
    let cell_height = SIDE + CAPTION + MARGIN;
    let width = MARGIN + count.min(COLUMNS) * cell_width;
    let height = MARGIN + count.div_ceil(COLUMNS) * cell_height;
    let mut sheet = RgbImage::from_pixel(width, height, Rgb([255; 3]));
    let damaged = |cause: image::ImageError| Error::media(out, cause);
    for (person, portrait) in (0..).zip(portraits) {
        let x = i64::from(MARGIN + person % COLUMNS * cell_width);
        let y = i64::from(MARGIN + person / COLUMNS * cell_height);
        let head = image::load_from_memory(&portrait.jpeg).map_err(damaged)?.into_rgb8();
        let caption = label(&format!(" person {person} "), CAPTION, colour_of(person as usize));
        imageops::replace(&mut sheet, &head, x, y);
        imageops::replace(&mut sheet, &caption, x, y + i64::from(SIDE));
    }
    let draft = Unfinished::beside(out)?;
    sheet.save_with_format(draft.path(), ImageFormat::Png).map_err(damaged)?;
    Ok(draft.finish()?)
}
