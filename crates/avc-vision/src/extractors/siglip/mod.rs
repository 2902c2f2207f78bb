mod follower;
mod inputs;
mod reading;
mod transformer;

use std::path::Path;
use std::sync::Arc;

use avc_core::ndarray::aview1;
use avc_jobs::{Call, message};
use avc_kernels::frozen::{Plan, Value};

use super::{Extractor, Features, Follower, check_length};
use crate::checkpoint::Checkpoint;
use crate::input::Region;
use crate::network::Network;
use crate::weights::{self, SIGLIP, packed};
use crate::{Error, Face, Image, Runtime, Unreadable};
use follower::{FOLLOWED, LookFollower};

/// Patches along a side of the crop, and pixels along a side of a patch.
const GRID: usize = 10;
const PATCH: usize = 16;
const SIZE: usize = GRID * PATCH;
/// The values in a token, and in the embedding.
const WIDTH: usize = 768;
/// The crop's side, in longer sides of the upright face.
const SIDE: f32 = 1.25;
/// The name of the published weights. The words' vectors suit no others.
const NAME: &str = "siglip:d4700acbcb58";

/// The `siglip` extractor: Google's SigLIP on a grey crop of 160 pixels, with the eyes level.
///
/// | Features | What they are |
/// |---|---|
/// | `siglip_happy` and so on | Each expression word's share, by a softmax of the cosines of the words and the picture |
/// | `change_0` to `change_19` | How the leading `mesh` coefficients have changed since the network looked |
/// | `lasting_change_0` to `lasting_change_19` | The same, without the mouth's movements of speech |
/// | `siglip_0` to `siglip_767` | The picture's embedding, of length 1 |
///
/// In a photo the changes are 0. In a [`FaceStream`](crate::FaceStream), it looks twice a second.
#[derive(Clone, Debug)]
pub struct Siglip {
    network: Arc<Network>,
}

impl Siglip {
    /// Loads `google/siglip-base-patch16-224` from the cache that `avc setup` fills.
    ///
    /// # Errors
    /// If the file is missing there, or damaged.
    pub fn cached(runtime: Runtime) -> Result<Self, Error> {
        let path = SIGLIP.cached_path()?;
        let checked = |in_bytes| {
            checked_plan(&path, in_bytes)
                .map_err(|cause| Error::Setup(message!("{cause}; run {} again", Call::Setup)))
        };
        let plan = if runtime.takes_bytes(true) {
            packed::kept_beside(&path, || checked(true))?
        } else {
            checked(false)?
        };
        Self::of(plan, runtime)
    }

    /// Loads the `model.safetensors` of that model, or the folder that has it.
    ///
    /// # Errors
    /// If it cannot be read, or has other weights.
    pub fn load(path: &Path, runtime: Runtime) -> Result<Self, Error> {
        Self::of(
            checked_plan(&weights::hub_file_at(path, SIGLIP)?, runtime.takes_bytes(true))?,
            runtime,
        )
    }

    fn of((plan, embedding): (Plan, Value), runtime: Runtime) -> Result<Self, Error> {
        Ok(Self { network: Arc::new(Network::new(plan, &[embedding], runtime)?) })
    }

    /// Like [`features`](Extractor::features), on the calling thread's pool.
    fn features_here(&self, crop: &[f32]) -> Result<Features, Error> {
        let outputs = self.network.run_here(&patches_of(crop)?)?;
        Ok(features_of(&outputs.concat()))
    }
}

fn checked_plan(file: &Path, in_bytes: bool) -> Result<(Plan, Value), Error> {
    let checkpoint = Checkpoint::of_safetensors_file(file)?;
    let (plan, name) = transformer::plan(&checkpoint, in_bytes)?;
    if name != NAME {
        return Err(checkpoint.error("it is damaged, or is not google/siglip-base-patch16-224"));
    }
    Ok(plan)
}

/// A row for each patch, in -1..1.
fn patches_of(crop: &[f32]) -> Result<Vec<f32>, Error> {
    check_length(crop, SIZE * SIZE)?;
    let mut patches = Vec::with_capacity(crop.len());
    for band in crop.chunks(PATCH * SIZE) {
        for left in (0..SIZE).step_by(PATCH) {
            for row in band.chunks(SIZE) {
                patches.extend(row[left..left + PATCH].iter().map(|grey| 2.0 * grey - 1.0));
            }
        }
    }
    Ok(patches)
}

fn features_of(embedding: &[f32]) -> Features {
    let embedding = aview1(embedding);
    let direction = &embedding / embedding.dot(&embedding).sqrt();
    let mut values = reading::shares_of_words(direction.view());
    values.extend([0.0; 2 * FOLLOWED]);
    values.extend(&direction);
    let unreadable = reading::is_covered(direction.view()).then_some(Unreadable::Covered);
    Features { unreadable, ..values.into() }
}

fn region(face: &Face) -> Region {
    face.upright_square(SIDE)
}

impl Extractor for Siglip {
    fn name(&self) -> &str {
        NAME
    }

    fn width(&self) -> usize {
        reading::words().count() + 2 * FOLLOWED + WIDTH
    }

    fn feature_names(&self) -> Vec<String> {
        let numbered =
            |name: &'static str, count| (0..count).map(move |index| format!("{name}_{index}"));
        let words = reading::words().map(|word| format!("siglip_{}", word.replace(' ', "_")));
        words
            .chain(numbered("change", FOLLOWED))
            .chain(numbered("lasting_change", FOLLOWED))
            .chain(numbered("siglip", WIDTH))
            .collect()
    }

    fn follower(&self, turn: u64) -> Option<Box<dyn Follower>> {
        Some(Box::new(LookFollower::new(self.clone(), turn)))
    }

    /// One plane of grey values in 0..1.
    fn crop(&self, image: &Image, face: &Face) -> Vec<f32> {
        region(face).grey(image, SIZE)
    }

    fn features(&self, crop: &[f32]) -> Result<Features, Error> {
        let [embedding] = self.network.run(&patches_of(crop)?)?;
        Ok(features_of(&embedding))
    }
}
