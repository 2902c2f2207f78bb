//! Which person of a recording each sample shows.

use std::collections::BTreeMap;

use avc_core::Origin;
use avc_datasets::{Entry, Pick};
use avc_jobs::{Message, message};

use super::cache::{Cache, People};
use super::inputs::Sample;
use crate::Error;
use crate::sides::Sides;

/// The samples of each person, and those whose person cannot be told, with the cause.
#[derive(Default)]
pub(super) struct Picked {
    pub(super) of_people: BTreeMap<usize, Vec<Sample>>,
    pub(super) unclear: Vec<(Sample, Message)>,
}

/// The samples share a recording. One that picks nobody becomes a sample for each of its people.
pub(super) fn pick(samples: &[Sample], people: &People, cache: &Cache) -> Result<Picked, Error> {
    let mut sides = Sides::new(people.count, &people.pictures);
    let mut times = None;
    if samples.iter().any(|own| matches!(own.pick(), Some(Pick::Left | Pick::Right))) {
        for person in 0..people.count {
            let recording = cache.recording(&samples[0].media, person)?;
            times = recording.times();
            for (frame, face) in recording.qualities().into_iter().enumerate() {
                sides.add(person, frame, face.bounds);
            }
        }
    }
    let mut picked = Picked::default();
    for sample in samples {
        let person = match sample.pick() {
            None => {
                for person in 0..people.count {
                    let id = Pick::Number(person).id_in(sample.origin.id());
                    let own = with_person(sample, &id, person);
                    picked.of_people.entry(person).or_default().push(own);
                }
                continue;
            }
            Some(pick) => {
                let seconds = sample.entry.as_ref().and_then(Entry::stretch);
                sides.person(pick, seconds.as_ref(), times.as_deref())
            }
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
