//! Each recording's features, extracted once and kept.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use avc_features::{read_text, safe_file_name};
use avc_vision::{Extractor, FaceFinder, Media, Recording};
use sha2::{Digest, Sha256};

use super::inputs::Inputs;
use crate::jobs::side_by_side;
use crate::jobs::{JobFolder, hex, write_text};
use crate::{Error, Event, Observer, Shard};

const FOLDER: &str = "tracks";

/// A recording's features are in a `.npy` file; if it could not be read, the cause is in a `.failed` file.
pub(super) struct Cache<'a> {
    files: BTreeMap<&'a Path, PathBuf>,
}

impl<'a> Cache<'a> {
    pub(super) fn new(folder: &JobFolder, inputs: &'a Inputs) -> Self {
        let mut files = BTreeMap::new();
        for sample in &inputs.samples {
            files.entry(sample.media.as_path()).or_insert_with(|| {
                folder.file(FOLDER).join(file_name(&sample.media, &inputs.root))
            });
        }
        Self { files }
    }

    /// Extracts what this shard lacks, and says whether all shards are finished.
    pub(super) fn fill(
        &self,
        shard: Shard,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<bool, Error> {
        let files: Vec<(&Path, &PathBuf)> =
            self.files.iter().map(|(media, file)| (*media, file)).collect();
        let names: Vec<String> =
            files.iter().map(|(media, _)| media.display().to_string()).collect();
        side_by_side(
            &names,
            shard,
            // A damaged file is extracted again.
            |index| Recording::load(files[index].1).is_ok(),
            observer,
            |index| {
                let (path, file) = files[index];
                if file.exists() {
                    fs::remove_file(file).map_err(avc_core::FileError::at(file))?;
                }
                let on_bad_image =
                    |error: &avc_vision::Error| observer(Event::Warning(&error.to_string()));
                let extracted = Media::at(path).and_then(|media| {
                    media
                        .map(|media| Recording::extract(&media, finder, extractor, on_bad_image))
                        .transpose()
                });
                let cause = match extracted {
                    Ok(Some(recording)) => return Ok(recording.save(file)?),
                    Ok(None) => {
                        format!("{}: it has no video or images", path.display())
                    }
                    // These would fail for every recording.
                    Err(error @ (avc_vision::Error::Ffmpeg(_) | avc_vision::Error::Network(_))) => {
                        return Err(error.into());
                    }
                    Err(error) => error.to_string(),
                };
                Ok(write_text(&file.with_extension("failed"), &cause)?)
            },
        )?;
        Ok(self.files.values().all(|file| file.exists() || file.with_extension("failed").exists()))
    }

    /// A recording's features, or why it has none.
    pub(super) fn get(&self, media: &Path) -> Result<Result<Recording, String>, Error> {
        let file = &self.files[media];
        Ok(if file.exists() {
            Ok(Recording::load(file)?)
        } else {
            Err(read_text(&file.with_extension("failed"))?)
        })
    }
}

/// It changes with the names, sizes and times of the recording's files.
fn file_name(media: &Path, root: &Path) -> String {
    let mut hash = Sha256::new();
    for file in Media::at(media).ok().flatten().iter().flat_map(Media::files) {
        let state = fs::metadata(file).ok().map(|state| {
            (
                state.len(),
                state
                    .modified()
                    .ok()
                    .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok())
                    .map(|time| time.as_nanos()),
            )
        });
        hash.update(file.strip_prefix(root).unwrap_or(file).as_os_str().as_encoded_bytes());
        hash.update(state.map_or(0, |(size, _)| size).to_le_bytes());
        hash.update(state.and_then(|(_, time)| time).unwrap_or(0).to_le_bytes());
    }
    let name = safe_file_name(&media.strip_prefix(root).unwrap_or(media).to_string_lossy());
    format!("{name}-{:.16}.npy", hex(hash))
}
