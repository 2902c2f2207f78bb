//! Trains the built-in `general` model, and measures it on images and people that it has not seen.
//!
//! cargo run --release -p avc --features vision --example general -- RATED_IMAGES PORTRAITS OUT
//!
//! `RATED_IMAGES/ratings.csv` has the columns `image,arousal,valence`, and is all that it learns from.
//! `PORTRAITS/people.csv` has `image,person,expression,age,gender,ethnicity`, with a `neutral` and a
//! `smiling` photo of each person. It needs ffmpeg, and the weights that `avc setup --all` gets.

mod changes;
mod fit;
mod portraits;
mod rated;
mod views;

use std::path::PathBuf;

use avc_models::Model;
use views::{Viewer, estimate};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [rated, portraits, out] = &arguments[..] else {
        return Err("name the rated images, the portraits, and an output folder".into());
    };
    let viewer = Viewer::load()?;
    let rated = rated::read(rated, &viewer)?;
    let ccc = rated::cross_validate(&rated, &viewer)?;
    let model = fit::fit(&rated.iter().collect::<Vec<_>>(), viewer.schema())?;
    model.save(&out.join("general.safetensors"))?;

    let people = portraits::read(portraits, &viewer)?;
    let starter = Model::starter();
    portraits::report("starter", &people, |view| estimate(&starter, &view.mesh))?;
    let figures = portraits::report("general", &people, |view| estimate(&model, &view.features))?;
    if !(ccc.arousal >= 0.90 && ccc.valence >= 0.86 && figures.reach_the_goals()) {
        return Err("the model misses a goal of its model card".into());
    }
    Ok(())
}
