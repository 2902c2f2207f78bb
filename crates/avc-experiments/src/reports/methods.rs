//! The end of each report: what a paper's methods section needs.

use std::collections::{BTreeSet, HashMap};

use avc_core::Part;
use avc_report::{Lines, Page};
use serde_json::Value;

use super::stored::{Results, Stored};
use super::{Fold, line, listed};

pub(super) fn add(page: &mut Page, stored: &Stored) {
    if let Some(details) = &stored.details {
        page.figures(
            "Labels",
            details
                .labels
                .figures(stored.scale)
                .map(|figures| stored.of_labelled(figures))
                .concat(),
        );
    }
    page.table("Methods: data and version", &data(stored));
    match &stored.results {
        Results::Run(run) => page.table("Methods: split", &parts(&run.split)),
        _ if stored.folds().is_empty() => {}
        _ => page.table("Methods: split", &folds(stored)),
    }
    let mut settings = vec![line(["setting", "value"])];
    for (name, value) in settings_of(stored) {
        settings.push(vec![name, value]);
    }
    page.table("Methods: settings", &settings);
    if matches!(stored.results, Results::Comparison(_)) {
        page.note("Where an arm lists no value, it has that of the first arm that lists one.");
    }
    if let Some(command) = stored.command() {
        page.command("The command that repeats it", &command);
    } else if stored.details.is_some() {
        page.note("It was started through the libraries, with the settings above.");
    } else {
        page.note(
            "This folder lacks the details that a whole report needs. Run its command again to \
             add them; nothing is trained again.",
        );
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
    let mut lines = vec![line(["part", "count", "people"])];
    for part in Part::ALL {
        let people = split.people(part);
        lines.push(vec![part.to_string(), people.len().to_string(), listed(people, usize::MAX)]);
    }
    lines
}

/// A recipe may train on the validation people too. Where only some arms do, each way has its lines.
fn folds(stored: &Stored) -> Lines {
    let settings = settings_of(stored);
    let choices = settings.iter().filter(|(name, _)| name.ends_with("train_on_validation"));
    let mut ways: BTreeSet<bool> = choices.map(|(_, value)| value == "true").collect();
    if ways.is_empty() {
        ways.insert(false);
    }
    let mut lines = vec![line(["split", "trained on", "validated on", "tested on"])];
    for fold in stored.folds() {
        for &trains_on_validation in &ways {
            let mut fold = fold.clone();
            if trains_on_validation {
                fold.train.append(&mut fold.validation);
                fold.train.sort();
                fold.train.dedup();
            }
            if ways.len() > 1 {
                fold.name +=
                    &format!(", for arms with train_on_validation = {trains_on_validation}");
            }
            lines.push(vec![
                fold.name,
                // Those who train are all the others, so a long list of them may be cut.
                listed(&fold.train, 30),
                listed(&fold.validation, usize::MAX),
                listed(&fold.test, usize::MAX),
            ]);
        }
    }
    lines
}

/// Each setting by its path, such as `training.epochs`. Of a study's arms, only those that differ from
/// the first arm that has them.
pub(super) fn settings_of(stored: &Stored) -> Vec<(String, String)> {
    let mut found = Vec::new();
    let all = &stored.settings;
    let mut own = stored.job_settings().clone();
    let arms =
        own.as_object_mut().and_then(|fields| fields.shift_remove("arms")).unwrap_or_default();
    flatten("", &own, &mut found);
    let mut first_values = HashMap::new();
    for arm in arms.as_array().into_iter().flatten() {
        // An arm is stored as a pair.
        let arm_name = text(&arm[0]);
        let recipe = &arm[1];
        let mut settings = Vec::new();
        flatten("", recipe, &mut settings);
        for (name, value) in settings {
            if first_values.get(&name) != Some(&value) {
                found.push((format!("{arm_name}: {name}"), value.clone()));
                first_values.entry(name).or_insert(value);
            }
        }
    }
    for key in ["preparation", "delay", "rating", "hold_labels"] {
        if let Some(value) = all["schema"].get(key) {
            flatten(key, value, &mut found);
        }
    }
    for key in ["split_by", "initial model_sha256"] {
        if !all[key].is_null() {
            flatten(key, &all[key], &mut found);
        }
    }
    found
}

fn flatten(path: &str, value: &Value, found: &mut Vec<(String, String)>) {
    let Value::Object(fields) = value else {
        found.push((path.to_owned(), text(value)));
        return;
    };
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
