//! The `avc` program.

mod backlog;
mod commands;
mod config;
mod console;
mod flag;
mod invocation;
mod live_view;
mod repeat;
mod shared_flags;

use std::process::ExitCode;

use console::Console;
use invocation::Invocation;

const MOST_THREADS: usize = 1024;

/// The settings that the program itself uses.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct General {
    threads: Option<std::num::NonZeroUsize>,
    json: bool,
}

fn run() -> anyhow::Result<()> {
    let invocation = Invocation::of_this_process()?;
    let general: General = invocation.settings()?;
    let threads = general.threads.map_or(0, usize::from);
    anyhow::ensure!(threads <= MOST_THREADS, "--threads must be at most {MOST_THREADS}");
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    (invocation.command.run)(&invocation, &Console::new(general.json))
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output has seen enough, as `head` does.
        Err(error) if error.is::<console::Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            console::complain("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
