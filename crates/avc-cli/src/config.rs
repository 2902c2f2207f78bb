//! `--config FILE.toml`: its keys are flags, which the command line overrides.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail};
use clap::{Arg, Command};
use toml::Value;

/// Puts the file's flags right after the command's name. Those of other commands are left out, so
/// that one file serves them all.
pub fn expand(mut args: Vec<OsString>, program: &Command) -> anyhow::Result<Vec<OsString>> {
    let Some(path) = config_path(&args) else { return Ok(args) };
    let Some((place, command)) = find_command(&args, program) else { return Ok(args) };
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
                "{}: `{key}` is no flag; write a flag's name without its dashes, as in \
                 `epochs = 10`",
                path.display()
            );
        }
        let Some(own) = named_flag(command, &name).or(named_flag(program, &name)) else { continue };
        if is_given(own, &args) || is_for_another_command(&value, own, &meanings) {
            continue;
        }
        if let Some(argument) = as_argument(own.get_long().unwrap_or(&name), &value) {
            flags.push(OsString::from(argument));
        }
    }
    args.splice(place + 1..place + 1, flags);
    Ok(args)
}

/// That of the last `--config FILE` or `--config=FILE`.
fn config_path(args: &[OsString]) -> Option<OsString> {
    for (place, arg) in args.iter().enumerate().rev() {
        let Some(arg) = arg.to_str() else { continue };
        if arg == "--config"
            && let Some(path) = args.get(place + 1)
        {
            return Some(path.clone());
        }
        if let Some(path) = arg.strip_prefix("--config=") {
            return Some(path.into());
        }
    }
    None
}

/// The command, and the place of its name among the arguments.
fn find_command<'a>(args: &[OsString], program: &'a Command) -> Option<(usize, &'a Command)> {
    for (place, arg) in args.iter().enumerate().skip(1) {
        if let Some(command) = program.find_subcommand(arg) {
            return Some((place, command));
        }
    }
    None
}

fn is_given(flag: &Arg, args: &[OsString]) -> bool {
    let mut names =
        args.iter().filter_map(|arg| arg.to_str()?.strip_prefix("--")?.split('=').next());
    names.any(|name| spellings(flag).any(|spelling| spelling == name))
}

/// As it would be typed. A switch that is off needs none.
fn as_argument(flag: &str, value: &Value) -> Option<String> {
    let text = match value {
        Value::Boolean(true) => return Some(format!("--{flag}")),
        Value::Boolean(false) => return None,
        Value::Array(ends) if ["label-range", "blend-weights"].contains(&flag) => {
            joined(ends, "..")
        }
        Value::Array(items) => joined(items, ","),
        Value::Table(table) => {
            let pairs: Vec<String> =
                table.iter().map(|(name, value)| format!("{name}={}", unquoted(value))).collect();
            pairs.join(",")
        }
        single => unquoted(single),
    };
    Some(format!("--{flag}={text}"))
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
    let texts: Vec<String> = values.iter().map(unquoted).collect();
    texts.join(separator)
}

fn unquoted(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
