//! Finding the recordings below a folder, and naming them.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_features::{ErrorKind, list_folder, safe_file_name};
use avc_jobs::{Observer, hex, message, warn};
use avc_vision::Media;
use sha2::{Digest, Sha256};

use crate::Error;

/// Folders below the input that are searched.
const DEPTH: usize = 4;
/// Times within this many seconds of a border count as on it.
const TOLERANCE: f64 = 1e-6;

/// Videos and folders of images, and on request single images. The `outputs` are not searched.
pub(crate) fn search(
    input: &Path,
    outputs: &[&Path],
    single_images: bool,
    observer: Observer,
) -> Result<Vec<PathBuf>, Error> {
    let outputs: Vec<PathBuf> =
        outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_output = |path: &Path| path.canonicalize().is_ok_and(|path| outputs.contains(&path));
    let mut found = Vec::new();
    let mut others = Vec::new();
    let mut level = vec![input.to_owned()];
    for _ in 0..=DEPTH {
        for path in std::mem::take(&mut level) {
            let media = match Media::at(&path) {
                Err(error) if path != input => {
                    warn(observer, message!("{error}; the folder is left out"));
                    continue;
                }
                media => media?,
            };
            let is_folder = path.is_dir();
            if path != input && is_output(&path) {
                continue;
            }
            let is_video = media.as_ref().is_some_and(Media::is_video);
            if is_folder && !is_video {
                level.extend(list_folder(&path)?.into_iter().map(|(_, path)| path));
            }
            if is_video || (media.is_some() && (is_folder || single_images || path == input)) {
                found.push(path);
            } else if media.is_none() {
                others.push(path);
            }
        }
    }
    if found.is_empty() {
        let cause = match others.iter().find_map(|path| Media::advice_for(path)) {
            Some(advice) => advice.to_owned(),
            None => format!(
                "it has no videos or images; the formats that are read are {}",
                Media::FORMATS
            ),
        };
        return Err(avc_features::Error::new(ErrorKind::Format, input, cause).into());
    }
    warn_of_unknown_formats(&others, observer);
    found.sort();
    Ok(found)
}

/// Its path below `root`, with forward slashes. The root itself goes by its own name.
pub(crate) fn name_below(root: &Path, path: &Path) -> String {
    let name = match path.strip_prefix(root) {
        Ok(below) if !below.as_os_str().is_empty() => below.to_owned(),
        _ => {
            let resolved = path.canonicalize().unwrap_or_default();
            resolved.file_name().map_or("images".into(), PathBuf::from)
        }
    };
    name.to_string_lossy().replace('\\', "/")
}

/// Each with its id: its name below `root` without the extension, unless another would have the same.
pub(crate) fn with_ids(root: &Path, paths: Vec<PathBuf>) -> Vec<(String, PathBuf)> {
    let bare = |path: &Path| {
        let name = name_below(root, path);
        if path.is_file() {
            Path::new(&name).with_extension("").to_string_lossy().into()
        } else {
            name
        }
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    for path in &paths {
        *uses.entry(bare(path)).or_default() += 1;
    }
    let id = |path: &Path| if uses[&bare(path)] == 1 { bare(path) } else { name_below(root, path) };
    paths.into_iter().map(|path| (id(&path), path)).collect()
}

/// A name for what is kept of a recording. It changes with the names, sizes and times of its files, and with
/// the `variant`.
pub(crate) fn kept_name(media: &Path, root: &Path, variant: &str) -> String {
    let mut hash = Sha256::new_with_prefix(variant);
    let found = Media::at(media).ok().flatten();
    for file in found.iter().flat_map(Media::files) {
        let state = fs::metadata(file).ok();
        let modified = state.as_ref().and_then(|state| state.modified().ok());
        let age = modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        hash.update(file.strip_prefix(root).unwrap_or(file).as_os_str().as_encoded_bytes());
        hash.update(state.map_or(0, |state| state.len()).to_le_bytes());
        hash.update(age.unwrap_or_default().as_nanos().to_le_bytes());
    }
    let name = safe_file_name(&media.strip_prefix(root).unwrap_or(media).to_string_lossy());
    format!("{name}-{:.16}", hex(hash))
}

pub(crate) fn is_video(path: &Path) -> bool {
    Media::at(path).ok().flatten().is_some_and(|media| media.is_video())
}

/// A warning of the files among these that may be recordings in another format.
pub(crate) fn warn_of_unknown_formats<'a>(
    files: impl IntoIterator<Item = &'a PathBuf>,
    observer: Observer,
) {
    let unknown: Vec<&PathBuf> = files.into_iter().filter(|path| Media::is_unknown(path)).collect();
    let Some(first) = unknown.first() else { return };
    let formats = format!("the formats that are read are {}", Media::FORMATS);
    let advice = Media::advice_for(first).unwrap_or(&formats);
    warn(
        observer,
        message!("{} files, such as {}, are left out: {advice}", unknown.len(), first.display()),
    );
}

/// The frames from the start of these seconds up to their end.
pub(crate) fn frames_within(times: &[f64], seconds: &Range<f64>) -> Range<usize> {
    let first_from = |border: f64| times.partition_point(|&time| time < border - TOLERANCE);
    first_from(seconds.start)..first_from(seconds.end)
}
