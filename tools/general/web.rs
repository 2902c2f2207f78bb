//! How well the estimates tell expressions apart in faces from the web, which have classes and no ratings.

use std::path::Path;

use avc_core::ndarray::Array1;
use avc_core::{Av, Dimension, SeededRng};
use avc_features::Table;
use avc_models::Model;
use avc_vision::Image;
use rayon::prelude::*;

use crate::Result;
use crate::figures::{auc, with_intervals};
use crate::views::{View, Viewer};

/// Each image's class, and its face if one was found.
pub fn read(folder: &Path, viewer: &Viewer) -> Result<Vec<(String, Option<View>)>> {
    let table = Table::read(&folder.join("votes.csv"), &["image", "expression"])?;
    let cell = |row, name: &str| table.require(&[name]).map(|column| table.text(row, column));
    let read_row = |row: usize| {
        let image = Image::open(&folder.join(cell(row, "image")?))?;
        let view = viewer.view(&image, &[], &mut SeededRng::new(0, "web", 0))?;
        Ok((cell(row, "expression")?.to_owned(), view))
    };
    (0..table.rows()).into_par_iter().map(read_row).collect()
}

fn figures(faces: &[(&str, Av)]) -> Vec<(&'static str, f32)> {
    let of = |class: &str, dimension: Dimension| {
        Vec::from_iter(
            faces
                .iter()
                .filter(|(own, _)| *own == class)
                .map(|(_, estimate)| dimension.of(*estimate)),
        )
    };
    let valence = |class| of(class, Dimension::Valence);
    let arousal = |class| of(class, Dimension::Arousal);
    let mean = |values: Vec<f32>| Array1::from(values).mean().unwrap_or(f32::NAN);
    let neutral = valence("neutral");
    vec![
        ("valence AUC, happy", auc(&valence("happiness"), &neutral)),
        ("valence AUC, sad", auc(&neutral, &valence("sadness"))),
        ("valence AUC, angry", auc(&neutral, &valence("anger"))),
        ("valence AUC, afraid", auc(&neutral, &valence("fear"))),
        ("arousal AUC, surprised", auc(&arousal("surprise"), &arousal("neutral"))),
        ("arousal AUC, angry", auc(&arousal("anger"), &arousal("neutral"))),
        ("happy faces above 0", auc(&valence("happiness"), &[0.0])),
        ("mean valence, happy", mean(valence("happiness"))),
        ("mean valence, sad", mean(valence("sadness"))),
        ("mean valence, angry", mean(valence("anger"))),
        ("mean valence, neutral", mean(neutral.clone())),
        ("its deviation", Array1::from(neutral).std(1.0)),
    ]
}

/// Of the faces that would get a value from the program.
pub fn report(model: &Model, images: &[(String, Option<View>)]) -> Result<()> {
    let mut faces = Vec::new();
    for (class, view) in images {
        if let Some(view) = view.as_ref().filter(|view| view.is_readable_by(model)) {
            faces.push((class.as_str(), view.estimate(model)?));
        }
    }
    println!("\n{} of {} faces from the web have a value", faces.len(), images.len());
    let values =
        |faces: &[(&str, Av)]| figures(faces).into_iter().map(|(_, value)| value).collect();
    for ((name, _), figure) in figures(&faces).into_iter().zip(with_intervals(&faces, values)) {
        println!("{name:24}{figure}");
    }
    Ok(())
}
