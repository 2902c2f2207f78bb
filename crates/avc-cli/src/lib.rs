#![doc = include_str!("../README.md")]

mod advice;
mod args;
mod backlog;
mod commands;
mod config;
mod console;
pub mod embedded;
mod live_view;
mod repeat;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::Common;
use commands::Command;
use console::Console;

/// Estimates arousal and valence from faces: reads datasets, trains, scores and predicts.
#[derive(Parser)]
#[command(name = "avc", version, args_override_self = true)]
struct Program {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

fn run() -> anyhow::Result<()> {
    let arguments = config::expand(std::env::args_os().collect(), &Program::command())?;
    let Program { command, mut common } = Program::parse_from(&arguments);
    common.command_line = Some(repeat::command_line(&arguments));
    rayon::ThreadPoolBuilder::new()
        .num_threads(common.threads.map_or(0, usize::from))
        .build_global()?;
    command.run(&common, &Console::new(common.json))
}

/// Runs the command on this process's command line.
pub fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output has seen enough, as `head` does.
        Err(error) if error.is::<console::Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            console::complain("error", &advice::with_flags(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
