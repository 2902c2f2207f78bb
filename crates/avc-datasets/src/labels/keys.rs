//! Columns that may say which image or recording a row is of.

use std::collections::{HashMap, HashSet};

use avc_features::{Columns, Reason, Role};

/// Each is compared with each of the other file's, and keys come early in a table.
const MOST_CANDIDATES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub(crate) name: String,
    /// One for each label; empty for a frame that has no row.
    pub(crate) values: Vec<String>,
    /// Whether its role says that it is a key. Otherwise only its cells suggest so.
    pub(crate) is_known: bool,
    pub(crate) is_distinct: bool,
    pub(crate) is_text: bool,
}

impl Key {
    pub(super) fn new(name: String, values: Vec<String>, is_known: bool) -> Self {
        let is_distinct = values.iter().collect::<HashSet<_>>().len() == values.len();
        let is_text = values.iter().any(|value| whole_number(value).is_none());
        Self { name, values, is_known, is_distinct, is_text }
    }

    /// Each column of text or whole numbers that has several values.
    pub(crate) fn all_in(
        columns: &Columns,
        rows: &[usize],
        holds_labels: impl Fn(usize) -> bool,
    ) -> Vec<Self> {
        let table = columns.table();
        let mut keys = Vec::new();
        for (index, column) in columns.all().iter().enumerate() {
            let is_known = column.role == Role::Key;
            let is_free = matches!(column.role, Role::Feature | Role::Ignored)
                && column.reason != Reason::Given
                && !holds_labels(index);
            let is_whole = |&row: &usize| whole_number(table.text(row, index)).is_some();
            let is_text = || table.number_or_none(rows[0], index).is_none();
            let is_candidate =
                is_free && keys.len() < MOST_CANDIDATES && (is_text() || rows.iter().all(is_whole));
            if !is_known && !is_candidate {
                continue;
            }
            let values: Vec<String> =
                rows.iter().map(|&row| table.text(row, index).to_owned()).collect();
            if values.windows(2).any(|pair| pair[0] != pair[1]) || (is_known && rows.len() == 1) {
                keys.push(Self::new(column.name.clone(), values, is_known));
            }
        }
        keys
    }

    /// The columns that both files have, joined, as far as it takes to name each row: `subject` and `trial`.
    pub(crate) fn joined(own: &[Self], other: &[Self]) -> Option<(Self, Self)> {
        let mut shared = own
            .iter()
            .filter(|key| !key.is_distinct)
            .filter_map(|key| Some((key, other.iter().find(|other| other.is_named_like(key))?)));
        let (first, other_first) = shared.next()?;
        let mut joined = first.clone();
        let mut other_joined = other_first.clone();
        for (next, other_next) in shared {
            joined = joined.and(next);
            other_joined = other_joined.and(other_next);
            if joined.is_distinct && other_joined.is_distinct {
                return Some((joined, other_joined));
            }
        }
        None
    }

    fn and(&self, next: &Self) -> Self {
        let name = format!("{}` and `{}", self.name, next.name);
        let pairs = self.values.iter().zip(&next.values);
        let values =
            pairs.map(|(own, next)| format!("{} {}", plain_number(own), plain_number(next)));
        Self::new(name, values.collect(), self.is_known && next.is_known)
    }

    /// An index as pandas writes it has no name that would say that two files mean the same by it.
    pub(crate) fn is_unnamed(&self) -> bool {
        let name = self.name.to_lowercase();
        name.is_empty() || name.starts_with("unnamed") || name == "index"
    }

    pub(crate) fn is_named_like(&self, other: &Self) -> bool {
        !self.is_unnamed() && self.name.eq_ignore_ascii_case(&other.name)
    }

    /// Then it says no more than the order of the rows.
    pub(crate) fn numbers_the_rows(&self) -> bool {
        let counts_from = |first: u64| {
            (first..).zip(&self.values).all(|(number, value)| whole_number(value) == Some(number))
        };
        counts_from(0) || counts_from(1)
    }

    /// Whether the two share their values, but on other rows.
    pub(crate) fn is_reordering_of(&self, other: &Self) -> bool {
        if self.values.iter().zip(&other.values).all(|(own, other)| own == other) {
            return false;
        }
        if self.is_distinct && other.is_distinct && !self.is_unnamed() && !other.is_unnamed() {
            let shared = self.places_of(other).iter().flatten().count();
            return 2 * shared > other.values.len()
                && !(self.numbers_the_rows() && other.numbers_the_rows());
        }
        let sorted = |key: &Self| {
            let mut values = key.values.clone();
            values.sort_unstable();
            values
        };
        (self.is_distinct || self.is_named_like(other)) && sorted(self) == sorted(other)
    }

    /// For each of `wanted`'s values, the place of the same among these. If none is spelled
    /// the same, letter case, the extension and the folder are left out, as far as that makes no two alike.
    pub(crate) fn places_of(&self, wanted: &Self) -> Vec<Option<usize>> {
        let spellings: [fn(&str) -> String; 6] = [
            str::to_owned,
            plain_number,
            loose,
            |value| bare(&loose(value)),
            file_name,
            |value| bare(&file_name(value)),
        ];
        for spell in spellings {
            let filled = |key: &Self| key.values.iter().filter(|value| !value.is_empty()).count();
            let places = |key: &Self| -> HashMap<String, usize> {
                let named = key.values.iter().enumerate().filter(|(_, value)| !value.is_empty());
                named.map(|(place, value)| (spell(value), place)).collect()
            };
            let own = places(self);
            if own.len() < filled(self) || places(wanted).len() < filled(wanted) {
                continue;
            }
            let found: Vec<Option<usize>> =
                wanted.values.iter().map(|value| own.get(&spell(value)).copied()).collect();
            // Once any match, the rest are missing, and a looser spelling could pair two different files.
            if found.iter().any(Option::is_some) {
                return found;
            }
        }
        vec![None; wanted.values.len()]
    }
}

/// A spreadsheet makes 39 of `039`, and pandas `39.0`.
fn whole_number(value: &str) -> Option<u64> {
    value.strip_suffix(".0").unwrap_or(value).parse().ok()
}

pub(super) fn plain_number(value: &str) -> String {
    match whole_number(value) {
        Some(number) => number.to_string(),
        None => value.to_owned(),
    }
}

fn loose(value: &str) -> String {
    value.to_lowercase().replace('\\', "/")
}

fn file_name(value: &str) -> String {
    loose(value).rsplit('/').next().unwrap_or_default().to_owned()
}

fn bare(value: &str) -> String {
    match value.rsplit_once('.') {
        Some((stem, extension))
            if extension.starts_with(char::is_alphabetic) && extension.len() <= 4 =>
        {
            stem.to_owned()
        }
        _ => value.to_owned(),
    }
}
