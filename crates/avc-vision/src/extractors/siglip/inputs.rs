//! How each layer's input usually lies, which 8 bits need to know. `tools/general/balance.py` rebuilds the assets.
//!
//! The packed weights in users' caches hold these values, so new ones need a new `Plan::STORED_VERSION`.

use avc_core::ndarray::{Array2, s};

use super::WIDTH;
use super::reading::built_in;
use crate::checkpoint::known_input::KnownInput;

const HIDDEN_WIDTH: usize = 4 * WIDTH;
const MEANS: usize = 0;
const GAINS: usize = 1;

/// The inputs of the first and of the second layer in each half of a block.
pub(super) struct BlockInputs {
    pub(super) attention: [KnownInput; 2],
    pub(super) feed_forward: [KnownInput; 2],
}

impl BlockInputs {
    pub(super) fn all(blocks: usize) -> Vec<Self> {
        let balances: Array2<f32> = built_in(include_bytes!("../../../assets/siglip-balance.npy"));
        // Only the first blocks have them.
        let directions: Array2<i8> =
            built_in(include_bytes!("../../../assets/siglip-directions.npy"));
        let mut end = 0;
        let mut next = |width: usize| {
            let channels = end..end + width;
            end += width;
            KnownInput {
                means: balances.slice(s![MEANS, channels.clone()]).to_owned(),
                gains: balances.slice(s![GAINS, channels.clone()]).to_owned(),
                directions: if end <= directions.ncols() {
                    directions.slice(s![.., channels]).mapv(f32::from)
                } else {
                    Array2::zeros((0, width))
                },
            }
        };
        let block = |_| Self {
            attention: [next(WIDTH), next(WIDTH)],
            feed_forward: [next(WIDTH), next(HIDDEN_WIDTH)],
        };
        (0..blocks).map(block).collect()
    }
}
