//! Tracks from `.npy` and `.npz` files.

use std::path::Path;

use avc_core::ndarray::{Array2, ArrayD, ArrayView1, Axis, Ix2, Ix3, s};
use avc_jobs::{Message, message};

use crate::npy::{Npz, read_npy};
use crate::{Error, ErrorKind, Track};

const FEATURE_NAMES: [&str; 5] = ["features", "exp", "expression", "expressions", "expcode"];
const POSE_NAMES: [&str; 3] = ["pose", "posecode", "globalpose"];

pub(crate) fn from_npy(path: &Path) -> Result<Track, Error> {
    track_of(path, read_npy(path)?)
}

pub(crate) fn from_npz(path: &Path) -> Result<Track, Error> {
    let mut archive = Npz::open(path)?;
    let names = archive.names();
    let among = |spellings: &[&str]| {
        spellings
            .iter()
            .find_map(|spelling| names.iter().find(|name| name.eq_ignore_ascii_case(spelling)))
    };
    let only_array = if names.len() == 1 { names.first() } else { None };
    let Some(name) = among(&FEATURE_NAMES).or(only_array) else {
        let cause = format!(
            "it holds the arrays [{}]; name the one with the features `features`",
            names.join(", ")
        );
        return Err(Error::new(ErrorKind::Column, path, cause));
    };
    let mut track = track_of(path, archive.read(name)?)?;
    if let Some(pose) = among(&POSE_NAMES)
        && pose != name
    {
        let (pose, _warning) = frames_of(path, archive.read(pose)?)?;
        track.set_axis_angles(path, pose.view())?;
    }
    Ok(track)
}

fn track_of(path: &Path, array: ArrayD<f32>) -> Result<Track, Error> {
    let (features, warning) = frames_of(path, array)?;
    let mut track = Track::named(path, features)?;
    track.warnings.extend(warning);
    Ok(track)
}

/// Takes frames x values, or frames x faces x values with all zeros for "no face". Warns of several faces.
fn frames_of(path: &Path, array: ArrayD<f32>) -> Result<(Array2<f32>, Option<Message>), Error> {
    let shape = array.shape().to_vec();
    let unfit = |_| {
        let cause =
            format!("its shape is {shape:?}, not (frames, values) or (frames, faces, values)");
        Error::new(ErrorKind::Format, path, cause)
    };
    if shape.len() == 2 {
        return Ok((array.into_dimensionality::<Ix2>().map_err(unfit)?, None));
    }
    let array = array.into_dimensionality::<Ix3>().map_err(unfit)?;
    if array.is_empty() {
        return Ok((Array2::zeros((0, shape[2])), None));
    }
    // The augmentation paper's tool starts with a row of zeros that is no frame.
    let starts_with_zeros = array.index_axis(Axis(0), 0).iter().all(|&value| value == 0.0);
    let first = usize::from(starts_with_zeros);
    let is_face = |row: ArrayView1<f32>| {
        row.iter().any(|&value| value != 0.0) && row.iter().all(|value| value.is_finite())
    };
    let seen: Vec<usize> = array
        .axis_iter(Axis(1))
        .map(|slot| slot.rows().into_iter().filter(|&row| is_face(row)).count())
        .collect();
    // In reverse, so that the first slot wins a tie.
    let slot = (0..seen.len()).rev().max_by_key(|&slot| seen[slot]).unwrap_or(0);
    let faces = seen.iter().filter(|&&frames| frames > 0).count();
    let warning = message!("it has several faces; slot {slot}, which is seen most, is used");
    let mut features = array.slice(s![first.., slot, ..]).as_standard_layout().into_owned();
    for mut row in features.rows_mut() {
        if !is_face(row.view()) {
            row.fill(f32::NAN);
        }
    }
    Ok((features, (faces > 1).then_some(warning)))
}
