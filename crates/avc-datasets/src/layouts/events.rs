//! A study's events: named stretches of its recordings.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::wording::some_of;
use avc_features::Table;
use avc_jobs::{Message, message};

use super::file_names::{FILE_NAMES, Names};
use super::{Pick, times};
use crate::{ErrorKind, Problem};

const EVENT_NAMES: [&str; 6] = ["event", "condition", "trial_type", "phase", "label", "name"];

/// A named stretch of one recording.
#[derive(Clone, Debug, PartialEq)]
pub struct StudyEvent {
    /// Several may share one.
    pub name: String,
    /// From its start up to its end, which is infinite if it lasts as long as the recording.
    pub seconds: Range<f64>,
    /// The one person of the recording whom it is about. `None` for everybody.
    pub person: Option<usize>,
}

/// What a table of `file,start,end,event` says of some recordings.
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// Each recording's, in the table's order.
    pub of_recordings: Vec<Vec<StudyEvent>>,
    /// What does not match.
    pub warnings: Vec<Message>,
}

impl Events {
    /// The `recordings` are ids and paths below `root`. Without a `file` column, each has all the events.
    /// If it `picks_people`, a `person` column limits a row to the person of that number.
    ///
    /// # Errors
    /// If the table cannot be read or lacks a column, if a row has a bad time, no event or an
    /// ambiguous file, or repeats another, or if no recording has an event.
    pub fn read(
        path: &Path,
        root: &Path,
        recordings: &[(String, PathBuf)],
        picks_people: bool,
    ) -> Result<Self, Problem> {
        let table = Table::read(path, &["file", "start", "end", "event", "onset", "duration"])?;
        let start = table.require(&times::START)?;
        let duration =
            table.find(&["duration"])?.filter(|_| matches!(table.find(&times::END), Ok(None)));
        let end_or_duration = match duration {
            Some(column) => column,
            None => table.require(&times::END)?,
        };
        let stretch = [start, end_or_duration];
        let event = table.require(&EVENT_NAMES)?;
        let file = table.find(&FILE_NAMES)?;
        if file.is_none() && table.names().iter().filter(|name| !name.is_empty()).count() > 3 {
            // Another column may be the one that tells the recordings apart.
            table.require(&FILE_NAMES)?;
        }
        let person = table.find(&["person"])?.filter(|_| picks_people);
        times::check_minutes(&table, stretch.into_iter())?;
        let names = Names::new(root, recordings);
        let mut of_recordings = vec![Vec::new(); recordings.len()];
        let mut unknown = BTreeSet::new();
        let mut seen = HashSet::new();
        for row in 0..table.rows() {
            let name = table.text(row, event);
            let seconds = match duration {
                Some(_) => times::lasting(&table, row, stretch)?,
                None => times::stretch(&table, row, stretch)?.unwrap_or(0.0..f64::INFINITY),
            };
            if name.is_empty() {
                return Err(table.error(row, "`event` is empty"));
            }
            let mut concerned = 0..recordings.len();
            if let Some(column) = file {
                let written = table.text(row, column);
                if names.is_unknown(written) {
                    unknown.insert(written.to_owned());
                    continue;
                }
                let recording = names.find(written).map_err(|cause| table.error(row, cause))?;
                concerned = recording..recording + 1;
            }
            let text = person.map_or("", |column| table.text(row, column));
            let person = match Pick::parse(text) {
                Some(Pick::Number(number)) => Some(number),
                _ if text.is_empty() => None,
                _ => {
                    let cause = format!(
                        "`person` is `{text}`; write their number, or nothing for everybody"
                    );
                    return Err(table.error(row, cause));
                }
            };
            let key =
                (concerned.start, person, name, seconds.start.to_bits(), seconds.end.to_bits());
            if !seen.insert(key) {
                let cause = format!("it repeats an earlier row of `{name}`; keep one");
                return Err(table.error(row, cause));
            }
            for events in &mut of_recordings[concerned] {
                events.push(StudyEvent { name: name.to_owned(), seconds: seconds.clone(), person });
            }
        }

        let unknown = Vec::from_iter(unknown);
        let without = recordings.iter().zip(&of_recordings).filter(|(_, events)| events.is_empty());
        let without: Vec<String> = without.map(|((id, _), _)| id.clone()).collect();
        if without.len() == recordings.len() {
            let others = if unknown.is_empty() {
                String::new()
            } else {
                format!("; it names {}", some_of(&unknown))
            };
            let cause = format!("it has no event for {}{others}", some_of(&without));
            return Err(Problem::new(ErrorKind::Mismatch, path, cause));
        }
        let mut warnings = Vec::new();
        if !without.is_empty() {
            warnings.push(message!(
                "{}: it has no event for {}",
                path.display(),
                some_of(&without)
            ));
        }
        if !unknown.is_empty() {
            let unknown = some_of(&unknown);
            warnings.push(message!("{}: its rows for {unknown} match no input", path.display()));
        }
        Ok(Self { of_recordings, warnings })
    }
}
