//! Fits the built-in face model, whose coefficients are the `mesh` features.
//!
//! cargo run --release -p avc --features vision --example face_model -- RATED_IMAGES OUT
//!
//! `RATED_IMAGES/ratings.csv` lists the images in its column `image`.

use std::path::PathBuf;

use avc_features::Table;
use avc_vision::{FaceFinder, FaceModel, Image, Runtime};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let (Some(folder), Some(out)) = (arguments.next(), arguments.next()) else {
        return Err("name the rated images, and an output folder".into());
    };
    let finder = FaceFinder::load(Runtime::default())?;
    let table = Table::read(&folder.join("ratings.csv"), &["image"])?;
    let mut faces = Vec::new();
    for row in 0..table.rows() {
        let image = Image::open(&folder.join(table.text(row, table.require(&["image"])?)))?;
        for image in [&image, &image.mirrored()] {
            faces.extend(finder.find(image)?.into_iter().next());
        }
    }
    let model = FaceModel::fit(&faces).ok_or("there are too few faces")?;
    Ok(model.save(&out.join("face-model.npy"))?)
}
