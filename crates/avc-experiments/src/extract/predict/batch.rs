//! Several videos into a folder of tables, side by side and resuming.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use avc_core::FileError;
use avc_vision::{Extractor, FaceFinder};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::media::is_video;
use super::results::Results;
use super::{Estimates, PredictedFiles, PredictionJob};
use crate::extract::recordings::{kept_name, search, with_ids};
use crate::extract::stops_every_recording;
use crate::jobs::{DatasetFiles, Job, JobFolder, hex, read_json, side_by_side, write_json};
use crate::{Error, Event, Observer, Shard};

/// The record of a video that is done.
#[derive(Serialize, Deserialize)]
struct Finished {
    table_sha256: String,
    /// The annotated video that goes with that table.
    annotated: Option<String>,
    warnings: Vec<String>,
}

/// One video, and the files that are made of it.
struct Task<'a> {
    video: &'a Path,
    table: PathBuf,
    annotated: Option<PathBuf>,
    record: PathBuf,
}

impl Task<'_> {
    /// Its record, if its files are still those that the record names.
    fn finished(&self) -> Option<Finished> {
        let record: Finished = read_json(&self.record).ok()?;
        if self.annotated.is_some() && record.annotated != Some(self.annotated_name()?) {
            return None;
        }
        let is_unchanged = sha256_of(&self.table).ok()? == record.table_sha256;
        is_unchanged.then_some(record)
    }

    /// It changes if the file does.
    fn annotated_name(&self) -> Option<String> {
        let path = self.annotated.as_ref().filter(|path| path.exists())?;
        Some(kept_name(path, path.parent()?, ""))
    }
}

