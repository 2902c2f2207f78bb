//! AFEW-VA's layout: `{"frames": {"00000": {"arousal": 1, "valence": 2}}}`.

use std::collections::BTreeMap;
use std::path::Path;

use avc_core::{Av, LabelScale};
use avc_features::read_text;
use serde::Deserialize;

use super::{Labels, NAMES, in_range};
use crate::{ErrorKind, Problem};

#[derive(Deserialize)]
struct Video {
    frames: BTreeMap<String, Av<Option<f64>>>,
}

pub(super) fn read(path: &Path, scale: Option<LabelScale>) -> Result<Labels, Problem> {
    let video: Video = serde_json::from_str(&read_text(path)?).map_err(|cause| {
        Problem::new(
            ErrorKind::Format,
            path,
            format!("not a label file in AFEW-VA's layout: {cause}"),
        )
    })?;
    let mut frames = BTreeMap::new();
    for (key, pair) in video.frames {
        let bad =
            |cause: String| Problem::new(ErrorKind::Value, path, format!("frame `{key}`: {cause}"));
        let frame: u32 = key.trim().parse().map_err(|_| bad("that is no frame number".into()))?;
        let label = NAMES
            .zip(pair)
            .try_map(|(name, value)| in_range(name, value.unwrap_or(f64::NAN), scale))
            .map_err(|cause| Problem::new(ErrorKind::Value, path, cause))?;
        if frames.insert(frame as usize, label).is_some() {
            return Err(bad("a second label for the same frame".into()));
        }
    }
    let Some((&first, &last)) = frames.keys().next().zip(frames.keys().next_back()) else {
        return Err(Problem::new(
            ErrorKind::NoUsableFrames,
            path,
            "no usable frames: `frames` is empty",
        ));
    };
    let base = usize::from(first == 1);
    avc_features::limits::check_spread(path, frames.len(), last + 1, 2)?;
    let values =
        (base..=last).map(|frame| frames.get(&frame).copied().unwrap_or(Av::NAN)).collect();
    let numbering = Some(avc_features::Numbering { base, first, is_sparse: false });
    Ok(Labels { numbering, ..Labels::named(path, values, None) })
}
