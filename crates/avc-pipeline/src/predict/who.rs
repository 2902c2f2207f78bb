//! Which rows of a study's tables are about each person of one recording, and so who they are.

use avc_datasets::StudyEvent;
use avc_jobs::Message;

use crate::sides::Sides;
use crate::subjects::{Subjects, contradiction, only_living};
use crate::{Estimates, Observation};

/// One person of a recording.
#[derive(Clone, Debug, Default)]
pub(super) struct Participant {
    pub(super) subject: Option<String>,
    /// The places of the rows that are about them.
    pub(super) events: Vec<usize>,
    /// Whether the face is as still as a picture, and no row picks it.
    pub(super) is_picture: bool,
}

#[derive(Debug, Default)]
pub(super) struct WhoIsWho {
    /// By their numbers.
    pub(super) people: Vec<Participant>,
    pub(super) warnings: Vec<Message>,
    /// Why some rows are about nobody.
    pub(super) left_out: Vec<Message>,
}

impl WhoIsWho {
    pub(super) fn of(estimates: &Estimates, events: &[StudyEvent]) -> Self {
        let participant = |person| Participant {
            is_picture: estimates.pictures.contains(&person),
            ..Participant::default()
        };
        let people = (0..estimates.people.len()).map(participant).collect();
        let mut who = Self { people, ..Self::default() };
        let mut subjects = who.assign(estimates, events);
        let unpicked = events.iter().filter(|event| event.person.is_none());
        let unpicked = Subjects::from_iter(unpicked.filter_map(|event| event.subject.as_deref()));
        match (unpicked.count(), only_living(who.people.len(), &estimates.pictures)) {
            (0, _) => {}
            (1, Some(person)) => subjects[person].extend(unpicked.first()),
            (1, None) => who.warnings.push(unpicked.without_faces()),
            _ => {
                who.left_out.push(unpicked.without_faces());
                for person in &mut who.people {
                    person.events.clear();
                }
            }
        }
        who.name(estimates, &subjects);
        who
    }

    /// Gives each person their rows, and says which subjects those that pick them name.
    fn assign(&mut self, estimates: &Estimates, events: &[StudyEvent]) -> Vec<Subjects> {
        let mut sides = Sides::new(self.people.len(), &estimates.pictures);
        for (person, observations) in estimates.people.iter().enumerate() {
            observations.iter().for_each(|seen| sides.add(person, seen.frame, seen.bounds));
        }
        let mut subjects = vec![Subjects::default(); self.people.len()];
        for (place, event) in events.iter().enumerate() {
            let Some(pick) = event.person else {
                self.people.iter_mut().for_each(|person| person.events.push(place));
                continue;
            };
            match sides.person(pick, Some(&event.seconds), estimates.times()) {
                Ok(person) => {
                    self.people[person].events.push(place);
                    self.people[person].is_picture = false;
                    subjects[person].extend(event.subject.as_deref());
                }
                Err(cause) if self.left_out.contains(&cause) => {}
                Err(cause) => self.left_out.push(cause),
            }
        }
        subjects
    }

    /// A person whom the table gives two names, or the name of someone beside them, loses their rows.
    fn name(&mut self, estimates: &Estimates, subjects: &[Subjects]) {
        for (person, participant) in self.people.iter_mut().enumerate() {
            let is_beside = |other: usize| {
                let shows_other =
                    |seen: &Observation| estimates.observation(other, seen.frame).is_some();
                estimates.people[person].iter().any(shows_other)
            };
            if let Some(fault) = contradiction(subjects, person, is_beside) {
                participant.events.clear();
                self.left_out.push(fault);
            } else {
                participant.subject = subjects[person].first().map(str::to_owned);
            }
        }
    }
}
