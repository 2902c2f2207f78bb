//! Several raters' traces, read from their files and put on one clock. It is not kept stable.

mod folder;
mod owner;
mod table;
mod trace;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::wording::some_of;
use avc_core::{Av, Dimension};
use avc_features::limits;
use avc_jobs::{Message, message};

use crate::{ErrorKind, Options, Problem};
use trace::Trace;

const MOST_RATERS: usize = 1000;
/// Uneven rows are sampled at least so many times a second, so that a short key press is not missed.
const UNEVEN_RATE: f64 = 25.0;

/// What was rated.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rated {
    /// Empty if nothing names it.
    pub file: String,
    /// Which of its people, if the table says.
    pub person: Option<String>,
}

/// Whose trace it is, and of what.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    recording: Rated,
    dimension: Dimension,
    rater: String,
}

/// All that the input holds.
#[derive(Debug, Default)]
pub struct Traces {
    traces: BTreeMap<Owner, Trace>,
    subjects: BTreeMap<Rated, BTreeSet<String>>,
    /// Whether only their places tell the folders' names for recordings and the files' for raters.
    pub is_reversible: bool,
    /// Whether each is one rating of a whole picture or recording.
    are_timeless: bool,
    /// The files that were read.
    pub sources: Vec<PathBuf>,
    /// What was concluded, or looks odd.
    pub warnings: Vec<Message>,
}

/// One recording's place in a [`Panel`].
#[derive(Clone, Debug)]
pub struct RatedRecording {
    /// Its file and person.
    pub rated: Rated,
    /// Whom it shows, if all its traces say the same.
    pub subject: Option<String>,
    /// The time of its first sample, in seconds.
    pub start: f64,
    /// Its part of each series.
    pub samples: Range<usize>,
}

impl RatedRecording {
    /// The time of one of its samples, to the microsecond.
    pub fn time_of(&self, sample: usize, fps: f64) -> f64 {
        let time = self.start + (sample - self.samples.start) as f64 / fps;
        // Adding 0 turns -0 into 0.
        (time * 1e6).round() / 1e6 + 0.0
    }
}

/// Each rater's values at one rate. The recordings stand one after another, with NaN between them.
#[derive(Debug)]
pub struct Panel {
    /// Samples in a second.
    pub fps: f64,
    /// Whether each recording or picture has one rating in all, so that there is no time and no delay.
    pub is_timeless: bool,
    /// In order of their names.
    pub recordings: Vec<RatedRecording>,
    /// The raters of each dimension, with their series.
    pub raters: Av<Vec<(String, Vec<f32>)>>,
}

impl Traces {
    /// Reads a table or a folder of them. Of the options, it uses `fps`, `dimension` and `roles`.
    ///
    /// # Errors
    /// If a file cannot be read as ratings, or two hold the same rater's.
    pub fn read(input: &Path, options: &Options) -> Result<Self, Problem> {
        if let Some(fps) = options.fps {
            limits::check_rate(input, fps)?;
        }
        let mut all = Self { are_timeless: true, ..Self::default() };
        let files = folder::files(input, &mut all.warnings)?;
        let mut lone_files = Vec::new();
        for file in &files {
            let found = table::read(file, options, &mut all.warnings)?;
            if found.iter().all(|own| own.rater.is_none() && own.recording.is_none()) {
                lone_files.push(file);
            }
            for own in found {
                all.are_timeless &= own.is_timeless;
                let owner = own.owner(file);
                if let Some(earlier) = all.traces.get(&owner) {
                    let cause = format!(
                        "it has {} of `{}`, as {} does; keep one",
                        owner.dimension,
                        owner.rater,
                        earlier.source.display()
                    );
                    return Err(Problem::new(ErrorKind::Mismatch, &file.path, cause));
                }
                all.subjects.entry(owner.recording.clone()).or_default().extend(own.subject);
                all.traces.insert(owner, own.trace);
            }
        }
        folder::check_one_recording(&lone_files)?;
        all.is_reversible =
            lone_files.len() == files.len() && files.iter().all(folder::File::is_reversible);
        all.sources = files.into_iter().map(|file| file.path).collect();
        Ok(all)
    }

