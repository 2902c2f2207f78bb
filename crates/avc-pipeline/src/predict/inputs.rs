//! Whether a job has one input or several videos, and which.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use avc_features::list_folder;
use avc_jobs::{FileError, Observer, message, warn};
use avc_vision::Media;

use crate::Error;
use crate::recordings::{is_video, search, with_ids};

/// Whether these are videos that get a table each. A folder of images is one recording.
pub(super) fn are_several(inputs: &[PathBuf], out: Option<&Path>) -> bool {
    let [input] = inputs else { return inputs.len() > 1 };

    let names_a_folder =
        out.is_some_and(|out| out.is_dir() || out.to_string_lossy().ends_with(['/', '\\']));
    if !input.is_dir() || is_video(input) {
        return names_a_folder && is_video(input);
    }
    let has_videos = || {
        search(input, &[], false, &|_| ())
            .is_ok_and(|found| found.iter().any(|path| is_video(path)))
    };
    let names_a_table = !names_a_folder && out.is_some_and(has_file_extension);
    match Media::at(input) {
        Ok(Some(images)) => {
            let entries = list_folder(input).unwrap_or_default();
            let videos = entries.iter().filter(|(_, path)| is_video(path)).count();
            (names_a_folder && has_videos()) || (!names_a_table && videos > images.files().len())
        }
        // EMOCA leaves a video beside its arrays.
        _ if names_a_table => has_videos() && avc_features::Track::read(input).is_err(),
        _ => has_videos(),
    }
}

/// Whether its name is that of a table or a video, and so not meant for a folder.
pub(super) fn has_file_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ["csv", "tsv", "txt"].contains(&extension.as_str()) || is_video(path)
}

/// The folder that holds them all, and each one's id and path. The `outputs` are not searched.
pub(super) fn find_videos(
    inputs: &[PathBuf],
    outputs: &[&Path],
    observer: Observer,
) -> Result<(PathBuf, Vec<(String, PathBuf)>), Error> {
    let mut videos = BTreeSet::new();
    let mut folders = Vec::new();
    for input in inputs {
        let (folder, name) = match input.parent().zip(input.file_name()) {
            Some((parent, name)) if !input.is_dir() || is_video(input) => {
                (Path::new(".").join(parent), Some(name))
            }
            _ => (input.clone(), None),
        };
        let folder = folder.canonicalize().map_err(FileError::at(input))?;
        if let Some(name) = name {
            fs::metadata(input).map_err(FileError::at(input))?;
            videos.insert(folder.join(name));
        } else {
            videos.extend(search(&folder, outputs, false, observer)?);
        }
        folders.push(folder);
    }
    let (videos, others): (Vec<PathBuf>, Vec<PathBuf>) =
        videos.into_iter().partition(|path| is_video(path));
    if let Some(first) = others.first().map(|path| path.display()) {
        let cause = message!(
            "images and other files, such as {first}, are left out: only videos are predicted into \
             a folder"
        );
        if videos.is_empty() {
            return Err(Error::Unsuitable(cause));
        }
        warn(observer, cause);
    }
    let holds_all = |root: &&Path| folders.iter().all(|folder| folder.starts_with(root));
    let root = folders[0].ancestors().find(holds_all).unwrap_or(Path::new("")).to_owned();
    let videos = with_ids(&root, videos);
    Ok((root, videos))
}
