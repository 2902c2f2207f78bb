//! A researcher's own recordings, with one table of labels.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::wording::some_of;
use avc_core::{Av, LabelScale, Origin};
use avc_features::{Columns, Reason, Role, Table, TimeUnit};
use avc_jobs::{Call, Message, message, set};

use super::file_names::{FILE_NAMES, Names};
use super::manifest::{declared_part, optional_text};
use super::{Entry, Layout, Listing, Metadata, Pick, Target, times};
use crate::labels::{LabelCells, NAMES};
use crate::{ErrorKind, Labels, Options, Problem};

/// Videos, images or folders of images, each with its id.
type Recordings = [(String, PathBuf)];

pub(super) fn list(
    path: &Path,
    root: &Path,
    recordings: &Recordings,
    options: &Options,
    picks_people: bool,
) -> Result<Listing, Problem> {
    let mut listing = Listing::new(
        Layout::Ratings,
        Metadata { label_range: options.label_range, ..Metadata::default() },
    );
    let table = Table::read(path, &[FILE_NAMES[0], "subject", NAMES.arousal, NAMES.valence])?;
    let columns = Columns::of(table, &options.roles);
    let table = columns.table();
    let sheet = Sheet::new(&columns, listing.scale(), options.hold_labels, picks_people)?;
    let names = Names::new(root, recordings);
    if sheet.file.is_none() && (recordings.len() != 1 || sheet.time.is_none()) {
        table.require(&FILE_NAMES)?;
    }
    listing.warnings.extend(sheet.labels.warnings());
    listing.warnings.extend(sheet.warnings_of_people(picks_people)?);
    let mut rows_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut unknown = HashSet::new();
    for row in 0..table.rows() {
        let Some(file) = sheet.file else {
            rows_of.entry(0).or_default().push(row);
            continue;
        };
        let name = table.text(row, file);
        match names.find(name) {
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
    let timing = sheet.stretch.into_iter().flatten().chain(sheet.time.map(|(column, _)| column));
    times::check_minutes(table, timing)?;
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
    subject: Option<usize>,
    /// The column that picks one of a recording's people.
    person: Option<usize>,
    labels: LabelCells<'a>,
    stretch: Option<[usize; 2]>,
    time: Option<(usize, TimeUnit)>,
    holds: Option<bool>,
}

impl<'a> Sheet<'a> {
    fn new(
        columns: &'a Columns,
        scale: LabelScale,
        holds: Option<bool>,
        picks_people: bool,
    ) -> Result<Self, Problem> {
        let table = columns.table();
        let stretch = match table.find(&times::START)?.or(table.find(&times::END)?) {
            Some(_) => Some([table.require(&times::START)?, table.require(&times::END)?]),
            None => None,
        };
        let time = columns.clock();
        let is_timing = |name: &&String| {
            let name = name.to_lowercase();
            let first_word = name.split([' ', '_', '(']).next().unwrap_or_default();
            ["start", "begin", "onset"].iter().any(|word| name.contains(word))
                || ["time", "frame"].contains(&first_word)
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
        let person = table.find(&["person"])?;
        let subject = table.find(&["subject", "participant"])?;
        Ok(Self {
            table,
            file,
            subject: subject.or(person.filter(|_| !picks_people)),
            person: person.filter(|_| picks_people),
            labels: LabelCells::of_both(columns, scale)?,
            stretch,
            time,
            holds,
        })
    }

    fn warnings_of_people(&self, picks_people: bool) -> Result<Vec<Message>, Problem> {
        let mut warnings = Vec::new();
        if self.subject.is_none() {
            warnings.push(Message::of(
                "it has no `subject` column, so each file counts as another person",
            ));
        }
        if let Some(column) = self.table.find(&["person"])?
            && !picks_people
        {
            let mut cells = (0..self.table.rows()).map(|row| self.table.text(row, column));
            let names_a_side =
                cells.any(|cell| matches!(Pick::parse(cell), Some(Pick::Left | Pick::Right)));
            if names_a_side || self.subject != Some(column) {
                warnings.push(message!(
                    "its `person` picks no face; to label each person of a video, {}",
                    set("everyone")
                ));
            }
        }
        Ok(warnings
            .iter()
            .map(|warning| message!("{}: {warning}", self.table.path().display()))
            .collect())
    }

    fn by_person(&self, rows: &[usize]) -> Result<BTreeMap<Option<Pick>, Vec<usize>>, Problem> {
        let mut rows_of: BTreeMap<Option<Pick>, Vec<usize>> = BTreeMap::new();
        for &row in rows {
            let text = self.person.map(|column| self.table.text(row, column));
            let pick = text.and_then(Pick::parse);
            if let Some(text) = text
                && pick.is_none()
            {
                let cause = format!(
                    "`person` is `{text}`; write a number of the contact sheet, `left` or \
                     `right`, and give names in `subject`"
                );
                return Err(self.table.error(row, cause));
            }
            rows_of.entry(pick).or_default().push(row);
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
            if let Some(columns) = self.stretch {
                entry.stretch = times::stretch(self.table, row, columns)?;
            }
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

    /// The rows of one clip must not differ in what describes it.
    fn check_one_clip(&self, id: &str, rows: &[usize]) -> Result<(), Problem> {
        for name in ["subject", "split", "trial", "rater"] {
            let fallback = if name == "subject" { self.subject } else { None };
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
        let subject = match self.subject {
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
            has_subject: self.subject.is_some(),
            ..Entry::new(origin, Err(Problem::new(ErrorKind::Io, path, no_features)), target)
        })
    }

    fn series(&self, rows: &[usize], clock: (usize, TimeUnit)) -> Result<Labels, Problem> {
        let mut ratings = Vec::new();
        for &row in rows {
            let Some(time) = times::seconds(self.table, row, clock)? else {
                return Err(self.table.error(row, "the time is missing"));
            };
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
