//! What a column can be for, and how a user says so.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use avc_core::Dimension;
use serde::{Deserialize, Serialize};

use super::names::{fits, squeezed};

/// What a time column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum TimeUnit {
    /// Taken for seconds, unless that is plainly wrong.
    Unstated,
    Minutes,
    Seconds,
    Milliseconds,
    Microseconds,
    Nanoseconds,
}

impl TimeUnit {
    pub(super) fn to_seconds(self, count: f64) -> f64 {
        match self {
            Self::Minutes => count * 60.0,
            Self::Unstated | Self::Seconds => count,
            Self::Milliseconds => count / 1e3,
            Self::Microseconds => count / 1e6,
            Self::Nanoseconds => count / 1e9,
        }
    }
}

/// What a pose column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum AngleUnit {
    Degrees,
    Radians,
}

/// What one column of a table is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Role {
    /// When the row is.
    Time(TimeUnit),
    /// The number of its frame.
    Frame,
    /// The image or recording that it is of.
    Key,
    /// Which of several faces it is of.
    Face,
    /// Who gave its labels.
    Rater,
    /// True, or above 0, if a face was found.
    Validity,
    /// How sure the detection is. At 0 there is no face.
    Confidence,
    /// The head's turn up or down.
    Pitch(AngleUnit),
    /// The head's turn to a side.
    Yaw(AngleUnit),
    /// Arousal or valence. Several such columns are several raters.
    Label(Dimension),
    /// A label whose dimension the header does not name.
    Rating,
    /// A model's input, or a list of them.
    Feature,
    /// Nothing that we use.
    Ignored,
}

const SPELLINGS: [(&str, Role); 21] = [
    ("time", Role::Time(TimeUnit::Unstated)),
    ("time-min", Role::Time(TimeUnit::Minutes)),
    ("time-s", Role::Time(TimeUnit::Seconds)),
    ("time-ms", Role::Time(TimeUnit::Milliseconds)),
    ("time-us", Role::Time(TimeUnit::Microseconds)),
    ("time-ns", Role::Time(TimeUnit::Nanoseconds)),
    ("frame", Role::Frame),
    ("key", Role::Key),
    ("face", Role::Face),
    ("rater", Role::Rater),
    ("validity", Role::Validity),
    ("confidence", Role::Confidence),
    ("pitch-deg", Role::Pitch(AngleUnit::Degrees)),
    ("pitch-rad", Role::Pitch(AngleUnit::Radians)),
    ("yaw-deg", Role::Yaw(AngleUnit::Degrees)),
    ("yaw-rad", Role::Yaw(AngleUnit::Radians)),
    ("arousal", Role::Label(Dimension::Arousal)),
    ("valence", Role::Label(Dimension::Valence)),
    ("rating", Role::Rating),
    ("feature", Role::Feature),
    ("ignored", Role::Ignored),
];

impl Role {
    /// Whether a table can have only one such column.
    pub(super) fn is_single(self) -> bool {
        !matches!(self, Self::Key | Self::Label(_) | Self::Rating | Self::Feature | Self::Ignored)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelling = SPELLINGS.iter().find(|(_, role)| role == self);
        f.pad(spelling.map_or("", |(name, _)| name))
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wanted = squeezed(text);
        match SPELLINGS.iter().find(|(name, _)| squeezed(name) == wanted) {
            Some((_, role)) => Ok(*role),
            None => Err(format!(
                "`{text}` is no role; write one of {}",
                SPELLINGS.map(|(name, _)| name).join(", ")
            )),
        }
    }
}

impl TryFrom<String> for Role {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Role> for String {
    fn from(role: Role) -> Self {
        role.to_string()
    }
}

/// Roles that a user gives, by the column's name. `*` in a name stands for any letters, and in a table
/// without a header a column's name is its number from 1.
///
/// ```
/// use avc_features::{Role, Roles};
///
/// let mut roles = Roles::default();
/// roles.insert("clock", "time-ms".parse()?);
/// roles.insert("gaze*", Role::Ignored);
/// assert_eq!(roles.unmatched(["gaze_x", "smile"]), ["clock"]);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Roles(BTreeMap<String, Role>);

impl Roles {
    /// Gives the columns of this name a role.
    pub fn insert(&mut self, name: impl Into<String>, role: Role) {
        self.0.insert(name.into(), role);
    }

    /// Whether none is given.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These, and those of `others` for the names that these lack.
    #[must_use]
    pub fn over(&self, others: &Self) -> Self {
        let mut roles = others.0.clone();
        roles.extend(self.0.clone());
        Self(roles)
    }

    /// The names that fit none of these columns.
    pub fn unmatched<'a>(&self, columns: impl IntoIterator<Item = &'a str>) -> Vec<&str> {
        let columns: Vec<String> = columns.into_iter().map(squeezed).collect();
        let is_unmatched = |name: &&str| !columns.iter().any(|column| fits(&pattern(name), column));
        self.0.keys().map(String::as_str).filter(is_unmatched).collect()
    }

    /// A whole name goes before one with `*`, and a longer one before a shorter.
    pub(super) fn of(&self, column: &str) -> Option<Role> {
        let fitting = self.0.iter().filter(|(name, _)| fits(&pattern(name), &squeezed(column)));
        let best =
            fitting.max_by_key(|(name, _)| (*name == column, !name.contains('*'), name.len()));
        best.map(|(_, role)| *role)
    }
}

fn pattern(name: &str) -> String {
    name.split('*').map(squeezed).collect::<Vec<_>>().join("*")
}

impl FromStr for Roles {
    type Err = String;

    /// Takes `COLUMN=ROLE`, or several with commas between.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut roles = Self::default();
        for pair in text.split(',') {
            let (name, role) =
                pair.rsplit_once('=').ok_or("write COLUMN=ROLE, such as stamp=time-ms")?;
            roles.insert(name.trim(), role.parse()?);
        }
        Ok(roles)
    }
}
