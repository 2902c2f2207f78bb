//! Rebuilds the built-in models and the test for a covered face, and measures them on faces that they have not seen.
//!
//! cargo run --release -p avc --features vision --example general -- RATED_IMAGES PORTRAITS OUT [WEB_FACES]
//!
//! `RATED_IMAGES/ratings.csv` has the columns `image,arousal,valence`, and is all that they are fitted on.
//! `PORTRAITS/people.csv` has `image,person,expression,age,gender,ethnicity`, with a `neutral` and a
//! `smiling` photo of each person. `WEB_FACES/votes.csv` has `image,expression`, with the classes of FER+.
//! It needs ffmpeg, and the weights that `avc setup` gets. `words.py` rebuilds the words' vectors.

mod captions;
mod changes;
mod cover;
mod figures;
mod general;
mod portraits;
mod rated;
mod ridge;
mod starter;
mod views;
mod web;

use std::path::PathBuf;

use avc_models::Model;
use rated::Rated;
use views::Viewer;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Fit = fn(&[&Rated], &Viewer) -> Result<Model>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [rated, portraits, out, web_faces @ ..] = &arguments[..] else {
        return Err("name the rated images, the portraits, and an output folder".into());
    };
    let viewer = Viewer::load()?;
    let rated = rated::read(rated, &viewer)?;
    avc_features::write_npy(&out.join("siglip-cover.npy"), cover::fit(&rated, &viewer)?.view())?;
    let people = portraits::read(portraits, &viewer)?;
    let web_faces = web_faces.first().map(|folder| web::read(folder, &viewer)).transpose()?;

    let recipes: [(&str, Fit); 2] = [("general", general::fit), ("starter", starter::fit)];
    for (name, fit) in recipes {
        println!("\n== {name}");
        rated::cross_validate(&rated, |train| fit(train, &viewer))?;
        let model = fit(&Vec::from_iter(&rated), &viewer)?;
        model.save(&out.join(format!("{name}.safetensors")))?;
        portraits::report(&model, &people)?;
        if let Some(faces) = &web_faces {
            web::report(&model, faces)?;
        }
    }
    Ok(())
}
