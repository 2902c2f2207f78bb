//! Tracks from EMOCA's and INFERNO's output: a folder for each face in each frame.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_core::ndarray::{Array2, aview1};
use avc_jobs::{Call, message};

use crate::npy::read_npy;
use crate::{Error, ErrorKind, Track, crowding, limits, list_folder};

struct Face {
    expression: Vec<f32>,
    /// Global rotation, then jaw; empty if it was not saved.
    pose: Vec<f32>,
}

pub(crate) fn from_folder(folder: &Path) -> Result<Track, Error> {
    let frames = face_folders(folder, 2)?;
    let Some((&first, &last)) = frames.keys().next().zip(frames.keys().next_back()) else {
        let cause = message!(
            "no usable frames: it has no folders such as 000001_000 with an exp.npy. If it holds \
             videos, name one of them, or run {}",
            Call::Extract
        );
        return Err(Error::new(ErrorKind::NoUsableFrames, folder, cause));
    };
    let base = first.min(1);
    // The faces' numbers are the order of detection, which says nothing of who is who.
    let (alone, crowded): (Vec<_>, Vec<_>) = frames.iter().partition(|(_, faces)| faces.len() == 1);
    if !crowding::is_mostly_alone(alone.len(), crowded.len()) {
        let cause = format!(
            "{} of its frames have several faces, and nothing says whose each is; keep one \
             person's folders, or crop the video to one person",
            crowded.len()
        );
        return Err(Error::new(ErrorKind::Format, folder, cause));
    }
    let mut chosen: Vec<(usize, Face)> = Vec::new();
    for (frame, faces) in alone {
        let previous = chosen.last().map(|(_, face)| face);
        chosen.push((frame - base, read_face(&faces[0], previous)?));
    }

    let count = (last - base).saturating_add(1);
    let (_, first_face) = &chosen[0];
    let width = first_face.expression.len();
    limits::check_spread(folder, chosen.len(), count, width)?;
    let mut features = Array2::from_elem((count, width), f32::NAN);
    let mut poses = Array2::from_elem((count, first_face.pose.len()), f32::NAN);
    for (frame, face) in &chosen {
        features.row_mut(*frame).assign(&aview1(&face.expression));
        poses.row_mut(*frame).assign(&aview1(&face.pose));
    }
    let mut track = Track::named(folder, features)?;
    if !poses.is_empty() {
        track.set_axis_angles(folder, poses.view())?;
    }
    track.may_end_early = true;
    track.warnings.extend(crowding::warning(crowded.len()));
    Ok(track)
}

/// The faces' folders, by frame number. The tools nest them in `results/` and a folder named after the model.
fn face_folders(folder: &Path, depth: usize) -> Result<BTreeMap<usize, Vec<PathBuf>>, Error> {
    let entries: Vec<_> =
        list_folder(folder)?.into_iter().filter(|(_, path)| path.is_dir()).collect();
    let mut frames: BTreeMap<usize, Vec<PathBuf>> = BTreeMap::new();
    for (name, path) in &entries {
        if let Some((frame, face)) = name.split_once('_')
            && let Ok(frame) = frame.parse()
            && face.parse::<usize>().is_ok()
        {
            frames.entry(frame).or_default().push(path.clone());
        }
    }
    if frames.is_empty() && depth > 0 {
        for (_, path) in &entries {
            let nested = face_folders(path, depth - 1)?;
            if nested.is_empty() {
                continue;
            }
            if !frames.is_empty() {
                let cause = "it holds several recordings' output; name the folder of one";
                return Err(Error::new(ErrorKind::Format, folder, cause));
            }
            frames = nested;
        }
    }
    Ok(frames)
}

fn read_face(folder: &Path, previous: Option<&Face>) -> Result<Face, Error> {
    let read = |name: &str| {
        read_npy(&folder.join(name)).map(|array| array.into_iter().collect::<Vec<f32>>())
    };
    let pose_files: &[&str] = if folder.join("pose.npy").exists() {
        &["pose.npy"]
    } else {
        &["globalpose.npy", "jawpose.npy"]
    };
    let mut pose = Vec::new();
    for name in pose_files {
        if !folder.join(name).exists() {
            break;
        }
        pose.extend(read(name)?);
    }
    let face = Face { expression: read("exp.npy")?, pose };
    let sizes = |face: &Face| {
        format!("{} expression and {} pose values", face.expression.len(), face.pose.len())
    };
    if let Some(before) = previous.map(sizes)
        && before != sizes(&face)
    {
        let cause = format!("{}, but the frame before has {before}", sizes(&face));
        return Err(Error::new(ErrorKind::Mismatch, folder, cause));
    }
    Ok(face)
}
