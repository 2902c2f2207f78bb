//! Words that start and stop something, as in `task_start`, `Stop task` and `picture.started`.

use avc_features::{TimeUnit, squeezed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    Start,
    Stop,
}

const STARTS: [&str; 9] =
    ["start", "started", "starts", "begin", "begins", "began", "onset", "on", "from"];
const STOPS: [&str; 12] = [
    "end", "ended", "ends", "stop", "stopped", "stops", "offset", "off", "finish", "finished",
    "done", "to",
];

impl Edge {
    pub(super) fn named(word: &str) -> Option<Self> {
        let word = squeezed(word);
        if STARTS.contains(&word.as_str()) {
            Some(Self::Start)
        } else {
            STOPS.contains(&word.as_str()).then_some(Self::Stop)
        }
    }
}

/// What a marker starts or stops, by its last or its first word. That is empty for a bare `start`.
pub(super) fn split(marker: &str) -> Option<(&str, Edge)> {
    let is_separator = |letter: char| !letter.is_alphanumeric();
    let marker = marker.trim_end_matches(is_separator);
    let starts = word_starts(marker);
    let (before, last) = marker.split_at(*starts.last()?);
    if let Some(edge) = Edge::named(last) {
        return Some((before.trim_end_matches(is_separator), edge));
    }
    let (first, after) = marker.split_at(*starts.get(1)?);
    Some((after, Edge::named(first)?))
}

/// Like [`split`], for a column's name, which may end in `time` and a unit.
pub(super) fn split_heading(mut name: &str) -> Option<(&str, Edge, TimeUnit)> {
    let mut unit = TimeUnit::Unstated;
    for start in word_starts(name).into_iter().rev() {
        let word = squeezed(&name[start..]);
        match TimeUnit::named(&word) {
            Some(named) => unit = named,
            None if word == "time" => {}
            None => break,
        }
        name = &name[..start];
    }
    split(name).map(|(what, edge)| (what, edge, unit))
}

/// A word starts after anything but a letter or a digit, and at a capital that follows no other.
fn word_starts(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut before = ' ';
    for (place, letter) in text.char_indices() {
        let is_hump = letter.is_uppercase() && !before.is_uppercase();
        if letter.is_alphanumeric() && (!before.is_alphanumeric() || is_hump) {
            starts.push(place);
        }
        before = letter;
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_split_however_they_are_spelled() {
        for marker in ["task_start", "task START", "taskStart", "start: task", "task.started"] {
            assert_eq!(split(marker), Some(("task", Edge::Start)), "{marker}");
        }
        assert_eq!(split("small talk-end"), Some(("small talk", Edge::Stop)));
        assert_eq!(split("app_open"), None);
        assert_eq!(split("friend"), None);
        assert_eq!(
            split_heading("stim_onset_time (ms)"),
            Some(("stim", Edge::Start, TimeUnit::Milliseconds))
        );
    }
}
