//! Tracks from tables: OpenFace 2, py-feat, MediaPipe blendshapes and any other named columns.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use avc_core::ndarray::Array2;

use crate::time::{FRAME_NAMES, MILLISECOND_NAMES, TIME_NAMES};
use crate::{Error, ErrorKind, Table, Timeline, Track, head_angle_from_euler, limits};

const FACE_NAMES: [&str; 2] = ["face_id", "face"];
const CONFIDENCE_NAMES: [&str; 2] = ["confidence", "FaceScore"];
/// Labels are among these, since a model must not be given its answer.
const NOT_FEATURES: [&str; 13] = [
    "",
    "index",
    "unnamed: 0",
    "success",
    "approx_time",
    "id",
    "subject",
    "arousal",
    "valence",
    "facerectx",
    "facerecty",
    "facerectwidth",
    "facerectheight",
];

pub(crate) fn from_table(path: &Path, wanted: &[String]) -> Result<Track, Error> {
    let table = Table::read(
        path,
        &[
            &FRAME_NAMES[..],
            &TIME_NAMES,
            &MILLISECOND_NAMES,
            &FACE_NAMES,
            &CONFIDENCE_NAMES,
            &["success"],
        ]
        .concat(),
    )?;
    let (success, pitch, yaw) =
        (table.find(&["success"])?, table.find(&["pose_Rx"])?, table.find(&["pose_Ry"])?);
    let mut notes = Vec::new();
    let columns = match wanted {
        [_, ..] if !table.names().is_empty() => named_columns(&table, wanted)?,
        _ => default_columns(&table, success.is_some(), &mut notes)?,
    };

    let timeline = Timeline::of_table(&table, success.map(|_| 1))?;
    limits::check_spread(path, table.rows(), timeline.frames(), columns.len())?;
    let mut features = Array2::from_elem((timeline.frames(), columns.len()), f32::NAN);
    let mut angles = vec![f32::NAN; timeline.frames()];
    for (frame, row) in one_face_a_frame(&table, &timeline, success, &mut notes)? {
        for (value, &column) in features.row_mut(frame).iter_mut().zip(&columns) {
            *value = table.number(row, column)? as f32;
        }
        if let Some((pitch, yaw)) = pitch.zip(yaw) {
            angles[frame] = head_angle_from_euler(
                table.number(row, pitch)? as f32,
                table.number(row, yaw)? as f32,
            );
        }
    }
    let mut track = Track::named(path, features)?;
    track.names = columns.iter().filter_map(|&column| table.names().get(column).cloned()).collect();
    track.head_angles = pitch.and(yaw).map(|_| angles);
    timeline.into_times().map_or(Ok(()), |times| track.set_times(times))?;
    track.notes = notes;
    Ok(track)
}

/// A name that ends in `*` stands for all that start with it.
fn named_columns(table: &Table, wanted: &[String]) -> Result<Vec<usize>, Error> {
    let mut exact: HashMap<&str, Option<usize>> = HashMap::new();
    for (column, name) in table.names().iter().enumerate() {
        exact.entry(name).and_modify(|twice| *twice = None).or_insert(Some(column));
    }
    let mut columns = Vec::new();
    for name in wanted {
        let before = columns.len();
        match name.strip_suffix('*') {
            Some(prefix) => columns.extend(
                (0..table.width()).filter(|&column| table.names()[column].starts_with(prefix)),
            ),
            None => columns.extend(exact.get(name.as_str()).copied().flatten()),
        }
        if columns.len() == before {
            columns.push(table.require(&[name])?);
        }
    }
    Ok(columns)
}

