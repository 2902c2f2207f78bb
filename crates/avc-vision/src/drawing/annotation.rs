//! A copy of a video that shows what was found in it.

use std::path::Path;

use avc_core::Av;
use image::{RgbImage, imageops};

use super::{colour_of, fill, label};
use crate::input::{Encoder, is_one_of};
use crate::{Bounds, Error, Media, Video};

/// What is drawn for one person in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Their number.
    pub person: usize,
    /// Their face.
    pub bounds: Bounds,
    /// NaN if there is none.
    pub estimate: Av,
}

/// Refuses a name that [`annotate`] cannot write.
pub fn check_annotated_name(out: &Path) -> Result<(), Error> {
    if is_one_of(out, &["mp4", "mov", "mkv"]) {
        return Ok(());
    }
    Err(Error::media(out, "an annotated video's name must end in .mp4, .mov or .mkv"))
}

/// Writes a copy of the video with each frame's marks. It keeps the frames' times and the sound.
pub fn annotate(
    video: &Media,
    out: &Path,
    marks_of: impl Fn(usize) -> Vec<Mark>,
) -> Result<(), Error> {
    check_annotated_name(out)?;
    let mut frames = Video::of_media(video)?;
    let first =
        frames.next().unwrap_or_else(|| Err(Error::media(video.name(), "it has no frames")))?;
    let mut encoder = Encoder::start(&first, video, frames.first_frame_delay(), out)?;
    for frame in [Ok(first)].into_iter().chain(frames) {
        let mut frame = frame?;
        for mark in marks_of(frame.index) {
            draw(&mut frame.image.0, mark);
        }
        encoder.push(frame)?;
    }
    encoder.finish()
}

/// The number stands above the box, and the values below it.
fn draw(image: &mut RgbImage, Mark { person, bounds, estimate }: Mark) {
    let colour = colour_of(person);
    let text_height = image.height().min(image.width()) / 30;
    let line = (text_height / 8).max(2);
    let [left, top] = [bounds.x, bounds.y].map(|edge| (edge as u32).saturating_sub(line));
    let [right, bottom] =
        [bounds.x + bounds.width, bounds.y + bounds.height].map(|edge| edge as u32);
    for y in [top, bottom] {
        fill(image, [left, y], [right - left + line, line], colour);
    }
    for x in [left, right] {
        fill(image, [x, top], [line, bottom - top], colour);
    }

    let number = label(&format!(" {person} "), text_height, colour);
    let values = [("A", estimate.arousal), ("V", estimate.valence)];
    let values = values.iter().filter(|_| estimate.is_valid());
    let row = number.height();
    let x = |label: &RgbImage| left.min(image.width().saturating_sub(label.width()));
    let mut labels = vec![(x(&number), top.saturating_sub(row), number)];
    let first_y = (bottom + line).min(image.height().saturating_sub(2 * row));
    for (place, (name, value)) in (0..).zip(values) {
        let text = label(&format!("{name} {value:+.2}"), text_height, colour);
        labels.push((x(&text), first_y + place * row, text));
    }
    for (x, y, label) in labels {
        imageops::replace(image, &label, x.into(), y.into());
    }
}
