//! The half of an engine that goes from pixels to features. An extraction uses it alone.

use std::path::Path;
use std::sync::Arc;

use avc_features::{ErrorKind, list_folder};
use avc_jobs::{Observer, message, setting, warn, warn_of_idle};
use avc_vision::{
    Extra, Extractor, ExtractorKind, Extras, FaceFinder, FaceStream, GroupRecording, GroupSettings,
    Media,
};

use crate::recordings::{is_video, warn_of_unknown_formats};
use crate::{Error, FaceSettings};

#[derive(Clone)]
pub(crate) struct FaceReader {
    pub(crate) finder: FaceFinder,
    pub(crate) extractor: Arc<dyn Extractor>,
    pub(crate) extras: Extras,
}

impl FaceReader {
    /// `recorded` is the extractor's name in a model or a dataset.
    pub(crate) fn load(
        settings: &FaceSettings,
        kinds: &[ExtractorKind],
        recorded: Option<&str>,
        observer: Observer,
    ) -> Result<Self, Error> {
        warn_of_idle(observer, settings.extractor.idle_settings(kinds), "on this extractor");
        avc_vision::fetch_missing(&settings.extractor.cached_kinds(kinds), observer)?;
        let extractor = settings.extractor.load(kinds, recorded)?.into();
        let mut finder = FaceFinder::load(settings.extractor.runtime.unwrap_or_default())?;
        if let Some(pixels) = settings.min_face {
            finder = finder.with_min_face(pixels)?;
        }
        Ok(Self { finder, extractor, extras: Extras::default() })
    }

    /// Also measures these. A network that the cache lacks is downloaded.
    pub(crate) fn load_extras(
        &mut self,
        kinds: &[Extra],
        settings: &FaceSettings,
        observer: Observer,
    ) -> Result<(), Error> {
        if kinds.contains(&Extra::Movements) {
            avc_vision::fetch_missing(&[ExtractorKind::Blendshapes], observer)?;
        }
        self.extras = Extras::cached(kinds, settings.extractor.runtime.unwrap_or_default())?;
        Ok(())
    }

    pub(crate) fn stream(&self, max_angle: Option<f32>) -> FaceStream {
        FaceStream::new(&self.finder, self.extractor.clone(), max_angle)
            .with_extras(self.extras.clone())
    }

    /// Each person's features in a whole recording.
    pub(crate) fn read(
        &self,
        input: &Path,
        media: &Media,
        settings: &GroupSettings,
        max_angle: Option<f32>,
        observer: Observer,
    ) -> Result<GroupRecording, Error> {
        Ok(GroupRecording::read(input, media, self.stream(max_angle), settings, observer)?)
    }
}

impl std::fmt::Debug for FaceReader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("FaceReader").field(&self.extractor.name()).finish()
    }
}

impl FaceSettings {
    /// The video, the ROS bag or the images at `input`.
    pub(crate) fn media_at(&self, input: &Path) -> Result<Media, Error> {
        let neither = || {
            let cause = format!(
                "it is no video, and has no images; the formats that are read are {}",
                Media::FORMATS
            );
            avc_features::Error::new(ErrorKind::Format, input, cause)
        };
        Ok(Media::at(input)?.ok_or_else(neither)?.with_topic(self.topic.as_deref()))
    }

    /// `image_fps` makes images the frames of one recording.
    pub(crate) fn grouping(&self, image_fps: Option<f64>) -> GroupSettings {
        let mut settings = GroupSettings::default();
        settings.everyone = self.everyone;
        settings.people = self.people;
        settings.image_fps = image_fps;
        settings
    }
}

/// Warns of what else a folder of images holds.
pub(crate) fn warn_of_other_files(folder: &Path, observer: Observer) -> Result<(), Error> {
    let files = list_folder(folder)?;
    warn_of_unknown_formats(files.iter().map(|(_, path)| path), observer);
    let videos = files.iter().filter(|(_, path)| is_video(path)).count();
    if videos > 0 {
        warn(
            observer,
            message!(
                "{}: its images are predicted, and not its {videos} videos; for those, give a \
                 folder as {}",
                folder.display(),
                setting("out")
            ),
        );
    }
    Ok(())
}
