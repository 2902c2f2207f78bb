//! What the program is asked to do, by its command line and its `--config` file.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use avc_jobs::{Job, Outputs, setting_names, settings_from};
use clap::ArgMatches;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::commands::{COMMANDS, Command, program};
use crate::config;
use crate::flag::Flag;

/// A flag with its text.
pub struct Given {
    pub flag: Flag,
    pub text: OsString,
    /// The file that it stands in, unless it was typed.
    pub file: Option<PathBuf>,
}

pub struct Invocation {
    pub command: &'static Command,
    matches: ArgMatches,
    /// The file's flags, and then those of the command line in their order.
    pub given: Vec<Given>,
}

impl Invocation {
    /// Exits with the help or the usage, if that is the answer.
    pub fn of_this_process() -> anyhow::Result<Self> {
        let (name, matches) =
            program().get_matches().remove_subcommand().context("name a command")?;
        let command =
            COMMANDS.iter().find(|command| command.name == name).context("name a command")?;
        let mut given = Vec::new();
        for &flag in command.all_flags() {
            let texts = matches.get_raw(flag.name).into_iter().flatten();
            given.extend(texts.map(|text| Given { flag, text: text.into(), file: None }));
        }
        given.sort_by_key(|own| matches.index_of(own.flag.name));

        let mut invocation = Self { command, matches, given };
        if let Some(file) = invocation.path("config") {
            let of_file = config::flags_in(&file, command, &invocation.given)?;
            invocation.given.splice(..0, of_file);
            // The libraries do not know that this file is an input too.
            let outputs = Outputs::new(Job::Predict, [file], true);
            for name in ["out", "summary", "report", "annotate", "preview"] {
                let output = invocation.path(name).filter(|path| path.is_file());
                output.iter().try_for_each(|path| outputs.check_no_input(path))?;
            }
        }
        Ok(invocation)
    }

    /// A job's settings, from the flags that it has a setting for.
    pub fn settings<T: Default + Serialize + DeserializeOwned>(&self) -> anyhow::Result<T> {
        let names = setting_names::<T>();
        let mut values = Vec::new();
        for same in self.given.chunk_by(|a, b| a.flag.name == b.flag.name) {
            let Given { flag, file, .. } = &same[0];
            // The output is taken as a path, which need not be Unicode.
            if !names.contains(&flag.setting()) || flag.name == "out" {
                continue;
            }
            let text =
                Vec::from_iter(same.iter().map(|own| own.text.as_os_str())).join(",".as_ref());
            let value = flag.value_of(&text).with_context(|| format!("--{}", flag.name));
            let checked = value.and_then(|value| {
                settings_from::<T>([(flag.setting(), value.clone())])?;
                Ok(value)
            });
            let value = match file {
                Some(file) => checked.with_context(|| file.display().to_string())?,
                None => checked?,
            };
            values.push((flag.setting(), value));
        }
        Ok(settings_from(values)?)
    }

    /// The values of a positional argument.
    pub fn arguments(&self, name: &str) -> Vec<PathBuf> {
        self.matches.get_raw(name).into_iter().flatten().map(PathBuf::from).collect()
    }

    /// The value of a positional argument that has one.
    pub fn argument(&self, name: &str) -> PathBuf {
        self.arguments(name).pop().unwrap_or_default()
    }

    pub fn paths(&self, flag: &str) -> Vec<PathBuf> {
        self.given
            .iter()
            .filter(|own| own.flag.name == flag)
            .map(|own| own.text.clone().into())
            .collect()
    }

    pub fn path(&self, flag: &str) -> Option<PathBuf> {
        self.paths(flag).pop()
    }

    /// For the commands that need `--out`.
    pub fn out(&self) -> anyhow::Result<PathBuf> {
        self.path("out").ok_or_else(|| {
            anyhow!("--out is required; `avc {} --help` says what it names", self.command.name)
        })
    }
}
