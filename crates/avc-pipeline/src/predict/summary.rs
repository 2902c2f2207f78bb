//! A row of statistics for each file, person and event.

use std::ops::Range;
use std::path::Path;

use avc_core::Av;
use avc_datasets::StudyEvent;
use avc_features::{Cell, write_table};
use avc_jobs::{FileError, Observer, message, set, setting, warn};

use crate::{Error, Estimates};

/// The event of a file for which no table names any.
const WHOLE_FILE: &str = "all";

/// The statistics of one dimension's usable frames. Each is `None` where they are too few.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Statistics {
    pub(super) mean: Option<f64>,
    /// Over n - 1.
    pub(super) deviation: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    /// The slope of the least-squares line, per second.
    slope: Option<f64>,
}

impl Statistics {
    /// The statistics of pairs of a time `t`, which may be NaN, and a value `v`:
    ///
    /// ```text
    /// deviation = sqrt(sum((v - mean(v))^2) / (n - 1))
    /// slope     = sum((t - mean(t)) * (v - mean(v))) / sum((t - mean(t))^2)
    /// ```
    fn of(points: &[(f64, f64)]) -> Self {
        let count = points.len() as f64;
        let values = || points.iter().map(|&(_, value)| value);
        let mean = values().sum::<f64>() / count;
        let mean_time = points.iter().map(|(time, _)| time).sum::<f64>() / count;
        let squares: f64 = values().map(|value| (value - mean).powi(2)).sum();
        let time_squares: f64 = points.iter().map(|(time, _)| (time - mean_time).powi(2)).sum();
        let products: f64 =
            points.iter().map(|(time, value)| (time - mean_time) * (value - mean)).sum();
        let defined = |value: f64| (value.is_finite() && !points.is_empty()).then_some(value);
        Self {
            mean: defined(mean),
            deviation: defined((squares / (count - 1.0)).sqrt()),
            min: values().reduce(f64::min),
            max: values().reduce(f64::max),
            slope: defined(products / time_squares),
        }
    }

