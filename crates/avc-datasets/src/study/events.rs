//! A study's events: named stretches of its recordings, with whom they are about and what else the lab noted.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use avc_features::person_key;
use avc_jobs::{Message, message};

use super::event_table::{EventTable, Stated};
use super::{Names, Pick, logs};
use crate::wording::some_of;
use crate::{ErrorKind, Problem};

/// A named stretch of one recording, or what holds for all of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StudyEvent {
    /// Several may share one. It is `None` for a row without an event or times, which only describes the recording or
    /// one of its people.
    pub name: Option<String>,
    /// From its start up to its end, which is infinite if it lasts as long as the recording.
    pub seconds: Range<f64>,
    /// The one person of the recording whom it is about. `None` for everybody.
    pub person: Option<Pick>,
    /// That person's name.
    pub subject: Option<String>,
    /// Its other cells that are not empty, by their column's place in [`Events::columns`].
    pub cells: BTreeMap<usize, String>,
}

/// What a study's tables say of its recordings.
///
/// ```
/// use avc_datasets::Events;
/// # let folder = tempfile::tempdir()?;
/// # let (root, log) = (folder.path(), folder.path().join("events.tsv"));
///
/// std::fs::write(&log, "onset\tduration\ttrial_type\tgroup\n2\t3\ttalk\tcontrol\n")?;
/// let recordings = [("ann".to_owned(), root.join("ann.mp4"))];
/// let events = Events::read(&log, root, &recordings, false, Some(0.5))?;
/// assert_eq!(events.of_recordings[0][0].seconds, 2.5..5.5);
/// assert_eq!(events.columns, ["group"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Events {
    /// Each recording's, in the tables' order.
    pub of_recordings: Vec<Vec<StudyEvent>>,
    /// The names of the other columns, such as `condition`.
    pub columns: Vec<String>,
    /// Each subject's cells in a table that has no files or times, by their [`person_key`].
    pub of_subjects: HashMap<String, BTreeMap<usize, String>>,
    /// The tables that were read.
    pub sources: Vec<PathBuf>,
    /// What does not match, or is left out.
    pub warnings: Vec<Message>,
}

impl Events {
    /// Reads a table, or a folder of them. The `recordings` are ids and paths below `root`. A row is of the recording
    /// in its `file` column. Without one, a lone table is of every recording, and one in a folder of those that it is
    /// named after. If it `picks_people`, a `person` column limits a row to that person. `offset` is added to all times.
    ///
    /// # Errors
    /// If a table cannot be read, if a row has a bad time or an ambiguous file, or repeats another, or if no
    /// recording has an event.
    pub fn read(
        path: &Path,
        root: &Path,
        recordings: &[(String, PathBuf)],
        picks_people: bool,
        offset: Option<f64>,
    ) -> Result<Self, Problem> {
        let sources = if path.is_dir() { logs::tables_in(path)? } else { vec![path.to_owned()] };
        let mut reader = Reader {
            events: Self { of_recordings: vec![Vec::new(); recordings.len()], ..Self::default() },
            names: Names::new(root, recordings),
            picks_people,
            offset,
            unknown: BTreeSet::new(),
            instants: BTreeSet::new(),
        };
        let below_root =
            |(_, path): &(String, PathBuf)| path.strip_prefix(root).unwrap_or(path).to_owned();
        let recording_paths: Vec<PathBuf> = recordings.iter().map(below_root).collect();
        let named_after = path
            .is_dir()
            .then(|| recordings_of_logs(path, &sources, &recording_paths))
            .transpose()?;
        for (place, source) in sources.iter().enumerate() {
            reader.add_table(source, named_after.as_ref().map(|own| &own[place][..]))?;
        }
        reader.add_entities(&recording_paths);
        reader.warn_of_the_rest(path, recordings)?;
        Ok(Self { sources, ..reader.events })
    }

