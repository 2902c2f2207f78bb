//! Columns that may say which image or recording a row is of.

use std::collections::{HashMap, HashSet};

use avc_features::{Columns, Reason, Role};

use super::LabelCells;
use crate::Problem;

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
        let is_text = values.iter().any(|value| value.parse::<u64>().is_err());
        Self { name, values, is_known, is_distinct, is_text }
    }

    /// Each key column that has several values, and each other that differs in every row, in text or whole numbers.
    pub(super) fn all_in(
        columns: &Columns,
        cells: &LabelCells,
        rows: &[usize],
    ) -> Result<Vec<Self>, Problem> {
        let table = columns.table();
        let mut keys = Vec::new();
        for (index, column) in columns.all().iter().enumerate() {
            let is_known = column.role == Role::Key;
            let is_whole =
                |row: &usize| table.text(*row, index).is_ok_and(|text| text.parse::<u64>().is_ok());
            let is_free = matches!(column.role, Role::Feature | Role::Ignored)
                && column.reason != Reason::Given
                && !cells.holds_labels(index);
            let is_unnamed = column.name.is_empty()
                || column.name.to_lowercase().starts_with("unnamed")
                || column.name == "index";
            let is_candidate = is_free
                && !is_unnamed
                && (column.reason == Reason::Text || rows.iter().all(is_whole));
            if !is_known && !is_candidate {
                continue;
            }
            let values = rows
                .iter()
                .map(|&row| table.text(row, index).map(str::to_owned))
                .collect::<Result<Vec<_>, _>>();
            let values = if is_known { values? } else { values.unwrap_or_default() };
            let key = Self::new(column.name.clone(), values, is_known);
            let has_several = key.values.windows(2).any(|pair| pair[0] != pair[1]);
            if (is_known && (has_several || rows.len() == 1)) || (has_several && key.is_distinct) {
                keys.push(key);
            }
        }
        Ok(keys)
    }

    /// For each of `wanted`'s values, the place of the same among these. If none is spelled
    /// the same, letter case, the extension and the folder are left out, as far as that makes no two alike.
    pub(crate) fn places_of(&self, wanted: &Self) -> Vec<Option<usize>> {
        let spellings: [fn(&str) -> String; 5] = [
            str::to_owned,
            loose,
            |value| bare(&loose(value)),
            file_name,
            |value| bare(&file_name(value)),
        ];
        let mut best = vec![None; wanted.values.len()];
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
                best = found;
                break;
            }
        }
        best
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
