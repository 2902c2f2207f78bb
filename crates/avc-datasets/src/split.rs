//! Drawing splits and folds, and checking them for leaks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use avc_core::{Origin, Part, Samples, SeededRng, Split};
use serde::{Deserialize, Serialize};

use crate::{Dataset, Error};

/// What a split keeps together. The pieces of one recording always stay together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SplitBy {
    /// All of a person's data, so that scores are for new people.
    #[default]
    Subject,
    /// Nothing more, as in the augmentation paper.
    Sample,
    /// A trial, such as a SEWA session or T03 of HRI-AVC. Without trials, a recording.
    Trial,
}

impl fmt::Display for SplitBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Subject => "subject",
            Self::Sample => "sample",
            Self::Trial => "trial",
        })
    }
}

impl SplitBy {
    fn group(self, origin: &Origin) -> &str {
        match self {
            Self::Subject => origin.subject(),
            Self::Sample => origin.recording(),
            Self::Trial => origin.trial().unwrap_or(origin.recording()),
        }
    }

    /// The groups of the recordings, in an order that only the seed and their names decide.
    fn shuffled(self, samples: &Samples, needed: usize, seed: u64) -> Result<Vec<&str>, Error> {
        let sorted: BTreeSet<&str> = recordings(samples).map(|origin| self.group(origin)).collect();
        let mut groups = Vec::from_iter(sorted);
        if groups.len() < needed {
            return Err(Error::TooFewGroups { by: self, needed, found: groups.len() });
        }
        SeededRng::new(seed, "split", 0).shuffle(&mut groups);
        Ok(groups)
    }

    /// A blend trains if no parent is held out, and is otherwise in no part.
    fn assign(self, samples: &Samples, groups: &[&str], part: impl Fn(usize) -> Part) -> Split {
        let parts: BTreeMap<&str, Part> =
            groups.iter().enumerate().map(|(place, &group)| (group, part(place))).collect();
        let mut split = Split::default();
        for origin in recordings(samples) {
            split.insert(origin, parts[self.group(origin)]);
        }
        let held_out = held_out_people(samples, &split);
        let blends = samples.origins().filter(|origin| !origin.parents().is_empty());
        let clean: Vec<&Origin> =
            blends.filter(|blend| leak(blend, &split, &held_out).is_none()).collect();
        for blend in clean {
            split.insert(blend, Part::Train);
        }
        split
    }
}

/// Divides the groups 80/10/10, with at least one in each part.
///
/// The shares are those of section III-B of the augmentation paper.
///
/// ```
/// use avc_datasets::{Part, SplitBy, draw_split, synthetic};
///
/// let data = synthetic::clips(10, 2, 5, 0);
/// let split = draw_split(data.samples(), SplitBy::Subject, 0)?;
/// assert_eq!(Part::ALL.map(|part| split.subjects(part).len()), [8, 1, 1]);
/// # Ok::<(), avc_datasets::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than 3 groups.
pub fn draw_split(samples: &Samples, by: SplitBy, seed: u64) -> Result<Split, Error> {
    let groups = by.shuffled(samples, 3, seed)?;
    let tenth = ((groups.len() + 5) / 10).max(1);
    Ok(by.assign(samples, &groups, |place| match place / tenth {
        0 => Part::Test,
        1 => Part::Validation,
        _ => Part::Train,
    }))
}

/// Puts a `share` of the groups, at least one and never all, in `part`, and the rest in training.
///
/// # Errors
/// If there are fewer than 2 groups.
pub fn hold_out(
    samples: &Samples,
    by: SplitBy,
    share: f64,
    part: Part,
    seed: u64,
) -> Result<Split, Error> {
    let groups = by.shuffled(samples, 2, seed)?;
    let held = ((groups.len() as f64 * share).round() as usize).clamp(1, groups.len() - 1);
    Ok(by.assign(samples, &groups, |place| if place < held { part } else { Part::Train }))
}

/// `count` splits, at least 2, in which each group is tested once. They have no validation part.
///
/// ```
/// use avc_datasets::{Part, SplitBy, folds, synthetic};
///
/// let data = synthetic::clips(8, 1, 5, 0);
/// for fold in folds(data.samples(), SplitBy::Subject, 4, 0)? {
///     assert_eq!(fold.subjects(Part::Test).len(), 2);
/// }
/// # Ok::<(), avc_datasets::Error>(())
/// ```
///
/// # Errors
/// If there are fewer groups than splits.
pub fn folds(samples: &Samples, by: SplitBy, count: usize, seed: u64) -> Result<Vec<Split>, Error> {
    let count = count.max(2);
    let groups = by.shuffled(samples, count, seed)?;
    let mut splits = Vec::new();
    for fold in 0..count {
        let part = |place: usize| if place % count == fold { Part::Test } else { Part::Train };
        splits.push(by.assign(samples, &groups, part));
    }
    Ok(splits)
}

