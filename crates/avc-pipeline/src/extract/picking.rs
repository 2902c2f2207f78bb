//! Which person of a recording each sample shows.

use std::collections::BTreeMap;
use std::path::Path;

use avc_core::Origin;
use avc_datasets::{Entry, Pick};
use avc_jobs::{Message, message, setting};

use super::cache::Cache;
use super::inputs::Sample;
use crate::Error;

/// Whoever is on a side must be there in this share of the frames that show several people.
const STEADY_SHARE: f64 = 0.8;

/// The samples of each person, and those whose person cannot be told, with the cause.
#[derive(Default)]
pub(super) struct Picked {
    pub(super) of_people: BTreeMap<usize, Vec<Sample>>,
    pub(super) unclear: Vec<(Sample, Message)>,
}

/// The samples share a recording. One that picks nobody becomes a sample for each of its people.
pub(super) fn pick(samples: &[Sample], people: usize, cache: &Cache) -> Result<Picked, Error> {
    let has_sides = samples.iter().any(|own| matches!(own.pick(), Some(Pick::Left | Pick::Right)));
    let rows =
        if has_sides { rows_of_people(&samples[0].media, people, cache)? } else { Vec::new() };
    let mut picked = Picked::default();
    for sample in samples {
        let person = match sample.pick() {
            None => {
                for person in 0..people {
                    let id = Pick::Number(person).id_in(sample.origin.id());
                    let own = with_person(sample, &id, person);
                    picked.of_people.entry(person).or_default().push(own);
                }
                continue;
            }
            Some(Pick::Number(number)) if number < people => Ok(number),
            Some(Pick::Number(number)) => {
                Err(message!("it has no person {number}, but {people} people, numbered from 0"))
            }
            Some(side) => on_side(side, sample, &rows),
        };
        match person {
            Ok(person) => {
                let own = with_person(sample, sample.origin.id(), person);
                picked.of_people.entry(person).or_default().push(own);
            }
            Err(cause) => {
                let cause = message!("{}: {cause}", sample.media.display());
                picked.unclear.push((sample.clone(), cause));
            }
        }
    }
    Ok(picked)
}

/// A subject that nobody named is that of the person's number, wherever they stand.
fn with_person(sample: &Sample, id: &str, person: usize) -> Sample {
    let subject = sample.origin.subject();
    let recording = match sample.pick() {
        Some(pick) => subject.strip_suffix(&pick.id_in("")),
        None => Some(subject),
    };
    let is_unnamed = sample.entry.as_ref().is_none_or(|entry| !entry.has_subject());
    let subject = match recording {
        Some(recording) if is_unnamed => Pick::Number(person).id_in(recording),
        _ => subject.to_owned(),
    };
    let mut origin = Origin::new(id, subject);
    if let Some(trial) = sample.origin.trial() {
        origin = origin.in_trial(trial);
    }
    Sample { origin, ..sample.clone() }
}

/// The people of one frame, from left to right.
#[derive(Clone, Default)]
struct Row {
    time: Option<f64>,
    /// Each one's centre and number.
    people: Vec<(f32, usize)>,
}

fn rows_of_people(media: &Path, people: usize, cache: &Cache) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    for person in 0..people {
        let recording = cache.recording(media, person)?;
        let times = recording.times();
        rows.resize(recording.frames(), Row::default());
        for (frame, (row, face)) in rows.iter_mut().zip(recording.qualities()).enumerate() {
            row.time = times.as_ref().map(|times| times[frame]);
            let centre = face.bounds.x + face.bounds.width / 2.0;
            if centre.is_finite() {
                let place = row.people.partition_point(|(other, _)| *other < centre);
                row.people.insert(place, (centre, person));
            }
        }
    }
    Ok(rows)
}

fn on_side(side: Pick, sample: &Sample, rows: &[Row]) -> Result<usize, Message> {
    let stretch = sample.entry.as_ref().and_then(Entry::stretch);
    let is_within = |row: &&Row| match (&stretch, row.time) {
        (Some(stretch), Some(time)) => stretch.contains(&time),
        _ => true,
    };
    let shared: Vec<&Row> = rows.iter().filter(|row| row.people.len() > 1).collect();
    let mut judged: Vec<&Row> = shared.iter().copied().filter(is_within).collect();
    if judged.is_empty() {
        judged = shared;
    }
    let mut frames_of: BTreeMap<usize, usize> = BTreeMap::new();
    for row in &judged {
        let place = if side == Pick::Left { 0 } else { row.people.len() - 1 };
        let (_, person) = row.people[place];
        *frames_of.entry(person).or_default() += 1;
    }
    let cause = match frames_of.into_iter().max_by_key(|(_, frames)| *frames) {
        Some((person, frames)) if frames as f64 >= STEADY_SHARE * judged.len() as f64 => {
            return Ok(person);
        }
        Some(_) => "its people change sides, or come and go",
        None => "it never shows two people at once",
    };
    Err(message!(
        "{cause}, so `{side}` is unclear; write the person's number, which {} shows",
        setting("contact_sheets")
    ))
}
