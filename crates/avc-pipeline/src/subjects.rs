//! The subjects that a study's table names, and whether they fit the people of one recording.

use std::collections::BTreeMap;
use std::fmt;

use avc_features::person_key;
use avc_jobs::{Message, message, set};

/// Subjects' names. Those that read the same count once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subjects {
    spelling_of_key: BTreeMap<String, String>,
}

impl Subjects {
    pub(crate) fn count(&self) -> usize {
        self.spelling_of_key.len()
    }

    pub(crate) fn first(&self) -> Option<&str> {
        self.spelling_of_key.values().next().map(String::as_str)
    }

    /// Why rows that name these subjects, but no `person`, fit none of several faces.
    pub(crate) fn without_faces(&self) -> Message {
        if self.count() == 1 {
            return message!(
                "it shows several people, and no `person` says which one is {self}; add that column"
            );
        }
        message!(
            "its rows name {self}, and no `person` says which face is whose; add that column, and {}",
            set("everyone")
        )
    }
}

impl<'a> Extend<&'a str> for Subjects {
    fn extend<Names: IntoIterator<Item = &'a str>>(&mut self, names: Names) {
        for name in names {
            self.spelling_of_key.insert(person_key(name), name.to_owned());
        }
    }
}

impl<'a> FromIterator<&'a str> for Subjects {
    fn from_iter<Names: IntoIterator<Item = &'a str>>(names: Names) -> Self {
        let mut subjects = Self::default();
        subjects.extend(names);
        subjects
    }
}

impl fmt::Display for Subjects {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let names = self.spelling_of_key.values().take(4).map(|name| format!("`{name}`"));
        formatter.write_str(&Vec::from_iter(names).join(" and "))
    }
}

/// The numbers of those among these `people` who are no pictures.
pub(crate) fn living(people: usize, pictures: &[usize]) -> impl Iterator<Item = usize> {
    (0..people).filter(|person| !pictures.contains(person))
}

/// The number of the one person among these `people` who is no picture, if there is just one.
pub(crate) fn only_living(people: usize, pictures: &[usize]) -> Option<usize> {
    let mut living = living(people, pictures);
    living.next().filter(|_| living.next().is_none())
}

/// Why a person's rows cannot be right: they have two names, or the name of someone who `is_beside` them.
pub(crate) fn contradiction(
    of_people: &[Subjects],
    person: usize,
    is_beside: impl Fn(usize) -> bool,
) -> Option<Message> {
    let own = &of_people[person];
    match own.count() {
        0 => None,
        1 => {
            let is_a_namesake = |&other: &usize| {
                other != person
                    && of_people[other].spelling_of_key.keys().eq(own.spelling_of_key.keys())
                    && is_beside(other)
            };
            let other = (0..of_people.len()).find(is_a_namesake)?;
            Some(message!("its rows call both person {person} and person {other} {own}"))
        }
        _ => Some(message!("its rows call person {person} {own}")),
    }
}
