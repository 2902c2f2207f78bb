//! The commands: their arguments and flags, and the library calls that they make.

mod completions;
mod data;
mod live;
mod recordings;
#[cfg(test)]
mod reference;
mod scoring;
mod training;

use std::ffi::OsString;

use clap::{Arg, value_parser};

use crate::console::Console;
use crate::flag::Flag;
use crate::invocation::Invocation;
use crate::shared_flags::{BLENDING, DATA, FACES, GENERAL, LABELS, RECIPE};

pub const COMMANDS: &[Command] = &[
    recordings::PREDICT,
    live::LIVE,
    recordings::EXTRACT,
    training::TRAIN,
    scoring::EVALUATE,
    scoring::SCORE,
    data::INSPECT,
    data::RATERS,
    data::AUGMENT,
    training::STUDY,
    training::REPORT,
    training::EXPORT,
    data::SAMPLE,
    recordings::SETUP,
    completions::COMPLETIONS,
];

/// Flags under a heading of the help.
type Section = (&'static str, &'static [Flag]);

const OPTIONS: &str = "Options";
const READING_DATA: Section = ("Reading data", DATA);
const READING_LABELS: Section = ("Reading labels", LABELS);
const TRAINING: Section = ("Model and training (the recipe sets the defaults)", RECIPE);
const BLENDS: Section = ("Blending", BLENDING);
const FEATURES: Section = ("Features from video and images", FACES);

const DATASET: Argument = one("DATA", "A manifest dataset, a SEWA folder or an HRI-AVC folder");
const MODEL: Argument = one("MODEL", "A model file, `general` or `starter`");

pub struct Command {
    pub name: &'static str,
    about: &'static str,
    pub arguments: &'static [Argument],
    flags: &'static [Section],
    /// The few flags that `-h` shows, with spaces between them.
    usual: &'static str,
    /// What follows the command's name in a typical call.
    example: &'static str,
    pub run: fn(&Invocation, &Console) -> anyhow::Result<()>,
}

/// A positional argument.
pub struct Argument {
    pub name: &'static str,
    help: &'static str,
    repeats: bool,
}

const fn one(name: &'static str, help: &'static str) -> Argument {
    Argument { name, help, repeats: false }
}

const fn several(name: &'static str, help: &'static str) -> Argument {
    Argument { name, help, repeats: true }
}

impl Command {
    pub fn all_flags(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().flat_map(|(_, flags)| *flags).chain(GENERAL)
    }

    fn for_clap(&self) -> clap::Command {
        let example = format!("Example:\n  avc {} {}", self.name, self.example);
        let mut command = clap::Command::new(self.name)
            .about(self.about)
            .after_help(format!("{example}\n\n--help shows all flags."))
            .after_long_help(example);
        for &Argument { name, help, repeats } in self.arguments {
            let argument =
                Arg::new(name).help(help).required(true).value_parser(value_parser!(OsString));
            command = command.arg(if repeats {
                argument.num_args(1..).action(clap::ArgAction::Append)
            } else {
                argument
            });
        }
        for &(heading, flags) in self.flags {
            let heading = Some(heading).filter(|&heading| heading != OPTIONS);
            for flag in flags {
                let is_usual = self.usual.split(' ').any(|name| name == flag.name);
                command =
                    command.arg(flag.for_clap().help_heading(heading).hide_short_help(!is_usual));
            }
        }
        command
    }
}

pub fn program() -> clap::Command {
    clap::Command::new("avc")
        .about(
            "Estimates arousal and valence from faces: reads datasets, trains, scores and predicts",
        )
        .version(env!("CARGO_PKG_VERSION"))
        .args_override_self(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(GENERAL.iter().map(|flag| {
            flag.for_clap()
                .global(true)
                .help_heading("General")
                .hide_short_help(flag.name != "json")
        }))
        .subcommands(COMMANDS.iter().map(Command::for_clap))
}

/// For a job whose other shards are still working.
fn print_unfinished(console: &Console) -> anyhow::Result<()> {
    console.print_either(
        "This shard is finished; the last one to finish writes the result",
        serde_json::json!({"finished": false}),
    )
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};

    use super::*;

    fn sources(folder: &Path) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
    }

    #[test]
    fn every_setting_in_a_message_has_a_flag() {
        let known: BTreeSet<String> =
            COMMANDS.iter().flat_map(Command::all_flags).map(Flag::setting).collect();
        let mut mentions = 0;
        for path in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")) {
            let text = std::fs::read_to_string(&path).unwrap_or_default();
            for call in ["setting", " set", "set_to"] {
                for rest in text.split(&format!("{call}(\"")).skip(1) {
                    let name = rest.split('"').next().unwrap();
                    assert!(known.contains(name), "{}: {name}", path.display());
                    mentions += 1;
                }
            }
        }
        assert!(mentions > 50);
    }
}
