//! A researcher's own recordings, with one table of labels.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::wording::some_of;
use avc_core::{Av, LabelScale, Origin};
use avc_features::{Columns, Reason, Role, Table, TimeUnit};
use avc_jobs::{Call, message};

use super::manifest::{declared_part, optional_text};
use super::{Entry, Layout, Listing, Metadata, Target};
use crate::labels::{LabelCells, NAMES};
use crate::study::{self, FILE_NAMES, Names, PeopleColumns, Stretch, TimeColumns};
use crate::{ErrorKind, Labels, Options, Pick, Problem};

/// Videos, images or folders of images, each with its id.
type Recordings = [(String, PathBuf)];

pub(super) fn list(
    path: &Path,
    root: &Path,
    recordings: &Recordings,
    options: &Options,
    picks_people: bool,
    offset: Option<f64>,
) -> Result<Listing, Problem> {
    let mut listing = Listing::new(
        Layout::Ratings,
        Metadata { label_range: options.label_range, ..Metadata::default() },
    );
    let table = Table::read(path, &[FILE_NAMES[0], "subject", NAMES.arousal, NAMES.valence])?;
    let columns = Columns::of(table, &options.roles);
    let table = columns.table();
    let sheet = Sheet::new(&columns, listing.scale(), options.hold_labels, picks_people, offset)?;
    let names = Names::new(root, recordings);
    if sheet.file.is_none()
        && (recordings.len() != 1 || (sheet.time.is_none() && sheet.stretch.is_none()))
    {
        table.require(&FILE_NAMES)?;
    }
    listing.warnings.extend(sheet.labels.warnings());
    if sheet.people.subject.is_none() {
        listing.warnings.push(message!(
            "{}: it has no `subject` column, which a split by person will need",
            path.display()
        ));
    }
    let mut rows_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut unknown = HashSet::new();
    for row in (0..table.rows()).filter(|&row| !sheet.is_no_trial(row)) {
        let Some(file) = sheet.file else {
            rows_of.entry(0).or_default().push(row);
            continue;
        };
        let name = table.text(row, file);
        match names.find_loosely(name).unwrap_or_else(|| names.find(name)) {
            Ok(recording) => rows_of.entry(recording).or_default().push(row),
            Err(cause) if unknown.insert(name) => listing.problems.push(table.error(row, cause)),
            Err(_) => {}
        }
    }
    for (&recording, rows) in &rows_of {
        let (id, path) = &recordings[recording];
        for (pick, rows) in sheet.by_person(rows)? {
            let id = pick.map_or(id.clone(), |pick| pick.id_in(id));
            let entries = sheet.entries(&id, path, &rows)?;
            listing.entries.extend(entries.into_iter().map(|entry| Entry { pick, ..entry }));
        }
    }
    if sheet.time.is_some() && !rows_of.is_empty() && rows_of.values().all(|rows| rows.len() == 1) {
        return Err(Problem::new(
            ErrorKind::Column,
            path,
            "it has `time`, but only one rating for each file; for a label a video, delete that \
             column",
        ));
    }
    let timing = sheet.times.used().chain(sheet.time.map(|(column, _)| column));
    study::check_minutes(table, timing)?;
    let mut rated: HashSet<&Path> = HashSet::new();
    for &recording in rows_of.keys() {
        let (_, path) = &recordings[recording];
        rated.insert(path);
    }
    let around_rated: HashSet<&Path> = rated.iter().flat_map(|path| path.ancestors()).collect();
    let mut unrated = Vec::new();
    for (index, (id, path)) in recordings.iter().enumerate() {
        let is_covered = rows_of.contains_key(&index)
            || around_rated.contains(path.as_path())
            || path.parent().is_some_and(|folder| rated.contains(folder));
        if !is_covered {
            unrated.push(id.clone());
        }
    }
    if !unrated.is_empty() {
        listing.warnings.push(message!(
            "{}: it has no row for {}",
            path.display(),
            some_of(&unrated)
        ));
    }
    Ok(listing)
}

struct TimedLabel {
    time: f64,
    row: usize,
    label: Av,
}

/// The table and its columns.
struct Sheet<'a> {
    table: &'a Table,
    /// One recording's ratings over time need none.
    file: Option<usize>,
    people: PeopleColumns,
    labels: LabelCells<'a>,
    times: TimeColumns,
    /// The job's, in seconds.
    offset: Option<f64>,
    stretch: Option<Stretch>,
    time: Option<(usize, TimeUnit)>,
    holds: Option<bool>,
}

