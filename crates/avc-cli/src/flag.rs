//! A flag: how it is shown, and how its text becomes the value of a setting.

use std::ffi::{OsStr, OsString};

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, value_parser};
use serde_json::Value;

/// Flags whose setting has another name than their own with underscores.
const RENAMED: [(&str, &str); 2] = [("role", "roles"), ("from", "source")];

/// The flag of a setting, with its dashes.
pub fn flag_of(setting: &str) -> String {
    let renamed = RENAMED.iter().find(|(_, own)| *own == setting);
    format!("--{}", renamed.map_or(setting, |(flag, _)| flag).replace('_', "-"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// On, or off as `--NAME=false`.
    Switch,
    Number,
    /// Numbers with this letter between them.
    Numbers(char),
    /// The setting's own type reads it.
    Text,
    Path,
    /// Names with commas between them.
    List,
    Choice(&'static [&'static str]),
}

#[derive(Clone, Copy)]
pub struct Flag {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    pub kind: Kind,
    /// Whether it adds to itself when it is given again. Otherwise the last one counts.
    pub repeats: bool,
    pub value_name: &'static str,
    pub help: &'static str,
}

pub const fn flag(
    name: &'static str,
    kind: Kind,
    value_name: &'static str,
    help: &'static str,
) -> Flag {
    Flag { name, alias: None, kind, repeats: matches!(kind, Kind::List), value_name, help }
}

pub const fn switch(name: &'static str, help: &'static str) -> Flag {
    flag(name, Kind::Switch, "BOOL", help)
}

pub const fn number(name: &'static str, value_name: &'static str, help: &'static str) -> Flag {
    flag(name, Kind::Number, value_name, help)
}

pub const fn text(name: &'static str, value_name: &'static str, help: &'static str) -> Flag {
    flag(name, Kind::Text, value_name, help)
}

pub const fn path(name: &'static str, value_name: &'static str, help: &'static str) -> Flag {
    flag(name, Kind::Path, value_name, help)
}

pub const fn choice(
    name: &'static str,
    choices: &'static [&'static str],
    help: &'static str,
) -> Flag {
    flag(name, Kind::Choice(choices), "NAME", help)
}

impl Flag {
    pub const fn or(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub fn setting(&self) -> String {
        let renamed = RENAMED.iter().find(|(flag, _)| *flag == self.name);
        renamed.map_or(self.name, |(_, setting)| setting).replace('-', "_")
    }

    pub fn for_clap(&self) -> Arg {
        let arg = Arg::new(self.name)
            .long(self.name)
            .visible_aliases(self.alias)
            .value_name(self.value_name)
            .help(self.help)
            .action(if self.repeats { ArgAction::Append } else { ArgAction::Set })
            .value_parser(value_parser!(OsString));
        match self.kind {
            Kind::Switch => arg.num_args(0..=1).require_equals(true).default_missing_value("true"),
            Kind::Choice(choices) => arg.value_parser(PossibleValuesParser::new(choices)),
            // Such as `-1..1`.
            Kind::Number | Kind::Numbers(_) | Kind::Text => arg.allow_hyphen_values(true),
            Kind::Path | Kind::List => arg,
        }
    }

    /// The value that its setting gets.
    pub fn value_of(&self, text: &OsStr) -> anyhow::Result<Value> {
        let text = text.to_str().context("it must be valid Unicode")?;
        Ok(match self.kind {
            Kind::Switch => text.parse::<bool>().ok().context("write true or false")?.into(),
            Kind::Number => number_of(text).context("write a number, such as 0.5")?,
            Kind::Numbers(separator) => {
                let numbers: Option<Value> = text.split(separator).map(number_of).collect();
                numbers.with_context(|| format!("write {}", self.value_name))?
            }
            Kind::List => text.split(',').collect(),
            Kind::Text | Kind::Path | Kind::Choice(_) => text.into(),
        })
    }
}

/// A whole number stays one.
fn number_of(text: &str) -> Option<Value> {
    match text.trim().parse::<u64>() {
        Ok(whole) => Some(whole.into()),
        Err(_) => serde_json::Number::from_f64(text.trim().parse().ok()?).map(Value::Number),
    }
}
