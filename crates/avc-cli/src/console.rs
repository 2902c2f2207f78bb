//! Results go to standard output; progress and warnings to standard error.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use avc_experiments::{Cancel, Event};
use avc_vision::DownloadProgress;
use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::advice::with_flags;

/// Standard output is a pipe that nobody reads any more.
#[derive(Debug)]
pub struct Closed;

impl Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for Closed {}

pub fn complain(kind: &str, message: &str) {
    // With standard error gone, there is nobody left to tell.
    _ = writeln!(io::stderr(), "{kind}: {message}");
}

pub struct Console {
    json: bool,
    bar: ProgressBar,
    /// Where it is embedded, nothing is printed.
    kept: Option<Mutex<Kept>>,
    pub cancel: Cancel,
}

/// What an embedded console was told.
#[derive(Default)]
pub struct Kept {
    pub warnings: Vec<String>,
    pub result: serde_json::Value,
}

impl Console {
    pub fn new(json: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}")
            .expect("the template is valid");
        Self {
            json,
            bar: ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear),
            kept: None,
            cancel: Cancel::default(),
        }
    }

    pub fn embedded(cancel: Cancel) -> Self {
        Self { json: true, bar: ProgressBar::hidden(), kept: Some(Mutex::default()), cancel }
    }

    pub fn kept(&self) -> Option<MutexGuard<'_, Kept>> {
        self.kept.as_ref().map(|kept| kept.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn observer(&self) -> impl Fn(Event<'_>) + Sync {
        |event| match event {
            Event::Warning(warning) => self.warn(warning),
            _ if self.kept.is_some() => {}
            // A log file gets a line for each step that has something to say.
            Event::Progress { done, total, note, .. }
                if self.bar.is_hidden() && !note.is_empty() =>
            {
                complain(&format!("{done}/{total}"), note)
            }
            Event::Progress { done, total, note, .. } => {
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
                self.bar.set_message(note.to_owned());
            }
            _ => {}
        }
    }

    pub fn show_download(&self, progress: DownloadProgress) {
        let DownloadProgress { name, done, total, .. } = progress;
        if self.kept.is_none() && self.bar.message() != name {
            let style = ProgressStyle::with_template(
                "{bar:24} {decimal_bytes}/{decimal_total_bytes}, {eta} left  {wide_msg}",
            );
            self.bar.set_style(style.expect("the template is valid"));
            self.bar.set_length(total);
            self.bar.set_message(name);
            self.bar.reset();
            if self.bar.is_hidden() {
                complain("downloading", &format!("{name}, {}", DecimalBytes(total)));
            }
        }
        self.bar.set_position(done);
    }

    pub fn warn(&self, warning: &str) {
        if let Some(mut kept) = self.kept() {
            kept.warnings.push(warning.to_owned());
            return;
        }
        let warning = &with_flags(warning);
        match self.bar.length() {
            Some(_) => self.bar.suspend(|| complain("warning", warning)),
            None => complain("warning", warning),
        }
    }

    pub fn warn_all(&self, warnings: &[String]) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    /// Warns of each flag that was given, where it does nothing.
    pub fn warn_of_idle(&self, flags: &[(&str, bool)], place: &str) {
        for &(flag, is_given) in flags {
            if is_given {
                self.warn(&format!("{flag} has no effect {place}"));
            }
        }
    }

    /// Prints a result as text, or as one line of JSON.
    pub fn print(&self, result: &(impl Display + Serialize)) -> anyhow::Result<()> {
        self.print_either(result, result)
    }

    pub fn print_either(&self, text: &impl Display, json: &impl Serialize) -> anyhow::Result<()> {
        if let Some(mut kept) = self.kept() {
            kept.result = serde_json::to_value(json)?;
            return Ok(());
        }
        self.bar.finish_and_clear();
        let line = if self.json { serde_json::to_string(json)? } else { text.to_string() };
        match writeln!(io::stdout(), "{}", with_flags(line.trim_matches('\n'))) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Closed.into()),
            other => Ok(other?),
        }
    }
}