    /// Takes the recordings' names for the raters', and the raters' for the recordings'.
    pub fn reverse(&mut self) {
        for (Owner { recording, dimension, rater }, trace) in std::mem::take(&mut self.traces) {
            let reversed = Owner {
                recording: Rated { file: rater, person: recording.person },
                dimension,
                rater: recording.file,
            };
            self.traces.insert(reversed, trace);
        }
    }

    /// Everybody's name.
    pub fn raters(&self) -> BTreeSet<&str> {
        self.traces.keys().map(|owner| owner.rater.as_str()).collect()
    }

    /// The file of a rater's first trace.
    pub fn source_of(&self, rater: &str) -> Option<&Path> {
        let (_, trace) = self.traces.iter().find(|(owner, _)| owner.rater == rater)?;
        Some(&trace.source)
    }

    /// Leaves a rater out, in any letter case, and says whether there was one.
    pub fn drop_rater(&mut self, name: &str) -> bool {
        let count = self.traces.len();
        self.traces.retain(|owner, _| owner.rater.to_lowercase() != name.to_lowercase());
        self.traces.len() < count
    }

    /// Puts the traces on one clock, with `padding` seconds between recordings. The rate is that of the options, or
    /// else the raters' usual one. Messages call them `input`.
    ///
    /// # Errors
    /// If the traces share no time, or have more samples than the limits allow.
    pub fn panel(
        &mut self,
        input: &Path,
        options: &Options,
        padding: f64,
    ) -> Result<Panel, Problem> {
        self.check_overlap(input, options.holds_labels())?;
        let is_timeless = self.are_timeless;
        let fps = if is_timeless { 1.0 } else { options.fps.unwrap_or_else(|| self.usual_rate()) };
        let padding = if is_timeless { 0.0 } else { padding };
        let keeps_times = options.fps.is_none() && self.traces.values().all(|trace| trace.is_even);
        let mut recordings = Vec::new();
        let mut length: usize = 0;
        for (rated, (first, last)) in self.spans() {
            let start = if keeps_times { first } else { (first * fps - 1e-6).ceil() / fps };
            let count = (((last - start + 1e-3) * fps) as usize).saturating_add(1);
            let samples = length..length.saturating_add(count);
            let gap = ((padding * fps) as usize).min(count);
            length = samples.end.saturating_add(gap);
            let subject =
                self.subjects.get(rated).filter(|names| names.len() == 1).and_then(BTreeSet::first);
            recordings.push(RatedRecording {
                rated: rated.clone(),
                subject: subject.cloned(),
                start,
                samples,
            });
        }
        let rows = self.traces.values().map(Trace::rows).sum();
        let columns: BTreeSet<_> =
            self.traces.keys().map(|owner| (owner.dimension, &owner.rater)).collect();
        if self.raters().len() > MOST_RATERS {
            let cause =
                format!("its {} raters are past the limit of {MOST_RATERS}", self.raters().len());
            return Err(Problem::new(ErrorKind::TooLarge, input, cause));
        }
        let length = recordings.last().map_or(0, |last| last.samples.end);
        limits::check_spread(input, rows, length, columns.len())?;

        let mut series: Av<BTreeMap<&str, Vec<f32>>> = Av::default();
        for (owner, trace) in &self.traces {
            let place = recordings.partition_point(|recording| recording.rated < owner.recording);
            let RatedRecording { start, samples, .. } = &recordings[place];
            let raters = match owner.dimension {
                Dimension::Arousal => &mut series.arousal,
                Dimension::Valence => &mut series.valence,
            };
            let own = raters.entry(&owner.rater).or_insert_with(|| vec![f32::NAN; length]);
            trace.sample(*start, fps, options.holds_labels(), &mut own[samples.clone()]);
            if let Some(warning) = trace.warning(options.holds_labels() || is_timeless) {
                let source = trace.source.display();
                self.warnings.push(message!("{source}: {}: {warning}", owner.title()));
            }
        }
        let constant: Vec<String> = self
            .traces
            .iter()
            .filter(|(_, trace)| trace.is_constant())
            .map(|(owner, _)| owner.title())
            .collect();
        if recordings.len() > 1 && !constant.is_empty() && !is_timeless {
            self.warnings.push(message!(
                "{}: these are flat, and are still used: {}",
                input.display(),
                some_of(&constant)
            ));
        }
        let named = |raters: BTreeMap<&str, Vec<f32>>| {
            let mut raters: Vec<_> =
                raters.into_iter().map(|(name, own)| (name.to_owned(), own)).collect();
            // `rater2` comes before `rater10`.
            raters.sort_by_key(|(name, _)| {
                (name.trim_end_matches(char::is_numeric).to_owned(), name.len())
            });
            raters
        };
        Ok(Panel { fps, is_timeless, recordings, raters: series.map(named) })
    }

