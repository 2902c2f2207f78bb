//! Each recording's features, extracted once and kept.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use avc_core::{FileError, write_atomically};
use avc_features::{read_text, safe_file_name};
use avc_vision::{Extractor, FaceFinder, FaceStream, Follow, Media, Recording};
use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::recordings::{kept_name, name_below};
use super::{CONTACT_SHEETS, Everyone, Extraction, stops_every_recording};
use crate::jobs::{JobFolder, read_json, side_by_side, write_json, write_text};
use crate::{Error, Event, Observer, Shard};

const FOLDER: &str = "tracks";

/// Whose features were kept of a recording, in which everyone was followed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Cast {
    pub(super) people: usize,
    pub(super) doubts: Vec<String>,
}

/// One face's features are in a `.npy` file. Everyone's are in a file each, beside a contact sheet and a
/// `.json` file of the [`Cast`]. If the recording could not be read, the cause is in a `.failed` file.
pub(super) struct Cache<'a> {
    /// Without an extension.
    stems: BTreeMap<&'a Path, PathBuf>,
    root: &'a Path,
    everyone: Option<Everyone>,
    image_fps: Option<f64>,
    topic: Option<String>,
}

impl<'a> Cache<'a> {
    pub(super) fn new(
        folder: &JobFolder,
        inputs: &'a Inputs,
        extraction: &Extraction,
        finder: &FaceFinder,
    ) -> Self {
        let mut variant = String::new();
        if let Some(pixels) = finder.min_face() {
            variant += &format!("faces from {pixels};");
        }
        if let Some(everyone) = extraction.everyone {
            let people = everyone.people.map_or(0, usize::from);
            variant +=
                &format!("everyone of {people} at {};", extraction.options.fps.unwrap_or(0.0));
        }
        if let Some(topic) = &extraction.topic {
            variant += &format!("topic {topic};");
        }
        let mut stems = BTreeMap::new();
        for sample in &inputs.samples {
            stems.entry(sample.media.as_path()).or_insert_with(|| {
                folder.file(FOLDER).join(kept_name(&sample.media, &inputs.root, &variant))
            });
        }
        Self {
            stems,
            root: &inputs.root,
            everyone: extraction.everyone,
            image_fps: extraction.options.fps,
            topic: extraction.topic.clone(),
        }
    }

    /// Extracts what this shard lacks, and says whether all shards are finished.
    pub(super) fn fill(
        &self,
        shard: Shard,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<bool, Error> {
        let paths: Vec<&Path> = self.stems.keys().copied().collect();
        let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        // A damaged file is extracted again.
        let is_finished = |index: usize| self.is_whole(paths[index]);
        let extract = |index: usize| {
            let path = paths[index];
            let last_file = self.last_file(path);
            if last_file.exists() {
                fs::remove_file(&last_file).map_err(FileError::at(&last_file))?;
            }
            match self.extract(path, finder, extractor, observer) {
                Err(error) if !stops_every_recording(&error) => {
                    Ok(write_text(&self.file(path, "failed"), &error.to_string())?)
                }
                outcome => outcome,
            }
        };
        side_by_side(&names, shard, is_finished, observer, extract)?;
        let is_done =
            |path: &&Path| self.last_file(path).exists() || self.file(path, "failed").exists();
        Ok(paths.iter().all(is_done))
    }

    /// Why a recording has no features, if it has none.
    pub(super) fn failure(&self, media: &Path) -> Result<Option<String>, Error> {
        if self.last_file(media).exists() {
            return Ok(None);
        }
        Ok(Some(read_text(&self.file(media, "failed"))?))
    }

    /// `None` if one face was followed.
    pub(super) fn cast(&self, media: &Path) -> Result<Option<Cast>, Error> {
        if self.everyone.is_none() {
            return Ok(None);
        }
        Ok(Some(read_json(&self.file(media, "json"))?))
    }

    /// That of a person of the cast, or of the one face.
    pub(super) fn recording(
        &self,
        media: &Path,
        person: Option<usize>,
    ) -> Result<Recording, Error> {
        Ok(Recording::load(&self.features_file(media, person))?)
    }

    /// Copies a recording's contact sheet into a dataset.
    pub(super) fn copy_contact_sheet(&self, media: &Path, dataset: &Path) -> Result<(), Error> {
        let name = safe_file_name(&name_below(self.root, media)) + ".png";
        let source = self.file(media, "png");
        let sheet = fs::read(&source).map_err(FileError::at(&source))?;
        let copy = dataset.join(CONTACT_SHEETS).join(name);
        Ok(write_atomically(&copy, |file| file.write_all(&sheet))?)
    }

    fn extract(
        &self,
        path: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<(), Error> {
        let nothing =
            || Error::Unsuitable(format!("{}: it has no video or images", path.display()));
        let media = Media::at(path)?.ok_or_else(nothing)?.with_topic(self.topic.as_deref());
        // An error in writing stops the whole job, and so must not look like one of the recording's.
        let unwritten = |error| match error {
            avc_vision::Error::File(error) => Error::File(error),
            error => Error::from(error),
        };
        let Some(everyone) = self.everyone else {
            let warn = |error: &avc_vision::Error| observer(Event::Warning(&error.to_string()));
            let recording = Recording::extract(&media, finder, extractor, warn)?;
            return recording.save(&self.last_file(path)).map_err(unwritten);
        };
        let stream =
            FaceStream::new(finder, extractor, Follow::Everyone { max_angle: f32::INFINITY });
        let mut settings = everyone.settings(self.image_fps);
        settings.keeps_portraits = true;
        let mut group = super::follow_everyone(path, &media, stream, settings, observer)?;
        for person in 0..group.people() {
            let recording = group.recording(person, 0..group.frames())?;
            recording.save(&self.features_file(path, Some(person))).map_err(unwritten)?;
        }
        group.write_contact_sheet(&self.file(path, "png")).map_err(unwritten)?;
        let cast = Cast { people: group.people(), doubts: group.doubts().to_vec() };
        Ok(write_json(&self.last_file(path), &cast)?)
    }

    fn is_whole(&self, media: &Path) -> bool {
        match self.cast(media) {
            Ok(None) => self.recording(media, None).is_ok(),
            Ok(Some(cast)) => {
                self.file(media, "png").exists()
                    && (0..cast.people).all(|person| self.recording(media, Some(person)).is_ok())
            }
            Err(_) => false,
        }
    }

    fn file(&self, media: &Path, extension: &str) -> PathBuf {
        self.stems[media].with_added_extension(extension)
    }

    fn features_file(&self, media: &Path, person: Option<usize>) -> PathBuf {
        match person {
            Some(person) => self.file(media, &format!("{person}.npy")),
            None => self.file(media, "npy"),
        }
    }

    /// The one that is written last.
    fn last_file(&self, media: &Path) -> PathBuf {
        self.file(media, if self.everyone.is_some() { "json" } else { "npy" })
    }
}
