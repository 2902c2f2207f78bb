//! A copy of a video that shows what was found in it.

use std::path::Path;

use avc_core::{Av, rounded};
use image::{RgbImage, imageops};

use super::{colour_of, fill, label};
use crate::input::Encoder;
use crate::{Avatar, Bounds, Error, Excerpt, FaceFinder, Media, Tracker, Video};

/// What is drawn for one person in one frame.
#[derive(Clone, Debug)]
pub struct Mark {
    /// The person's number.
    pub person: usize,
    /// Their name, if it is known.
    pub subject: Option<String>,
    /// The box around their face.
    pub bounds: Bounds,
    /// Their arousal and valence; NaN if there are none.
    pub estimate: Av,
}

/// A copy of a video that is to be written. It keeps the frames' times and the sound.
#[derive(Clone, Copy, Debug)]
pub struct Annotation<'a> {
    /// The original.
    pub video: &'a Media,
    /// Its rate, if it states none.
    pub fps: Option<f64>,
    /// With this, the copy has no pixel and no sound of the original. It shows an [`Avatar`] of each face that this finds.
    pub hides_faces: Option<&'a FaceFinder>,
}

impl Annotation<'_> {
    /// Writes it, with each frame's marks.
    ///
    /// # Errors
    /// If the name is refused, the video cannot be read or has no frames, or the copy cannot be written.
    pub fn write(self, out: &Path, marks_of: impl Fn(usize) -> Vec<Mark>) -> Result<(), Error> {
        let mut frames = Video::of_media(self.video, self.fps, Excerpt::default())?;
        let Some(first) = frames.next() else {
            return Err(Error::media(self.video.name(), "it has no frames"));
        };
        let first = first?;
        let has_sound = self.hides_faces.is_none();
        let mut encoder =
            Encoder::start(&first, self.video, has_sound, frames.first_frame_delay(), out)?;
        let mut tracker = self.hides_faces.map(Tracker::new);
        for frame in [Ok(first)].into_iter().chain(frames) {
            let mut frame = frame?;
            if let Some(tracker) = &mut tracker {
                let faces = tracker.push(frame.time, &frame.image)?;
                let avatars = Vec::from_iter(faces.iter().map(|(_, face)| Avatar::of(face)));
                frame.image = Avatar::scene([frame.image.width(), frame.image.height()], &avatars);
            }
            for mark in marks_of(frame.index) {
                draw(&mut frame.image.0, mark);
            }
            encoder.push(frame)?;
        }
        encoder.finish()
    }
}

/// The number and the name stand above the box, and the values below it.
fn draw(image: &mut RgbImage, Mark { person, subject, bounds, estimate }: Mark) {
    let colour = colour_of(person);
    let text_height = image.height().min(image.width()) / 30;
    let line = (text_height / 8).max(2);
    let left = (bounds.x as u32).saturating_sub(line);
    let top = (bounds.y as u32).saturating_sub(line);
    let right = (bounds.x + bounds.width) as u32;
    let bottom = (bounds.y + bounds.height) as u32;
    for y in [top, bottom] {
        fill(image, [left, y], [right - left + line, line], colour);
    }
    for x in [left, right] {
        fill(image, [x, top], [line, bottom - top], colour);
    }

    let name = subject.map_or(String::new(), |subject| format!("{subject:.24} "));
    let number = label(&format!(" {person} {name}"), text_height, colour);
    let row = number.height();
    let values_top = (bottom + line).min(image.height().saturating_sub(2 * row));
    let mut place = |label: RgbImage, y: u32| {
        let x = left.min(image.width().saturating_sub(label.width()));
        imageops::replace(image, &label, x.into(), y.into());
    };
    place(number, top.saturating_sub(row));
    let lines = [("A", estimate.arousal, values_top), ("V", estimate.valence, values_top + row)];
    for (letter, value, y) in lines {
        if value.is_finite() {
            place(label(&format!("{letter} {:+.2}", rounded(value, 2)), text_height, colour), y);
        }
    }
}
