//! The manual's page of commands and Python's typed keywords are made from the tables of flags. After a change to
//! those, `AVC_UPDATE=1 cargo test -p avc-cli --bin avc` writes both again.

use std::fmt::Write;
use std::path::Path;

use avc_experiments::*;
use avc_jobs::setting_names;

use super::*;
use crate::flag::Kind;

/// Each job's command, with the names of its settings.
fn jobs() -> Vec<(Command, Vec<String>)> {
    vec![
        (recordings::PREDICT, setting_names::<avc_pipeline::PredictionJob>()),
        (live::LIVE, setting_names::<avc_live::LiveSettings>()),
        (recordings::EXTRACT, setting_names::<avc_pipeline::Extraction>()),
        (training::TRAIN, setting_names::<TrainSettings>()),
        (scoring::EVALUATE, setting_names::<EvaluateSettings>()),
        (scoring::SCORE, setting_names::<ScoreSettings>()),
        (data::INSPECT, setting_names::<avc_datasets::Options>()),
        (data::RATERS, setting_names::<RaterFusion>()),
        (data::AUGMENT, setting_names::<AugmentSettings>()),
        (training::STUDY, setting_names::<StudySettings>()),
    ]
}

#[test]
fn every_flag_fills_a_setting() {
    program().debug_assert();
    for (command, mut names) in jobs() {
        names.extend(["out".into(), "preview".into()]);
        for flag in command.flags.iter().flat_map(|(_, flags)| *flags) {
            assert!(names.contains(&flag.setting()), "{} --{}", command.name, flag.name);
        }
    }
    for command in COMMANDS {
        assert!(
            command
                .usual
                .split_whitespace()
                .all(|name| command.all_flags().any(|flag| flag.name == name))
        );
    }
}

#[track_caller]
fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    if std::env::var_os("AVC_UPDATE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == text,
        "{file} is outdated; run this test with AVC_UPDATE=1"
    );
}

fn table<'a>(arguments: &[Argument], flags: impl Iterator<Item = &'a Flag>) -> String {
    let mut rows: Vec<(String, &str)> =
        arguments.iter().map(|own| (own.name.into(), own.help)).collect();
    for flag in flags {
        let usage = match flag.kind {
            Kind::Switch => format!("--{}", flag.name),
            Kind::Choice(choices) => format!("--{} {}", flag.name, choices.join("|")),
            _ => format!("--{} {}", flag.name, flag.value_name),
        };
        rows.push((usage, flag.help));
    }
    let cell = |text: &str| text.replace('|', r"\|").replace('\n', "<br>");
    let rows: String = rows
        .iter()
        .map(|(usage, help)| format!("| `{}` | {} |\n", cell(usage), cell(help)))
        .collect();
    format!("| Argument or flag | Meaning |\n|---|---|\n{rows}")
}

#[test]
fn the_manual_lists_every_flag() {
    let mut page = String::from(
        "# Commands and flags\n\nThis page is made from the program's own help. `avc COMMAND -h` shows a command's usual \
         flags, and `--help` all.\nA switch is turned off as `--NAME=false`.\n",
    );
    let mut shared: Vec<Section> = vec![("General", GENERAL)];
    for command in COMMANDS {
        let Command { name, about, example, .. } = command;
        let (own, others): (Vec<Section>, Vec<Section>) =
            command.flags.iter().partition(|(heading, _)| *heading == OPTIONS);
        let flags = table(command.arguments, own.iter().flat_map(|(_, flags)| *flags));
        _ = write!(
            page,
            "\n## {name}\n\n{about}.\n\n```text\navc {name} {example}\n```\n\n{flags}"
        );
        let link = |(heading, _): &Section| {
            let anchor = heading.to_lowercase().replace(['(', ')'], "").replace(' ', "-");
            format!("[{heading}](#{anchor})")
        };
        if !others.is_empty() {
            _ = writeln!(
                page,
                "\nIt also takes: {}.",
                Vec::from_iter(others.iter().map(link)).join(", ")
            );
        }
        for section in others {
            if shared.iter().all(|(heading, _)| *heading != section.0) {
                shared.push(section);
            }
        }
    }
    for (heading, flags) in shared {
        _ = write!(page, "\n## {heading}\n\n{}", table(&[], flags.iter()));
    }
    assert_current("docs/commands.md", &page);
}

fn python_type(flag: &Flag) -> String {
    let name = match (flag.kind, flag.value_name) {
        (Kind::Choice(choices), _) => return format!("Literal{choices:?}"),
        (Kind::Switch, _) => "bool",
        (Kind::Number, "N" | "K" | "FRAMES" | "PIXELS" | "PORT") => "int",
        (Kind::Number, _) => "float",
        (Kind::Numbers(_), _) => "Sequence[float]",
        (Kind::List, _) => "Sequence[str]",
        (Kind::Path, "TABLE") => "Table",
        (Kind::Path, _) => "Path",
        (Kind::Text, "LO..HI") => "tuple[float, float] | str",
        (Kind::Text, "COLUMN=ROLE") => "Mapping[str, str] | str",
        (Kind::Text, "SECONDS|auto") => "float | str",
        (Kind::Text, _) => "str",
    };
    name.into()
}

#[test]
fn pythons_keywords_are_the_flags() {
    let mut module = String::from(
        "\"\"\"Each call's keywords, which are made from the program's flags. docs/commands.md explains them.\"\"\"\n\n\
         from collections.abc import Mapping, Sequence\nfrom typing import Literal, TypedDict\n\n\
         from avc._settings import Path, Table\n",
    );
    let mut classes = Vec::new();
    for (command, names) in jobs() {
        match command.name {
            "live" => {
                classes.push(("pipeline", command, setting_names::<avc_pipeline::Settings>()))
            }
            "augment" => {
                classes.push(("blend", data::AUGMENT, setting_names::<BlendSettings>()));
                classes.push((command.name, command, names));
            }
            name => classes.push((name, command, names)),
        }
    }
    for (name, command, names) in classes {
        _ = write!(
            module,
            "\n\nclass {}{}Keywords(TypedDict, total=False):\n",
            name[..1].to_uppercase(),
            &name[1..]
        );
        let is_keyword = |flag: &&Flag| match flag.name {
            "out" => name == "predict",
            // Python's `train` takes a loaded model too.
            "init" => name != "train",
            "threads" => !["pipeline", "blend"].contains(&name),
            "config" => true,
            _ => names.contains(&flag.setting()),
        };
        for flag in command.all_flags().filter(is_keyword) {
            for spelling in [flag.name].into_iter().chain(flag.alias) {
                let keyword =
                    if spelling == "with" { "with_".into() } else { spelling.replace('-', "_") };
                _ = writeln!(module, "    {keyword}: {} | None", python_type(flag));
            }
        }
    }
    assert_current("crates/avc-python/python/avc/_keywords.py", &module);
}
