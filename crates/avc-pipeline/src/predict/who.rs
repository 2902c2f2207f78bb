//! Which rows of a study's tables are about each person of one recording, and so who they are.

use std::collections::BTreeMap;

use avc_datasets::StudyEvent;
use avc_features::person_key;
use avc_jobs::{Message, message, set};

use crate::Estimates;
use crate::sides::Sides;

/// One person of a recording.
#[derive(Clone, Debug, Default)]
pub(super) struct Participant {
    pub(super) subject: Option<String>,
    /// The places of the rows that are about them.
    pub(super) events: Vec<usize>,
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
        let mut who = Self {
            people: vec![Participant::default(); estimates.people.len()],
            ..Self::default()
        };
        let mut subjects = who.assign(estimates, events);
        let unpicked = spellings(events.iter().filter(|event| event.person.is_none()));
        let living = (0..who.people.len()).filter(|person| !estimates.pictures.contains(person));
        match (unpicked.len(), &Vec::from_iter(living)[..]) {
            (0, _) => {}
            (1, &[person]) => subjects[person].extend(unpicked),
            (1, _) => who.warnings.push(message!(
                "it shows several people, and no `person` says which one is {}",
                listed(&unpicked)
            )),
            _ => {
                who.left_out.push(message!(
                    "its rows name {}, and no `person` says which face is whose; add that column, and {}",
                    listed(&unpicked),
                    set("everyone")
                ));
                for person in &mut who.people {
                    person.events.clear();
                }
            }
        }
        who.name(estimates, subjects);
        who
    }

    /// Gives each person their rows, and says which subjects those that pick them name.
    fn assign(&mut self, estimates: &Estimates, events: &[StudyEvent]) -> Vec<Spellings> {
        let mut sides = Sides::new(self.people.len(), &estimates.pictures);
        for (person, observations) in estimates.people.iter().enumerate() {
            observations.iter().for_each(|seen| sides.add(person, seen.frame, seen.bounds));
        }
        let mut subjects = vec![Spellings::new(); self.people.len()];
        for (place, event) in events.iter().enumerate() {
            let Some(pick) = event.person else {
                self.people.iter_mut().for_each(|person| person.events.push(place));
                continue;
            };
            match sides.person(pick, Some(&event.seconds), estimates.times()) {
                Ok(person) => {
                    self.people[person].events.push(place);
                    subjects[person].extend(spellings([event].into_iter()));
                }
                Err(cause) if self.left_out.contains(&cause) => {}
                Err(cause) => self.left_out.push(cause),
            }
        }
        subjects
    }

    /// A person whom the table gives two names, or the name of someone beside them, loses their rows.
    fn name(&mut self, estimates: &Estimates, subjects: Vec<Spellings>) {
        for (person, own) in subjects.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
            let is_a_namesake = |&other: &usize| {
                let is_beside =
                    |seen: &crate::Observation| estimates.observation(other, seen.frame).is_some();
                other != person
                    && subjects[other].keys().eq(own.keys())
                    && estimates.people[person].iter().any(is_beside)
            };
            let fault = if own.len() > 1 {
                message!("its rows call person {person} {}", listed(own))
            } else if let Some(other) = (0..subjects.len()).find(is_a_namesake) {
                message!("its rows call both person {person} and person {other} {}", listed(own))
            } else {
                self.people[person].subject = own.values().next().cloned();
                continue;
            };
            self.people[person].events.clear();
            self.left_out.push(fault);
        }
    }
}

/// Subjects' names, by what a reader tells apart of them.
type Spellings = BTreeMap<String, String>;

fn spellings<'a>(events: impl Iterator<Item = &'a StudyEvent>) -> Spellings {
    events.filter_map(|event| event.subject.clone()).map(|name| (person_key(&name), name)).collect()
}

fn listed(subjects: &Spellings) -> String {
    Vec::from_iter(subjects.values().take(4).map(|name| format!("`{name}`"))).join(" and ")
}