    /// Whether a folder has logs whose names end in `events`, as in BIDS.
    pub fn lie_in(folder: &Path) -> bool {
        let is_log = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with("events"))
        };
        logs::tables_in(folder).is_ok_and(|tables| tables.iter().any(is_log))
    }

    /// Whether this names the column of events, as `event` and `trial_type` do.
    pub fn is_name_of_events(column: &str) -> bool {
        let column = avc_features::squeezed(column);
        super::event_names::EVENT_NAMES.iter().any(|name| avc_features::squeezed(name) == column)
    }

    /// The place of the column of this name, in any letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|own| person_key(own) == person_key(name))
    }

    fn column_or_new(&mut self, name: &str) -> usize {
        self.column(name).unwrap_or_else(|| {
            self.columns.push(name.to_owned());
            self.columns.len() - 1
        })
    }
}

/// For each log, the places of the recordings that it is named after.
fn recordings_of_logs(
    folder: &Path,
    logs: &[PathBuf],
    recordings: &[PathBuf],
) -> Result<Vec<Vec<usize>>, Problem> {
    let logs: Vec<&Path> = logs.iter().map(|log| log.strip_prefix(folder).unwrap_or(log)).collect();
    let mut named_after = vec![Vec::new(); logs.len()];
    for (place, recording) in recordings.iter().enumerate() {
        let found = logs::log_of(recording, &logs);
        if let Some(log) =
            found.map_err(|cause| Problem::new(ErrorKind::Mismatch, folder, cause))?
        {
            named_after[log].push(place);
        }
    }
    Ok(named_after)
}

struct Reader<'a> {
    events: Events,
    names: Names<'a>,
    picks_people: bool,
    offset: Option<f64>,
    /// The files and logs that are of none of the recordings.
    unknown: BTreeSet<String>,
    instants: BTreeSet<String>,
}

