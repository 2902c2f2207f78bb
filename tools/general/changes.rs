//! Copies of a photo: flawed ones that should get the same estimate, and covered ones that should get none.

use std::process::Command;

use avc_core::SeededRng;
use avc_vision::{Capture, Face, Image, Source, Video};

use crate::Result;

/// Sizes are relative to the face, so a change means the same in any photo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// The photo wrapped on a cylinder and turned by these degrees. It shows nothing that was hidden.
    Turn(f32),
    /// This share of the light, falling off to one side, with a sensor's noise.
    Dim(f32),
    /// A Gaussian blur of about this deviation, in face sizes.
    Blur(f32),
    /// Scaled to a face of 100 pixels, and coded as H.264 at this quantiser.
    Compress(u32),
    /// A shape of any shade over the mouth, perhaps with folds or the gaps between fingers.
    Cover,
}

impl Change {
    pub fn apply(self, image: &Image, face: &Face, rng: &mut SeededRng) -> Result<Image> {
        Ok(match self {
            Self::Cover => covered(image, face, rng),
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

fn covered(image: &Image, face: &Face, rng: &mut SeededRng) -> Image {
    const UPPER_LIP: usize = 13;
    const FOREHEAD: usize = 151;
    let has_the_skins_colour = rng.below(3) == 0;
    let has_folds = rng.below(2) == 0;
    // An ellipse, a rounded box or a box.
    let power = [2, 4, 30][rng.below(3)];
    let mut between = |low, high| rng.uniform(low, high) as f32;
    let [lip_x, lip_y, _] = face.landmarks()[UPPER_LIP];
    let [forehead_x, forehead_y, _] = face.landmarks()[FOREHEAD];
    let size = face.size();
    let centre_x = lip_x + size * between(-0.12, 0.12);
    let centre_y = lip_y + size * between(-0.03, 0.1);
    let (sin, cos) = (between(-0.6, 0.6) * between(0.0, 1.0)).sin_cos();
    let half_width = size * between(0.25, 0.52);
    let half_height = size * between(0.18, 0.32);
    let fold_depth = if has_folds { between(0.05, 0.3) } else { 0.0 };
    let fold_width = size * between(0.08, 0.16);
    let grey = between(0.0, 255.0);
    let light = between(0.8, 1.1);
    painted(image, |x, y, channel| {
        let across = cos * (x - centre_x) + sin * (y - centre_y);
        let down = cos * (y - centre_y) - sin * (x - centre_x);
        if (across / half_width).powi(power) + (down / half_height).powi(power) > 1.0 {
            return at(image, x, y, channel);
        }
        let colour = if has_the_skins_colour {
            light * at(image, forehead_x, forehead_y, channel)
        } else {
            grey
        };
        colour * (1.0 - fold_depth * (std::f32::consts::PI * down / fold_width).cos().powi(8))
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
