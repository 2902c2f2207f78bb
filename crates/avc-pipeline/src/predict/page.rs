//! The report of some recordings: each person's curves, the events and the gaps.

use avc_core::{Av, LabelScale};

use avc_report::{Figure, Page, figure, timeline};

use super::summary::Row;
use super::task::Task;
use super::who::{Participant, WhoIsWho};
use crate::Estimates;

pub(super) const TITLE: &str = "Arousal and valence of each person";
/// Of a crowd, the first so many get curves.
const MOST_CURVES: usize = 40;

pub(super) fn add_notes(page: &mut Page, baseline: Option<&str>, model: Option<&str>) {
    let mut notes = vec![
        "People are numbered from 0 within each file, in order of first appearance. A grey strip \
         marks frames without a usable face; the curves of long recordings are averaged."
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
        let mut figures = Vec::new();
        for (person, observations) in estimates.people.iter().enumerate().take(MOST_CURVES) {
            let mut curve = vec![Av::NAN; estimates.frames()];
            for seen in observations {
                curve[seen.frame] = seen.estimate;
            }
            let Participant { subject, events } = &who.people[person];
            let own = events.iter().map(|&place| &task.events[place]);
            let events = Vec::from_iter(
                own.filter_map(|event| Some((event.name.as_deref()?, event.seconds.clone()))),
            );
            let title = format!("Person {}", name_of(person, subject));
            figures.push(timeline(&title, (axis, &places), &curve, &events, scale));
        }
        let is_cut = estimates.people.len() > MOST_CURVES;
        let cut = if is_cut { format!(", its first {MOST_CURVES} people") } else { String::new() };
        Self { file: file.into(), title: format!("File {file}{cut}"), figures }
    }

    /// With the means of these rows below it.
    pub(super) fn add_to(self, page: &mut Page, rows: &[Row]) {
        page.figures(&self.title, self.figures);

        let header =
            ["event", "person", "start (s)", "end (s)", "usable", "arousal", "SD", "valence", "SD"];
        let line = |row: &Row| {
            let seconds = |time: Option<f64>| time.map_or("-".into(), |time| format!("{time:.2}"));
            let share =
                row.usable_share().map_or("-".into(), |share| format!("{:.0}%", 100.0 * share));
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
