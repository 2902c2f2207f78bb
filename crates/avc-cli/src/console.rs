//! Results go to standard output; progress and warnings to standard error.

use std::fmt::{self, Display};
use std::io::{self, Write};

use avc_jobs::{Call, Event, Message, Piece};

use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::flag::flag_of;

/// Standard output is a pipe that nobody reads any more.
#[derive(Debug)]
pub struct Closed;

impl Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for Closed {}

/// A library's message, with the program's flags and commands in place of its settings and calls.
pub fn with_flags(message: &Message) -> String {
    message.spelled(|piece| match piece {
        Piece::Setting(name) => flag_of(name),
        Piece::Set(name) => format!("pass {}", flag_of(name)),
        Piece::SetTo(name, value) if value == "false" => format!("pass {}=false", flag_of(name)),
        Piece::SetTo(name, value) => format!("pass {} {value}", flag_of(name)),
        Piece::Call(Call::Extract) => "`avc extract`".into(),
        Piece::Call(Call::Inspect) => "`avc inspect`".into(),
        Piece::Call(Call::FuseRaters) => "`avc raters`".into(),
        Piece::Call(Call::Predict) => "`avc predict`".into(),
        Piece::Call(Call::CompareRecipes) => "`avc study folds`".into(),
        Piece::Call(Call::Setup) => "`avc setup`".into(),
        Piece::Call(Call::SetupAll) => "`avc setup --all`".into(),
        Piece::Text(_) | Piece::OsError(_) => piece.to_string(),
    })
}

pub fn complain(kind: &str, message: impl Display) {
    // With standard error gone, there is nobody left to tell.
    _ = writeln!(io::stderr(), "{kind}: {}", with_flags(&Message::of(message)));
}

pub struct Console {
    pub json: bool,
    bar: ProgressBar,
    download: ProgressBar,
    /// For one recording, whose length is not known.
    frames: ProgressBar,
}

impl Console {
    pub fn new(json: bool) -> Self {
        let bar = |amount| {
            ProgressBar::no_length().with_style(style(amount)).with_finish(ProgressFinish::AndClear)
        };
        Self {
            json,
            bar: bar("{pos}/{len}"),
            download: bar("{decimal_bytes}/{decimal_total_bytes}"),
            frames: bar("").with_style(
                ProgressStyle::with_template("{pos} frames read").expect("the template is valid"),
            ),
        }
    }

    pub fn observer(&self) -> impl Fn(Event<'_>) + Sync {
        |event| match event {
            Event::Warning(warning) => self.warn(warning),
            // A log file gets a line for each step that has something to say.
            Event::Progress { done, total, note } if self.bar.is_hidden() && !note.is_empty() => {
                complain(&format!("{done}/{total}"), note)
            }
            Event::Progress { done, total, note } => {
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
                self.bar.set_message(note.to_owned());
            }
            Event::Frame if self.bar.length().is_none() => self.frames.inc(1),
            Event::Download { name, done, total } => self.show_download(name, done, total),
            _ => {}
        }
    }

    fn show_download(&self, name: &str, done: u64, total: u64) {
        if done == 0 {
            self.download.suspend(|| {
                complain("downloading", format!("{name}, {}, once", DecimalBytes(total)))
            });
            self.download.set_length(total);
            self.download.reset();
        }
        self.download.set_position(done);
        if done == total {
            self.download.finish_and_clear();
        }
    }

    pub fn warn(&self, warning: impl Display) {
        match self.bar.length() {
            Some(_) => self.bar.suspend(|| complain("warning", warning)),
            None if self.frames.position() > 0 => {
                self.frames.suspend(|| complain("warning", warning))
            }
            None => complain("warning", warning),
        }
    }

    /// Prints a result as text, or as one line of JSON.
    pub fn print(&self, result: &(impl Display + Serialize)) -> anyhow::Result<()> {
        self.print_either(result, result)
    }

    pub fn print_either(&self, text: impl Display, json: impl Serialize) -> anyhow::Result<()> {
        self.bar.finish_and_clear();
        self.frames.finish_and_clear();
        let result = if self.json { Message::of_json(&json)? } else { Message::of(text) };
        match writeln!(io::stdout(), "{}", with_flags(&result).trim_matches('\n')) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Closed.into()),
            other => Ok(other?),
        }
    }
}

fn style(amount: &str) -> ProgressStyle {
    ProgressStyle::with_template(&format!("{{bar:24}} {amount}, {{eta}} left  {{wide_msg}}"))
        .expect("the template is valid")
}
