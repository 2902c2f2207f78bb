//! The open models: what they are, and where they are kept.

#[cfg(feature = "download")]
mod download;
#[cfg(feature = "download")]
mod hosted;
#[cfg(feature = "download")]
mod hub;
pub(crate) mod packed;
#[cfg(feature = "download")]
mod transfer;
mod wheel;

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use avc_features::list_folder;
use avc_jobs::{Call, FileError, hex, message, sha256_of, write_atomically};
use sha2::{Digest, Sha256};

use crate::Error;
#[cfg(feature = "download")]
pub use download::{SetupSettings, fetch_missing, setup_all};
pub use wheel::setup;

const MOST_BYTES: u64 = 4 << 30;

#[derive(Clone, Copy)]
pub(crate) struct OpenModel {
    pub(crate) name: &'static str,
    sha256: &'static str,
    /// The call that puts it in the cache.
    getter: Call,
}

pub(crate) const SHORT_RANGE: OpenModel = OpenModel {
    name: "face_detection_short_range.tflite",
    sha256: "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    getter: Call::Setup,
};
pub(crate) const FULL_RANGE: OpenModel = OpenModel {
    name: "face_detection_full_range_sparse.tflite",
    sha256: "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
    getter: Call::Setup,
};
pub(crate) const MESH: OpenModel = OpenModel {
    name: "face_landmark.tflite",
    sha256: "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
    getter: Call::Setup,
};
pub(crate) const LANDMARKER: OpenModel = OpenModel {
    name: "face_landmarker.task",
    sha256: "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff",
    getter: Call::SetupAll,
};
pub(crate) const DINOV2: OpenModel = OpenModel {
    name: "dinov2-small.safetensors",
    sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    getter: Call::SetupAll,
};
/// The published file without the network for text.
pub(crate) const SIGLIP: OpenModel = OpenModel {
    name: "siglip-base-vision.weights",
    sha256: "7a3f735ec6fbcd13e8692385668ca17ef1c64852245c14b629e357adb95e598a",
    getter: Call::Setup,
};
/// What the weights are called in a Hugging Face repository.
pub(crate) const HUB_FILE: &str = "model.safetensors";

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = std::fs::metadata(path).map_err(FileError::at(path))?;
    if !metadata.is_file() || metadata.len() > MOST_BYTES {
        return Err(Error::weights(path, "weights must be a plain file of at most 4 GiB"));
    }
    Ok(std::fs::read(path).map_err(FileError::at(path))?)
}

/// The files whose names pass the test, at most 5 folders down, the nearest first.
pub(crate) fn find_in(folder: &Path, wanted: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut level = vec![folder.to_owned()];
    for _ in 0..=5 {
        level = level
            .iter()
            .flat_map(|folder| list_folder(folder).unwrap_or_default())
            .map(|(_, path)| path)
            .collect();
        found.extend(level.iter().filter(|path| wanted(path)).cloned());
    }
    found
}

/// The file at `path`, or a folder's file that has this model's name or that of a Hugging Face repository's weights.
pub(crate) fn hub_file_at(path: &Path, model: OpenModel) -> Result<PathBuf, Error> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let is_weights = |file: &Path| file.ends_with(HUB_FILE) || file.ends_with(model.name);
    find_in(path, &is_weights)
        .into_iter()
        .next()
        .ok_or_else(|| Error::weights(path, format!("it has no {HUB_FILE}")))
}

fn cache() -> Result<PathBuf, Error> {
    if let Some(folder) = std::env::var_os("AVC_HOME") {
        return Ok(folder.into());
    }
    let Some(folder) = dirs::cache_dir() else {
        let cause = "there is no cache folder; name one in the environment variable AVC_HOME";
        return Err(Error::Setup(cause.into()));
    };
    Ok(folder.join("avc"))
}

impl OpenModel {
    pub(crate) fn cached_path(self) -> Result<PathBuf, Error> {
        let path = cache()?.join(self.name);
        if !path.exists() {
            return Err(Error::Setup(message!(
                "{}: the face model is missing; run {}",
                path.display(),
                self.getter
            )));
        }
        Ok(path)
    }

    pub(crate) fn cached(self) -> Result<Vec<u8>, Error> {
        let path = self.cached_path()?;
        self.checked(&path, read(&path)?, message!("run {} again", self.getter))
    }

    /// Whether the cache has it, with the right hash.
    fn is_whole(self) -> bool {
        self.cached_path().is_ok_and(|path| sha256_of(&path).is_ok_and(|hash| hash == self.sha256))
    }

    pub(crate) fn checked(
        self,
        path: &Path,
        bytes: Vec<u8>,
        advice: impl std::fmt::Display,
    ) -> Result<Vec<u8>, Error> {
        if sha256(&bytes) != self.sha256 {
            let name = self.name;
            let cause =
                message!("{name} is damaged or of another version: its SHA-256 is wrong; {advice}");
            return Err(Error::weights(path, cause));
        }
        Ok(bytes)
    }

    fn store(self, bytes: &[u8]) -> Result<(), Error> {
        Ok(write_atomically(&cache()?.join(self.name), |file| file.write_all(bytes))?)
    }
}

/// The small file of this name, in any folder of a zip archive.
pub(crate) fn unzipped(archive: &[u8], name: &str) -> zip::result::ZipResult<Option<Vec<u8>>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive))?;
    let path = archive.file_names().flatten().find(|path| path.rsplit('/').next() == Some(name));
    let Some(path) = path.map(|path| path.into_owned()) else { return Ok(None) };
    let mut bytes = Vec::new();
    archive.by_name(&path)?.take(1 << 24).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
