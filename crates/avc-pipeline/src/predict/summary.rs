//! A row of statistics for each file, person and event.

use std::collections::BTreeMap;
use std::ops::Range;

use avc_core::Av;
use avc_datasets::{Events, StudyEvent};
use avc_features::person_key;
use avc_jobs::{Message, message, set, setting};

use super::PredictionJob;
use super::curve::Curve;
use super::statistics::Statistics;
use super::task::Task;
use super::who::{Participant, WhoIsWho};
use crate::{Error, Estimates};

/// The event of a file for which no table names any.
const WHOLE_FILE: &str = "all";
const ALL_SECONDS: Range<f64> = 0.0..f64::INFINITY;

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) file: String,
    pub(super) person: usize,
    pub(super) subject: Option<String>,
    pub(super) is_picture: bool,
    pub(super) event: String,
    pub(super) start: Option<f64>,
    pub(super) end: Option<f64>,
    pub(super) frames: usize,
    pub(super) usable_frames: usize,
    pub(super) statistics: Av<Statistics>,
    pub(super) baseline: Av<Option<f64>>,
    /// The mean of each of the engine's extras.
    pub(super) extras: Vec<Option<f32>>,
    /// What else the tables say of it, by the column's place.
    pub(super) cells: BTreeMap<usize, String>,
    /// Only where a report of a comparison needs it.
    pub(super) curve: Option<Curve>,
}

impl Row {
    pub(super) fn usable_share(&self) -> Option<f64> {
        (self.frames > 0).then(|| self.usable_frames as f64 / self.frames as f64)
    }
}

pub(super) fn is_named(event: &StudyEvent, name: &str) -> bool {
    event.name.as_ref().is_some_and(|own| person_key(own) == person_key(name))
}

/// Makes one recording's rows.
pub(super) struct Summariser<'a> {
    pub(super) job: &'a PredictionJob,
    /// `None` without a table of events.
    pub(super) study: Option<&'a Events>,
    pub(super) task: &'a Task,
    pub(super) estimates: &'a Estimates,
}

