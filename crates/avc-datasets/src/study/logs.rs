//! A folder of logs, and which recordings each is named after.

use std::path::{Path, PathBuf};

use avc_features::{has_extension, list_folder};

use crate::{ErrorKind, Problem};

const DEPTH: usize = 4;
/// Words of a log's name that say what it is, and not whose.
const KINDS: [&str; 7] = ["events", "event", "log", "markers", "annotations", "beh", "trials"];

/// The tables in a folder and below it. If some are named `events`, as in BIDS, then only those and the `participants`.
pub(super) fn tables_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let mut tables = Vec::new();
    let mut level = vec![folder.to_owned()];
    for _ in 0..=DEPTH {
        for folder in std::mem::take(&mut level) {
            for (_, path) in list_folder(&folder)? {
                if path.is_dir() {
                    level.push(path);
                } else if ["csv", "tsv", "txt", "xlsx"].iter().any(|own| has_extension(&path, own))
                {
                    tables.push(path);
                }
            }
        }
    }
    let ends_in =
        |path: &Path, word: &str| words_of(stem_of(path)).last().is_some_and(|last| last == word);
    if tables.iter().any(|path| ends_in(path, "events")) {
        tables.retain(|path| ends_in(path, "events") || ends_in(path, "participants"));
    }
    if tables.is_empty() {
        return Err(Problem::new(ErrorKind::Format, folder, "it has no table of events"));
    }
    tables.sort();
    Ok(tables)
}

/// The place of the log that is named after a recording: all words of its name are among the recording's, in their order.
/// Of several, it is the one with the most, and then the one that shares the most folders. Paths are below their roots.
pub(super) fn log_of(recording: &Path, logs: &[&Path]) -> Result<Option<usize>, String> {
    let own = words_of(&recording.with_extension("").to_string_lossy());
    let folders = |path: &Path| {
        Vec::from_iter(path.parent().into_iter().flatten().map(|name| name.to_ascii_lowercase()))
    };
    let fit = |log: &Path| {
        let mut words = words_of(stem_of(log));
        words.retain(|word| !KINDS.contains(&word.as_str()));
        if words.is_empty() {
            words = words_of(&log.parent()?.to_string_lossy());
        }
        let mut rest = own.iter();
        let shared_folders =
            folders(log).iter().filter(|name| folders(recording).contains(name)).count();
        words
            .iter()
            .all(|word| rest.any(|own| own == word))
            .then_some((words.len(), shared_folders))
    };
    let fits: Vec<_> = logs.iter().map(|log| fit(log)).collect();
    let Some(best) = fits.iter().flatten().max() else { return Ok(None) };
    let mut places = (0..logs.len()).filter(|&place| fits[place].as_ref() == Some(best));
    match (places.next(), places.next()) {
        (Some(one), Some(other)) => Err(format!(
            "both {} and {} are named after {}; keep one",
            logs[one].display(),
            logs[other].display(),
            recording.display()
        )),
        (found, _) => Ok(found),
    }
}

/// What a BIDS name such as `sub-01_task-talk_video.mp4` says: each key with its value. Other names say nothing.
pub(super) fn entities(recording: &Path) -> Vec<(&str, &str)> {
    let stem = stem_of(recording);
    let parts = stem.split('_').filter(|_| stem.starts_with("sub-"));
    parts.filter_map(|part| part.split_once('-')).collect()
}

/// The subject in a BIDS name: `sub-01` for `sub-01_task-talk_video.mp4`.
pub fn bids_subject(recording: &Path) -> Option<String> {
    let (_, label) = entities(recording).into_iter().find(|&(key, _)| key == "sub")?;
    Some(format!("sub-{label}"))
}

fn stem_of(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// A hyphen binds, as in `sub-01`, except before a word for the kind of file.
fn words_of(name: &str) -> Vec<String> {
    let mut name = name.to_lowercase();
    for kind in KINDS {
        if let Some(rest) = name.strip_suffix(&format!("-{kind}")) {
            name = format!("{rest}_{kind}");
        }
    }
    name.split(['_', ' ', '.', '/', '\\'])
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_gets_the_log_that_is_named_most_like_it() {
        let logs = [
            "task-a_events.tsv",
            "sub-01/beh/sub-01_task-a_events.tsv",
            "p2/events.csv",
            "p1-events.csv",
            "x/p3.csv",
            "y/p3.csv",
        ]
        .map(Path::new);
        let found = |recording: &str| log_of(recording.as_ref(), &logs);
        assert_eq!(found("sub-01/video/sub-01_task-a_video.mp4"), Ok(Some(1)));
        assert_eq!(found("sub-010_task-a.mp4"), Ok(Some(0)));
        assert_eq!(found("P2/camera.mp4"), Ok(Some(2)));
        assert_eq!(found("p1.mp4"), Ok(Some(3)));
        assert_eq!(found("p11.mp4"), Ok(None));
        assert_eq!(found("y/p3.mp4"), Ok(Some(5)));
        assert!(found("p3.mp4").is_err());
    }
}
