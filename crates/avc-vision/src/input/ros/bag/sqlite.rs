//! The SQLite container, ROS 2's default up to Humble.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use tempfile::TempDir;

use super::messages::{Recorded, Stop, Visit, open};
use crate::RosMessage;
use crate::input::is_one_of;

/// What a killed recorder leaves beside its file, with the last messages or the way back to a sound state.
const JOURNALS: [&str; 2] = ["-wal", "-journal"];

impl From<rusqlite::Error> for Stop {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign("SQLite"),
            _ => Self::Damaged(cause.to_string()),
        }
    }
}

pub(super) fn read(path: &Path, visit: Visit) -> Result<(), Stop> {
    let copy = private_copy(path)?;
    let database = match &copy {
        Some(folder) => Connection::open(folder.path().join("bag"))?,
        None => Connection::open_with_flags(
            unchanging_address(path),
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
        )?,
    };
    // Otherwise a file that is shorter than its header says gives nothing at all.
    database.pragma_update(None, "writable_schema", true)?;

    let mut query =
        database.prepare("SELECT id, name, type FROM topics WHERE serialization_format = 'cdr'")?;
    let rows = query.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
    let topics: HashMap<i64, (String, String)> = rows.collect::<Result<_, _>>()?;

    let mut query =
        database.prepare("SELECT topic_id, timestamp, data FROM messages ORDER BY rowid")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (topic, kind) = match topics.get(&row.get(0)?) {
            Some(known) => known,
            None => continue,
        };
        let bytes = row.get_ref(2)?.as_blob().unwrap_or_default();
        visit(Recorded {
            topic,
            log_time: row.get(1)?,
            message: RosMessage { kind, is_cdr: true, bytes },
        })?;
    }
    drop(rows);
    // SQLite reads what is missing of a last page as zeros.
    let page_bytes: i64 = database.pragma_query_value(None, "page_size", |row| row.get(0))?;
    if copy.is_none() && !path.metadata()?.len().is_multiple_of(page_bytes.cast_unsigned()) {
        return Err(Stop::CutOff);
    }
    Ok(())
}

/// A temporary folder with the file `bag`, if the file is compressed or has a journal. Applying that changes the file.
fn private_copy(path: &Path) -> io::Result<Option<TempDir>> {
    let journal = |suffix: &str| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        File::open(name).ok().filter(|file| file.metadata().is_ok_and(|state| state.len() > 0))
    };
    if !is_one_of(path, &["zstd"]) && JOURNALS.iter().all(|suffix| journal(suffix).is_none()) {
        return Ok(None);
    }
    let folder = tempfile::tempdir()?;
    io::copy(&mut open(path)?, &mut File::create(folder.path().join("bag"))?)?;
    for suffix in JOURNALS {
        if let Some(mut file) = journal(suffix) {
            io::copy(&mut file, &mut File::create(folder.path().join(format!("bag{suffix}")))?)?;
        }
    }
    Ok(Some(folder))
}

/// With this address SQLite writes nothing beside the file.
fn unchanging_address(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    format!("file:{escaped}?immutable=1")
}
