//! A researcher's own recordings, with one table of labels.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_core::{LabelScale, Origin};
use avc_features::{Columns, Reason, Role, Table, TimeUnit};

use super::file_names::{FILE_NAMES, Names};
use super::{Entry, Layout, Listing, Metadata, Pick, Target, some_of, times};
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
    listing.warnings.extend(sheet.labels.notes());
    listing.warnings.extend(sheet.notes_on_people(picks_people)?);
    let mut rows_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut unknown = HashSet::new();
    for row in 0..table.rows() {
        let Some(file) = sheet.file else {
            rows_of.entry(0).or_default().push(row);
            continue;
        };
        let name = table.text(row, file)?;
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
            "it has `time`, but only one rating for each file; for a label a video, delete that column",
        ));
    }
    let timing = sheet.stretch.into_iter().flatten().chain(sheet.time.map(|(column, _)| column));
    listing.warnings.extend(times::whole_minutes(table, timing));
    let is_rated = |index: usize| rows_of.contains_key(&index);
    let within_rated: HashSet<&Path> =
        rows_of.keys().flat_map(|&index| recordings[index].1.ancestors()).collect();
    let rated: HashSet<&Path> =
        rows_of.keys().map(|&index| recordings[index].1.as_path()).collect();
    let unrated: Vec<String> = recordings
        .iter()
        .enumerate()
        .filter(|(index, (_, path))| {
            !is_rated(*index)
                && !within_rated.contains(path.as_path())
                && !path.parent().is_some_and(|folder| rated.contains(folder))
        })
        .map(|(_, (id, _))| id.clone())
        .collect();
    if !unrated.is_empty() {
        listing.warnings.push(format!(
            "{}: it has no row for {}",
            path.display(),
            some_of(&unrated)
        ));
    }
    Ok(listing)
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
    holds: bool,
}

impl<'a> Sheet<'a> {
    fn new(
        columns: &'a Columns,
        scale: LabelScale,
        holds: bool,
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
            ["start", "begin", "onset"].iter().any(|word| name.contains(word))
                || ["time", "frame"]
                    .contains(&name.split([' ', '_', '(']).next().unwrap_or_default())
        };
        let unexplained = columns.all().iter().filter(|column| column.reason != Reason::Given);
        if let Some(name) = unexplained
            .map(|column| &column.name)
            .find(is_timing)
            .filter(|_| stretch.is_none() && time.is_none())
        {
            return Err(Problem::new(
                ErrorKind::Column,
                table.path(),
                format!(
                    "`{name}` seems to place the labels in time; name such columns `start` and `end`, or `time`, and give seconds. If it means something else, delete it"
                ),
            ));
        }
        if stretch.is_some() && time.is_some() {
            return Err(Problem::new(
                ErrorKind::Format,
                table.path(),
                "it has both `time` and `start`; keep `time` for continuous ratings, or `start` and `end` for stretches",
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

    fn notes_on_people(&self, picks_people: bool) -> Result<Vec<String>, Problem> {
        let mut notes = Vec::new();
        if self.subject.is_none() {
            notes.push("it has no `subject` column, so each file counts as another person");
        }
        if let Some(column) = self.table.find(&["person"])?.filter(|_| !picks_people) {
            let mut cells =
                (0..self.table.rows()).filter_map(|row| self.table.text(row, column).ok());
            let names_a_side =
                cells.any(|cell| matches!(Pick::parse(cell), Some(Pick::Left | Pick::Right)));
            if names_a_side || self.subject != Some(column) {
                notes.push(
                    "its `person` picks no face; to label each person of a video, set `everyone`",
                );
            }
        }
        Ok(notes.iter().map(|note| format!("{}: {note}", self.table.path().display())).collect())
    }

    fn by_person(&self, rows: &[usize]) -> Result<BTreeMap<Option<Pick>, Vec<usize>>, Problem> {
        let mut rows_of: BTreeMap<Option<Pick>, Vec<usize>> = BTreeMap::new();
        for &row in rows {
            let text = self.person.map(|column| self.table.text(row, column)).transpose()?;
            let pick = text.and_then(Pick::parse);
            if let (Some(text), None) = (text, pick) {
                let cause = format!(
                    "`person` is `{text}`; write a number of the contact sheet, `left` or `right`, and give names in `subject`"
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
            let entry =
                self.entry(id, path, rows[0], Target::Series(Box::new(self.series(rows, clock)?)))?;
            for name in ["subject", "split", "trial", "rater"] {
                let Some(column) =
                    self.table.find(&[name])?.or(self.subject.filter(|_| name == "subject"))
                else {
                    continue;
                };
                let first = self.table.text(rows[0], column)?;
                if let Some(&row) = rows.iter().find(|&&row| {
                    self.table.text(row, column).is_ok_and(|text| !text.is_empty() && text != first)
                }) {
                    return Err(self.table.error(row, format!("a second {name} for `{id}`; with `time`, a file is one clip, with one {name}")));
                }
            }
            return Ok(vec![entry]);
        }
        let mut ids = HashSet::new();
        let bag = |&row: &usize| {
            let (label, comfort) = (self.labels.label(row)?, self.labels.comfort(row)?);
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
                return Err(self.table.error(row, format!("a second label for `{}`; keep one, or tell them apart by `start` and `end`, or by `time`",
                        entry.origin.id())));
            }
            Ok(entry)
        };
        rows.iter().map(bag).collect()
    }

    fn entry(&self, id: &str, path: &Path, row: usize, target: Target) -> Result<Entry, Problem> {
        let optional = |name| {
            Ok::<_, Problem>(
                self.table
                    .find(&[name])?
                    .map(|column| self.table.text(row, column))
                    .transpose()?
                    .filter(|text| !text.is_empty()),
            )
        };
        let subject = self.subject.map_or(Ok(id), |column| self.table.text(row, column))?;
        if subject.is_empty() {
            return Err(self.table.error(row, "`subject` is empty"));
        }
        let origin = Origin::new(id, subject);
        Ok(Entry {
            origin: optional("trial")?
                .map_or_else(|| origin.clone(), |trial| origin.clone().in_trial(trial)),
            part: optional("split")?
                .map(str::parse)
                .transpose()
                .map_err(|cause| self.table.error(row, cause))?,
            features: Err(Problem::new(
                ErrorKind::Io,
                path,
                "it has no features yet; make them with an `Extraction`",
            )),
            pose: None,
            fps: None,
            target,
            media: Some(path.to_owned()),
            stretch: None,
            pick: None,
            has_subject: self.subject.is_some(),
        })
    }

    fn series(&self, rows: &[usize], clock: (usize, TimeUnit)) -> Result<Labels, Problem> {
        let rating = |&row: &usize| {
            let time = times::seconds(self.table, row, clock)?
                .ok_or_else(|| self.table.error(row, "the time is missing"))?;
            Ok((time, row, self.labels.label(row)?))
        };
        let mut ratings = rows.iter().map(rating).collect::<Result<Vec<_>, Problem>>()?;
        ratings.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(pair) = ratings.windows(2).find(|pair| pair[0].0 == pair[1].0 && !self.holds) {
            return Err(self.table.error(
                pair[1].1,
                "a second label for the same file and time; keep one row for each",
            ));
        }
        let (times, labels) = ratings.into_iter().map(|(time, _, label)| (time, label)).unzip();
        Ok(Labels { holds: self.holds, ..Labels::named(self.table.path(), labels, Some(times)) })
    }
}
