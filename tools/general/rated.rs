//! The rated images with their changed copies, and the scores on those that are left out.

use std::path::Path;

use avc_core::SeededRng;
use avc_core::ndarray::{Array2, Axis, aview1, stack};
use avc_datasets::{Av, LabelScale, Labels, Options};
use avc_features::Table;
use avc_metrics::Scores;
use avc_models::Model;
use avc_vision::Image;
use rayon::prelude::*;

use crate::Result;
use crate::changes::Change;
use crate::views::{View, Viewer};

const FOLDS: usize = 5;

/// One image. A view is `None` where no face was found.
pub struct Rated {
    pub label: Av,
    pub plain: Option<View>,
    /// Its mirror image, as a poor camera might see it.
    pub poor: Option<View>,
    /// With something drawn over the mouth. Every other image has one, and half of those are poor too.
    pub covered: Option<View>,
}

impl Rated {
    /// Calm faces are rated a little negative about as often as 0, which would make every neutral face sad.
    pub fn centred_label(&self) -> Av {
        const CALM: f32 = 0.101;
        if self.label.valence.abs() < CALM { Av { valence: 0.0, ..self.label } } else { self.label }
    }
}

/// A row of features for each view.
pub fn rows_of<'a>(views: impl IntoIterator<Item = &'a View>) -> Result<Array2<f32>> {
    Ok(stack(Axis(0), &Vec::from_iter(views.into_iter().map(|view| aview1(&view.features))))?)
}

fn any_flaw(rng: &mut SeededRng) -> Change {
    let kind = rng.below(4);
    let mut between = |low, high| rng.uniform(low, high) as f32;
    match kind {
        0 => Change::Turn(between(-30.0, 30.0)),
        1 => Change::Dim(between(0.15, 0.5)),
        2 => Change::Blur(between(0.006, 0.02)),
        _ => Change::Compress(between(32.0, 44.0) as u32),
    }
}

pub fn read(folder: &Path, viewer: &Viewer) -> Result<Vec<Rated>> {
    let table = Table::read(&folder.join("ratings.csv"), &["image", "arousal", "valence"])?;
    let labels = Labels::read(table.path(), Some(LabelScale::SIGNED), &Options::default())?;
    let read_row = |(row, &label): (usize, &Av)| {
        let image = Image::open(&folder.join(table.text(row, table.require(&["image"])?)))?;
        let rng = &mut SeededRng::new(0, "changes", row as u64);
        let plain = viewer.view(&image, &[], rng)?;
        let poor = viewer.view(&image.mirrored(), &[any_flaw(rng)], rng)?;
        let covered = match row % 4 {
            0 => viewer.view(&image, &[Change::Cover], rng)?,
            2 => viewer.view(&image, &[Change::Cover, any_flaw(rng)], rng)?,
            _ => None,
        };
        Ok(Rated { label, plain, poor, covered })
    };
    labels.values().par_iter().enumerate().map(read_row).collect()
}

/// Prints the CCC of the plain and the poor views. An image's copies are left out with it.
pub fn cross_validate(rated: &[Rated], fit: impl Fn(&[&Rated]) -> Result<Model>) -> Result<()> {
    let mut pairs: [Vec<Av<(f32, f32)>>; 2] = Default::default();
    for fold in 0..FOLDS {
        let others = rated.iter().enumerate().filter(|(index, _)| index % FOLDS != fold);
        let model = fit(&Vec::from_iter(others.map(|(_, image)| image)))?;
        for image in rated.iter().skip(fold).step_by(FOLDS) {
            for (pairs, view) in pairs.iter_mut().zip([&image.plain, &image.poor]) {
                if let Some(view) = view {
                    pairs.push(image.label.zip(view.estimate(&model)?));
                }
            }
        }
    }

    for (name, pairs) in ["plain", "poor"].into_iter().zip(pairs) {
        let faces = pairs.len();
        let columns: Av<Vec<(f32, f32)>> = pairs.into_iter().collect();
        let ccc = columns.try_map(Scores::of_pairs)?.map(|scores| scores.ccc().unwrap_or(f64::NAN));
        println!(
            "CCC in {FOLDS} folds, {faces} {name} faces: arousal {:.3}, valence {:.3}",
            ccc.arousal, ccc.valence
        );
    }
    Ok(())
}
