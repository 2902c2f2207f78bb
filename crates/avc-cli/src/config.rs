//! `--config FILE.toml`: its keys are flags, which the command line overrides.

use std::path::Path;

use anyhow::{Context, ensure};
use toml::Value;

use crate::commands::{COMMANDS, Command};
use crate::flag::{Flag, Kind};
use crate::invocation::Given;

/// Flags that cannot be used together. One that is typed goes over the other in the file.
const RIVALS: [[&str; 2]; 3] =
    [["streaming", "overlap"], ["neutral", "neutral-seconds"], ["all", "split-by"]];

/// The file's flags that were not `typed`. Those of other commands are left out, so that one file serves them all.
pub fn flags_in(file: &Path, command: &Command, typed: &[Given]) -> anyhow::Result<Vec<Given>> {
    let table: toml::Table =
        avc_features::read_text(file)?.parse().with_context(|| file.display().to_string())?;
    let mut flags = Vec::new();
    for (key, value) in table {
        let name = key.replace('_', "-").to_lowercase();
        let is_named = |flag: &&Flag| flag.name == name || flag.alias == Some(&name);
        let meanings: Vec<&Flag> =
            COMMANDS.iter().flat_map(Command::all_flags).filter(is_named).collect();
        ensure!(
            !meanings.is_empty(),
            "{}: `{key}` is no flag; write a flag's name without its dashes, as in `epochs = 10`",
            file.display()
        );
        let Some(&flag) = command.all_flags().find(is_named) else { continue };
        if !is_overridden(&flag, typed) && !is_for_another_command(&value, &flag, &meanings) {
            flags.push(Given {
                flag,
                text: as_typed(&value, &flag).into(),
                file: Some(file.into()),
            });
        }
    }
    Ok(flags)
}

fn is_overridden(flag: &Flag, typed: &[Given]) -> bool {
    typed.iter().any(|own| {
        let are_rivals =
            |pair: &[&str; 2]| pair.contains(&flag.name) && pair.contains(&own.flag.name);
        own.flag.name == flag.name || (own.text != "false" && RIVALS.iter().any(are_rivals))
    })
}

/// One name may mean two things: `model` is a kind of network to `train`, and a trained one to `live`.
fn is_for_another_command(value: &Value, own: &Flag, meanings: &[&Flag]) -> bool {
    let Some(value) = value.as_str() else { return false };
    let lists =
        |flag: &Flag| matches!(flag.kind, Kind::Choice(choices) if choices.contains(&value));
    if lists(own) {
        return false;
    }
    let names_a_model =
        ["general", "starter"].contains(&value) || Path::new(value).extension().is_some();
    meanings.iter().any(|other| lists(other))
        || (own.name == "model" && own.kind != Kind::Path && names_a_model)
}

fn as_typed(value: &Value, flag: &Flag) -> String {
    let separator = match flag.kind {
        Kind::Numbers(separator) => separator.to_string(),
        _ if ["label-range", "blend-weights"].contains(&flag.name) => "..".into(),
        _ => ",".into(),
    };
    let parts: Vec<String> = match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().map(|item| as_typed(item, flag)).collect(),
        Value::Table(pairs) => {
            pairs.iter().map(|(name, value)| format!("{name}={}", as_typed(value, flag))).collect()
        }
        other => vec![other.to_string()],
    };
    parts.join(&separator)
}