    /// Without a baseline there is no level to give.
    fn relative_to(self, baseline: Option<f64>) -> Self {
        let shifted = |level: Option<f64>| Some(level? - baseline?);
        Self { mean: shifted(self.mean), min: shifted(self.min), max: shifted(self.max), ..self }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    file: String,
    pub(super) person: usize,
    pub(super) event: String,
    pub(super) start: Option<f64>,
    pub(super) end: Option<f64>,
    frames: usize,
    usable_frames: usize,
    pub(super) statistics: Av<Statistics>,
    baseline: Av<Option<f64>>,
}

impl Row {
    pub(super) fn usable_share(&self) -> Option<f64> {
        (self.frames > 0).then(|| self.usable_frames as f64 / self.frames as f64)
    }
}

pub(super) fn is_named(event: &StudyEvent, name: &str) -> bool {
    event.name.to_lowercase() == name.trim().to_lowercase()
}

/// One file's rows, by person and then in the events' order.
pub(super) fn rows(
    file: &str,
    estimates: &Estimates,
    events: Option<&[StudyEvent]>,
    baseline: Option<&str>,
    observer: Observer,
) -> Result<Vec<Row>, Error> {
    let times = estimates.times();
    if events.is_some() && times.is_none() {
        return Err(Error::Unsuitable(message!(
            "{file}: it has no times for {}; {}",
            setting("events"),
            set("fps")
        )));
    }
    let length = times.and_then(length_of);
    let whole = [StudyEvent { name: WHOLE_FILE.into(), seconds: 0.0..f64::INFINITY, person: None }];
    let events = events.unwrap_or(&whole);
    let frames_of = |event: &StudyEvent| estimates.frames_within(&event.seconds);
    for event in events {
        let Range { start, end } = event.seconds;
        let length = length.unwrap_or_default();
        let frames = frames_of(event).len();
        if frames == 0 || (end.is_finite() && end > length + 1.0) {
            warn(
                observer,
                message!(
                    "{file}: it lasts {length:.2} s, and has {frames} frames of `{}`, from {start} \
                     s to {end} s",
                    event.name
                ),
            );
        }
    }

    let mut rows = Vec::new();
    for person in 0..estimates.people.len() {
        let usable_in = |(place, event): (usize, &StudyEvent)| {
            estimates.usable_in(person, place, &event.seconds)
        };
        let own_events = || {
            events
                .iter()
                .enumerate()
                .filter(|(_, event)| event.person.is_none_or(|own| own == person))
        };
        let mut level = Av::default();
        if let Some(name) = baseline {
            let stretches = own_events().filter(|(_, event)| is_named(event, name));
            let mut own: Vec<(usize, Av)> = stretches.flat_map(usable_in).collect();
            own.sort_by_key(|(frame, _)| *frame);
            own.dedup_by_key(|(frame, _)| *frame);
            level = statistics_of(&own, times).map(|statistics| statistics.mean);
            if own.is_empty() && !events.is_empty() {
                warn(
                    observer,
                    message!(
                        "{file}: person {person} has no usable frame in `{name}`, so their levels \
                         are left empty"
                    ),
                );
            }
        }
        for (place, event) in own_events() {
            let usable = usable_in((place, event));
            let mut statistics = statistics_of(&usable, times);
            if baseline.is_some() {
                statistics = statistics.zip(level).map(|(own, level)| own.relative_to(level));
            }
            let Range { start, end } = event.seconds;
            rows.push(Row {
                file: file.to_owned(),
                person,
                event: event.name.clone(),
                start: times.map(|_| start),
                end: if end.is_finite() { Some(end) } else { length },
                frames: frames_of(event).len(),
                usable_frames: usable.len(),
                statistics,
                baseline: level,
            });
        }
    }
    Ok(rows)
}

/// The last frame lasts as long as the others do on average.
fn length_of(times: &[f64]) -> Option<f64> {
    let first = times.first()?;
    let last = times.last()?;
    let mean_step = (last - first) / (times.len() - 1).max(1) as f64;
    let length = last + mean_step;
    Some((length * 1e3).round() / 1e3)
}

fn statistics_of(usable: &[(usize, Av)], times: Option<&[f64]>) -> Av<Statistics> {
    let points = usable.iter().map(|&(frame, estimate)| {
        let time = times.map_or(f64::NAN, |times| times[frame]);
        estimate.map(|value| (time, f64::from(value)))
    });
    points.collect::<Av<Vec<(f64, f64)>>>().map(|points| Statistics::of(&points))
}

/// What is undefined is an empty cell, which R and pandas both read as missing.
pub(super) fn write<'a>(
    out: &Path,
    rows: impl Iterator<Item = &'a Row>,
    has_baseline: bool,
    model: Option<&str>,
) -> Result<(), FileError> {
    let mut header =
        ["file", "person", "event", "start", "end", "frames", "usable_frames", "usable_share"]
            .map(String::from)
            .to_vec();
    for dimension in ["arousal", "valence"] {
        for figure in ["mean", "sd", "min", "max", "slope"] {
            header.push(format!("{dimension}_{figure}"));
        }
        if has_baseline {
            header.push(format!("{dimension}_baseline"));
        }
    }
    header.extend(model.map(|_| "model".into()));
    let cells = |row: &Row| {
        let mut cells: Vec<Cell> =
            vec![row.file.as_str().into(), row.person.into(), row.event.as_str().into()];
        cells.extend([row.start, row.end].map(Cell::from));
        cells.extend([row.frames.into(), row.usable_frames.into(), row.usable_share().into()]);
        for (_, (own, baseline)) in row.statistics.zip(row.baseline).named() {
            let cell = |figure: Option<f64>| Cell::from(figure.map(|value| value as f32));
            cells.extend([own.mean, own.deviation, own.min, own.max, own.slope].map(cell));
            if has_baseline {
                cells.push(cell(baseline));
            }
        }
        cells.extend(model.map(Cell::from));
        cells
    };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    write_table(out, &header, rows.map(cells))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are from NumPy's `mean`, `std(ddof=1)` and `polyfit`.
    #[test]
    fn statistics_match_numpy_and_are_missing_where_undefined() {
        let found = Statistics::of(&[(0.0, 0.5), (0.5, -0.25), (2.0, 1.0), (2.25, 0.125)]);
        let figures = [found.mean, found.deviation, found.min, found.max, found.slope];
        let expected = [0.34375, 0.53400023, -0.25, 1.0, 0.14255319];
        approx::assert_abs_diff_eq!(
            &figures.map(Option::unwrap)[..],
            &expected[..],
            epsilon = 1e-8
        );
        assert_eq!(Statistics::of(&[]), Statistics::default());
        let single = Statistics::of(&[(1.0, 0.5)]);
        assert_eq!((single.mean, single.deviation, single.slope), (Some(0.5), None, None));
    }
}
