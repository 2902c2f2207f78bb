//! Predicting a video or images into a table.

use std::path::{Path, PathBuf};

use avc_features::{Error as Problem, ErrorKind};
use avc_models::Prediction;
use avc_vision::{Extractor, FaceFinder, Media, Recording};

use crate::{Error, Event, Observer, Predictor};

impl Predictor<'_> {
    /// Predicts a video, an image or a folder of images into a table at `out`, and gives the prediction.
    /// It follows one face, as [`Recording`] describes.
    pub fn media(
        &self,
        input: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        out: &Path,
        observer: Observer,
    ) -> Result<Prediction, Error> {
        extractor.check_suits(self.model.schema())?;
        let media = Media::at(input)?.ok_or_else(|| {
            Problem::new(ErrorKind::Format, input, "it is no video, and has no JPEG or PNG images")
        })?;
        let on_bad_image = |error: &avc_vision::Error| observer(Event::Warning(&error.to_string()));
        let track = Recording::extract(&media, finder, extractor, on_bad_image)?.track(input)?;
        if track.invalid_frames() == track.frames() {
            return Err(Problem::new(ErrorKind::NoUsableFrames, input, "no face was found").into());
        }
        let name =
            |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let images: Option<Vec<String>> =
            matches!(media, Media::Images(_)).then(|| media.files().iter().map(name).collect());
        self.track(track, images.as_deref(), out)
    }
}
