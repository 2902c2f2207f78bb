//! What scripts may rely on since a release, as `fixtures/make_interface.py` recorded it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{Desk, shared};

#[derive(Deserialize)]
struct Interface {
    /// For each command and flag, the listed values; `None` if it takes no value.
    flags: BTreeMap<String, BTreeMap<String, Option<Vec<String>>>>,
    jobs: Vec<Job>,
    video_jobs: Vec<Job>,
}

#[derive(Deserialize)]
struct Job {
    line: String,
    /// JSON pointers into what it prints.
    keys: Vec<String>,
    /// A table's columns, or pointers into a JSON file.
    files: BTreeMap<String, Vec<String>>,
}

fn released() -> Interface {
    serde_json::from_str(include_str!("../fixtures/interface-f5c8274.json")).unwrap()
}

fn assert_has_keys(place: &str, json: &str, keys: &[String]) {
    let value: Value = serde_json::from_str(json).unwrap();
    for key in keys {
        assert!(value.pointer(key).is_some(), "{place} lost {key}");
    }
}

fn assert_unchanged(desk: &Desk, job: &Job) {
    let (printed, _) = desk.run(&format!("{} --json", job.line));
    assert_has_keys(&job.line, printed.lines().last().unwrap(), &job.keys);
    for (name, expected) in &job.files {
        let text = desk.read(name);
        if name.ends_with(".json") {
            assert_has_keys(name, &text, expected);
        } else {
            // Scripts read columns by position too, so new ones go at the end.
            let header = text.lines().next().unwrap().split(',');
            assert_eq!(header.take(expected.len()).collect::<Vec<_>>(), *expected, "{name}");
        }
    }
}

#[test]
fn every_released_flag_and_value_is_still_taken() {
    let desk = Desk::new();
    for (command, flags) in released().flags {
        let (help, _) = desk.run(&format!("{command} -h"));
        for (flag, values) in flags {
            let Some(values) = values else {
                desk.run(&format!("{command} {flag} -h"));
                continue;
            };
            let is_listed = [" <", "]"].iter().any(|end| help.contains(&format!("{flag}{end}")));
            assert!(is_listed, "{command} lost {flag}");
            for value in values {
                desk.run(&format!("{command} {flag} {value} -h"));
            }
        }
    }
}

#[test]
fn every_released_key_and_column_is_still_written() {
    let desk = Desk::new();
    for job in released().jobs {
        assert_unchanged(&desk, &job);
    }
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn every_released_key_and_column_is_still_written_for_video() {
    let desk = Desk::new();
    desk.write("faces.gif", std::fs::read(shared("faces/three-people.gif")).unwrap());
    for job in released().video_jobs {
        assert_unchanged(&desk, &job);
    }
}
