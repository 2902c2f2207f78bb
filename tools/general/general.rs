//! The recipe of the `general` model: a linear formula, of which each part has a job.

use std::num::NonZeroUsize;
use std::path::Path;

use avc_core::Av;
use avc_core::ndarray::{Array1, Array2, s};
use avc_features::Table;
use avc_models::Model;

use crate::Result;
use crate::rated::{Rated, rows_of};
use crate::ridge::ridge;
use crate::views::Viewer;

/// How one dimension is made.
struct Recipe {
    /// The share of the words' coordinates in it. The rest is a ridge regression from the embedding.
    words: f32,
    penalty: f64,
    /// Both parts keep near the mean, and so does the tanh after them.
    gain: f32,
    /// The features that carry it from one look to the next, and their gain.
    follows: &'static str,
    follower_gain: f32,
}

const RECIPES: Av<Recipe> = Av {
    arousal: Recipe {
        words: 0.38,
        penalty: 0.3,
        gain: 1.27,
        follows: "lasting_change",
        follower_gain: 1.0,
    },
    valence: Recipe { words: 0.6, penalty: 1.5, gain: 1.16, follows: "change", follower_gain: 0.8 },
};
const FOLLOWER_PENALTY: f64 = 300.0;

/// In fine-tuning, the many features that also tell who the person is must change far more slowly than the offset,
/// the gain and the words' coordinates.
const INERTIA_OF_WORDS: f32 = 1.0;
const INERTIA_OF_THE_EMBEDDING: f32 = 30.0;
const INERTIA_OF_LANDMARKS: f32 = 1000.0;
/// Live, it averages so many frames.
const WINDOW: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// Each word's arousal and valence, in the order of their features. They are model-labelled.
fn coordinates_of_words() -> Result<Av<Vec<f32>>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tools/general/words.csv");
    let table = Table::read(&path, &["word", "arousal", "valence"])?;
    let column = |name: &str| -> Result<Vec<f32>> {
        let column = table.require(&[name])?;
        (0..table.rows()).map(|row| Ok(table.number(row, column)? as f32)).collect()
    };
    Ok(Av { arousal: column("arousal")?, valence: column("valence")? })
}

pub fn fit(rated: &[&Rated], viewer: &Viewer) -> Result<Model> {
    let seen = Vec::from_iter(
        rated.iter().filter_map(|image| Some((image.plain.as_ref()?, image.centred_label()))),
    );
    let rows = rows_of(seen.iter().map(|(view, _)| *view))?;
    let labels: Av<Vec<f32>> = seen.iter().map(|(_, label)| *label).collect();
    let formulas =
        RECIPES.zip(labels).zip(coordinates_of_words()?).map(|((recipe, labels), coordinates)| {
            recipe.formula(&rows, labels.into(), coordinates.into(), viewer)
        });
    let mut inertia = Array1::from_elem(rows.ncols(), INERTIA_OF_LANDMARKS);
    inertia.slice_mut(s![viewer.words()]).fill(INERTIA_OF_WORDS);
    inertia.slice_mut(s![viewer.numbered("siglip")]).fill(INERTIA_OF_THE_EMBEDDING);
    let weights = formulas.as_ref().map(|(weights, _)| weights.to_vec());
    let bias = formulas.map(|(_, bias)| bias);
    Ok(Model::linear(viewer.schema(), &weights, bias, &inertia.to_vec(), WINDOW)?)
}

impl Recipe {
    /// A weight for each feature, and a bias.
    fn formula(
        &self,
        rows: &Array2<f32>,
        labels: Array1<f32>,
        coordinates: Array1<f32>,
        viewer: &Viewer,
    ) -> (Array1<f32>, f32) {
        let embedding = viewer.numbered("siglip");
        let (of_embedding, bias) =
            ridge(rows.slice(s![.., embedding.clone()]), labels.view(), self.penalty);
        let rest = self.gain * (1.0 - self.words);
        let mut weights = Array1::zeros(rows.ncols());
        weights.slice_mut(s![viewer.words()]).assign(&(self.gain * self.words * coordinates));
        weights.slice_mut(s![embedding]).assign(&(rest * of_embedding));

        // What the landmarks explain of the looks at different faces stands for what they do within one face.
        let changes = viewer.numbered(self.follows);
        let coefficients = rows.slice(s![.., ..changes.len()]);
        let (of_changes, _) = ridge(coefficients, rows.dot(&weights).view(), FOLLOWER_PENALTY);
        weights.slice_mut(s![changes]).assign(&(self.follower_gain * of_changes));
        (weights, rest * bias)
    }
}
