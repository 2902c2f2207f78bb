//! The command line that repeats a job, for its report.

use std::path::Path;

use avc_jobs::shareable_path;

use crate::flag::Kind;
use crate::invocation::{Given, Invocation};

/// These change no result. The settings of a `--config` file are among the flags already.
const DROPPED: [&str; 6] = ["out", "threads", "shard", "config", "json", "overwrite"];

/// For a POSIX shell. It writes into a new folder, since the job's own would only be found finished.
pub fn command_line(invocation: &Invocation) -> String {
    let mut words = vec!["avc".to_owned(), invocation.command.name.to_owned()];
    for argument in invocation.command.arguments {
        words.extend(invocation.arguments(argument.name).iter().map(|path| word_of(path)));
    }
    for Given { flag, text, .. } in &invocation.given {
        let name = flag.name;
        match flag.kind {
            _ if DROPPED.contains(&name) => {}
            Kind::Switch if text == "true" => words.push(format!("--{name}")),
            Kind::Switch => words.push(format!("--{name}=false")),
            Kind::Path => words.push(format!("--{name} {}", word_of(text.as_ref()))),
            _ => words.push(format!("--{name} {}", quoted(&text.to_string_lossy()))),
        }
    }
    words.join(" ") + " --out repeated"
}

fn word_of(path: &Path) -> String {
    let name = shareable_path(path).to_string_lossy().into_owned();
    // With a dash first, it would pass for a flag.
    quoted(&if name.starts_with('-') { format!("./{name}") } else { name })
}

fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./=,:+".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
