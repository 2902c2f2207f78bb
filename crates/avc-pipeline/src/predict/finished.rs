//! The record of a video that is done, from which a folder of predictions resumes.

use std::path::Path;

use avc_jobs::{Message, Observer, Output, read_versioned_json, sha256_of, warn, write_json};
use serde::{Deserialize, Serialize};

use super::task::Task;
use super::who::WhoIsWho;
use crate::estimates::Steps;
use crate::recordings::kept_name;
use crate::{Engine, Error, Estimates};

const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Finished {
    /// Version 1 does not state it.
    version: Option<u64>,
    table_sha256: String,
    /// The annotated video that goes with that table.
    annotated: Option<String>,
    #[serde(serialize_with = "Message::store_all")]
    warnings: Vec<Message>,
    /// The seconds of the events that were pooled, and the estimates in them.
    #[serde(default)]
    events: Vec<String>,
    #[serde(default)]
    pooled: Vec<Vec<Steps>>,
    #[serde(default)]
    pictures: Vec<usize>,
    /// The name of each person in the annotated video.
    #[serde(default)]
    subjects: Vec<Option<String>>,
    /// Whether the annotated video shows 3D faces in place of the picture.
    #[serde(default)]
    hides_faces: bool,
    #[serde(default)]
    picture_size: Option<[u32; 2]>,
}

impl Finished {
    /// `None` if there is none that can be read.
    pub(super) fn read(path: &Path) -> Option<Self> {
        read_versioned_json(path, VERSION).ok()
    }

    pub(super) fn is_version_1(&self) -> bool {
        self.version.is_none()
    }

    /// Whether this is its table or its annotated video, as they were written.
    pub(super) fn lists(&self, path: &Path) -> bool {
        (self.annotated.is_some() && self.annotated == annotated_name(path))
            || sha256_of(path).is_ok_and(|hash| hash == self.table_sha256)
    }
}

/// It changes if the file does.
fn annotated_name(path: &Path) -> Option<String> {
    Some(kept_name(path, path.parent().filter(|_| path.exists())?, ""))
}

fn pooled_events(task: &Task, engine: &Engine) -> Vec<String> {
    let events = task.event_seconds();
    let pooled = events.iter().filter(|_| engine.pools_events(&events));
    pooled.map(|seconds| format!("{}..{}", seconds.start, seconds.end)).collect()
}

/// It is empty if there is no annotated video, or nobody has a name.
fn subjects_in(task: &Task, estimates: &Estimates) -> Vec<Option<String>> {
    if task.annotated.is_none() || task.events.iter().all(|event| event.subject.is_none()) {
        return Vec::new();
    }
    WhoIsWho::of(estimates, &task.events).people.into_iter().map(|person| person.subject).collect()
}

pub(super) fn write(task: &Task, engine: &Engine, estimates: &Estimates) -> Result<(), Error> {
    let Some((record, table)) = task.record.as_ref().zip(task.table.as_ref()) else {
        return Ok(());
    };
    let shareable = |warning: &Message| warning.without_folders_of(&[&task.input]);
    let finished = Finished {
        version: Some(VERSION),
        table_sha256: sha256_of(table.path())?,
        annotated: task.annotated.as_ref().and_then(|video| annotated_name(video.path())),
        warnings: estimates.warnings.iter().map(shareable).collect(),
        events: pooled_events(task, engine),
        pooled: estimates.pooled.clone(),
        pictures: estimates.pictures.clone(),
        subjects: subjects_in(task, estimates),
        hides_faces: task.hides_faces,
        picture_size: estimates.frames.size,
    };
    Ok(write_json(record, &finished)?)
}

/// The estimates of an earlier run, if its files are all there and still hold. The observer hears its warnings.
pub(super) fn read(
    task: &Task,
    engine: &Engine,
    observer: Observer,
) -> Result<Option<Estimates>, Error> {
    let Some(table) = &task.table else { return Ok(None) };
    let Some(record) = task.record.as_deref().and_then(Finished::read) else { return Ok(None) };
    // Version 1 followed one face, and streamed, in other ways than today.
    let is_outdated = record.is_version_1() && !engine.predicts_everyone_offline();
    let is_whole = task.outputs().map(Output::path).all(|path| record.lists(path));
    let is_drawn_otherwise = task.annotated.is_some() && record.hides_faces != task.hides_faces;
    if is_outdated
        || !is_whole
        || is_drawn_otherwise
        || record.events != pooled_events(task, engine)
    {
        return Ok(None);
    }

    let mut table = Estimates::read_table(table.path(), &task.input, engine.extra_names())?;
    table.frames.size = record.picture_size;
    let Finished { warnings, pooled, pictures, subjects, .. } = record;
    let estimates = Estimates { warnings, pooled, pictures, ..table };
    if task.annotated.is_some() && subjects != subjects_in(task, &estimates) {
        return Ok(None);
    }
    estimates.warnings.iter().for_each(|warning| warn(observer, warning));
    Ok(Some(estimates))
}
