//! Each recording's features, extracted once and kept.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use avc_features::safe_file_name;
use avc_jobs::{
    FileError, Message, Observer, Output, Outputs, Shard, collecting_warnings, read_json,
    side_by_side, write_json,
};
use avc_vision::{Media, Recording};
use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::{CONTACT_SHEETS, Extraction};
use crate::Error;
use crate::faces::FaceReader;
use crate::recordings::{is_video, kept_name, name_below};

const FOLDER: &str = "tracks";

/// Whose features were kept of a recording. It has nobody if it could not be read, and the warning says why.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct People {
    #[serde(rename = "people")]
    pub(super) count: usize,
    #[serde(alias = "doubts", serialize_with = "Message::store_all")]
    pub(super) warnings: Vec<Message>,
    /// Those of them who are only pictures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) pictures: Vec<usize>,
}

impl People {
    /// Whether there is more than one face. Where only one was followed, a warning offers the others.
    pub(super) fn are_several(&self) -> bool {
        let mut settings = self.warnings.iter().flat_map(Message::settings);
        self.count > 1 || settings.any(|setting| setting == "everyone")
    }
}

/// The files of one recording.
struct Kept {
    /// Each person's features are in `STEM.N.npy`, and their [`People`] in `STEM.json`, which is written last.
    stem: PathBuf,
    contact_sheet: Option<Output>,
}

pub(super) struct Cache<'a> {
    kept: BTreeMap<&'a Path, Kept>,
    extraction: &'a Extraction,
}

impl<'a> Cache<'a> {
    pub(super) fn new(
        out: &Path,
        inputs: &'a Inputs,
        extraction: &'a Extraction,
        outputs: &mut Outputs,
    ) -> Result<Self, Error> {
        let mut kept = BTreeMap::new();
        for media in inputs.samples.iter().map(|sample| sample.media.as_path()) {
            if kept.contains_key(media) {
                continue;
            }
            let stem =
                out.join(FOLDER).join(kept_name(media, &inputs.root, &variant(extraction, media)));
            let sheet = out
                .join(CONTACT_SHEETS)
                .join(safe_file_name(&name_below(&inputs.root, media)) + ".png");
            let claim = || {
                outputs.claim_listed(&sheet, [media], || stem.with_added_extension("png").exists())
            };
            let contact_sheet = extraction.contact_sheets.then(claim).transpose()?;
            kept.insert(media, Kept { stem, contact_sheet });
        }
        Ok(Self { kept, extraction })
    }

    /// For a folder that does not say what it is made of: whether it has no dataset yet, or one of these
    /// recordings' tracks.
    pub(super) fn may_be_earlier_work(&self, out: &Path) -> bool {
        !out.join("manifest.csv").exists()
            || self.kept.keys().any(|media| self.people(media).is_ok())
    }

    /// Extracts what this shard lacks, and says whether all shards are finished.
    pub(super) fn fill(
        &self,
        shard: Shard,
        reader: &FaceReader,
        observer: Observer,
    ) -> Result<bool, Error> {
        let paths: Vec<&Path> = self.kept.keys().copied().collect();
        let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let extract = |index: usize| -> Result<(), Error> {
            let media = paths[index];
            let list = self.file(media, "json");
            if list.exists() {
                fs::remove_file(&list).map_err(FileError::at(&list))?;
            }
            // The assembly tells the warnings, also those of recordings that were kept.
            let ((count, pictures), warnings) = match collecting_warnings(&|_| (), |listener| {
                self.extract(media, reader, listener)
            }) {
                Err(error) if !error.stops_every_recording() => {
                    ((0, Vec::new()), vec![Message::of(error)])
                }
                outcome => outcome?,
            };
            let warnings =
                warnings.iter().map(|warning| warning.without_folders_of(&[media])).collect();
            Ok(write_json(&list, &People { count, warnings, pictures })?)
        };
        side_by_side(&names, shard, |index| self.is_whole(paths[index]), observer, extract)?;
        Ok(paths.iter().all(|media| self.people(media).is_ok()))
    }

    pub(super) fn people(&self, media: &Path) -> Result<People, Error> {
        if self.lone_track(media).is_some() {
            return Ok(People { count: 1, warnings: Vec::new(), pictures: Vec::new() });
        }
        Ok(read_json(&self.file(media, "json"))?)
    }

    pub(super) fn recording(&self, media: &Path, person: usize) -> Result<Recording, Error> {
        let file =
            self.lone_track(media).unwrap_or_else(|| self.file(media, &format!("{person}.npy")));
        Ok(Recording::load(&file, &self.extraction.faces.media_at(media)?)?)
    }

    /// Gives the number of its people, and which of them are pictures.
    fn extract(
        &self,
        path: &Path,
        reader: &FaceReader,
        observer: Observer,
    ) -> Result<(usize, Vec<usize>), Error> {
        let faces = &self.extraction.faces;
        let contact_sheet = &self.kept[path].contact_sheet;
        let mut grouping = faces.grouping(self.extraction.options.fps);
        grouping.cancel = self.extraction.cancel.clone();
        grouping.keeps_portraits = contact_sheet.is_some();
        let mut group = reader.read(path, &faces.media_at(path)?, &grouping, None, observer)?;

        // An error in writing stops the whole job, and so must not look like one of the recording's.
        let unwritten = |error| match error {
            avc_vision::Error::File(error) => Error::File(error),
            error => Error::from(error),
        };
        for person in 0..group.people() {
            let recording = group.recording(person, 0..group.frames().count)?;
            recording.save(&self.file(path, &format!("{person}.npy"))).map_err(unwritten)?;
        }
        if let Some(sheet) = contact_sheet {
            sheet.write(|path| group.write_contact_sheet(path)).map_err(unwritten)?;
        }
        Ok((group.people(), group.pictures()))
    }

    /// A recording that failed, or whose file is damaged or holds two people, is extracted again.
    fn is_whole(&self, media: &Path) -> bool {
        let count = self.people(media).map_or(0, |people| people.count);
        let is_sound =
            |person| self.recording(media, person).is_ok_and(|own| !own.changes_person());
        let has_its_sheet =
            self.kept[media].contact_sheet.as_ref().is_none_or(|sheet| sheet.path().exists());
        count > 0 && has_its_sheet && (0..count).all(is_sound)
    }

    /// Earlier releases kept one face's features in `STEM.npy` alone.
    fn lone_track(&self, media: &Path) -> Option<PathBuf> {
        Some(self.file(media, "npy"))
            .filter(|track| track.exists() && !self.file(media, "json").exists())
    }

    fn file(&self, media: &Path, extension: &str) -> PathBuf {
        self.kept[media].stem.with_added_extension(extension)
    }
}

/// The settings that a recording's tracks depend on. Their names hold a hash of this text, so it must not change.
fn variant(extraction: &Extraction, media: &Path) -> String {
    let faces = &extraction.faces;
    let people = faces.people.map_or(0, usize::from);
    let fps = extraction.options.fps.unwrap_or(0.0);
    let mut variant = String::new();
    if let Some(pixels) = faces.min_face {
        variant += &format!("faces from {pixels};");
    }
    if faces.everyone {
        variant += &format!("everyone of {people} at {fps};");
    } else if people > 0 || (fps > 0.0 && (!is_video(media) || Media::is_bare_stream(media))) {
        variant += &format!("one of {people} at {fps};");
    }
    if let Some(topic) = &faces.topic {
        variant += &format!("topic {topic};");
    }
    variant
}
