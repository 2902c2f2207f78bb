//! `--config FILE.toml`: its keys are flags, which the command line overrides.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail};
use clap::{Arg, Command};
use toml::Value;

/// Puts the file's flags right after the command's name. Those of other commands are left out, so
/// that one file serves them all.
pub fn expand(mut args: Vec<OsString>, program: &Command) -> anyhow::Result<Vec<OsString>> {
    let named = |(place, arg): (usize, &OsString)| match arg.to_str()?.strip_prefix("--config")? {
        "" => args.get(place + 1).cloned(),
        joined => joined.strip_prefix('=').map(OsString::from),
    };
    let found = args.iter().enumerate().rev().find_map(named);
    let command = args
        .iter()
        .enumerate()
        .skip(1)
        .find_map(|(place, arg)| Some((place, program.find_subcommand(arg)?)));
    let (Some(path), Some((place, command))) = (found, command) else { return Ok(args) };
    let path = Path::new(&path);
    let table: toml::Table =
        avc_features::read_text(path)?.parse().with_context(|| path.display().to_string())?;

    let mut flags = Vec::new();
    for (key, value) in table {
        let name = key.replace('_', "-").to_lowercase();
        let commands = program.get_subcommands().chain([program]);
        let meanings: Vec<&Arg> =
            commands.filter_map(|command| named_flag(command, &name)).collect();
        if meanings.is_empty() {
            bail!(
                "{}: `{key}` is no flag; write a flag's name without its dashes, as in `epochs = 10`",
                path.display()
            );
        }
        let Some(own) = named_flag(command, &name).or(named_flag(program, &name)) else { continue };
        let flag = own.get_long().unwrap_or(&name);
        let given =
            args.iter().filter_map(|arg| arg.to_str()?.strip_prefix("--")?.split('=').next());
        let is_overridden = given.into_iter().any(|name| spellings(own).any(|own| own == name));
        if !is_overridden && !is_for_another_command(&value, own, &meanings) {
            flags.extend(match value {
                Value::Boolean(set) => set.then(|| format!("--{flag}")),
                Value::Array(ends) if ["label-range", "blend-weights"].contains(&flag) => {
                    Some(format!("--{flag}={}", joined(&ends, "..")))
                }
                Value::Table(pairs) => {
                    let pair = |(name, value): (String, Value)| {
                        Value::from(format!("{name}={}", joined(&[value], "")))
                    };
                    Some(format!(
                        "--{flag}={}",
                        joined(&pairs.into_iter().map(pair).collect::<Vec<_>>(), ",")
                    ))
                }
                Value::Array(items) => Some(format!("--{flag}={}", joined(&items, ","))),
                value => Some(format!("--{flag}={}", joined(&[value], ""))),
            });
        }
    }
    args.splice(place + 1..place + 1, flags.into_iter().map(OsString::from));
    Ok(args)
}

fn spellings(flag: &Arg) -> impl Iterator<Item = &str> {
    flag.get_long().into_iter().chain(flag.get_all_aliases().unwrap_or_default())
}

fn named_flag<'a>(command: &'a Command, name: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|flag| spellings(flag).any(|own| own == name))
}

/// One name may mean two things: `model` is a kind of network to `train`, and a trained one to `live`.
fn is_for_another_command(value: &Value, own: &Arg, meanings: &[&Arg]) -> bool {
    let Some(value) = value.as_str() else { return false };
    let lists =
        |flag: &Arg| flag.get_possible_values().iter().any(|listed| listed.matches(value, false));
    if lists(own) {
        return false;
    }
    let has_list = !own.get_possible_values().is_empty();
    let names_a_model =
        ["general", "starter"].contains(&value) || Path::new(value).extension().is_some();
    meanings.iter().any(|other| lists(other))
        || (own.get_long() == Some("model") && has_list && names_a_model)
}

fn joined(values: &[Value], separator: &str) -> String {
    values
        .iter()
        .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        .collect::<Vec<_>>()
        .join(separator)
}