/// OpenFace's action unit intensities; else every column of numbers that is not bookkeeping.
fn default_columns(
    table: &Table,
    is_openface: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, Error> {
    let name = |column: usize| table.names().get(column).map(|name| name.to_lowercase());
    let is_intensity = |column: &usize| {
        name(*column).is_some_and(|name| name.starts_with("au") && name.ends_with("_r"))
    };
    let mut columns: Vec<usize> = (0..table.width()).filter(is_intensity).collect();
    if !is_openface || columns.is_empty() {
        let mut bookkeeping = Vec::new();
        for spelling in
            [&FRAME_NAMES[..], &TIME_NAMES, &MILLISECOND_NAMES, &FACE_NAMES, &CONFIDENCE_NAMES]
                .concat()
        {
            bookkeeping.extend(table.find(&[spelling])?);
        }
        let is_candidate = |column: &usize| {
            !bookkeeping.contains(column)
                && name(*column).is_none_or(|name| !NOT_FEATURES.contains(&name.as_str()))
        };
        let is_text = |column: usize| {
            let cells = || (0..table.rows()).map(|row| table.number(row, column));
            !cells().any(|cell| cell.is_ok_and(|number| !number.is_nan()))
                && cells().any(|cell| cell.is_err())
        };
        let text: Vec<usize>;
        (text, columns) =
            (0..table.width()).filter(is_candidate).partition(|&column| is_text(column));
        notes.extend(
            text.into_iter()
                .filter_map(name)
                .map(|name| format!("the column `{name}` holds text, and is no feature")),
        );
    }
    let mut seen = HashSet::new();
    match columns
        .iter()
        .filter_map(|&column| table.names().get(column))
        .find(|name| !seen.insert(*name))
    {
        Some(name) => Err(Error::new(
            ErrorKind::Column,
            table.path(),
            format!("two columns are named `{name}`; rename one"),
        )),
        None if columns.is_empty() => {
            Err(Error::new(ErrorKind::Column, table.path(), "no column holds features"))
        }
        None => Ok(columns),
    }
}

/// The row of each frame that has a face: of the `face_id` seen most, else the most confident, else the first.
fn one_face_a_frame(
    table: &Table,
    timeline: &Timeline,
    success: Option<usize>,
    notes: &mut Vec<String>,
) -> Result<Vec<(usize, usize)>, Error> {
    let (face, confidence) = (table.find(&FACE_NAMES)?, table.find(&CONFIDENCE_NAMES)?);
    let mut found = Vec::new();
    let mut seen: BTreeMap<&str, usize> = BTreeMap::new();
    for (row, &frame) in timeline.frame_of_rows().iter().enumerate() {
        if success.map_or(Ok(true), |column| succeeded(table, row, column))? {
            let id = face.map_or(Ok(""), |column| table.text(row, column))?;
            let confidence = confidence.map_or(Ok(0.0), |column| table.number(row, column))?;
            *seen.entry(id).or_default() += 1;
            found.push((frame, row, id, confidence.max(f64::NEG_INFINITY)));
        }
    }
    if let Some((most_seen, _)) =
        seen.iter().rev().max_by_key(|(_, rows)| **rows).filter(|_| seen.len() > 1)
    {
        notes.push(format!(
            "it has {} faces; face {most_seen}, which is seen most, is used",
            seen.len()
        ));
        found.retain(|(_, _, id, _)| id == most_seen);
    }
    let frames = || found.chunk_by(|a, b| a.0 == b.0);
    if let crowded @ 1.. = frames().filter(|faces| faces.len() > 1).count() {
        let rule = if confidence.is_some() { "most confident" } else { "first" };
        notes.push(format!("{crowded} frames have several faces; the {rule} is used"));
    }
    Ok(frames()
        .filter_map(|faces| faces.iter().rev().max_by(|a, b| a.3.total_cmp(&b.3)))
        .map(|face| (face.0, face.1))
        .collect())
}

fn succeeded(table: &Table, row: usize, column: usize) -> Result<bool, Error> {
    table
        .text(row, column)?
        .to_lowercase()
        .parse()
        .or_else(|_| Ok(table.number(row, column)? > 0.0))
}
