//! `--config FILE.toml`: its keys are flags, which the command line overrides.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail};
use toml::Value;

/// Puts the file's flags right after the command's name. Those of other commands are left out, so
/// that one file serves them all.
pub fn expand(mut args: Vec<OsString>, program: &clap::Command) -> anyhow::Result<Vec<OsString>> {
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
        let flag = key.replace('_', "-").to_lowercase();
        let takes = |command: &clap::Command| {
            command.get_arguments().any(|arg| arg.get_long() == Some(&flag))
        };
        if !takes(program) && !program.get_subcommands().any(takes) {
            bail!(
                "{}: `{key}` is no flag; write a flag's name without its dashes, as in `epochs = 10`",
                path.display()
            );
        }
        let overridden = args
            .iter()
            .filter_map(|arg| arg.to_str()?.strip_prefix("--"))
            .any(|arg| arg.split('=').next() == Some(&flag));
        if (takes(program) || takes(command)) && !overridden {
            flags.extend(match value {
                Value::Boolean(set) => set.then(|| format!("--{flag}")),
                Value::Array(ends) if ["label-range", "blend-weights"].contains(&flag.as_str()) => {
                    Some(format!("--{flag}={}", joined(&ends, "..")))
                }
                Value::Array(items) => Some(format!("--{flag}={}", joined(&items, ","))),
                value => Some(format!("--{flag}={}", joined(&[value], ""))),
            });
        }
    }
    args.splice(place + 1..place + 1, flags.into_iter().map(OsString::from));
    Ok(args)
}

fn joined(values: &[Value], separator: &str) -> String {
    values
        .iter()
        .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        .collect::<Vec<_>>()
        .join(separator)
}
