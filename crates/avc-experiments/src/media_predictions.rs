//! Predicting a video or images into a table.

use std::path::Path;

use avc_features::ErrorKind;
use avc_models::{Model, Prediction};
use avc_vision::{Extractor, FaceFinder, Media, Recording};

use crate::predictions::write_prediction;
use crate::{Error, Event, Observer};

/// Predicts a video, an image or a folder of images into a table at `out`, and gives the prediction.
/// It follows one face, as [`Recording`] describes. `fps` is the rate of a folder of images.
pub fn predict_media(
    model: &Model,
    input: &Path,
    fps: Option<f64>,
    finder: &FaceFinder,
    extractor: &dyn Extractor,
    out: &Path,
    observer: Observer,
) -> Result<Prediction, Error> {
    extractor.check_suits(model.schema())?;
    let media = Media::at(input)?.ok_or_else(|| {
        avc_features::Error::new(
            ErrorKind::Format,
            input,
            "it is no video, and has no JPEG or PNG images",
        )
    })?;
    let on_bad_image = |error: &avc_vision::Error| observer(Event::Warning(&error.to_string()));
    let mut track = Recording::extract(&media, finder, extractor, on_bad_image)?.track(input)?;
    if track.invalid_frames() == track.frames() {
        return Err(avc_features::Error::new(
            ErrorKind::NoUsableFrames,
            input,
            "no face was found",
        )
        .into());
    }
    track.fps().or(fps).map_or(Ok(()), |fps| track.set_fps(fps))?;
    let name = |path: &std::path::PathBuf| {
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    let images: Option<Vec<String>> =
        matches!(media, Media::Images(_)).then(|| media.files().iter().map(name).collect());
    let times = track.times();
    let prediction = model.predict_track(track)?;
    write_prediction(out, &prediction, times.as_deref(), images.as_deref()).map(|()| prediction)
}
