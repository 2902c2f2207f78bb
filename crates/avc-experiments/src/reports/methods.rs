//! The end of each report: what a paper's methods section needs.

use std::collections::HashMap;

use avc_report::parts::{Lines, Page};
use serde_json::Value;

use super::stored::{Results, Stored};
use super::{Fold, line, listed};

pub(super) fn add(page: &mut Page, stored: &Stored) {
    if let Some(details) = &stored.details {
        page.figures("Labels", details.labels.figures(stored.scale));
    }
    page.table("Methods: data and version", &data(stored));
    match &stored.results {
        Results::Run(run) => page.table("Methods: split", &parts(&run.split)),
        _ if stored.folds().is_empty() => {}
        _ => page.table("Methods: split", &folds(stored.folds())),
    }
    let settings = settings_of(stored).into_iter().map(|(name, value)| vec![name, value]);
    page.table(
        "Methods: settings",
        &Vec::from_iter([line(["setting", "value"])].into_iter().chain(settings)),
    );
    if matches!(stored.results, Results::Comparison(_)) {
        page.note("Where an arm lists no value, it has that of the first arm that lists one.");
    }
    match stored.details.as_ref().map(|details| &details.command) {
        Some(Some(command)) => page.command("The command that repeats it", command),
        Some(None) => page.note("It was started through the libraries, with the settings above."),
        None => page.note("This folder lacks the details that a whole report needs. Run its command again to add them; nothing is trained again."),
    }
}

fn data(stored: &Stored) -> Lines {
    let schema = &stored.settings["schema"];
    let known = |value: &Value| if value.is_null() { "not stated".into() } else { text(value) };
    let mut lines = vec![line(["what", "value"])];
    let mut add = |name: &str, value: String| lines.push(vec![name.to_owned(), value]);
    if let Some(details) = &stored.details {
        add("data", details.data.clone());
    }
    add("features in a frame", known(&schema["width"]));
    add("extractor", known(&schema["extractor"]));
    add("frames a second", known(&schema["fps"]));
    add("label scale", format!("from {} to {}", stored.scale.low(), stored.scale.high()));
    add("SHA-256 of the data", known(&stored.settings["data_sha256"]));
    add("version", format!("avc {}", stored.program));
    lines
}

fn parts(split: &Fold) -> Lines {
    let parts = [("train", &split.train), ("validation", &split.validation), ("test", &split.test)];
    let lines = parts.map(|(part, people)| {
        vec![part.to_owned(), people.len().to_string(), listed(people, usize::MAX)]
    });
    [line(["part", "count", "people"])].into_iter().chain(lines).collect()
}

fn folds(folds: &[Fold]) -> Lines {
    let fold_line = |fold: &Fold| {
        // Those who train are all the others, so a long list of them may be cut.
        vec![
            fold.name.clone(),
            listed(&fold.train, 30),
            listed(&fold.validation, usize::MAX),
            listed(&fold.test, usize::MAX),
        ]
    };
    [line(["split", "trained on", "validated on", "tested on"])]
        .into_iter()
        .chain(folds.iter().map(fold_line))
        .collect()
}

/// Each setting by its path, such as `training.epochs`. Of a study's arms, only those that differ from
/// the first arm that has them.
pub(super) fn settings_of(stored: &Stored) -> Vec<(String, String)> {
    let mut found = Vec::new();
    let all = &stored.settings;
    let mut own = ["recipe", "comparison", "study"]
        .into_iter()
        .find_map(|key| all.get(key))
        .cloned()
        .unwrap_or_default();
    let arms =
        own.as_object_mut().and_then(|fields| fields.shift_remove("arms")).unwrap_or_default();
    flatten("", &own, &mut found);
    let mut first_values = HashMap::new();
    for arm in arms.as_array().into_iter().flatten() {
        let mut settings = Vec::new();
        flatten("", &arm[1], &mut settings);
        for (name, value) in settings {
            if first_values.get(&name) != Some(&value) {
                found.push((format!("{}: {name}", text(&arm[0])), value.clone()));
                first_values.entry(name).or_insert(value);
            }
        }
    }
    for key in ["preparation", "delay", "rating", "hold_labels"] {
        all["schema"].get(key).inspect(|value| flatten(key, value, &mut found));
    }
    for key in ["split_by", "initial model_sha256"] {
        all.get(key)
            .filter(|value| !value.is_null())
            .inspect(|value| flatten(key, value, &mut found));
    }
    found
}

fn flatten(path: &str, value: &Value, found: &mut Vec<(String, String)>) {
    let Value::Object(fields) = value else { return found.push((path.to_owned(), text(value))) };
    for (name, value) in fields {
        flatten(format!("{path}.{name}").trim_start_matches('.'), value, found);
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "none".into(),
        other => other.to_string(),
    }
}
