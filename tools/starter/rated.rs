//! The faces in rated images, and in copies that should get the same estimate.

use std::path::Path;

use avc_datasets::{Av, LabelScale, Labels, Options};
use avc_features::Table;
use avc_vision::{Face, FaceFinder, Image, Runtime};
use rayon::prelude::*;

pub const COPIES: [&str; 3] = ["mirroring", "half the brightness", "a tilt of 20°"];
/// Its place among the copies.
pub const MIRRORED: usize = 0;

pub struct Rated {
    pub label: Av,
    pub face: Face,
    /// The face in each of the copies.
    pub copies: Vec<Face>,
}

pub fn read(folder: &Path) -> crate::Result<Vec<Rated>> {
    avc_vision::setup(None)?;
    let finder = FaceFinder::load(Runtime::default())?;
    let table = Table::read(&folder.join("ratings.csv"), &["image", "arousal", "valence"])?;
    let labels = Labels::read(table.path(), Some(LabelScale::SIGNED), &Options::default())?;
    let mut rated = Vec::new();
    for (row, &label) in labels.values().iter().enumerate() {
        let name = table.text(row, table.require(&["image"])?);
        let image = Image::open(&folder.join(name))?;
        let largest = |image| finder.find(image).map(|faces| faces.into_iter().next());
        let [mirrored, dark, tilted] = copies(&image);
        let faces: Result<Option<Vec<Face>>, _> =
            [&image, &mirrored, &dark, &tilted].into_par_iter().map(largest).collect();
        if let Some(mut faces) = faces? {
            let face = faces.remove(0);
            rated.push(Rated { label, face, copies: faces });
        }
    }
    println!("{} of {} images have a face in every copy", rated.len(), table.rows());
    Ok(rated)
}

fn copies(image: &Image) -> [Image; 3] {
    [image.mirrored(), darkened(image), tilted(image)]
}

fn darkened(image: &Image) -> Image {
    let mut dark = image.clone();
    for value in dark.pixels_mut() {
        *value /= 2;
    }
    dark
}

/// Turned by 20° about its centre, by nearest pixel.
fn tilted(image: &Image) -> Image {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let centre_x = width as f32 / 2.0;
    let centre_y = height as f32 / 2.0;
    let (sin, cos) = 20f32.to_radians().sin_cos();
    let mut tilted = image.clone();
    for (index, pixel) in tilted.pixels_mut().chunks_mut(3).enumerate() {
        let x = (index % width) as f32 - centre_x;
        let y = (index / width) as f32 - centre_y;
        let column = ((centre_x + cos * x - sin * y).round() as usize).min(width - 1);
        let row = ((centre_y + sin * x + cos * y).round() as usize).min(height - 1);
        let start = 3 * (row * width + column);
        pixel.copy_from_slice(&image.pixels()[start..start + 3]);
    }
    tilted
}
