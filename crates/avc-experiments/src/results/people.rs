use std::collections::BTreeMap;
use std::fmt;

use avc_core::{Av, Dimension};
use avc_features::{Cell, write_table};
use avc_jobs::{JobFolder, write_json, write_text};
use avc_report::{Lines, ScoreTable, score_lines, write_aligned};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::delays::{self, FoundDelay};
use crate::evaluation::accumulate;

/// Which of the paper's studies it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StudyKind {
    /// A model for each person, trained on two thirds of their bags (Table II).
    Individual,
    /// One model for each fold of people, tested on that fold (Table III).
    Universal,
    /// The universal model, adapted on two thirds of each held-out person's bags (Table IV).
    Finetune,
}

/// One method's predictions for one person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) method: String,
    pub(crate) person: String,
    pub(crate) fold: usize,
    /// Each bag's id, label and prediction.
    pub(crate) bags: Vec<(String, Av, Av)>,
    pub(crate) losses: Vec<f64>,
    /// The attention over the frames of the first bag.
    pub(crate) attention: Vec<f32>,
    /// The dimension, if only one is scored. It then fills both fields of the pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) only: Option<Dimension>,
}

impl Outcome {
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Av, Av)> {
        self.bags.iter().map(|(_, truth, predicted)| (*truth, *predicted))
    }
}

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

/// A row for each key, which scores all of that key's true and predicted labels joined.
pub(crate) fn score_table<K: Ord + fmt::Display>(
    groups: impl Iterator<Item = (K, impl Iterator<Item = (Av, Av)>)>,
    only: Option<Dimension>,
) -> ScoreTable {
    let mut rows: BTreeMap<K, Vec<_>> = BTreeMap::new();
    for (key, pairs) in groups {
        rows.entry(key).or_default().push(pairs);
    }
    ScoreTable::new(rows.into_iter().map(|(key, pairs)| {
        let sums = accumulate(pairs.into_iter().flatten(), only);
        (key.to_string(), sums.map(|sums| sums.scores().into()))
    }))
}

impl StudyReport {
    pub(crate) fn new(study: StudyKind, outcomes: &[Outcome], delays: Vec<FoundDelay>) -> Self {
        let only = outcomes.iter().find_map(|outcome| outcome.only);
        let mut methods: Vec<Method> = Vec::new();
        for name in outcomes.iter().map(|outcome| &outcome.method) {
            if methods.iter().all(|method| method.name != *name) {
                let own = || outcomes.iter().filter(|outcome| outcome.method == *name);
                let people =
                    score_table(own().map(|outcome| (&outcome.person, outcome.pairs())), only);
                let by_fold = own().map(|outcome| (outcome.fold, outcome.pairs()));
                let folds = (study == StudyKind::Universal).then(|| score_table(by_fold, only));
                methods.push(Method { name: name.clone(), people, folds });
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
            sections.push((name.clone(), score_lines("person", people.rows_and_summary())));
            if let Some(folds) = folds {
                let lines = score_lines("fold", folds.rows_and_summary());
                sections.push((format!("{name}, by fold"), lines));
            }
        }
        sections.extend(delays::section(&self.delays));
        let means = self.tables().map(|(name, table)| (name, table.mean()));
        sections.push(("Means over people".into(), score_lines("method", means)));
        sections
    }

    pub(crate) fn write(&self, folder: &JobFolder) -> Result<(), Error> {
        let header = [
            "method",
            "person",
            "valence_ccc",
            "valence_pcc",
            "valence_rmse",
            "arousal_ccc",
            "arousal_pcc",
            "arousal_rmse",
        ];
        let mut rows = Vec::new();
        for (method, table) in self.tables() {
            for (person, figures) in table.rows_and_summary() {
                let mut row = vec![Cell::from(method), Cell::from(person)];
                for scores in [figures.valence, figures.arousal] {
                    row.extend([scores.ccc, scores.pcc, scores.rmse].map(Cell::from));
                }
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
