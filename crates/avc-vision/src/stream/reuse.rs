//! One person's features in a video, where slow extractors do not run on every frame.

use std::time::{Duration, Instant};

use crate::extractors::{Follower, Moment};
use crate::{Error, Extractor, Face, Features, Image};

/// Beside a fast part, a slow one runs in one of this many frames, and sooner if its features are this many
/// seconds old.
const FRAMES: u64 = 6;
const MOST_AGE: f64 = 0.5;

/// Features, and how long their inputs took to crop.
pub(super) struct Extracted {
    pub(super) features: Features,
    pub(super) cropping: Duration,
}

pub(super) fn in_stages(
    extractor: &dyn Extractor,
    image: &Image,
    face: &Face,
) -> Result<Extracted, Error> {
    let start = Instant::now();
    let crop = extractor.crop(image, face);
    let cropping = start.elapsed();
    Ok(Extracted { features: extractor.features(&crop)?, cropping })
}

/// How one part of an extractor is run for one person.
enum Part {
    EveryFrame,
    Reused {
        /// Its latest features, and their time.
        latest: Option<(Features, f64)>,
        /// The frames since then.
        frames: u64,
    },
    Followed(Box<dyn Follower>),
}

/// What each part of an extractor remembers of one person.
pub(super) struct Recent(Vec<Part>);

fn parts_of(extractor: &dyn Extractor) -> Vec<&dyn Extractor> {
    match extractor.joined_parts() {
        [] => vec![extractor],
        parts => parts.iter().map(|part| &**part).collect(),
    }
}

impl Recent {
    /// People who appear together have another `turn` each, so that no frame waits for all of them.
    pub(super) fn new(extractor: &dyn Extractor, turn: u64) -> Self {
        let parts = parts_of(extractor);
        let has_fast_part = parts.iter().any(|part| !part.is_slow());
        let way_of = |part: &&dyn Extractor| match part.follower(turn) {
            Some(follower) => Part::Followed(follower),
            None if part.is_slow() && has_fast_part => {
                Part::Reused { latest: None, frames: turn % FRAMES }
            }
            None => Part::EveryFrame,
        };
        Self(parts.iter().map(way_of).collect())
    }

    pub(super) fn extract(
        &mut self,
        extractor: &dyn Extractor,
        moment: Moment,
    ) -> Result<Extracted, Error> {
        let mut cropping = Duration::ZERO;
        let mut run = |part: &dyn Extractor| -> Result<Features, Error> {
            let extracted = in_stages(part, moment.image, moment.face)?;
            cropping += extracted.cropping;
            Ok(extracted.features)
        };
        let mut features = Vec::new();
        for (part, way) in parts_of(extractor).into_iter().zip(&mut self.0) {
            features.push(match way {
                Part::EveryFrame => run(part)?,
                Part::Followed(follower) => follower.features(moment)?,
                Part::Reused { latest, frames } => {
                    if latest
                        .take_if(|(_, time)| *frames >= FRAMES || moment.time - *time >= MOST_AGE)
                        .is_some()
                    {
                        *frames = 0;
                    }
                    *frames += 1;
                    match latest {
                        Some((features, _)) => features.clone(),
                        None => latest.insert((run(part)?, moment.time)).0.clone(),
                    }
                }
            });
        }
        Ok(Extracted { features: Features::joined(features), cropping })
    }
}