/// The samples that are no blends.
fn recordings(samples: &Samples) -> impl Iterator<Item = &Origin> {
    samples.origins().filter(|origin| origin.parents().is_empty())
}

/// The people who are in validation or test and have no recording in training.
fn held_out_people<'a>(samples: &'a Samples, split: &Split) -> BTreeMap<&'a str, Part> {
    let parts = || {
        recordings(samples).filter_map(|origin| Some((origin.subject(), split.part_of(origin)?)))
    };
    let trained: BTreeSet<&str> =
        parts().filter(|(_, part)| *part == Part::Train).map(|(subject, _)| subject).collect();
    parts().filter(|(subject, _)| !trained.contains(subject)).collect()
}

/// The parent that a training blend must not have.
fn leak<'a>(
    blend: &'a Origin,
    split: &Split,
    held_out: &BTreeMap<&str, Part>,
) -> Option<(&'a Origin, Part)> {
    for parent in blend.parents() {
        if let Some(part) = split.part_of(parent)
            && part != Part::Train
        {
            return Some((parent, part));
        }
        if let Some(&part) = held_out.get(parent.subject()) {
            return Some((parent, part));
        }
    }
    None
}

/// Checks that no blend crosses the split by any of its parents, and gives the people who are both
/// trained on and tested, as a split by sample or trial has them.
///
/// # Errors
/// If a training blend has a parent that is held out or is of a held-out person, or a held-out
/// blend has a parent in training.
pub fn check_leaks(samples: &Samples, split: &Split) -> Result<Vec<String>, Error> {
    let held_out = held_out_people(samples, split);
    for blend in samples.origins() {
        let found = match split.part_of(blend) {
            Some(Part::Train) => leak(blend, split, &held_out),
            Some(_) => blend
                .parents()
                .iter()
                .find(|parent| split.part_of(parent) == Some(Part::Train))
                .map(|parent| (parent, Part::Train)),
            None => None,
        };
        if let Some((parent, part)) = found {
            return Err(Error::Leak {
                blend: blend.id().to_owned(),
                parent: parent.id().to_owned(),
                part,
            });
        }
    }
    Ok(split.subjects(Part::Train).intersection(split.subjects(Part::Test)).cloned().collect())
}

impl Dataset {
    /// Only the samples in one part of a split.
    #[must_use]
    pub fn part(&self, split: &Split, part: Part) -> Self {
        self.filter(|origin| split.part_of(origin) == Some(part))
    }

    /// Checks that a split by subject keeps each person on one side.
    ///
    /// # Errors
    /// If some subjects are only called after their files, of which several may show one person.
    pub fn check_subjects(&self) -> Result<(), Error> {
        match recordings(&self.samples).find(|origin| !self.names_subject(origin)) {
            Some(origin) => Err(Error::UnnamedSubject(origin.subject().to_owned())),
            None => Ok(()),
        }
    }

    /// Whether somebody said who is in a sample. If not, its subject is called after its file or array.
    pub fn names_subject(&self, origin: &Origin) -> bool {
        !self.unnamed_subjects.contains(origin.subject())
    }

    /// Takes each subject that is only called after its file for a person of their own.
    #[must_use]
    pub fn with_files_as_people(self) -> Self {
        Self { unnamed_subjects: Default::default(), ..self }
    }

    /// The manifest's `split` column, unless there is none or `by` is given: then one is drawn, by
    /// default by subject. A row without a part joins its subject's, or else training.
    ///
    /// # Errors
    /// If a split is drawn from fewer than 3 groups, or without `by` from people whom nobody named.
    /// If the manifest's split lets a blend cross it, or leaves nothing for training.
    pub fn split(&self, by: Option<SplitBy>, seed: u64) -> Result<Split, Error> {
        let of_people: BTreeMap<&str, Part> = recordings(&self.samples)
            .filter_map(|origin| Some((origin.subject(), self.declared_part(origin)?)))
            .collect();
        if by.is_some() || (of_people.is_empty() && recordings(&self.samples).next().is_some()) {
            let split = draw_split(&self.samples, by.unwrap_or_default(), seed)?;
            if by.is_none() {
                self.check_subjects()?;
            }
            return Ok(split);
        }
        let mut split = Split::default();
        for origin in self.samples.origins() {
            let inherited =
                of_people.get(origin.subject()).copied().filter(|_| origin.parents().is_empty());
            split.insert(origin, self.declared_part(origin).or(inherited).unwrap_or(Part::Train));
        }
        check_leaks(&self.samples, &split)?;
        if split.ids(Part::Train).is_empty() {
            return Err(Error::EmptyPart(Part::Train));
        }
        Ok(split)
    }
}