    /// Each recording's first and last time.
    fn spans(&self) -> BTreeMap<&Rated, (f64, f64)> {
        let mut spans = BTreeMap::new();
        for (owner, trace) in &self.traces {
            let (start, end) = trace.span();
            let (first, last) = spans.entry(&owner.recording).or_insert((start, end));
            *first = first.min(start);
            *last = last.max(end);
        }
        spans
    }

    /// The median rater's.
    fn usual_rate(&self) -> f64 {
        let rate = |trace: &Trace| match trace.rate.filter(|&rate| rate > 0.0) {
            Some(rate) if trace.is_even => rate,
            rate => rate.unwrap_or(0.0).ceil().max(UNEVEN_RATE),
        };
        let mut rates: Vec<f64> = self.traces.values().map(rate).collect();
        rates.sort_by(f64::total_cmp);
        rates.get(rates.len().saturating_sub(1) / 2).copied().unwrap_or(UNEVEN_RATE)
    }

    /// Each trace must share some time with another of its recording, unless it is that recording's only one.
    fn check_overlap(&mut self, input: &Path, holds: bool) -> Result<(), Problem> {
        let all: Vec<(&Owner, &Trace)> = self.traces.iter().collect();
        let groups =
            all.chunk_by(|(a, _), (b, _)| a.recording == b.recording && a.dimension == b.dimension);
        let mut alone = Vec::new();
        for group in groups {
            if let [(owner, _)] = group {
                alone.push(owner.title());
                continue;
            }
            // A log's last value holds on, though hardly for longer than the log ran.
            let reach = |trace: &Trace| {
                let (first, last) = trace.span();
                let end =
                    if holds || trace.is_log { last + (last - first).max(10.0) } else { last };
                (first, end)
            };
            for (owner, trace) in group {
                let (first, last) = reach(trace);
                let others = || group.iter().filter(|(other, _)| other != owner);
                let overlaps = |other: &Trace| {
                    let (other_first, other_last) = reach(other);
                    other_first <= last && first <= other_last
                };
                if !others().any(|(_, other)| overlaps(other)) {
                    let (other, other_trace) = others().next().unwrap_or(&group[0]);
                    let (first, last) = trace.span();
                    let (other_first, other_last) = other_trace.span();
                    let cause = format!(
                        "the traces share no time: {} runs from {first:.2} to {last:.2} s, and \
                         that of `{}` from {other_first:.2} to {other_last:.2} s; count all from \
                         the start of the recording",
                        owner.title(),
                        other.rater
                    );
                    return Err(Problem::new(ErrorKind::Mismatch, &trace.source, cause));
                }
            }
        }
        if alone.len() == all.len() {
            let found = if alone.is_empty() {
                "none".to_owned()
            } else {
                format!("only {}", some_of(&alone))
            };
            let cause = format!(
                "agreement needs at least 2 raters of one recording, and not a single rater; it \
                 has {found}"
            );
            return Err(Problem::new(ErrorKind::Mismatch, input, cause));
        }
        if !alone.is_empty() {
            self.warnings.push(message!(
                "{}: these have no second rater, and are taken as they are: {}",
                input.display(),
                some_of(&alone)
            ));
        }
        Ok(())
    }
}

impl Rated {
    /// Empty if nothing names it.
    pub fn name(&self) -> String {
        match &self.person {
            Some(person) => format!("{}_{person}", self.file),
            None => self.file.clone(),
        }
    }
}

impl Owner {
    fn title(&self) -> String {
        let name = self.recording.name();
        let place = if name.is_empty() { String::new() } else { format!(" in `{name}`") };
        format!("the {} of `{}`{place}", self.dimension, self.rater)
    }
}
