//! One person's features, with those of slow extractors reused for a few frames.

use std::time::{Duration, Instant};

use super::TrackedFace;
use crate::{Error, Extractor, Face, Features, Image};

/// A slow part runs in one of this many frames, and sooner if its features are this many seconds old.
const FRAMES: u64 = 6;
const MOST_AGE: f64 = 0.5;

/// What the parts of a joined extractor last gave for one person.
#[derive(Debug)]
pub(super) struct Recent {
    parts: Vec<Features>,
    /// When the slow parts last ran, and the frames since.
    time: f64,
    frames: u64,
}

/// Features, and how long their inputs took to crop.
pub(super) struct Extracted {
    pub(super) features: Features,
    pub(super) cropping: Duration,
    pub(super) recent: Option<Recent>,
}

pub(super) fn has_slow_and_fast_parts(extractor: &dyn Extractor) -> bool {
    let slow = extractor.joined_parts().iter().filter(|part| part.is_slow()).count();
    0 < slow && slow < extractor.joined_parts().len()
}

pub(super) fn in_stages(
    extractor: &dyn Extractor,
    image: &Image,
    face: &Face,
) -> Result<Extracted, Error> {
    let start = Instant::now();
    let crop = extractor.crop(image, face);
    let cropping = start.elapsed();
    Ok(Extracted { features: extractor.features(&crop)?, cropping, recent: None })
}

pub(super) fn reusing_slow_parts(
    extractor: &dyn Extractor,
    image: &Image,
    tracked: &TrackedFace,
    time: f64,
    earlier: Option<&Recent>,
) -> Result<Extracted, Error> {
    let fresh = earlier.filter(|earlier| earlier.frames < FRAMES && time - earlier.time < MOST_AGE);
    let mut parts = Vec::new();
    let mut cropping = Duration::ZERO;
    for (place, part) in extractor.joined_parts().iter().enumerate() {
        if let Some(fresh) = fresh
            && part.is_slow()
        {
            parts.push(fresh.parts[place].clone());
        } else {
            let extracted = in_stages(&**part, image, &tracked.face)?;
            cropping += extracted.cropping;
            parts.push(extracted.features);
        }
    }
    let features = Features::joined(parts.clone());
    let recent = match (fresh, earlier) {
        (Some(fresh), _) => Recent { parts, time: fresh.time, frames: fresh.frames + 1 },
        (None, Some(_)) => Recent { parts, time, frames: 1 },
        // People who appear together then take turns, so that no frame waits for all of them.
        (None, None) => Recent { parts, time, frames: 1 + tracked.id % FRAMES },
    };
    Ok(Extracted { features, cropping, recent: Some(recent) })
}