impl<'a> Sheet<'a> {
    fn new(
        columns: &'a Columns,
        scale: LabelScale,
        holds: Option<bool>,
        picks_people: bool,
        offset: Option<f64>,
    ) -> Result<Self, Problem> {
        let table = columns.table();
        let times = TimeColumns::find(table)?;
        // Beside a column of stimuli, such times say when each was shown, and not which part of it was rated.
        let has_stimuli =
            table.find(&FILE_NAMES[2..])?.is_some() && table.find(&FILE_NAMES[..2])?.is_none();
        let stretch = match &times.stretches[..] {
            [only] if only.is_plain() || !has_stimuli => Some(only.clone()),
            _ => None,
        };
        let time = columns.clock();
        let is_timing = |name: &&String| {
            let name = name.to_lowercase();
            let first_word = name.split([' ', '_', '(']).next().unwrap_or_default();
            let is_of_the_survey =
                name.ends_with("date") || (has_stimuli && name.ends_with(".started"));
            let is_a_start = ["start", "begin", "onset"].iter().any(|word| name.contains(word));
            let is_a_clock = ["time", "frame"].contains(&first_word);
            (is_a_start || is_a_clock) && !is_of_the_survey
        };
        let unexplained = columns.all().iter().filter(|column| column.reason != Reason::Given);
        if stretch.is_none()
            && time.is_none()
            && let Some(name) = unexplained.map(|column| &column.name).find(is_timing)
        {
            return Err(Problem::new(
                ErrorKind::Column,
                table.path(),
                format!(
                    "`{name}` seems to place the labels in time; name such columns `start` and \
                     `end`, or `time`, and give seconds. If it means something else, delete it"
                ),
            ));
        }
        if stretch.is_some() && time.is_some() {
            return Err(Problem::new(
                ErrorKind::Format,
                table.path(),
                "it has both `time` and `start`; keep `time` for continuous ratings, or `start` \
                 and `end` for stretches",
            ));
        }
        let keys = columns.with_role(Role::Key);
        let given =
            keys.iter().copied().find(|&column| columns.all()[column].reason == Reason::Given);
        let is_path = |&column: &usize| {
            !["id", "name", "key"].contains(&columns.all()[column].name.to_lowercase().as_str())
        };
        let file = given.or(table.find(&FILE_NAMES)?).or(keys.into_iter().find(is_path));
        Ok(Self {
            table,
            file,
            people: PeopleColumns::find(table, picks_people)?,
            labels: LabelCells::find(columns, Some(scale), None)?,
            times,
            offset,
            stretch,
            time,
            holds,
        })
    }

    /// PsychoPy also logs its screens of instructions, with neither a file nor a label.
    fn is_no_trial(&self, row: usize) -> bool {
        let has_no_file = self.file.is_none_or(|column| self.table.text(row, column).is_empty());
        let has_no_label = self.labels.label(row).is_ok_and(|label| !label.has_value());
        self.time.is_none() && has_no_file && has_no_label
    }

    fn by_person(&self, rows: &[usize]) -> Result<BTreeMap<Option<Pick>, Vec<usize>>, Problem> {
        let mut rows_of: BTreeMap<Option<Pick>, Vec<usize>> = BTreeMap::new();
        for &row in rows {
            rows_of.entry(self.people.pick(self.table, row)?).or_default().push(row);
        }
        Ok(rows_of)
    }

    /// One clip, one bag, or a bag for each stretch.
    fn entries(&self, id: &str, path: &Path, rows: &[usize]) -> Result<Vec<Entry>, Problem> {
        if let Some(clock) = self.time {
            let labels = self.series(rows, clock)?;
            let entry = self.entry(id, path, rows[0], Target::Series(Box::new(labels)))?;
            self.check_one_clip(id, rows)?;
            return Ok(vec![entry]);
        }
        let mut ids = HashSet::new();
        let bag = |&row: &usize| {
            let label = self.labels.label(row)?;
            let comfort = self.labels.comfort(row)?;
            let mut entry = self.entry(id, path, row, Target::Bag { label, comfort })?;
            entry.stretch = self.stretch_of(row)?;
            if let Some(Range { start, end }) = entry.stretch {
                let end = if end.is_finite() { end.to_string() } else { "end".into() };
                let origin = Origin::new(format!("{id}_{start}-{end}"), entry.origin.subject());
                // Stretches of one recording are alike, so a split by trial keeps them together.
                entry.origin = origin.in_trial(entry.origin.trial().unwrap_or(id));
            }
            if !ids.insert(entry.origin.id().to_owned()) {
                let cause = format!(
                    "a second label for `{}`; keep one, or tell them apart by `start` and `end`, \
                     or by `time`",
                    entry.origin.id()
                );
                return Err(self.table.error(row, cause));
            }
            Ok(entry)
        };
        rows.iter().map(bag).collect()
    }

