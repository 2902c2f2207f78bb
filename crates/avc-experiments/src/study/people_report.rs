use std::collections::BTreeMap;
use std::fmt;

use avc_features::{Cell, write_table};
use serde::{Deserialize, Serialize};

use super::StudyKind;
use super::people::Outcome;
use crate::delays::{self, FoundDelay};
use crate::evaluation::accumulate;
use crate::jobs::{JobFolder, write_json, write_text};
use crate::{Error, ScoreTable};
use avc_report::parts::{Lines, as_text, columns, write_aligned};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Method {
    name: String,
    people: ScoreTable,
    /// Each fold's bags joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    folds: Option<ScoreTable>,
}

/// The tables of a [`Study`](crate::Study). Print it, or serialise it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudyReport {
    study: StudyKind,
    methods: Vec<Method>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    delays: Vec<FoundDelay>,
}

fn table<'a, K: Ord + fmt::Display>(
    outcomes: impl Iterator<Item = &'a Outcome>,
    key: impl Fn(&Outcome) -> K,
) -> ScoreTable {
    let mut rows: BTreeMap<K, Vec<_>> = BTreeMap::new();
    for outcome in outcomes {
        let pairs = outcome.bags.iter().map(|(_, truth, predicted)| (*truth, *predicted));
        rows.entry(key(outcome)).or_default().extend(pairs);
    }
    ScoreTable::new(rows.into_iter().map(|(key, pairs)| {
        let sums = accumulate(pairs.into_iter());
        (key.to_string(), sums.map(|sums| sums.scores().into()))
    }))
}

impl StudyReport {
    pub(super) fn new(study: StudyKind, outcomes: &[Outcome], delays: Vec<FoundDelay>) -> Self {
        let mut methods: Vec<Method> = Vec::new();
        for name in outcomes.iter().map(|outcome| &outcome.method) {
            if methods.iter().all(|method| method.name != *name) {
                let own = || outcomes.iter().filter(|outcome| outcome.method == *name);
                let folds =
                    (study == StudyKind::Universal).then(|| table(own(), |outcome| outcome.fold));
                methods.push(Method {
                    name: name.clone(),
                    people: table(own(), |outcome| outcome.person.clone()),
                    folds,
                });
            }
        }
        Self { study, methods, delays }
    }

    /// Each method's name and its table, with a row for each person. `attention` is the first.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &ScoreTable)> {
        self.methods.iter().map(|method| (method.name.as_str(), &method.people))
    }

    pub(crate) fn kind(&self) -> StudyKind {
        self.study
    }

    pub(crate) fn sections(&self) -> Vec<(String, Lines)> {
        let mut sections = Vec::new();
        for Method { name, people, folds } in &self.methods {
            sections.push((name.clone(), as_text("person", people.lines())));
            if let Some(folds) = folds {
                sections.push((format!("{name}, by fold"), as_text("fold", folds.lines())));
            }
        }
        sections.extend(delays::section(&self.delays));
        let means = self.tables().map(|(name, table)| (name, columns(table.mean())));
        sections.push(("Means over people".into(), as_text("method", means)));
        sections
    }

    pub(super) fn write(&self, folder: &JobFolder) -> Result<(), Error> {
        let mut header = vec!["method", "person"];
        header.extend(ScoreTable::HEADER);
        let mut rows = Vec::new();
        for (method, table) in self.tables() {
            for (person, values) in table.lines() {
                let mut row = vec![Cell::from(method), Cell::from(person)];
                row.extend(values.map(Cell::from));
                rows.push(row);
            }
        }
        write_table(&folder.file("report.csv"), &header, rows)?;
        write_json(&folder.file("report.json"), self)?;
        Ok(write_text(&folder.file("report.txt"), &format!("{self}\n"))?)
    }
}

impl fmt::Display for StudyReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, lines) in self.sections() {
            writeln!(f, "\n{title}")?;
            write_aligned(f, &lines)?;
        }
        Ok(())
    }
}
