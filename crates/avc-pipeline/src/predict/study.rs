//! What a job's tables say of its recordings. A fault in them shows before the long work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use avc_datasets::Events;
use avc_features::person_key;
use avc_jobs::{Observer, given, message, set, setting, warn, warn_of_idle};

use super::PredictionJob;
use super::compare::Factor;
use super::summary::is_named;
use crate::Error;
use crate::error::neutral_is_one_persons;
use crate::marks::MarksTable;

#[derive(Default)]
pub(super) struct Study {
    /// `None` without a table.
    pub(super) events: Option<Events>,
    pub(super) factor: Option<Factor>,
}

impl Study {
    /// The `recordings`, each an id and a path, lie below `root`.
    pub(super) fn read(
        job: &PredictionJob,
        root: &Path,
        recordings: &[(String, PathBuf)],
        observer: Observer,
    ) -> Result<Self, Error> {
        let events = Self::read_events(job, root, recordings, observer)?;
        check_neutral(job, recordings.len(), events.as_ref())?;
        let factor = match (&job.compare, &events) {
            (Some(column), Some(events)) => {
                Some(Factor::find(column, events, job.baseline.as_deref())?)
            }
            (Some(_), None) => {
                let cause = message!(
                    "{} needs a table of conditions; {}",
                    setting("compare"),
                    set("events")
                );
                return Err(Error::Unsuitable(cause));
            }
            (None, _) => None,
        };
        Ok(Self { events, factor })
    }

    fn read_events(
        job: &PredictionJob,
        root: &Path,
        recordings: &[(String, PathBuf)],
        observer: Observer,
    ) -> Result<Option<Events>, Error> {
        if job.summary.is_none() && job.report.is_none() && job.compare.is_none() {
            let has_use = job.annotate.is_some() || job.engine.neutral.is_some();
            let idle = given([
                ("events", job.events.is_some() && !has_use),
                ("baseline", job.baseline.is_some()),
            ]);
            warn_of_idle(
                observer,
                idle,
                message!("without {} or {}", setting("summary"), setting("report")),
            );
            if !has_use || job.events.is_none() {
                return Ok(None);
            }
        }
        let needs_events = job.compare.is_some() || job.baseline.is_some();
        let beside =
            || (needs_events && recordings.len() > 1 && Events::lie_in(root)).then_some(root);
        let path = job.events.as_deref().or_else(beside);
        let idle = given([("offset", job.offset.is_some() && path.is_none())]);
        warn_of_idle(observer, idle, message!("without {}", setting("events")));

        let marks = path
            .map(|name| MarksTable::named(name, recordings, &job.engine.faces))
            .transpose()?
            .flatten();
        let path = marks.as_ref().map(|marks| marks.path.as_path()).or(path);
        let everyone = job.engine.faces.everyone;
        let events = path
            .map(|path| Events::read(path, root, recordings, everyone, job.offset))
            .transpose()?;
        events
            .iter()
            .flat_map(|events| &events.warnings)
            .for_each(|warning| warn(observer, warning));
        let all = || events.iter().flat_map(|events| &events.of_recordings).flatten();
        if let Some(name) = &job.baseline
            && !all().any(|event| is_named(event, name))
        {
            let known = match all().find_map(|event| event.name.as_ref()) {
                Some(other) => message!("the events have names such as `{other}`"),
                None => message!("name the table of events with {}", setting("events")),
            };
            return Err(Error::Unsuitable(message!(
                "there is no event `{name}` for {}; {known}",
                setting("baseline")
            )));
        }
        Ok(events)
    }
}

/// One neutral face serves several recordings only if the table or the user says that all show one subject.
fn check_neutral(
    job: &PredictionJob,
    recordings: usize,
    events: Option<&Events>,
) -> Result<(), Error> {
    if job.engine.neutral.is_none() || recordings == 1 {
        return Ok(());
    }
    let of_recordings = events.map_or(&[][..], |events| &events.of_recordings);
    let names = of_recordings.iter().flatten().filter_map(|event| event.subject.as_deref());
    let subjects: BTreeSet<String> = names.map(person_key).collect();
    let are_all_named =
        of_recordings.iter().all(|own| own.iter().any(|event| event.subject.is_some()));
    let advice = match subjects.len() {
        1 if are_all_named => return Ok(()),
        0 | 1 if job.same_person => return Ok(()),
        0 | 1 => message!("if all videos show that person, {}", set("same_person")),
        several => message!("the table names {several} subjects"),
    };
    Err(Error::Unsuitable(message!("{}; {advice}", neutral_is_one_persons())))
}
