//! How each layer's input is centred and scaled for 8 bits. `tools/general/balance.py` rebuilds the asset.
//!
//! The packed weights in users' caches hold these values, so new ones need a new `Plan::STORED_VERSION`.

use avc_core::ndarray::s;
use avc_kernels::frozen::Balance;

use super::WIDTH;
use super::reading::built_in;

const HIDDEN_WIDTH: usize = 4 * WIDTH;
const MEANS: usize = 0;
const GAINS: usize = 1;

/// For the input of the first and of the second layer in each half of a block.
pub(super) struct BlockBalances {
    pub(super) attention: [Balance; 2],
    pub(super) feed_forward: [Balance; 2],
}

impl BlockBalances {
    pub(super) fn all(blocks: usize) -> Vec<Self> {
        let table = built_in(include_bytes!("../../../assets/siglip-balance.npy"));
        let mut end = 0;
        let mut next = |width: usize| {
            end += width;
            let row = |row: usize| table.slice(s![row, end - width..end]).to_vec();
            Balance { means: row(MEANS), gains: row(GAINS) }
        };
        let block = |_| Self {
            attention: [next(WIDTH), next(WIDTH)],
            feed_forward: [next(WIDTH), next(HIDDEN_WIDTH)],
        };
        (0..blocks).map(block).collect()
    }
}