impl Summariser<'_> {
    /// By person, and then in the events' order.
    pub(super) fn rows(
        &self,
        who: &WhoIsWho,
        warnings: &mut Vec<Message>,
    ) -> Result<Vec<Row>, Error> {
        self.check_times(warnings)?;
        let events = &self.task.events;
        let has_named_events = events.iter().any(|event| event.name.is_some());
        let mut rows = Vec::new();
        for (person, participant) in who.people.iter().enumerate() {
            let baseline = self.baseline_of(person, participant, warnings);
            let described = self.cells_of(participant);
            let row_of = |place: Option<usize>| {
                let mut row = self.row(person, place, baseline);
                row.subject.clone_from(&participant.subject);
                row.is_picture = participant.is_picture;
                row.cells.clone_from(&described);
                row.cells.extend(place.into_iter().flat_map(|place| events[place].cells.clone()));
                row
            };
            let named = participant.events.iter().filter(|&&place| events[place].name.is_some());
            rows.extend(named.map(|&place| row_of(Some(place))));
            if self.study.is_none() || (!has_named_events && !participant.events.is_empty()) {
                rows.push(row_of(participant.events.first().copied()));
            }
        }
        Ok(rows)
    }

    /// What holds for all of a person's events: their subject's cells, and those of the rows that describe them.
    fn cells_of(&self, participant: &Participant) -> BTreeMap<usize, String> {
        let of_subject = self.study.zip(participant.subject.as_ref());
        let of_subject =
            of_subject.and_then(|(study, name)| study.of_subjects.get(&person_key(name)));
        let mut cells = of_subject.cloned().unwrap_or_default();
        let own = participant.events.iter().map(|&place| &self.task.events[place]);
        cells
            .extend(own.filter(|event| event.name.is_none()).flat_map(|event| event.cells.clone()));
        cells
    }

    fn check_times(&self, warnings: &mut Vec<Message>) -> Result<(), Error> {
        let file = &self.task.name;
        let timed = || self.task.events.iter().filter(|event| event.seconds != ALL_SECONDS);
        let Some(length) = self.length() else {
            let cause =
                message!("{file}: it has no times for {}; {}", setting("events"), set("fps"));
            return if timed().next().is_some() { Err(Error::Unsuitable(cause)) } else { Ok(()) };
        };
        let is_whole = self.job.engine.excerpt.is_whole();
        let is_far_too_long =
            |event: &StudyEvent| event.seconds.end - event.seconds.start > 10.0 * length;
        if is_whole
            && timed().any(|event| event.seconds.start > length)
            && timed().all(is_far_too_long)
        {
            return Err(Error::Unsuitable(message!(
                "{file}: it lasts {length:.2} s, and each of its events far longer; if their times \
                 are milliseconds, say so in the header, as in `start_ms`"
            )));
        }
        for event in timed() {
            let Range { start, end } = event.seconds;
            let frames = self.estimates.frames_within(&event.seconds).len();
            if frames == 0 || (end.is_finite() && end > length + 1.0) {
                let name = event.name.as_deref().unwrap_or(WHOLE_FILE);
                let extent = if is_whole { "it lasts" } else { "its excerpt ends at" };
                warnings.push(message!(
                    "{file}: {extent} {length:.2} s, and has {frames} frames of `{name}`, from {start} s to {end} s"
                ));
            }
        }
        Ok(())
    }

    /// The time at which its frames end. The last lasts as long as the others do on average.
    fn length(&self) -> Option<f64> {
        let times = self.estimates.times()?;
        let (first, last) = (times.first()?, times.last()?);
        let mean_step = (last - first) / (times.len() - 1).max(1) as f64;
        let end = (last + mean_step).min(self.job.engine.excerpt.end.unwrap_or(f64::INFINITY));
        Some((end * 1e3).round() / 1e3)
    }

    /// `None` if the job has none.
    fn baseline_of(
        &self,
        person: usize,
        participant: &Participant,
        warnings: &mut Vec<Message>,
    ) -> Option<Av<Option<f64>>> {
        let name = self.job.baseline.as_deref().filter(|_| self.study.is_some())?;
        let events = &self.task.events;
        let places = participant.events.iter().filter(|&&place| is_named(&events[place], name));
        let mut usable: Vec<(usize, Av)> = places
            .flat_map(|&place| self.estimates.usable_in(person, place, &events[place].seconds))
            .collect();
        usable.sort_by_key(|(frame, _)| *frame);
        usable.dedup_by_key(|(frame, _)| *frame);
        if usable.is_empty() && !participant.events.is_empty() {
            warnings.push(message!(
                "{}: person {person} has no usable frame in `{name}`, so their levels are left empty",
                self.task.name
            ));
        }
        Some(self.statistics_of(&usable).map(|statistics| statistics.mean))
    }

    /// Without who it is. `place` is the event's, if there is one.
    fn row(&self, person: usize, place: Option<usize>, baseline: Option<Av<Option<f64>>>) -> Row {
        let event = place.map(|place| &self.task.events[place]);
        let seconds = event.map_or(ALL_SECONDS, |event| event.seconds.clone());
        let frames = self.estimates.frames_within(&seconds);
        let usable = self.estimates.usable_in(person, place.unwrap_or(0), &seconds);
        let mut statistics = self.statistics_of(&usable);
        if let Some(levels) = baseline {
            statistics = statistics.zip(levels).map(|(own, level)| own.relative_to(level));
        }
        let first_read = self.job.engine.excerpt.start.filter(|_| seconds == ALL_SECONDS);
        let start = first_read.unwrap_or(seconds.start);
        let is_drawn = self.job.report.is_some() && self.job.compare.is_some();
        let curve_of = |times: &[f64]| {
            let shift = baseline.map_or(Av::default(), |levels| {
                levels.map(|level| level.unwrap_or(f64::NAN) as f32)
            });
            let points = usable.iter().map(|&(frame, estimate)| {
                (times[frame] - start, estimate.zip(shift).map(|(value, shift)| value - shift))
            });
            Curve::of(&Vec::from_iter(points))
        };
        Row {
            file: self.task.name.clone(),
            person,
            subject: None,
            is_picture: false,
            event: event.and_then(|event| event.name.clone()).unwrap_or(WHOLE_FILE.into()),
            start: self.estimates.times().map(|_| start),
            end: if seconds.end.is_finite() { Some(seconds.end) } else { self.length() },
            frames: frames.len(),
            usable_frames: usable.len(),
            statistics,
            baseline: baseline.unwrap_or_default(),
            extras: self.estimates.mean_extras(person, frames),
            cells: BTreeMap::new(),
            curve: self.estimates.times().filter(|_| is_drawn).map(curve_of),
        }
    }

    fn statistics_of(&self, usable: &[(usize, Av)]) -> Av<Statistics> {
        let points = usable.iter().map(|&(frame, estimate)| {
            let time = self.estimates.times().map_or(f64::NAN, |times| times[frame]);
            estimate.map(|value| (time, f64::from(value)))
        });
        points.collect::<Av<Vec<(f64, f64)>>>().map(|mut points| {
            points.retain(|(_, value)| value.is_finite());
            Statistics::of(&points)
        })
    }
}
