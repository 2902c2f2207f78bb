//! Which person of a recording each sample shows.

use std::collections::{BTreeMap, BTreeSet};

use avc_core::Origin;
use avc_datasets::{Entry, Pick};
use avc_jobs::{Message, message};

use super::cache::{Cache, People};
use super::inputs::Sample;
use crate::Error;
use crate::sides::Sides;
use crate::subjects::{Subjects, contradiction, living, only_living};

/// The samples of each person, and those whose person cannot be told, with the cause.
#[derive(Default)]
pub(super) struct Picked {
    pub(super) of_people: BTreeMap<usize, Vec<Sample>>,
    pub(super) unclear: Vec<(Sample, Message)>,
    pub(super) warning: Option<Message>,
}

impl Picked {
    fn leave_out(&mut self, samples: impl IntoIterator<Item = Sample>, cause: &Message) {
        for sample in samples {
            let cause = message!("{}: {cause}", sample.media.display());
            self.unclear.push((sample, cause));
        }
    }

    /// Leaves out whoever has two names, or the name of someone beside them.
    fn check_names(&mut self, frames_of_people: &[BTreeSet<usize>]) {
        let subjects_of = |person: usize| -> Subjects {
            let samples = self.of_people.get(&person).into_iter().flatten();
            samples.filter_map(Sample::named_subject).collect()
        };
        let subjects = Vec::from_iter((0..frames_of_people.len()).map(subjects_of));
        for (person, frames) in frames_of_people.iter().enumerate() {
            let is_beside = |other: usize| !frames.is_disjoint(&frames_of_people[other]);
            if let Some(cause) = contradiction(&subjects, person, is_beside) {
                let samples = self.of_people.remove(&person).unwrap_or_default();
                self.leave_out(samples, &cause);
            }
        }
    }
}

/// The samples share a recording in which one person was followed, who cannot be several subjects.
pub(super) fn followed(samples: &[Sample], people: &People) -> Picked {
    let mut picked = Picked::default();
    let subjects = Subjects::from_iter(samples.iter().filter_map(Sample::named_subject));
    if subjects.count() > 1 && people.are_several() {
        picked.leave_out(samples.to_vec(), &subjects.without_faces());
    } else {
        picked.of_people.insert(0, samples.to_vec());
    }
    picked
}

/// The samples share a recording. One that neither picks nor names anybody becomes a sample for each of its people,
/// though a picture gets no label that way.
pub(super) fn among_everyone(
    samples: &[Sample],
    people: &People,
    cache: &Cache,
) -> Result<Picked, Error> {
    let mut sides = Sides::new(people.count, &people.pictures);
    let mut frames_of_people = vec![BTreeSet::new(); people.count];
    let mut times = None;
    if samples.iter().any(|sample| sample.pick().is_some()) {
        for (person, frames) in frames_of_people.iter_mut().enumerate() {
            let recording = cache.recording(&samples[0].media, person)?;
            times = recording.times();
            for (frame, face) in recording.qualities().into_iter().enumerate() {
                if face.bounds.x.is_finite() {
                    sides.add(person, frame, face.bounds);
                    frames.insert(frame);
                }
            }
        }
    }
    let mut picked = Picked::default();
    for sample in samples {
        let shown = match (sample.pick(), sample.named_subject()) {
            (Some(pick), _) => {
                let seconds = sample.entry.as_ref().and_then(Entry::stretch);
                sides.person(pick, seconds.as_ref(), times.as_deref()).map(|person| vec![person])
            }
            (None, Some(subject)) => match only_living(people.count, &people.pictures) {
                Some(person) => Ok(vec![person]),
                None => Err(Subjects::from_iter([subject]).without_faces()),
            },
            (None, None) if sample.entry.is_some() && people.count > 1 => {
                picked.warning = Some(who_gets_the_labels(people));
                Ok(Vec::from_iter(living(people.count, &people.pictures)))
            }
            (None, None) => Ok(Vec::from_iter(0..people.count)),
        };
        match shown {
            Ok(shown) => {
                for person in shown {
                    picked.of_people.entry(person).or_default().push(with_person(sample, person));
                }
            }
            Err(cause) => picked.leave_out([sample.clone()], &cause),
        }
    }
    if people.are_several() {
        picked.check_names(&frames_of_people);
    }
    Ok(picked)
}

fn who_gets_the_labels(people: &People) -> Message {
    let advice = "a `person` column in the labels' table picks one";
    if people.pictures.is_empty() {
        return message!("each of its people gets its labels; {advice}");
    }
    let pictures = Vec::from_iter(people.pictures.iter().map(|number| format!("person {number}")));
    message!(
        "each of its people gets its labels, except a face as still as a picture ({}); {advice}",
        pictures.join(", ")
    )
}

/// A subject that nobody named is that of the person's number, wherever they stand.
fn with_person(sample: &Sample, person: usize) -> Sample {
    let (id, subject) = (sample.origin.id(), sample.origin.subject());
    let (id, recording) = match sample.pick() {
        Some(pick) => (id.to_owned(), subject.strip_suffix(&pick.id_in(""))),
        None => (Pick::Number(person).id_in(id), Some(subject)),
    };
    let subject = match recording {
        Some(recording) if sample.named_subject().is_none() => {
            Pick::Number(person).id_in(recording)
        }
        _ => subject.to_owned(),
    };
    let mut origin = Origin::new(id, subject);
    if let Some(trial) = sample.origin.trial() {
        origin = origin.in_trial(trial);
    }
    Sample { origin, ..sample.clone() }
}
