//! The faces in rated images, and in copies that should get the same estimate.

use std::path::Path;

use avc_datasets::{Av, LabelScale, Labels};
use avc_features::Table;
use avc_vision::{Face, FaceFinder, Image, Runtime};
use rayon::prelude::*;

pub const COPIES: [&str; 3] = ["mirroring", "half the brightness", "a tilt of 20°"];

/// The face in an image and then those in its copies, and their label.
pub type Rated = (Vec<Face>, Av);

pub fn read(folder: &Path) -> crate::Result<Vec<Rated>> {
    avc_vision::setup(None)?;
    let (finder, mut rated) = (FaceFinder::load(Runtime::default())?, Vec::new());
    let table = Table::read(&folder.join("ratings.csv"), &["image", "arousal", "valence"])?;
    let labels = Labels::read(table.path(), Some(LabelScale::SIGNED))?;
    for (row, &label) in labels.values().iter().enumerate() {
        let image = Image::open(&folder.join(table.text(row, table.require(&["image"])?)?))?;
        let largest = |image| finder.find(image).map(|faces| faces.into_iter().next());
        let [mirrored, dark, tilted] = copies(&image);
        let faces: Result<Option<_>, _> =
            [&image, &mirrored, &dark, &tilted].into_par_iter().map(largest).collect();
        rated.extend(faces?.map(|faces| (faces, label)));
    }
    println!("{} of {} images have a face in every copy", rated.len(), table.rows());
    Ok(rated)
}

fn copies(image: &Image) -> [Image; 3] {
    let (mut dark, mut tilted) = (image.clone(), image.clone());
    dark.pixels_mut().iter_mut().for_each(|value| *value /= 2);
    let (width, height) = (image.width() as usize, image.height() as usize);
    let ((sin, cos), [x0, y0]) =
        (20f32.to_radians().sin_cos(), [width, height].map(|side| side as f32 / 2.0));
    for (index, pixel) in tilted.pixels_mut().chunks_mut(3).enumerate() {
        let (x, y) = ((index % width) as f32 - x0, (index / width) as f32 - y0);
        let column = ((x0 + cos * x - sin * y).round() as usize).min(width - 1);
        let row = ((y0 + sin * x + cos * y).round() as usize).min(height - 1);
        pixel.copy_from_slice(&image.pixels()[3 * (row * width + column)..][..3]);
    }
    [image.mirrored(), dark, tilted]
}
