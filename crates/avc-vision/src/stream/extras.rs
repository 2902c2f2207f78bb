//! What is measured of a face beside a model's features.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::extractors::BLENDSHAPE_NAMES;
use crate::{Blendshapes, Error, Extractor, Image, Runtime, TrackedFace};

/// A kind of measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Extra {
    /// The head's [`yaw`, `pitch` and `roll`](crate::Face::yaw_pitch_roll), in degrees.
    Pose,
    /// The 52 [`Blendshapes`].
    Movements,
}

/// Makes those measurements. The default makes none.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    has_pose: bool,
    movements: Option<Arc<Blendshapes>>,
}

impl Extras {
    /// Loads what these kinds need from the cache.
    ///
    /// # Errors
    /// If the network for the movements is missing there, or damaged.
    pub fn cached(kinds: &[Extra], runtime: Runtime) -> Result<Self, Error> {
        let mut extras = Self { has_pose: kinds.contains(&Extra::Pose), movements: None };
        if kinds.contains(&Extra::Movements) {
            extras.movements = Some(Arc::new(Blendshapes::cached(runtime)?));
        }
        Ok(extras)
    }

    /// The name of each value.
    pub fn names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        if self.has_pose {
            names.extend(["yaw", "pitch", "roll"]);
        }
        if self.movements.is_some() {
            names.extend(BLENDSHAPE_NAMES);
        }
        names
    }

    /// A face that cannot be read still has a pose, but its movements are NaN.
    pub(super) fn measure(&self, image: &Image, tracked: &TrackedFace) -> Result<Vec<f32>, Error> {
        let mut values = Vec::new();
        if self.has_pose {
            values.extend(tracked.face.yaw_pitch_roll());
        }
        match &self.movements {
            Some(network) if tracked.features.is_ok() => {
                values.extend(network.extract(image, &tracked.face)?.values);
            }
            Some(_) => values.extend([f32::NAN; BLENDSHAPE_NAMES.len()]),
            None => {}
        }
        Ok(values)
    }
}
