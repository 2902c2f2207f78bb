//! Predicting the one face of a video or images.

use std::path::Path;

use avc_models::Prediction;
use avc_vision::{Extractor, FaceFinder, FaceQuality, FaceStream, Follow, Recording};

use super::media::media_at;
use crate::extract::{company_warning, nobody_in};
use crate::{Error, Event, Observer, PredictionTable, Predictor};

impl Predictor<'_> {
    /// Predicts a video, an image or a folder of images into a table at `out`, and gives the prediction.
    /// It follows one face, as [`Recording`] describes.
    ///
    /// # Errors
    /// Those of [`table_of_media`](Self::table_of_media), and if `out` is an input or another job's
    /// file, or cannot be written.
    pub fn media(
        &self,
        input: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        out: &Path,
        observer: Observer,
    ) -> Result<Prediction, Error> {
        self.check_output(out, media_at(input)?.files())?;
        let table = self.table_of_media(input, finder, extractor, observer)?;
        table.write(out)?;
        Ok(table.prediction)
    }

    /// Like [`media`](Self::media), but writes nothing.
    ///
    /// # Errors
    /// If the input cannot be read or shows no face, if the extractor is not the model's, if `neutral`
    /// or `inference` cannot be used, or if it is cancelled.
    pub fn table_of_media(
        &self,
        input: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<PredictionTable, Error> {
        let (table, _faces) = self.follow_one(input, finder, extractor, observer)?;
        Ok(table)
    }

    /// The table, and where its face was in each frame.
    pub(super) fn follow_one(
        &self,
        input: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<(PredictionTable, Vec<FaceQuality>), Error> {
        let stream = FaceStream::new(finder, extractor, Follow::OnePerson);
        let (media, stream) = self.prepare(input, stream, observer)?;
        let on_bad_image = |error: &avc_vision::Error| observer(Event::Warning(&error.to_string()));
        let mut recording = Recording::of_stream(&media, stream, on_bad_image)?;
        if let Some(warning) = company_warning(input, &recording) {
            observer(Event::Warning(&warning));
        }
        if let Some(frames) = self.frame_numbers(&media) {
            recording = recording.at_frames(input, &frames)?;
        }
        let images = self.image_names(&media, recording.frames());
        let mut track = recording.track(input)?;
        if track.invalid_frames() == track.frames() {
            return Err(nobody_in(input, &[]));
        }
        self.declare_rate(&mut track, observer)?;
        let mut table = self.table(track, images, observer)?;
        let qualities = recording.qualities();
        table.detection_scores = Some(qualities.iter().map(|face| face.detection_score).collect());
        table.face_sizes = Some(qualities.iter().map(|face| face.face_size).collect());
        table.first_stamp = recording.first_stamp();
        Ok((table, qualities))
    }
}
