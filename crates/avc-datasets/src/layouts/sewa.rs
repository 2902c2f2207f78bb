//! SEWA's basic set: two label files for each segment, anywhere in the folder.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use avc_core::{Av, Dimension, Origin};
use avc_jobs::{message, setting};

use super::{Entry, FeatureFolder, Layout, Listing, Metadata, Target};
use crate::{ErrorKind, Options, Problem, Rating};

pub(super) const RATE: f64 = 50.0;

/// What a segment's name, such as `SAH_C2_S047_P093_VC1_000538_001078`, says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SewaName {
    /// Such as `C2`.
    pub culture: String,
    /// Such as `S047`. Two people share a session.
    pub session: String,
    /// Such as `P093`.
    pub subject: String,
}

impl SewaName {
    /// `None` if a part is missing.
    pub fn parse(segment: &str) -> Option<Self> {
        let part = |letter: char| {
            let is_numbered = |part: &String| {
                part.strip_prefix(letter).is_some_and(|number| number.parse::<u32>().is_ok())
            };
            segment.split('_').map(str::to_uppercase).find(is_numbered)
        };
        Some(Self { culture: part('C')?, session: part('S')?, subject: part('P')? })
    }
}

/// The segment, the dimension and the rating that a label file's name gives.
fn label_file(name: &str) -> Option<(&str, Dimension, Rating)> {
    let lower = name.to_ascii_lowercase();
    let (stem, rating) = lower.strip_suffix("_aligned.csv")?.rsplit_once('_')?;
    let (segment, dimension) = stem.rsplit_once('_')?;
    let dimension = match dimension {
        "arousal" => Dimension::Arousal,
        "valence" => Dimension::Valence,
        _ => return None,
    };
    let rating = match rating {
        "a" => Rating::A,
        "v" => Rating::V,
        "av" => Rating::Av,
        _ => return None,
    };
    Some((&name[..segment.len()], dimension, rating))
}

pub(super) fn list(
    root: &Path,
    files: &[(String, PathBuf)],
    options: &Options,
) -> Result<Option<Listing>, Problem> {
    let mut segments: BTreeMap<&str, Av<Vec<&PathBuf>>> = BTreeMap::new();
    let mut videos = HashMap::new();
    for (name, path) in files {
        if let Some((segment, dimension, rating)) = label_file(name) {
            let found = segments.entry(segment).or_default();
            if rating == options.chosen_rating() {
                match dimension {
                    Dimension::Arousal => found.arousal.push(path),
                    Dimension::Valence => found.valence.push(path),
                }
            }
        } else if let Some((stem, "avi" | "mp4")) = name.to_lowercase().rsplit_once('.') {
            videos.insert(stem.to_owned(), path);
        }
    }
    if segments.is_empty() {
        return Ok(None);
    }
    let features = FeatureFolder::open(root, options, |stem| Some(stem.to_lowercase()))?;
    let metadata = Metadata { label_range: options.label_range, ..features.metadata.clone() };
    let mut listing = Listing::new(Layout::Sewa, metadata);
    listing.usual_fps = Some(RATE);
    let rating = options.chosen_rating().name().to_uppercase();
    for (segment, found) in segments {
        let entry = || {
            let Some(name) = SewaName::parse(segment) else {
                let cause = format!(
                    "`{segment}` names no culture, session and person, as in \
                     SAH_C2_S047_P093_VC1_000538_001078"
                );
                return Err(Problem::new(ErrorKind::Format, root, cause));
            };
            let only_file = |dimension: &str, paths: &[&PathBuf]| match *paths {
                [path] => Ok(path.clone()),
                [] => {
                    let cause = message!(
                        "no {segment}_{dimension}_{rating}_Aligned.csv; {} \
                         chooses among a, v and av",
                        setting("rating")
                    );
                    Err(Problem::new(ErrorKind::Io, root, cause))
                }
                [first, second, ..] => {
                    let cause = format!("it is also at {}; keep one", second.display());
                    Err(Problem::new(ErrorKind::Mismatch, first, cause))
                }
            };
            let paths = Av {
                arousal: only_file("Arousal", &found.arousal)?,
                valence: only_file("Valence", &found.valence)?,
            };
            let key = segment.to_lowercase();
            let origin = Origin::new(segment, name.subject).in_trial(name.session);
            let media = videos.get(&key).map(|&path| path.clone());
            Ok(Entry {
                media,
                ..Entry::new(origin, features.get(&key, segment), Target::Sewa(paths))
            })
        };
        match entry() {
            Ok(entry) => listing.entries.push(entry),
            Err(problem) => listing.problems.push(problem),
        }
    }
    Ok(Some(listing))
}
