//! A researcher's own recordings, with one table of labels.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_core::{LabelScale, Origin};
use avc_features::{Columns, Reason, Role, Table, TimeUnit};

use super::file_names::Names;
use super::{Entry, Layout, Listing, Metadata, Target, some_of};
use crate::labels::{LabelCells, NAMES};
use crate::{ErrorKind, Labels, Options, Problem};

const FILE_NAMES: [&str; 4] = ["file", "filename", "video", "image"];

/// Videos, images or folders of images, each with its id.
type Recordings = [(String, PathBuf)];

pub(super) fn list(
    path: &Path,
    root: &Path,
    recordings: &Recordings,
    options: &Options,
) -> Result<Listing, Problem> {
    let mut listing = Listing::new(
        Layout::Ratings,
        Metadata { label_range: options.label_range, ..Metadata::default() },
    );
    let table = Table::read(path, &[FILE_NAMES[0], "subject", NAMES.arousal, NAMES.valence])?;
    let columns = Columns::of(table, &options.roles);
    let table = columns.table();
    let sheet = Sheet::new(&columns, listing.scale(), options.hold_labels)?;
    let names = Names::new(root, recordings);
    listing.warnings.extend(sheet.labels.notes());
    if sheet.subject.is_none() {
        listing.warnings.push(format!(
            "{}: it has no `subject` column, so each file counts as another person",
            path.display()
        ));
    }
    let mut rows_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut unknown = HashSet::new();
    for row in 0..table.rows() {
        let name = table.text(row, sheet.file)?;
        match names.find(name) {
            Ok(recording) => rows_of.entry(recording).or_default().push(row),
            Err(cause) if unknown.insert(name) => listing.problems.push(table.error(row, cause)),
            Err(_) => {}
        }
    }
    for (&recording, rows) in &rows_of {
        listing.entries.extend(sheet.entries(&recordings[recording], rows)?);
    }
    if sheet.time.is_some() && !rows_of.is_empty() && rows_of.values().all(|rows| rows.len() == 1) {
        return Err(Problem::new(
            ErrorKind::Column,
            path,
            "it has `time`, but only one rating for each file; for a label a video, delete that column",
        ));
    }
    if sheet.has_whole_minutes_only() {
        listing.warnings.push(format!("{}: all its times are whole minutes. A spreadsheet stores 0:05 as 5 minutes; for 5 seconds, type 5", path.display()));
    }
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
    file: usize,
    subject: Option<usize>,
    labels: LabelCells<'a>,
    stretch: Option<[usize; 2]>,
    time: Option<(usize, TimeUnit)>,
    holds: bool,
}

impl<'a> Sheet<'a> {
    fn new(columns: &'a Columns, scale: LabelScale, holds: bool) -> Result<Self, Problem> {
        let table = columns.table();
        let (start, end) =
            (["start", "start_time", "onset"], ["end", "end_time", "offset", "stop"]);
        let stretch = match table.find(&start)?.or(table.find(&end)?) {
            Some(_) => Some([table.require(&start)?, table.require(&end)?]),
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
        Ok(Self {
            table,
            file: file.map_or_else(|| table.require(&FILE_NAMES), Ok)?,
            subject: table.find(&["subject", "participant", "person"])?,
            labels: LabelCells::of_both(columns, scale)?,
            stretch,
            time,
            holds,
        })
    }

    /// One clip, one bag, or a bag for each stretch.
    fn entries(
        &self,
        (id, path): &(String, PathBuf),
        rows: &[usize],
    ) -> Result<Vec<Entry>, Problem> {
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
            entry.stretch = self.stretch(row)?;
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
        })
    }

    /// Of the cells that a spreadsheet stored as times, if there are any.
    fn has_whole_minutes_only(&self) -> bool {
        let columns = self.stretch.into_iter().flatten().chain(self.time.map(|(column, _)| column));
        let cells = columns.flat_map(|column| {
            (0..self.table.rows()).filter_map(move |row| self.table.text(row, column).ok())
        });
        let mut clocks = cells.filter(|text| text.contains(':')).peekable();
        clocks.peek().is_some() && clocks.all(|text| text.ends_with(":00.000"))
    }

    /// An empty `start` or `end` is that of the recording.
    fn stretch(&self, row: usize) -> Result<Option<Range<f64>>, Problem> {
        let Some([start, end]) = self.stretch else { return Ok(None) };
        match (
            self.seconds(row, (start, TimeUnit::Seconds))?,
            self.seconds(row, (end, TimeUnit::Seconds))?,
        ) {
            (None, None) => Ok(None),
            (start, end) => Some(start.unwrap_or(0.0)..end.unwrap_or(f64::INFINITY))
                .filter(|stretch| !stretch.is_empty())
                .map(Some)
                .ok_or_else(|| self.table.error(row, "`end` is not after `start`")),
        }
    }

    fn series(&self, rows: &[usize], clock: (usize, TimeUnit)) -> Result<Labels, Problem> {
        let rating = |&row: &usize| {
            let time = self
                .seconds(row, clock)?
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

    /// From the start of the recording.
    fn seconds(
        &self,
        row: usize,
        (column, unit): (usize, TimeUnit),
    ) -> Result<Option<f64>, Problem> {
        let text = self.table.text(row, column)?;
        let seconds = self.table.seconds(row, column, unit)?;
        match seconds {
            0.0..=1e9 => Ok(Some(seconds)),
            _ if seconds.is_nan() => Ok(None),
            _ => Err(self.table.error(
                row,
                format!("`{text}` is no time; write seconds from the start, m:ss or h:mm:ss"),
            )),
        }
    }
}
