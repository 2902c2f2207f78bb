//! The command that teaches a shell the others.

use anyhow::anyhow;
use clap_complete::Shell;

use super::{Command, one, program};
use crate::console::Console;
use crate::invocation::Invocation;

pub const COMPLETIONS: Command = Command {
    name: "completions",
    about: "Print a script that completes commands and flags in a shell",
    arguments: &[one("SHELL", "bash, zsh, fish, powershell or elvish")],
    flags: &[],
    usual: "",
    example: "bash > ~/.local/share/bash-completion/completions/avc",
    run: completions,
};

fn completions(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let name = invocation.argument("SHELL").display().to_string();
    let shell: Shell = name
        .parse()
        .map_err(|_| anyhow!("`{name}` is none of bash, zsh, fish, powershell and elvish"))?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program(), "avc", &mut script);
    let script = String::from_utf8(script)?;
    console.print_either(&script, &script)
}