    /// On the recording's clock.
    fn stretch_of(&self, row: usize) -> Result<Option<Range<f64>>, Problem> {
        let Some(stretch) = &self.stretch else { return Ok(None) };
        let Some(seconds) = stretch.of_row(self.table, row)? else { return Ok(None) };
        let moved = Stretch::moved(&seconds, self.offset_of(row)?);
        if moved.is_empty() {
            return Err(self.table.error(row, "`end` is not after `start`"));
        }
        self.within_a_recording(row, moved.start)?;
        Ok(Some(moved))
    }

    fn offset_of(&self, row: usize) -> Result<f64, Problem> {
        Ok(self.times.offset(self.table, row, self.offset)?.unwrap_or(0.0))
    }

    /// Only an offset may move a time to before the recording's start.
    fn within_a_recording(&self, row: usize, time: f64) -> Result<f64, Problem> {
        if !(self.offset_of(row)?.min(0.0)..=1e9).contains(&time) {
            let cause =
                format!("`{time}` is no time; write seconds from the start, m:ss or h:mm:ss");
            return Err(self.table.error(row, cause));
        }
        Ok(time)
    }

    /// The rows of one clip must not differ in what describes it.
    fn check_one_clip(&self, id: &str, rows: &[usize]) -> Result<(), Problem> {
        for name in ["subject", "split", "trial", "rater"] {
            let fallback = if name == "subject" { self.people.subject } else { None };
            let Some(column) = self.table.find(&[name])?.or(fallback) else { continue };
            let first = self.table.text(rows[0], column);
            for &row in rows {
                let text = self.table.text(row, column);
                if !text.is_empty() && text != first {
                    let cause = format!(
                        "a second {name} for `{id}`; with `time`, a file is one clip, with one \
                         {name}"
                    );
                    return Err(self.table.error(row, cause));
                }
            }
        }
        Ok(())
    }

    fn entry(&self, id: &str, path: &Path, row: usize, target: Target) -> Result<Entry, Problem> {
        let subject = match self.people.subject {
            Some(column) => self.table.text(row, column),
            None => id,
        };
        if subject.is_empty() {
            return Err(self.table.error(row, "`subject` is empty"));
        }
        let mut origin = Origin::new(id, subject);
        if let Some(trial) = optional_text(self.table, row, "trial")? {
            origin = origin.in_trial(trial);
        }
        let no_features = message!("it has no features yet; make them with {}", Call::Extract);
        Ok(Entry {
            part: declared_part(self.table, row)?,
            media: Some(path.to_owned()),
            has_subject: self.people.subject.is_some(),
            ..Entry::new(origin, Err(Problem::new(ErrorKind::Io, path, no_features)), target)
        })
    }

    fn series(&self, rows: &[usize], clock: (usize, TimeUnit)) -> Result<Labels, Problem> {
        let mut ratings = Vec::new();
        for &row in rows {
            let Some(time) = study::seconds(self.table, row, clock)? else {
                return Err(self.table.error(row, "the time is missing"));
            };
            let time = self.within_a_recording(row, time + self.offset_of(row)?)?;
            ratings.push(TimedLabel { time, row, label: self.labels.label(row)? });
        }
        ratings.sort_by(|a, b| a.time.total_cmp(&b.time));
        let times: Vec<f64> = ratings.iter().map(|rating| rating.time).collect();
        let values = ratings.iter().map(|rating| rating.label).collect();
        let mut labels = Labels::named(self.table.path(), values, Some(times.clone()));
        labels.settle_holding(&times, self.holds);
        if !labels.holds
            && let Some(pair) = ratings.windows(2).find(|pair| pair[0].time == pair[1].time)
        {
            let cause = "a second label for the same file and time; keep one row for each";
            return Err(self.table.error(pair[1].row, cause));
        }
        Ok(labels)
    }
}