impl PredictionJob<'_> {
    pub(super) fn run_on_several(
        &self,
        inputs: &[PathBuf],
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<PredictedFiles, Error> {
        self.check_folders()?;
        let temporary;
        let out = match &self.out {
            Some(out) => out.as_path(),
            None => {
                temporary = tempfile::tempdir().map_err(FileError::at(&std::env::temp_dir()))?;
                temporary.path()
            }
        };
        let (root, videos) = self.find_videos(inputs, out, observer)?;
        let outputs = self.check_outputs(videos.iter().map(|(_, path)| path))?;
        let mut results = Results::new(self, &root, &videos, observer)?;
        let mut tasks = Vec::new();
        for (id, video) in &videos {
            let annotated = self.annotate.as_ref().map(|folder| folder.join(id));
            let record = out.join("finished").join(kept_name(video, &root, ""));
            tasks.push(Task {
                video,
                table: out.join(id).with_added_extension("csv"),
                annotated: annotated.map(|path| path.with_added_extension("mp4")),
                record: record.with_added_extension("json"),
            });
        }
        let mut datasets = DatasetFiles::default();
        for task in &tasks {
            for path in [&task.table].into_iter().chain(&task.annotated) {
                outputs.check_one_of_many(path, &mut datasets)?;
            }
            check_replaceable(&task.table)?;
        }
        self.check_distinct(tasks.iter().map(|task| &task.table))?;
        let _folder = JobFolder::claim(out, Job::Predictions, &outputs, Shard::WHOLE)?
            .with_settings(&self.settings(finder, extractor))?;

        let earlier: Vec<Option<Finished>> = tasks.iter().map(Task::finished).collect();
        for warning in earlier.iter().flatten().flat_map(|record| &record.warnings) {
            observer(Event::Warning(warning));
        }
        let names: Vec<String> = videos.iter().map(|(id, _)| id.clone()).collect();
        let failures = Mutex::new(BTreeMap::new());
        let work = |index: usize| match self.complete(&tasks[index], finder, extractor, observer) {
            Err(error) if !stops_every_recording(&error) => {
                observer(Event::Warning(&format!("{error}; `{}` is left out", names[index])));
                let mut failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
                failures.insert(index, error.to_string());
                Ok(())
            }
            outcome => outcome,
        };
        side_by_side(&names, Shard::WHOLE, |index| earlier[index].is_some(), observer, work)?;

        let failures = failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        if failures.len() == tasks.len()
            && let Some(cause) = failures.values().next()
        {
            return Err(Error::Unsuitable(format!("nothing could be predicted: {cause}")));
        }
        let mut warnings = Vec::new();
        for (index, task) in tasks.iter().enumerate() {
            if failures.contains_key(&index) {
                continue;
            }
            warnings.extend(read_json::<Finished>(&task.record)?.warnings);
            results.add(index, &Estimates::read(&task.table)?)?;
        }
        results.finish(&warnings, failures.into_values().collect())
    }

    fn check_folders(&self) -> Result<(), Error> {
        let is_file_name =
            |path: &Path| path.is_file() || (!path.is_dir() && super::has_file_extension(path));
        let refusal = |file: &Path, cause: &str| {
            Err(Error::Unsuitable(format!("{}: {cause}", file.display())))
        };
        if let Some(out) = &self.out
            && is_file_name(out)
        {
            let cause = "several videos get a table each, so they need a folder as \
                the setting `out`; for one table of all, set `summary`";
            return refusal(out, cause);
        }
        if let Some(annotate) = &self.annotate
            && is_file_name(annotate)
        {
            return refusal(annotate, "several videos need a folder as the setting `annotate`");
        }
        Ok(())
    }

    /// The folder that holds them all, and each one's id and path.
    fn find_videos(
        &self,
        inputs: &[PathBuf],
        out: &Path,
        observer: Observer,
    ) -> Result<(PathBuf, Vec<(String, PathBuf)>), Error> {
        let outputs: Vec<&Path> = [out].into_iter().chain(self.annotate.as_deref()).collect();
        let mut videos = BTreeSet::new();
        let mut folders = Vec::new();
        for input in inputs {
            let (folder, name) = match input.parent().zip(input.file_name()) {
                Some((parent, name)) if !input.is_dir() || is_video(input) => {
                    (Path::new(".").join(parent), Some(name))
                }
                _ => (input.clone(), None),
            };
            let folder = folder.canonicalize().map_err(FileError::at(input))?;
            if let Some(name) = name {
                fs::metadata(input).map_err(FileError::at(input))?;
                videos.insert(folder.join(name));
            } else {
                videos.extend(search(&folder, &outputs, false, observer)?);
            }
            folders.push(folder);
        }
        let (videos, others): (Vec<PathBuf>, Vec<PathBuf>) =
            videos.into_iter().partition(|path| is_video(path));
        if let Some(first) = others.first().map(|path| path.display()) {
            let cause = format!(
                "images and other files, such as {first}, are left out: only videos are predicted \
                 into a folder"
            );
            if videos.is_empty() {
                return Err(Error::Unsuitable(cause));
            }
            observer(Event::Warning(&cause));
        }
        let holds_all = |root: &&Path| folders.iter().all(|folder| folder.starts_with(root));
        let root = folders[0].ancestors().find(holds_all).unwrap_or(Path::new("")).to_owned();
        let videos = with_ids(&root, videos);
        Ok((root, videos))
    }

    /// All that the tables depend on.
    fn settings(&self, finder: &FaceFinder, extractor: &dyn Extractor) -> serde_json::Value {
        let predictor = &self.predictor;
        json!({"prediction": {
            "model_sha256": predictor.model.fingerprint(),
            "extractor": extractor.name(),
            "everyone": self.everyone.is_some(),
            "people": self.everyone.and_then(|everyone| everyone.people),
            "topic": predictor.topic,
            "min_face": finder.min_face(),
            "neutral": predictor.neutral.map(|neutral| format!("{neutral:?}")),
            "inference": format!("{:?}", predictor.inference),
        }})
    }

    fn complete(
        &self,
        task: &Task,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<(), Error> {
        let (estimates, warnings) =
            self.predict(task.video, Some(&task.table), finder, extractor, observer)?;
        if let Some(out) = &task.annotated {
            estimates.annotate(task.video, out)?;
        }
        let table_sha256 = sha256_of(&task.table).map_err(FileError::at(&task.table))?;
        let finished = Finished { table_sha256, annotated: task.annotated_name(), warnings };
        Ok(write_json(&task.record, &finished)?)
    }
}

/// The user names only the folder, and may keep labels in it under the videos' names.
fn check_replaceable(table: &Path) -> Result<(), Error> {
    let Ok(file) = File::open(table) else { return Ok(()) };
    let mut header = String::new();
    _ = BufReader::new(file.take(1000)).read_line(&mut header);
    let is_empty = fs::metadata(table).is_ok_and(|state| state.len() == 0);
    if is_empty || (header.starts_with("frame,time,") && header.contains("detection_score")) {
        return Ok(());
    }
    let cause =
        "it holds something else than predictions, and would be written over; name another folder";
    Err(Error::Unsuitable(format!("{}: {cause}", table.display())))
}

fn sha256_of(path: &Path) -> io::Result<String> {
    Ok(hex(Sha256::new_with_prefix(fs::read(path)?)))
}