impl Reader<'_> {
    /// `named_after` are the recordings of a log in a folder.
    fn add_table(&mut self, path: &Path, named_after: Option<&[usize]>) -> Result<(), Problem> {
        let own = EventTable::read(path, &self.names, self.picks_people)?;
        let table = own.table();
        let is_a_result = table.find(&["usable_share", "detection_score"])?.is_some();
        if is_a_result && named_after.is_some() {
            return Ok(());
        }
        let all_rows = Vec::from_iter(0..table.rows());
        let columns: Vec<(usize, usize)> = own
            .others()
            .into_iter()
            .map(|(column, name)| (column, self.events.column_or_new(name)))
            .collect();
        let cells_of = |row: usize| {
            let cells =
                columns.iter().map(|&(column, place)| (place, table.plain_text(row, column)));
            BTreeMap::from_iter(cells.filter(|(_, text)| !text.is_empty()))
        };
        let is_of_subjects =
            !own.has_times() && own.people.person.is_none() && own.people.subject.is_some();
        if is_of_subjects && own.file.is_none() && named_after.is_some_and(<[usize]>::is_empty) {
            for row in all_rows {
                let Some(subject) = own.people.subject(table, row) else { continue };
                self.events.of_subjects.insert(person_key(&subject), cells_of(row));
            }
            return Ok(());
        }
        if !own.has_times() && own.file.is_none() && own.people.person.is_none() {
            table.require(&["start"])?;
        }

        for (recording, rows) in self.rows_by_recording(&own, named_after)? {
            let mut seen = HashSet::new();
            let mut events = Vec::new();
            for Stated { row, name, seconds } in
                own.stated(&rows, self.offset, &mut self.events.warnings)?
            {
                let seconds = seconds.unwrap_or(0.0..f64::INFINITY);
                if seconds.is_empty() {
                    self.instants.extend(name.map(|name| format!("`{name}`")));
                    continue;
                }
                let person = own.people.pick(table, row)?;
                let subject = own.people.subject(table, row);
                let key = (
                    name.clone(),
                    person,
                    subject.clone(),
                    [seconds.start, seconds.end].map(f64::to_bits),
                );
                if !seen.insert(key) {
                    let what = name.map_or("this recording".into(), |name| format!("`{name}`"));
                    return Err(
                        table.error(row, format!("it repeats an earlier row of {what}; keep one"))
                    );
                }
                events.push(StudyEvent { name, seconds, person, subject, cells: cells_of(row) });
            }
            self.events.of_recordings[recording].extend(events);
        }
        Ok(())
    }

    fn rows_by_recording(
        &mut self,
        own: &EventTable,
        named_after: Option<&[usize]>,
    ) -> Result<BTreeMap<usize, Vec<usize>>, Problem> {
        let table = own.table();
        let all_rows = || Vec::from_iter(0..table.rows());
        let mut rows_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut unknown = BTreeSet::new();
        for (row, column) in all_rows().into_iter().filter_map(|row| Some((row, own.file?))) {
            match (table.text(row, column), self.names.find_loosely(table.text(row, column))) {
                (_, Some(found)) => {
                    let recording = found.map_err(|cause| table.error(row, cause))?;
                    rows_of.entry(recording).or_default().push(row);
                }
                ("", None) if named_after.is_none() => {
                    return Err(table.error(row, "`file` is empty"));
                }
                (written, None) => _ = unknown.insert(written.to_owned()),
            }
        }
        match named_after {
            // Its `video` column, if it has one, names what was shown.
            Some(recordings) if rows_of.is_empty() && !recordings.is_empty() => {
                rows_of.extend(recordings.iter().map(|&recording| (recording, all_rows())));
            }
            Some(_) if rows_of.is_empty() => {
                self.unknown
                    .insert(table.path().file_name().unwrap_or_default().to_string_lossy().into());
            }
            None if own.file.is_none() => {
                self.check_no_column_names_recordings(own)?;
                rows_of.extend(
                    (0..self.events.of_recordings.len()).map(|recording| (recording, all_rows())),
                );
            }
            _ => self.unknown.append(&mut unknown),
        }
        Ok(rows_of)
    }

    /// Every recording must not get the rows that a column of another name gives to one.
    fn check_no_column_names_recordings(&self, own: &EventTable) -> Result<(), Problem> {
        let table = own.table();
        for (column, name) in own.others() {
            let is_recording = |&row: &usize| {
                let text = table.text(row, column);
                text.parse::<f64>().is_err() && self.names.find_loosely(text).is_some()
            };
            if let Some(row) = (0..table.rows()).find(is_recording) {
                let cause =
                    format!("no column `file`; if `{name}` names the recordings, call it so");
                return Err(table.error(row, cause));
            }
        }
        Ok(())
    }

    /// A BIDS name gives a recording's session, task and run, and its subject if it shows just one.
    fn add_entities(&mut self, recordings: &[PathBuf]) {
        for (place, recording) in recordings.iter().enumerate() {
            let entities = logs::entities(recording);
            if entities.is_empty() || self.events.of_recordings[place].is_empty() {
                continue;
            }
            let mut cells = BTreeMap::new();
            for (key, value) in entities.into_iter().filter(|&(key, _)| key != "sub") {
                cells.insert(self.events.column_or_new(key), value.to_owned());
            }
            let events = &mut self.events.of_recordings[place];
            let subject = logs::bids_subject(recording)
                .filter(|_| !self.picks_people && events.iter().all(|own| own.subject.is_none()));
            events.push(StudyEvent {
                name: None,
                seconds: 0.0..f64::INFINITY,
                person: None,
                subject,
                cells,
            });
        }
    }

    fn warn_of_the_rest(
        &mut self,
        path: &Path,
        recordings: &[(String, PathBuf)],
    ) -> Result<(), Problem> {
        let without = recordings
            .iter()
            .zip(&self.events.of_recordings)
            .filter(|(_, events)| events.is_empty());
        let without: Vec<String> = without.map(|((id, _), _)| id.clone()).collect();
        let [unknown, instants] =
            [&self.unknown, &self.instants].map(|names| Vec::from_iter(names.iter().cloned()));
        let mut causes = Vec::new();
        if !without.is_empty() {
            causes.push(format!("it has no event for {}", some_of(&without)));
        }
        if !unknown.is_empty() {
            causes.push(format!("its rows for {} match no input", some_of(&unknown)));
        }
        if !instants.is_empty() {
            causes
                .push(format!("instants have no length, and are left out: {}", some_of(&instants)));
        }
        if without.len() == recordings.len() {
            return Err(Problem::new(ErrorKind::Mismatch, path, causes.join("; ")));
        }
        self.events
            .warnings
            .extend(causes.iter().map(|cause| message!("{}: {cause}", path.display())));
        Ok(())
    }
}
