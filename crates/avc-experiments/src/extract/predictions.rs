//! Predicting a video or images into a table.

use std::path::{Path, PathBuf};

use avc_features::{Error as Problem, ErrorKind, list_folder};
use avc_models::{Inference, Prediction};
use avc_vision::{Extractor, FaceFinder, FaceStream, Follow, Media, Recording};

use crate::{Error, Event, Observer, PredictionTable, Predictor};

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
        self.check_output(out, media_at(input)?.files())?;
        let table = self.table_of_media(input, finder, extractor, observer)?;
        table.write(out)?;
        Ok(table.prediction)
    }

    /// Like [`media`](Self::media), but writes nothing.
    pub fn table_of_media(
        &self,
        input: &Path,
        finder: &FaceFinder,
        extractor: &dyn Extractor,
        observer: Observer,
    ) -> Result<PredictionTable, Error> {
        extractor.check_suits(self.model.schema())?;
        let media = media_at(input)?;
        if self.pose.is_some() {
            observer(Event::Warning(
                "video and images show their own pose, so the setting `pose` has no effect",
            ));
        }
        let mut stream = FaceStream::new(finder, extractor, Follow::OnePerson);
        if self.inference == Inference::Streaming {
            stream.rest_slow_parts();
            stream.limit_angle(self.model.live_max_angle());
        }
        let on_bad_image = |error: &avc_vision::Error| observer(Event::Warning(&error.to_string()));
        let mut recording = Recording::of_stream(&media, stream, on_bad_image)?;
        let name =
            |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut images: Option<Vec<String>> =
            matches!(media, Media::Images(_)).then(|| media.files().iter().map(name).collect());
        // Without a rate they are separate images, whose numbers are no times.
        if let (Some(frames), Some(names), Some(_)) = (media.frame_numbers(), &mut images, self.fps)
        {
            observer(Event::Warning(&super::missing_frames(input, &frames)));
            recording = recording.at_frames(input, &frames)?;
            let present = std::mem::replace(names, vec![String::new(); recording.frames()]);
            for (frame, name) in frames.into_iter().zip(present) {
                names[frame] = name;
            }
        }
        let beside = if input.is_dir() { list_folder(input)? } else { Vec::new() };
        if let Some(warning) = super::unknown_formats(beside.iter().map(|(_, path)| path)) {
            observer(Event::Warning(&warning));
        }
        let mut track = recording.track(input)?;
        if track.invalid_frames() == track.frames() {
            return Err(Problem::new(ErrorKind::NoUsableFrames, input, "no face was found").into());
        }
        self.declare_rate(&mut track, observer)?;
        let mut table = self.table(track, images, observer)?;
        let qualities = recording.qualities();
        table.detection_scores = Some(qualities.iter().map(|face| face.detection_score).collect());
        table.face_sizes = Some(qualities.iter().map(|face| face.face_size).collect());
        Ok(table)
    }
}

fn media_at(input: &Path) -> Result<Media, Error> {
    let neither = || {
        Problem::new(
            ErrorKind::Format,
            input,
            format!(
                "it is no video, and has no images; the formats that are read are {}",
                Media::FORMATS
            ),
        )
    };
    Ok(Media::at(input)?.ok_or_else(neither)?)
}
