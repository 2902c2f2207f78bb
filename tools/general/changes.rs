//! Copies of a photo that should get the same estimate.

use std::process::Command;

use avc_core::SeededRng;
use avc_vision::{Capture, Face, Image, Source, Video};

use crate::Result;

/// Sizes are relative to the face, so a change means the same in any photo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    None,
    /// The photo wrapped on a cylinder and turned by these degrees. It shows nothing that was hidden.
    Turn(f32),
    /// This share of the light, falling off to one side, with a sensor's noise.
    Dim(f32),
    /// A Gaussian blur of about this deviation, in face sizes.
    Blur(f32),
    /// Scaled to a face of 100 pixels, and coded as H.264 at this quantiser.
    Compress(u32),
}

impl Change {
    pub fn apply(self, image: &Image, face: &Face, rng: &mut SeededRng) -> Result<Image> {
        Ok(match self {
            Self::None => image.clone(),
            Self::Turn(degrees) => turned(image, face, degrees.to_radians()),
            Self::Dim(share) => dimmed(image, face, share, rng),
            Self::Blur(deviation) => blurred(image, deviation * face.size()),
            Self::Compress(quantiser) => compressed(image, 100.0 / face.size(), quantiser)?,
        })
    }
}

/// An image of the same size, from a function of column, row and channel.
fn painted(like: &Image, mut value: impl FnMut(f32, f32, usize) -> f32) -> Image {
    let mut image = like.clone();
    let width = like.width() as usize;
    for (index, byte) in image.pixels_mut().iter_mut().enumerate() {
        let pixel = index / 3;
        let column = (pixel % width) as f32;
        let row = (pixel / width) as f32;
        *byte = value(column, row, index % 3).round() as u8;
    }
    image
}

/// The nearest pixel's value.
fn at(image: &Image, x: f32, y: f32, channel: usize) -> f32 {
    let column = (x as usize).min(image.width() as usize - 1);
    let row = (y as usize).min(image.height() as usize - 1);
    image.pixels()[3 * (row * image.width() as usize + column) + channel].into()
}

fn middle(face: &Face) -> f32 {
    face.bounds().x + face.bounds().width / 2.0
}

fn turned(image: &Image, face: &Face, angle: f32) -> Image {
    let middle = middle(face);
    let radius = 0.6 * face.bounds().width;
    painted(image, |x, y, channel| {
        let offset = (x - middle) / radius;
        let on_cylinder = offset.clamp(-1.0, 1.0);
        let longitude = on_cylinder.asin() - angle;
        let quarter = std::f32::consts::FRAC_PI_2;
        let source =
            middle + radius * (longitude.clamp(-quarter, quarter).sin() + offset - on_cylinder);
        let left = at(image, source, y, channel);
        left + source.fract() * (at(image, source + 1.0, y, channel) - left)
    })
}

fn dimmed(image: &Image, face: &Face, share: f32, rng: &mut SeededRng) -> Image {
    let middle = middle(face);
    let size = face.size();
    // Larger pixels gather more light.
    let noise = 2.0 * size / 100.0;
    painted(image, |x, y, channel| {
        let light = share * (1.0 + (x - middle) / size).clamp(0.4, 1.6);
        light * at(image, x, y, channel) + noise * rng.normal() as f32
    })
}

fn blurred(image: &Image, deviation: f32) -> Image {
    let reach = (2.5 * deviation).ceil() as i32;
    let weight = |step: i32| (-0.5 * (step as f32 / deviation).powi(2)).exp();
    let taps: Vec<(f32, f32)> = (-reach..=reach).map(|step| (step as f32, weight(step))).collect();
    let total: f32 = taps.iter().map(|(_, weight)| weight).sum();
    let along = |image: &Image, [across, down]: [f32; 2]| {
        painted(image, |x, y, channel| {
            let tap = |&(step, weight): &(f32, f32)| {
                weight * at(image, x + across * step, y + down * step, channel)
            };
            taps.iter().map(tap).sum::<f32>() / total
        })
    };
    along(&along(image, [1.0, 0.0]), [0.0, 1.0])
}

fn compressed(image: &Image, scale: f32, quantiser: u32) -> Result<Image> {
    let folder = tempfile::tempdir()?;
    let photo = folder.path().join("photo.ppm");
    let video = folder.path().join("video.mp4");
    let header = format!("P6 {} {} 255\n", image.width(), image.height());
    std::fs::write(&photo, [header.as_bytes(), image.pixels()].concat())?;
    let width = 2 * (scale * image.width() as f32 / 2.0) as u32;
    let options =
        format!("-v error -vf scale={width}:-2 -pix_fmt yuv420p -c:v libx264 -qp {quantiser}");
    let status = Command::new("ffmpeg")
        .arg("-i")
        .arg(photo)
        .args(options.split(' '))
        .arg(&video)
        .status()?;
    if !status.success() {
        return Err("ffmpeg could not write H.264".into());
    }
    let mut frames = Video::open(&Source::File(video), &Capture::default())?;
    let frame = frames.next().ok_or("ffmpeg wrote no frame")?;
    Ok(frame?.image)
}
