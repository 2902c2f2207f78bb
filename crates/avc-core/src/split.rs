use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::{Error, Origin};

/// One of the three parts of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Part {
    /// Fits the weights.
    Train,
    /// Chooses the epoch.
    Validation,
    /// Is only scored.
    Test,
}

impl Part {
    /// Train, validation and test.
    pub const ALL: [Part; 3] = [Part::Train, Part::Validation, Part::Test];
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Part::Train => "train",
            Part::Validation => "validation",
            Part::Test => "test",
        })
    }
}

impl FromStr for Part {
    type Err = Error;

    /// Takes any letter case, and the spellings of the usual corpora, such as `val` and `devel`.
    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_lowercase().as_str() {
            "train" | "training" => Ok(Part::Train),
            "validation" | "valid" | "val" | "dev" | "devel" => Ok(Part::Validation),
            "test" | "testing" => Ok(Part::Test),
            _ => Err(Error::Part(text.to_owned())),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Members {
    ids: BTreeSet<String>,
    subjects: BTreeSet<String>,
}

/// The ids and subjects in each part of a dataset.
///
/// ```
/// use avc_core::{Origin, Part, Split};
///
/// let mut split = Split::default();
/// split.insert(&Origin::new("s01", "p1"), Part::Test);
/// assert!(split.subjects(Part::Test).contains("p1"));
/// // A piece is where its recording is.
/// assert_eq!(split.part_of(&Origin::new("s01@600", "p1")), Some(Part::Test));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Split {
    train: Members,
    validation: Members,
    test: Members,
}

impl Split {
    /// Adds a clip or bag to a part. A blend brings all its parents' subjects.
    pub fn insert(&mut self, origin: &Origin, part: Part) {
        let members = match part {
            Part::Train => &mut self.train,
            Part::Validation => &mut self.validation,
            Part::Test => &mut self.test,
        };
        members.ids.insert(origin.id().to_owned());
        for parent in origin.parents() {
            members.subjects.insert(parent.subject().to_owned());
        }
        members.subjects.insert(origin.subject().to_owned());
    }

    /// The ids in a part.
    pub fn ids(&self, part: Part) -> &BTreeSet<String> {
        &self.members(part).ids
    }

    /// The subjects in a part.
    pub fn subjects(&self, part: Part) -> &BTreeSet<String> {
        &self.members(part).subjects
    }

    /// The part that holds this id, or else the recording that it was cut from.
    pub fn part_of(&self, origin: &Origin) -> Option<Part> {
        let holding = |id: &str| Part::ALL.into_iter().find(|&part| self.ids(part).contains(id));
        holding(origin.id()).or_else(|| holding(origin.recording()))
    }

    /// A copy with other names for its ids and its subjects.
    #[must_use]
    pub fn renamed(&self, id: fn(&str) -> String, subject: fn(&str) -> String) -> Self {
        let renamed = |members: &Members| Members {
            ids: members.ids.iter().map(|name| id(name)).collect(),
            subjects: members.subjects.iter().map(|name| subject(name)).collect(),
        };
        Self {
            train: renamed(&self.train),
            validation: renamed(&self.validation),
            test: renamed(&self.test),
        }
    }

    fn members(&self, part: Part) -> &Members {
        match part {
            Part::Train => &self.train,
            Part::Validation => &self.validation,
            Part::Test => &self.test,
        }
    }
}
