//! The rated images with their changed copies, and the scores on those that are left out.

use std::path::Path;

use avc_core::SeededRng;
use avc_datasets::{Av, LabelScale, Labels, Options};
use avc_features::Table;
use avc_metrics::Scores;
use avc_vision::Image;
use rayon::prelude::*;

use crate::changes::Change;
use crate::views::{View, Viewer, estimate};
use crate::{Result, fit};

const FOLDS: usize = 5;
const COPIES: [&str; 6] =
    ["as it is", "mirrored", "turned", "in poor light", "blurred", "compressed"];

pub struct Rated {
    pub label: Av,
    /// One for each of the copies; `None` where no face was found.
    pub views: Vec<Option<View>>,
}

/// The change for each of the copies, with random strengths.
fn changes(rng: &mut SeededRng) -> [Change; 6] {
    let mut between = |low, high| rng.uniform(low, high) as f32;
    [
        Change::None,
        Change::None,
        Change::Turn(between(10.0, 30.0)),
        Change::Dim(between(0.15, 0.5)),
        Change::Blur(between(0.008, 0.028)),
        Change::Compress(between(32.0, 44.0) as u32),
    ]
}

pub fn read(folder: &Path, viewer: &Viewer) -> Result<Vec<Rated>> {
    let table = Table::read(&folder.join("ratings.csv"), &["image", "arousal", "valence"])?;
    let labels = Labels::read(table.path(), Some(LabelScale::SIGNED), &Options::default())?;
    let read_row = |(row, &label): (usize, &Av)| {
        let name = table.text(row, table.require(&["image"])?);
        let image = Image::open(&folder.join(name))?;
        let mirrored = image.mirrored();
        let mut rng = SeededRng::new(0, "changes", row as u64);
        let mut views = Vec::new();
        for (copy, change) in changes(&mut rng).into_iter().enumerate() {
            // Half of the changes start from the mirror image, so that no side is favoured.
            let is_mirrored =
                if change == Change::None { copy == 1 } else { (row + copy) % 2 == 1 };
            let photo = if is_mirrored { &mirrored } else { &image };
            views.push(viewer.view(photo, change, &mut rng)?);
        }
        Ok(Rated { label, views })
    };
    labels.values().par_iter().enumerate().map(read_row).collect()
}

/// Prints the CCC of each kind of copy, and gives that of the unchanged images. An image's copies are left out with it.
pub fn cross_validate(rated: &[Rated], viewer: &Viewer) -> Result<Av<f64>> {
    let mut pairs: Vec<Vec<Av<(f32, f32)>>> = vec![Vec::new(); COPIES.len()];
    for fold in 0..FOLDS {
        let others = rated.iter().enumerate().filter(|(index, _)| index % FOLDS != fold);
        let train: Vec<&Rated> = others.map(|(_, image)| image).collect();
        let model = fit::fit(&train, viewer.schema())?;
        for image in rated.iter().skip(fold).step_by(FOLDS) {
            for (pairs, view) in pairs.iter_mut().zip(&image.views) {
                if let Some(view) = view {
                    pairs.push(image.label.zip(estimate(&model, &view.features)?));
                }
            }
        }
    }
    println!("CCC on left-out images, in {FOLDS} folds");
    let mut scores = Vec::new();
    for (name, pairs) in COPIES.iter().zip(pairs) {
        let faces = pairs.len();
        let columns: Av<Vec<(f32, f32)>> = pairs.into_iter().collect();
        let ccc = columns.try_map(Scores::of_pairs)?.map(|scores| scores.ccc().unwrap_or(f64::NAN));
        println!(
            "{name:14} {faces:5} faces  arousal {:.3}  valence {:.3}",
            ccc.arousal, ccc.valence
        );
        scores.push(ccc);
    }
    Ok(scores[0])
}
