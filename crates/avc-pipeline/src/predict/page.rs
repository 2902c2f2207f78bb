//! The report of some recordings: each person's curves, the events and the gaps.

use avc_core::{Av, LabelScale};

use avc_report::{Figure, Lines, Page, Place, figure, head_count, plan, quartiles, timeline};

use super::summary::Row;
use super::task::Task;
use super::who::{Participant, WhoIsWho};
use crate::subjects::living;
use crate::{Estimates, Observation};

pub(super) const TITLE: &str = "Arousal and valence of each person";
/// Of a crowd, the first so many get curves.
const MOST_CURVES: usize = 40;

pub(super) fn add_notes(page: &mut Page, baseline: Option<&str>, model: Option<&str>) {
    let mut notes = vec![
        "People are numbered from 0 within each file, in order of first appearance. The curves of long recordings are \
 averaged. The height of the grey strip is the share of frames without a usable face."
            .to_owned(),
    ];
    if let Some(name) = baseline {
        notes.push(format!(
            "The tables' means are relative to each person's mean in {name}. The curves are not."
        ));
    }
    notes
        .extend(model.map(|name| format!("The estimates are those of the built-in model {name}.")));
    page.paragraphs("How to read it", &notes);
}

/// One recording's curves.
pub(super) struct Section {
    file: String,
    title: String,
    people: Lines,
    figures: Vec<Figure>,
}

impl Section {
    pub(super) fn of(
        task: &Task,
        estimates: &Estimates,
        who: &WhoIsWho,
        scale: LabelScale,
    ) -> Self {
        let numbers = || (0..estimates.frames()).map(|frame| frame as f64).collect();
        let places = estimates.times().map_or_else(numbers, <[f64]>::to_vec);
        let axis = if estimates.times().is_some() { "time (s)" } else { "frame (number)" };
        let file = &task.name;
        let mut figures = Vec::from_iter(plan_of(estimates, who));
        for (person, observations) in estimates.people.iter().enumerate().take(MOST_CURVES) {
            let mut curve = vec![Av::NAN; estimates.frames()];
            for seen in observations {
                curve[seen.frame] = seen.estimate;
            }
            let Participant { subject, events, .. } = &who.people[person];
            let own = events.iter().map(|&place| &task.events[place]);
            let events = Vec::from_iter(
                own.filter_map(|event| Some((event.name.as_deref()?, event.seconds.clone()))),
            );
            let title = format!("Person {}", name_of(person, subject));
            figures.push(timeline(&title, (axis, &places), &curve, &events, scale));
        }
        if estimates.people.len() > 1 && estimates.times().is_some() {
            let mut of_frames = vec![Vec::new(); estimates.frames()];
            for seen in living(estimates.people.len(), &estimates.pictures)
                .flat_map(|person| &estimates.people[person])
                .filter(|seen| seen.estimate.has_value())
            {
                of_frames[seen.frame].push(seen.estimate);
            }
            let counts = Vec::from_iter(of_frames.iter().map(|own| own.len() as f32));
            let means = Vec::from_iter(of_frames.into_iter().map(Av::mean_of_each));
            figures.push(timeline("Mean over people", (axis, &places), &means, &[], scale));
            figures.push(head_count("The people behind that mean", &places, &counts));
        }
        let is_cut = estimates.people.len() > MOST_CURVES;
        let cut = if is_cut { format!(", its first {MOST_CURVES} people") } else { String::new() };
        Self {
            file: file.into(),
            title: format!("File {file}{cut}"),
            people: people_of(estimates, who),
            figures,
        }
    }

    /// With the means of these rows below it.
    pub(super) fn add_to(self, page: &mut Page, rows: &[Row]) {
        page.figures(&self.title, self.figures);
        page.table(&format!("People in {}", self.file), &self.people);

        let header =
            ["event", "person", "start (s)", "end (s)", "usable", "arousal", "SD", "valence", "SD"];
        let line = |row: &Row| {
            let share =
                row.usable_share().map_or(String::new(), |share| format!("{:.0}%", 100.0 * share));
            let mut line = vec![
                row.event.clone(),
                name_of(row.person, &row.subject),
                seconds(row.start),
                seconds(row.end),
                share,
            ];
            for (_, own) in row.statistics.named() {
                line.extend([own.mean, own.deviation].map(figure));
            }
            line
        };
        let mut lines = vec![header.map(String::from).to_vec()];
        lines.extend(rows.iter().map(line));
        page.table(&format!("Means in {}", self.file), &lines);
    }
}

fn name_of(person: usize, subject: &Option<String>) -> String {
    match subject {
        Some(subject) => format!("{person}: {subject}"),
        None => person.to_string(),
    }
}

fn seconds(time: Option<f64>) -> String {
    time.map_or(String::new(), |time| format!("{time:.2}"))
}

/// Each person's median box. `None` for a feature file.
fn plan_of(estimates: &Estimates, who: &WhoIsWho) -> Option<Figure> {
    let place_of = |(person, observations): (usize, &Vec<Observation>)| {
        let median = |value: fn(&Observation) -> f32| {
            let [_, _, median, _, _] =
                quartiles(observations.iter().map(|seen| value(seen).into()).collect())?;
            Some(median)
        };
        Some(Place {
            name: name_of(person, &who.people[person].subject),
            corner: [median(|seen| seen.bounds.x)?, median(|seen| seen.bounds.y)?],
            size: [median(|seen| seen.bounds.width)?, median(|seen| seen.bounds.height)?],
        })
    };
    let size =
        estimates.frames.size.filter(|_| estimates.times().is_some() || estimates.frames() == 1)?;
    let places =
        Vec::from_iter(estimates.people.iter().enumerate().take(MOST_CURVES).filter_map(place_of));
    Some(plan("Where each person usually is", size, &places))
}

fn people_of(estimates: &Estimates, who: &WhoIsWho) -> Lines {
    let header = ["person", "subject", "first seen (s)", "last seen (s)", "in view (s)", "in view"];
    let mut lines = vec![header.map(String::from).to_vec()];
    let time_of = |seen: Option<&Observation>| Some(estimates.times()?[seen?.frame]);
    let length_of = |frame: usize| {
        let times = estimates.times()?;
        let next = (frame + 1).min(times.len() - 1);
        Some(times[next] - times[next.saturating_sub(1)])
    };
    for (person, observations) in estimates.people.iter().enumerate() {
        let picture =
            estimates.pictures.contains(&person).then(|| "a picture, by its stillness".to_owned());
        lines.push(vec![
            person.to_string(),
            who.people[person].subject.clone().or(picture).unwrap_or_default(),
            seconds(time_of(observations.first())),
            seconds(time_of(observations.last())),
            seconds(observations.iter().map(|seen| length_of(seen.frame)).sum()),
            format!("{:.0}%", 100.0 * observations.len() as f64 / estimates.frames() as f64),
        ]);
    }
    lines
}
