//! What an embedding says in words, and whether it shows a covered face. `tools/general` rebuilds the assets.

use std::sync::LazyLock;

use avc_core::ndarray::{Array2, ArrayView1, s};
use ndarray_npy::{ReadNpyExt, ReadableElement};

use super::WIDTH;

/// The factor that SigLIP learned for its cosines.
const SCALE: f32 = 117.33;
/// Added to the first word's logit. Captions seldom say "neutral", so a face at rest would get other words.
const NEUTRAL_BONUS: f32 = 3.0;

/// A row for each word.
static WORD_VECTORS: LazyLock<Array2<f32>> =
    LazyLock::new(|| built_in(include_bytes!("../../../assets/siglip-words.npy")));
/// One row: a weight for each value of the embedding, and then a bias.
static COVER: LazyLock<Array2<f32>> =
    LazyLock::new(|| built_in(include_bytes!("../../../assets/siglip-cover.npy")));

pub(super) fn built_in<T: ReadableElement>(file: &[u8]) -> Array2<T> {
    Array2::read_npy(file).expect("the built-in file is an array")
}

pub(super) fn words() -> impl Iterator<Item = &'static str> {
    include_str!("../../../assets/siglip-words.txt").lines()
}

/// They sum to 1.
pub(super) fn shares_of_words(direction: ArrayView1<'_, f32>) -> Vec<f32> {
    let mut logits = WORD_VECTORS.dot(&direction) * SCALE;
    logits[0] += NEUTRAL_BONUS;
    let highest = logits.fold(f32::MIN, |highest, &logit| highest.max(logit));
    let weights = (logits - highest).exp();
    (&weights / weights.sum()).to_vec()
}

/// Whether a mask, a hand or something else hides the mouth.
pub(super) fn is_covered(direction: ArrayView1<'_, f32>) -> bool {
    COVER.row(0).slice(s![..WIDTH]).dot(&direction) + COVER[[0, WIDTH]] > 0.0
}

#[cfg(test)]
mod tests {
    /// Stored features and models name only the network's weights, so other words need another name.
    #[test]
    fn the_words_never_change() {
        assert_eq!(super::words().count(), super::WORD_VECTORS.nrows());
        assert_eq!(
            crate::weights::sha256(include_bytes!("../../../assets/siglip-words.npy")),
            "3dd93a6f2944e71522c2645d27acff98ac5a2b59c9851b69217de1fb5964264b"
        );
    }
}
