//! What one feature or label file holds.

use std::fmt;
use std::path::{Path, PathBuf};

use avc_core::{Av, Dimension};
use avc_features::{Column, Columns, FeatureChoice, Reason, Role, Track};
use avc_jobs::{Message, message, setting};
use serde::Serialize;

use crate::layouts::is_manifest;
use crate::wording::some_of;
use crate::{Labels, Options, Problem};

/// How one file is read: each column's role, the rate and the invalid rows. Print it, or serialise it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FileInspection {
    file: PathBuf,
    /// The tool that wrote it, if its header tells.
    tool: Option<&'static str>,
    /// Whether it is read as `features` or as `labels`.
    kind: &'static str,
    columns: Vec<Column>,
    frames: usize,
    width: usize,
    feature_names: Vec<String>,
    fps: Option<f64>,
    /// The time of its first and its last frame.
    seconds: Option<[f64; 2]>,
    /// The number of frames without a face or a label.
    invalid_frames: usize,
    /// The invalid frames, as runs from a first to a last, counted from 0.
    invalid: Vec<[usize; 2]>,
    warnings: Vec<Message>,
    /// What keeps it from being read.
    pub problems: Vec<Message>,
}

impl FileInspection {
    /// Whether `path` is one recording's file, and not a dataset's folder or its manifest.
    pub fn suits(path: &Path) -> bool {
        path.is_file() && !is_manifest(path)
    }

    /// Reads a table, an array or AFEW-VA's JSON.
    ///
    /// # Errors
    /// Only if a table cannot be cut into cells. Anything else is among its `problems`.
    pub fn of(path: &Path, options: &Options) -> Result<Self, Problem> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut found = Self { file: path.to_owned(), ..Self::default() };
        let mut has_labels = extension == "json";
        if !["npy", "npz", "json"].contains(&extension.as_str()) {
            let columns = Columns::read(path, &options.roles)?;
            found.tool = columns.tool();
            found.columns = columns.all().to_vec();
            let has = |test: fn(&Column) -> bool| found.columns.iter().any(test);
            let is_tools_output =
                has(|column| column.role == Role::Feature && column.reason == Reason::Tool);
            let names_labels = has(|column| {
                matches!(column.role, Role::Label(_) | Role::Rating)
                    || Dimension::named_in(&column.name).is_some()
            });
            let is_named_so = options.dimension.or(crate::dimension_of_path(path)).is_some();
            has_labels =
                (names_labels || is_named_so) && !is_tools_output && options.columns.is_empty();
        }
        let names = found.columns.iter().map(|column| column.name.as_str());
        for name in options.roles.unmatched(names) {
            found.warnings.push(message!("it has no column `{name}`, so its role has no effect"));
        }
        found.kind = if has_labels { "labels" } else { "features" };
        let read =
            if has_labels { found.read_labels(options) } else { found.read_features(options) };
        if let Err(problem) = read {
            found.problems.push(Message::of(problem));
        }
        Ok(found)
    }

    fn read_features(&mut self, options: &Options) -> Result<(), Problem> {
        let mut choice = FeatureChoice::default();
        choice.names.clone_from(&options.columns);
        choice.roles = options.roles.clone();
        let mut track = choice.read(&self.file)?;
        self.width = track.features().ncols();
        self.feature_names = track.names().to_vec();
        let settled = track.settle_rate(options.fps);
        // Only a warning, since labels with times would settle it.
        self.warnings.extend(track.check_clock(options.fps).err().map(Message::of));
        if options.max_angle.is_some() && track.head_angles().is_none() {
            self.warnings
                .push(message!("it has no head pose, so {} has no effect", setting("max_angle")));
        }
        let prepared = track.prepare(&options.preparation());
        self.describe(&track);
        self.warnings.extend_from_slice(track.warnings());
        settled.and(prepared)
    }

    fn read_labels(&mut self, options: &Options) -> Result<(), Problem> {
        let labels = Labels::read(&self.file, options.label_range, options)?;
        let whole = |&label: &Av| labels.only().map_or(label, |only| only.in_both(label));
        let values: Vec<Av> = labels.values().iter().map(whole).collect();
        let mut track = Track::of_labels(&self.file, &values)?;
        if let Some(times) = labels.times() {
            track.set_times(times.to_vec())?;
        }
        self.describe(&track);
        self.warnings.extend(labels.warnings().iter().cloned().chain(labels.uneven_rows()));
        if let Some(fps) = self.fps
            && fps < 0.05
        {
            self.warnings.push(message!(
                "in seconds, its times give only {fps} rows a second; if they are milliseconds, \
                 give them the role `time-ms` with {}",
                setting("roles")
            ));
        }
        Ok(())
    }

    fn describe(&mut self, track: &Track) {
        self.frames = track.frames();
        self.fps = track.fps();
        self.seconds = track.times().map(|times| [times[0], times[times.len() - 1]]);
        self.invalid_frames = track.invalid_frames();
        for (frame, usable) in avc_core::usable_rows(track.features()).enumerate() {
            if usable {
                continue;
            }
            match self.invalid.last_mut() {
                Some([_, last]) if *last + 1 == frame => *last = frame,
                _ => self.invalid.push([frame, frame]),
            }
        }
    }

    fn why(&self, reason: Reason) -> String {
        match reason {
            Reason::Given => "as given".into(),
            Reason::Tool => format!("as in {}", self.tool.unwrap_or_default()),
            Reason::Name => "by name".into(),
            Reason::Place => "by place".into(),
            Reason::Numbers if self.kind == "labels" => {
                "numbers, which are not read as labels".into()
            }
            Reason::Numbers => "numbers".into(),
            Reason::Text => "text".into(),
            Reason::Empty => "always empty".into(),
            Reason::CountsUp => "only counts up".into(),
            _ => "another column has its role".into(),
        }
    }
}

impl fmt::Display for FileInspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tool = self.tool.map(|tool| format!(" in {tool}'s layout")).unwrap_or_default();
        write!(f, "{}: {}{tool}, {} frames", self.file.display(), self.kind, self.frames)?;
        if self.width > 0 {
            write!(f, " of {} features", self.width)?;
        }
        match (self.fps, self.seconds) {
            (Some(fps), Some([first, last])) => {
                writeln!(f, "\nrate       {fps} fps, from {first:.3} to {last:.3} s")?
            }
            _ => writeln!(f, "\nrate       not stated")?,
        }
        let run = |&[first, last]: &[usize; 2]| {
            if first == last { first.to_string() } else { format!("{first} to {last}") }
        };
        let runs = some_of(&self.invalid.iter().map(run).collect::<Vec<_>>());
        let colon = if runs.is_empty() { "" } else { ": " };
        writeln!(f, "invalid    {} frames{colon}{runs}\n", self.invalid_frames)?;
        for alike in self.columns.chunk_by(|a, b| a.role == b.role && a.reason == b.reason) {
            let names: Vec<&str> = alike.iter().map(|column| column.name.as_str()).collect();
            let names = match names[..] {
                [first, .., last] if names.len() > 60 => {
                    format!("{first} to {last}, {} columns", names.len())
                }
                _ => names.join(", "),
            };
            writeln!(f, "{:11}{names} ({})", alike[0].role, self.why(alike[0].reason))?;
        }
        crate::inspect::write_findings(f, &self.warnings, &self.problems)
    }
}
